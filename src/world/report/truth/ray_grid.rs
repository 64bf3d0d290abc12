//! The blocks in range as rays meet them. Positions are from the grid's lowest corner.

use glam::{DVec3, IVec3};

use crate::world::blocks::section::{Column, Section};
use crate::world::{Block, BlockPos, ColumnPos, SectionPos, Snapshot};

/// The sections in range as a dense box, with a layer all round for rays to leave through.
pub(super) struct RayGrid<'a> {
    lowest: IVec3,
    size: IVec3,
    sections: Vec<Contents<'a>>,
}

#[derive(Clone, Copy)]
enum Contents<'a> {
    /// Of one kind throughout.
    Only(Block),
    Mixed(&'a Section),
    /// Known but not drawn, being out of range or not built yet. It says whether its neighbours have faces.
    Undrawn(&'a Section),
}

impl<'a> RayGrid<'a> {
    pub(super) fn new(snapshot: &'a Snapshot, centre: ColumnPos, distance: u32) -> Self {
        let layers = snapshot.built.layers();
        let margin = IVec3::new(distance as i32 + 1, 1, distance as i32 + 1);
        let lowest = centre.section(layers.start).0 - margin;
        let size = centre.section(layers.end).0 + margin.with_y(0) + 1 - lowest;
        let sections = vec![Contents::Only(Block::AIR); size.element_product() as usize];
        let mut grid = Self { lowest, size, sections };
        for position in centre.square(distance + 1) {
            let is_drawn = position.distance(centre) <= distance && snapshot.built.column(position).is_some();
            let sections = snapshot.blocks(position).into_iter().flat_map(Column::sections);
            for (y, section) in sections.filter(|(y, _)| layers.contains(y)) {
                let index = grid.index(position.section(y).0 - lowest);
                grid.sections[index] = match section.only_block() {
                    _ if !is_drawn => Contents::Undrawn(section),
                    Some(block) => Contents::Only(block),
                    None => Contents::Mixed(section),
                };
            }
        }
        grid
    }

    fn index(&self, section: IVec3) -> usize {
        ((section.y * self.size.z + section.z) * self.size.x + section.x) as usize
    }

    pub(super) fn position(&self, index: usize) -> SectionPos {
        let index = index as i32;
        let x = index % self.size.x;
        let y = index / (self.size.x * self.size.z);
        let z = index / self.size.x % self.size.z;
        SectionPos(self.lowest + IVec3::new(x, y, z))
    }

    /// Its lowest corner, in the world.
    pub(super) fn corner(&self) -> DVec3 {
        (self.lowest * 16).as_dvec3()
    }

    /// How far its farthest corner is.
    pub(super) fn farthest_from(&self, point: DVec3) -> f64 {
        point.abs().max(((self.size * 16).as_dvec3() - point).abs()).length()
    }

    /// Whether a ray would pass through every block that a box touches, and see nothing.
    pub(super) fn is_air(&self, min: DVec3, max: DVec3) -> bool {
        let first = min.max(DVec3::ZERO).as_ivec3();
        let last = (max + 1.0).max(DVec3::ZERO).as_ivec3().min(self.size * 16) - 1;
        if first.cmpgt(last).any() {
            return true;
        }
        for y in first.y >> 4..=last.y >> 4 {
            for z in first.z >> 4..=last.z >> 4 {
                for x in first.x >> 4..=last.x >> 4 {
                    let cell = IVec3::new(x, y, z);
                    let is_air = match self.sections[self.index(cell)] {
                        Contents::Only(block) => block.is_air(),
                        Contents::Undrawn(_) => false,
                        Contents::Mixed(section) => {
                            let [first, last] =
                                [first, last].map(|end| (end - cell * 16).clamp(IVec3::ZERO, IVec3::splat(15)));
                            section.entities.is_empty() && !section.filled.has_any_between(first, last)
                        }
                    };
                    if !is_air {
                        return false;
                    }
                }
            }
        }
        true
    }

    /// Walks from block to block (Amanatides and Woo, 1987), and across sections of one kind in one step. It starts at
    /// the depth `clear`, and gives `see` the index of the section of each thing that it meets.
    #[inline]
    pub(super) fn cast(&self, eye: DVec3, direction: DVec3, clear: f64, mut see: impl FnMut(usize)) {
        let step = IVec3::select(direction.cmplt(DVec3::ZERO), IVec3::NEG_ONE, IVec3::ONE);
        let per_block = direction.abs().recip();
        // The distance to the far side of a cell. An axis that the ray doesn't move along never comes up.
        let exits = |cell: IVec3, side: i32| {
            let far = (cell + step.max(IVec3::ZERO)) * side;
            DVec3::select(per_block.is_finite_mask(), (far.as_dvec3() - eye).abs() * per_block, DVec3::INFINITY)
        };
        let Some(mut at) = self.entry(eye + direction * clear, direction) else { return };
        // The block that the ray is in, and its section.
        let mut previous: Option<(Block, usize)> = None;
        while at.cmpge(IVec3::ZERO).all() && at.cmplt(self.size * 16).all() {
            let cell: IVec3 = at >> 4;
            let index = self.index(cell);
            // Returns whether the ray goes on.
            let mut enter = |block: Block, is_drawn: bool, see: &mut dyn FnMut(usize)| {
                if let Some((left, left_index)) = previous.filter(|(left, _)| *left != block) {
                    if is_drawn && block.shows_face_to(left) {
                        see(index);
                    }
                    if left.shows_face_to(block) {
                        see(left_index);
                    }
                }
                previous = Some((block, index));
                !block.is_opaque()
            };
            match self.sections[index] {
                Contents::Undrawn(section) => {
                    enter(section.block(at & 15), false, &mut see);
                    return;
                }
                Contents::Only(block) => {
                    if !enter(block, true, &mut see) {
                        return;
                    }
                    let exit = exits(cell, 16);
                    let axis = exit.min_position();
                    at = (eye + direction * exit[axis]).as_ivec3().clamp(cell * 16, cell * 16 + 15);
                    at[axis] = cell[axis] * 16 + if step[axis] > 0 { 16 } else { -1 };
                }
                Contents::Mixed(section) => {
                    let mut exit = exits(at, 1);
                    let mut within = at & 15;
                    while (within.x | within.y | within.z) & !15 == 0 {
                        if !enter(section.block(within), true, &mut see) {
                            return;
                        }
                        if section.entities.iter().any(|entity| entity.contains(within)) {
                            see(index);
                        }
                        if exit.x < exit.y && exit.x < exit.z {
                            within.x += step.x;
                            exit.x += per_block.x;
                        } else if exit.y < exit.z {
                            within.y += step.y;
                            exit.y += per_block.y;
                        } else {
                            within.z += step.z;
                            exit.z += per_block.z;
                        }
                    }
                    at = cell * 16 + within;
                }
            }
        }
    }

    /// The first block of the box that a ray is in. One that starts beside the box has left it, since the eye never is.
    fn entry(&self, eye: DVec3, direction: DVec3) -> Option<IVec3> {
        let height = eye.y.clamp(0.5, f64::from(self.size.y * 16) - 0.5);
        let distance = if height == eye.y { 0.0 } else { (height - eye.y) / direction.y };
        (0.0..f64::INFINITY).contains(&distance).then(|| BlockPos::containing(eye + direction * distance).0)
    }
}
