//! Which sections are truly visible, by casting a ray through every pixel.
//!
//! A section is truly visible if a ray meets a drawn face of one of its blocks, or one of its
//! entities, before or at the first opaque block. This reads the blocks themselves, and nothing that the cullers use.

use glam::{DVec2, DVec3, IVec3, UVec2};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::support::camera::Camera;
use crate::support::{Progress, Result};
use crate::world::blocks::section::{Column, Section};
use crate::world::{Block, BlockPos, ColumnPos, SectionPos, Snapshot};

/// The screen that `--verify` casts rays through.
pub(crate) const RAYS: UVec2 = UVec2::new(1280, 720);

/// The sections in which a ray meets something that is drawn.
pub type VisibleSections = FxHashSet<SectionPos>;

pub(crate) fn visible_sections(
    snapshot: &Snapshot,
    camera: &Camera,
    distance: u32,
    rays: UVec2,
    progress: &Progress,
) -> Result<VisibleSections> {
    let grid = RayGrid::new(snapshot, ColumnPos::containing(camera.eye), distance);
    let eye = camera.eye - (grid.lowest * 16).as_dvec3();
    progress.begin("Casting rays", rays.y as usize)?;
    let cast_row = |mut seen: Vec<bool>, row: u32| {
        let y = 1.0 - 2.0 * (f64::from(row) + 0.5) / f64::from(rays.y);
        let [left, right] = [-1.0, 1.0].map(|x| camera.ray(DVec2::new(x, y)));
        for column in 0..rays.x {
            grid.cast(eye, left.lerp(right, (f64::from(column) + 0.5) / f64::from(rays.x)), &mut seen);
        }
        progress.advance(1)?;
        Ok(seen)
    };
    let parts = (0..rays.y).into_par_iter().with_min_len(8).try_fold(|| vec![false; grid.sections.len()], cast_row);
    let parts: Vec<Vec<bool>> = parts.collect::<Result<_>>()?;
    let seen_by_any = (0..grid.sections.len()).filter(|index| parts.iter().any(|seen| seen[*index]));
    Ok(seen_by_any.map(|index| grid.position(index)).collect())
}

/// The visible sections that aren't drawn, nearest to the eye first.
pub(crate) fn missing_sections(visible: &VisibleSections, drawn: &[SectionPos], eye: DVec3) -> Vec<SectionPos> {
    let drawn: FxHashSet<&SectionPos> = drawn.iter().collect();
    let mut missing: Vec<SectionPos> = visible.iter().filter(|section| !drawn.contains(section)).copied().collect();
    let eye_section = BlockPos::containing(eye).section();
    missing.sort_by_key(|section| (section.0.manhattan_distance(eye_section.0), section.0.to_array()));
    missing
}

/// The sections in range as a dense box, with a layer all round for rays to leave through.
struct RayGrid<'a> {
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
    fn new(snapshot: &'a Snapshot, centre: ColumnPos, distance: u32) -> Self {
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

    fn position(&self, index: usize) -> SectionPos {
        let index = index as i32;
        let x = index % self.size.x;
        let y = index / (self.size.x * self.size.z);
        let z = index / self.size.x % self.size.z;
        SectionPos(self.lowest + IVec3::new(x, y, z))
    }

    /// Walks from block to block (Amanatides and Woo, 1987), and across sections of one kind in one step.
    fn cast(&self, eye: DVec3, direction: DVec3, seen: &mut [bool]) {
        let step = IVec3::select(direction.cmplt(DVec3::ZERO), IVec3::NEG_ONE, IVec3::ONE);
        let per_block = direction.abs().recip();
        // The distance to the far side of a cell. An axis that the ray doesn't move along never comes up.
        let exits = |cell: IVec3, side: i32| {
            let far = (cell + step.max(IVec3::ZERO)) * side;
            DVec3::select(per_block.is_finite_mask(), (far.as_dvec3() - eye).abs() * per_block, DVec3::INFINITY)
        };
        let Some(mut at) = self.entry(eye, direction) else { return };
        // The block that the ray is in, and its section.
        let mut previous: Option<(Block, usize)> = None;
        while at.cmpge(IVec3::ZERO).all() && at.cmplt(self.size * 16).all() {
            let cell: IVec3 = at >> 4;
            let index = self.index(cell);
            // Returns whether the ray goes on.
            let mut enter = |block: Block, seen: &mut [bool]| {
                if let Some((left, left_index)) = previous.filter(|(left, _)| *left != block) {
                    seen[index] |= block.shows_face_to(left);
                    seen[left_index] |= left.shows_face_to(block);
                }
                previous = Some((block, index));
                !block.is_opaque()
            };
            match self.sections[index] {
                Contents::Undrawn(section) => {
                    enter(section.block(at & 15), seen);
                    seen[index] = false;
                    return;
                }
                Contents::Only(block) => {
                    if !enter(block, seen) {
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
                        if !enter(section.block(within), seen) {
                            return;
                        }
                        if section.entities.iter().any(|entity| entity.contains(within)) {
                            seen[index] = true;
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

    /// The first block of the box that a ray is in. The eye can be above or below the box, never beside it.
    fn entry(&self, eye: DVec3, direction: DVec3) -> Option<IVec3> {
        let height = eye.y.clamp(0.5, f64::from(self.size.y * 16) - 0.5);
        let distance = if height == eye.y { 0.0 } else { (height - eye.y) / direction.y };
        (0.0..f64::INFINITY).contains(&distance).then(|| BlockPos::containing(eye + direction * distance).0)
    }
}
