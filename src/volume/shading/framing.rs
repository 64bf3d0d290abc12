//! Which part of a volume the camera frames.

use glam::{DVec3, IVec3};

use super::light::Cloud;
use crate::support::camera::box_corners;
use crate::volume::grid::bounds::Bounds;
use crate::volume::grid::tree::LEAF_SIDE;
use crate::volume::svt::{Level, TrueMips};

/// Points around what is dense enough to see in the clouds, in voxels from the SVT's origin. For a frame of a sequence
/// they are around all its frames.
pub(super) fn outline<'a>(mips: &TrueMips, clouds: impl Iterator<Item = &'a Cloud>, focus: Bounds) -> Vec<DVec3> {
    const FEWEST_POINTS: usize = 64;
    let corners_of = |voxels: Bounds| box_corners(voxels.min.as_dvec3(), voxels.max.as_dvec3() + 1.0).to_vec();
    if mips.channels.iter().any(|source| source.grid.held.is_some_and(|extent| !extent.bounds.is_empty())) {
        return corners_of(mips.channels.held_bounds().map(|voxel| voxel - mips.layout.origin));
    }
    let points: Vec<DVec3> = clouds.flat_map(Cloud::outline).collect();
    if points.len() >= FEWEST_POINTS {
        return points;
    }
    // A handful of voxels is a blur that reaches well past their centres.
    corners_of(if focus.is_empty() { Bounds::cube(IVec3::ZERO, 1) } else { focus.grown(1) })
}

/// The part to light and frame. Where the data is specks in a vast box, the whole would show nothing,
/// so it is the first speck.
pub(super) fn focus(mips: &TrueMips, data: Bounds) -> Bounds {
    const SPARSEST: u64 = 20_000;
    const GAP: i32 = 32;
    let bricks = || mips.levels_at(0).flat_map(Level::occupied_bricks).map(|(voxels, _)| voxels);
    if data.coarser(LEAF_SIDE).cell_count() / SPARSEST <= bricks().count() as u64 {
        return data;
    }
    let grow = |speck: Bounds, brick: Bounds| {
        if speck.grown(GAP).intersection(brick).is_empty() { speck } else { speck.union(brick) }
    };
    bricks().reduce(grow).map_or(data, |speck| speck.intersection(data))
}
