//! How far a volume is from a reference, measured at the reference's voxels.

use glam::{DAffine3, IVec3};
use rustc_hash::FxHashSet;

use super::{BuiltSvt, ReferenceVolume};
use crate::support::{InFile, Progress, Result};
use crate::volume::cost::LossTally;
use crate::volume::grid::bounds::Bounds;
use crate::volume::grid::limits;
use crate::volume::grid::tree::{LEAF_SIDE, LEAF_VOXELS, leaf_offset};
use crate::volume::svt::{Level, trilinear_taps};

impl ReferenceVolume {
    /// For each channel that both have. None for the source of bricks, whose check compares them tile by tile.
    pub(crate) fn difference(&self, built: &BuiltSvt, progress: &Progress) -> Result<Vec<LossTally>> {
        let Some(placement) = &self.placement else { return Ok(Vec::new()) };
        progress.begin("Comparing", placement.paired.len())?;
        let loss_in = |channel: &usize| {
            let moved = resampled(built.mips.level(*channel, 0), placement.from_volume).in_file(&self.file)?;
            let tally = LossTally::between(self.mips.channels.source(*channel), self.mips.level(*channel, 0), &moved);
            progress.advance(1)?;
            Ok(tally)
        };
        placement.paired.iter().map(loss_in).collect()
    }
}

/// The level as a trilinear sampler gives it at the voxels of another lattice. Fails if those are past a limit.
fn resampled(level: &Level, to_other: DAffine3) -> Result<Level> {
    let shift = to_other.translation.round();
    if to_other.abs_diff_eq(DAffine3::from_translation(shift), 1e-6) && shift.abs().max_element() < 1e9 {
        return level.shifted(shift.as_ivec3());
    }
    let mut positions = FxHashSet::default();
    for (voxels, _) in level.occupied_bricks() {
        let reached = voxels.grown(1).transformed(to_other).coarser(LEAF_SIDE);
        limits::OCCUPIED_BRICKS.check(reached.cell_count().max(positions.len() as u64))?;
        positions.extend(reached.cells());
    }
    let from_other = to_other.inverse();
    let block_at = |position: IVec3, _: &mut Vec<f32>| {
        let mut block = [0.0; LEAF_VOXELS];
        for voxel in Bounds::cube(position * LEAF_SIDE as i32, LEAF_SIDE).cells() {
            let taps = trilinear_taps(from_other.transform_point3(voxel.as_dvec3() + 0.5));
            // From the background, so that empty space stays exactly that.
            let weighted = taps.map(|(tap, weight)| weight as f32 * (level.voxel(tap) - level.background));
            block[leaf_offset(voxel)] = level.background + weighted.iter().sum::<f32>();
        }
        block
    };
    Level::computed(level.background, positions, block_at)
}
