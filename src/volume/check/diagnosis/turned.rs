//! Single tiles whose axes are exchanged.

use glam::IVec3;

use super::overlap::Overlap;
use super::tiles::{Tiles, in_order};
use crate::volume::grid::bounds::faces;
use crate::volume::svt::SvtPage;

const AS_STORED: [usize; 3] = [0, 1, 2];
const TRANSPOSITIONS: [[usize; 3]; 5] = [[2, 1, 0], [1, 0, 2], [0, 2, 1], [1, 2, 0], [2, 0, 1]];

/// The order of axes in which a tile's copies agree with its neighbours', if it isn't the order that it has.
pub(super) fn by_copies(tiles: &Tiles<'_>, page: SvtPage) -> Option<[usize; 3]> {
    let overlaps = |axes: [usize; 3]| faces().filter_map(move |face| Overlap::measure(tiles, page, face, axes));
    let as_stored: Vec<Overlap> = overlaps(AS_STORED).collect();
    let total = |overlaps: &[Overlap]| overlaps.iter().map(Overlap::excess).sum::<f32>();
    // Some of its neighbours may be transposed too, and then only the other faces come right.
    let proofs = |overlaps: &[Overlap], rivals: &[Overlap]| {
        overlaps.iter().zip(rivals).filter(|(overlap, rival)| overlap.agrees_unlike(rival)).count()
    };
    let is_better = |axes: &[usize; 3]| {
        let turned: Vec<Overlap> = overlaps(*axes).collect();
        total(&turned) < 0.05 * total(&as_stored)
            || (proofs(&turned, &as_stored) > 0 && proofs(&as_stored, &turned) == 0)
    };
    TRANSPOSITIONS.into_iter().find(is_better)
}

/// For a tile with no border: what is left of the jumps at its faces in the best other order of axes, as a share.
/// 1 unless that order makes it meet the data of its neighbours.
pub(super) fn jumps_left(tiles: &Tiles<'_>, page: SvtPage) -> f32 {
    /// With fewer voxels of data around it, a tile may fit better by chance.
    const FEWEST_VOXELS: usize = 12;
    let Some(tile) = tiles.tile_of(page) else { return 1.0 };
    let across = |side: IVec3| {
        let edge = tiles.inside().layer_towards(side).cells();
        edge.filter_map(move |voxel| Some((voxel, tiles.true_value(page, voxel + side)?)))
    };
    let around: Vec<(IVec3, f32)> = faces().flat_map(across).collect();
    let jumps = |axes: [usize; 3]| -> f32 {
        around.iter().map(|(voxel, next)| (tiles.stored(tile, in_order(*voxel, axes)) - next).abs()).sum()
    };
    let least = TRANSPOSITIONS.into_iter().map(jumps).fold(f32::MAX, f32::min);
    let data = || around.iter().map(|(_, next)| next.abs()).filter(|next| *next > 0.0);
    let meets_data = data().count() >= FEWEST_VOXELS && least < data().sum();
    if meets_data { (least / jumps(AS_STORED)).min(1.0) } else { 1.0 }
}
