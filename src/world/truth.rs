//! Which sections are truly visible, by casting a ray through every pixel.
//!
//! A section is truly visible if a ray meets a drawn face of one of its blocks before, or at, the
//! first opaque block. This reads the blocks themselves, and nothing that the cullers use.

use glam::{DVec2, DVec3, IVec3, UVec2};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::section::Section;
use super::{Block, BlockPos, ColumnPos, SectionPos, Snapshot};
use crate::support::camera::Camera;
use crate::support::{Progress, Result};

/// The screen that `--verify` casts rays through.
pub const RAYS: UVec2 = UVec2::new(1280, 720);

pub fn visible_sections(
    snapshot: &Snapshot,
    camera: &Camera,
    distance: u32,
    rays: UVec2,
    progress: &Progress,
) -> Result<FxHashSet<SectionPos>> {
    let grid = Grid::new(snapshot, ColumnPos::containing(camera.eye), distance);
    let eye = camera.eye - (grid.lowest * 16).as_dvec3();
    progress.begin("Casting rays", rays.y as usize)?;
    let cast_row = |mut seen: Vec<bool>, row: u32| {
        let y = 1.0 - 2.0 * (f64::from(row) + 0.5) / f64::from(rays.y);
        let [left, right] = [-1.0, 1.0].map(|x| camera.ray(DVec2::new(x, y)));
        for column in 0..rays.x {
            grid.cast(eye, left.lerp(right, (f64::from(column) + 0.5) / f64::from(rays.x)), &mut seen);
        }
        progress.advance(1).map(|()| seen)
    };
    let parts = (0..rays.y).into_par_iter().with_min_len(8).try_fold(|| vec![false; grid.sections.len()], cast_row);
    let parts: Vec<Vec<bool>> = parts.collect::<Result<_>>()?;
    Ok((0..grid.sections.len())
        .filter(|index| parts.iter().any(|seen| seen[*index]))
        .map(|index| grid.position(index))
        .collect())
}

/// The sections in range as a dense box, with a layer of air all round for rays to leave through.
struct Grid<'a> {
    lowest: IVec3,
    size: IVec3,
    sections: Vec<Option<&'a Section>>,
}

impl<'a> Grid<'a> {
    fn new(snapshot: &'a Snapshot, centre: ColumnPos, distance: u32) -> Self {
        let columns = || snapshot.columns_within(centre, distance);
        let heights = || columns().flat_map(|(_, column)| column.blocks.sections()).map(|(y, _)| y);
        let margin = IVec3::new(distance as i32 + 1, 1, distance as i32 + 1);
        let lowest = centre.section(heights().min().unwrap_or(0)).0 - margin;
        let size = centre.section(heights().max().unwrap_or(0)).0 + margin + 1 - lowest;
        let mut grid = Self { lowest, size, sections: vec![None; size.element_product() as usize] };
        for (position, column) in columns() {
            for (y, section) in column.blocks.sections() {
                let index = grid.index(position.section(y).0 - lowest);
                grid.sections[index] = Some(section);
            }
        }
        grid
    }

    fn index(&self, section: IVec3) -> usize {
        ((section.y * self.size.z + section.z) * self.size.x + section.x) as usize
    }

    fn position(&self, index: usize) -> SectionPos {
        let index = index as i32;
        SectionPos(
            self.lowest
                + IVec3::new(
                    index % self.size.x,
                    index / (self.size.x * self.size.z),
                    index / self.size.x % self.size.z,
                ),
        )
    }

    /// Walks from block to block (Amanatides and Woo, 1987), and across empty sections in one step.
    fn cast(&self, eye: DVec3, direction: DVec3, seen: &mut [bool]) {
        let (step, per_block) =
            (IVec3::select(direction.cmplt(DVec3::ZERO), IVec3::NEG_ONE, IVec3::ONE), direction.abs().recip());
        // The distance to the far side of a cell. An axis that the ray doesn't move along never comes up.
        let exits = |cell: IVec3, side: i32| {
            let far = (cell + step.max(IVec3::ZERO)) * side;
            DVec3::select(per_block.is_finite_mask(), (far.as_dvec3() - eye).abs() * per_block, DVec3::INFINITY)
        };
        let Some(mut at) = self.entry(eye, direction) else { return };
        let mut previous: Option<(Block, usize)> = None;
        while at.cmpge(IVec3::ZERO).all() && at.cmplt(self.size * 16).all() {
            let cell: IVec3 = at >> 4;
            let index = self.index(cell);
            // Returns whether the ray goes on.
            let mut enter = |block: Block| {
                if let Some((left, left_index)) = previous.filter(|(left, _)| *left != block) {
                    seen[index] |= block.shows_face_to(left);
                    seen[left_index] |= left.shows_face_to(block);
                }
                previous = Some((block, index));
                !block.is_opaque()
            };
            let Some(section) = self.sections[index] else {
                enter(Block::AIR);
                let exit = exits(cell, 16);
                let axis = exit.min_position();
                at = BlockPos::containing(eye + direction * exit[axis]).0.clamp(cell * 16, cell * 16 + 15);
                at[axis] = cell[axis] * 16 + if step[axis] > 0 { 16 } else { -1 };
                continue;
            };
            let mut exit = exits(at, 1);
            while at >> 4 == cell {
                if !enter(section.block(at & 15)) {
                    return;
                }
                if exit.x < exit.y && exit.x < exit.z {
                    (at.x, exit.x) = (at.x + step.x, exit.x + per_block.x);
                } else if exit.y < exit.z {
                    (at.y, exit.y) = (at.y + step.y, exit.y + per_block.y);
                } else {
                    (at.z, exit.z) = (at.z + step.z, exit.z + per_block.z);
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
