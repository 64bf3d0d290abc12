//! What storing voxels as texels loses. The best possible value of each figure is 0.

use rayon::prelude::*;
use serde::Serialize;

use crate::volume::grid::tree::LEAF_VOXELS;
use crate::volume::svt::{Channel, Level, TrueMips, Voxels};

/// What one channel loses in being stored as texels.
#[derive(Clone, Debug, Serialize)]
pub struct QuantisationLoss {
    /// The channel's name.
    pub channel: String,
    /// The most that a voxel changes at any mip, as a share of the range.
    pub worst: f32,
    /// The share of the total distance from the background that is gone at mip 0. Negative if gained.
    pub density_lost: f32,
    /// Voxels of mip 0 that have become background.
    pub voxels_zeroed: u64,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    /// The bits of the worst change. Magnitudes order as their bits do.
    worst: u32,
    true_total: f64,
    stored_total: f64,
    zeroed: u64,
}

impl QuantisationLoss {
    /// Over the first `mips` mips of a channel.
    pub(crate) fn measure(truth: &TrueMips, channel: usize, coding: &Channel, mips: u32) -> Self {
        let tallies: Vec<Tally> = (0..mips).map(|mip| Tally::from_level(truth.level(channel, mip), coding)).collect();
        let Tally { true_total, stored_total, zeroed, .. } = tallies[0];
        Self {
            channel: coding.label.clone(),
            worst: f32::from_bits(tallies.iter().map(|tally| tally.worst).fold(0, u32::max)) / coding.span(),
            density_lost: if true_total > 0.0 { (1.0 - stored_total / true_total) as f32 } else { 0.0 },
            voxels_zeroed: zeroed,
        }
    }
}

impl Tally {
    fn from_level(level: &Level, coding: &Channel) -> Self {
        let bricks: Vec<Voxels<'_>> = level.occupied_bricks().map(|(_, voxels)| voxels).collect();
        let batches = bricks.par_chunks(256).map(|bricks| {
            let mut texels = Vec::new();
            let mut stored = Vec::new();
            let mut tally = Self::default();
            for voxels in bricks {
                let block = voxels.to_block();
                coding.encode(&*block, &mut texels);
                coding.decode(&texels, &mut stored);
                tally = tally.merge(Self::from_block(&*block, &stored, level.background));
            }
            tally
        });
        batches.collect::<Vec<_>>().into_iter().fold(Self::default(), Self::merge)
    }

    /// In independent lanes, which the compiler turns into vector instructions.
    fn from_block(truth: &[f32], stored: &[f32], background: f32) -> Self {
        const LANES: usize = 8;
        let mut worst = [0.0_f32; LANES];
        let mut true_totals = [0.0_f32; LANES];
        let mut stored_totals = [0.0_f32; LANES];
        let mut zeroed = [0_u32; LANES];
        for (truth, stored) in truth[..LEAF_VOXELS].as_chunks::<LANES>().0.iter().zip(stored.as_chunks::<LANES>().0) {
            for lane in 0..LANES {
                let change = (truth[lane] - stored[lane]).abs();
                worst[lane] = if change > worst[lane] { change } else { worst[lane] };
                true_totals[lane] += (truth[lane] - background).abs();
                stored_totals[lane] += (stored[lane] - background).abs();
                zeroed[lane] += u32::from((stored[lane] == background) & (truth[lane] != background));
            }
        }

        Self {
            worst: worst.map(f32::to_bits).into_iter().fold(0, u32::max),
            true_total: true_totals.map(f64::from).iter().sum(),
            stored_total: stored_totals.map(f64::from).iter().sum(),
            zeroed: zeroed.iter().sum::<u32>().into(),
        }
    }

    fn merge(self, other: Self) -> Self {
        Self {
            worst: self.worst.max(other.worst),
            true_total: self.true_total + other.true_total,
            stored_total: self.stored_total + other.stored_total,
            zeroed: self.zeroed + other.zeroed,
        }
    }
}
