//! How far one set of voxels is from another on the same lattice.

use fearless_simd::dispatch;
use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::IVec3;
use rayon::prelude::*;
use serde::Serialize;

use crate::support::text;
use crate::volume::grid::tree::LEAF_VOXELS;
use crate::volume::svt::{Channel, ChannelSource, Level, TexelFormat};

/// What one channel has lost against its source.
#[derive(Clone, Debug, Serialize)]
pub struct ChannelLoss {
    /// The channel's name.
    pub channel: String,
    /// In decibels, over the source's bounding box, with its range as the peak. `None` if nothing has changed.
    pub psnr: Option<f32>,
    /// The most that a voxel has changed, as a share of the range.
    pub worst: f32,
    /// The share of the total distance from the background that is gone. Negative if gained.
    pub total_lost: f32,
}

impl ChannelLoss {
    /// The names of [`Self::figures`].
    pub const FIGURES: [&str; 3] = ["PSNR", "Worst voxel", "Total"];

    /// Each in words.
    pub fn figures(&self) -> [String; 3] {
        let direction = if self.total_lost < 0.0 { "gained" } else { "lost" };
        [
            self.psnr.map_or_else(|| "exact".to_owned(), |decibels| format!("{decibels:.1} dB")),
            format!("{} off", text::percent(self.worst)),
            format!("{} {direction}", text::percent(self.total_lost.abs())),
        ]
    }
}

/// The sums behind a [`ChannelLoss`], to which more frames can be added.
#[derive(Clone, Debug)]
pub(crate) struct LossTally {
    channel: String,
    span: f32,
    /// In the source's bounding box.
    voxels: u64,
    changes: Changes,
}

impl LossTally {
    /// `source_level` is that of `source`, and `other` is on the same lattice.
    pub(crate) fn between(source: &ChannelSource, source_level: &Level, other: &Level) -> Self {
        let mut positions: Vec<IVec3> = source_level.brick_positions().chain(other.brick_positions()).collect();
        positions.sort_unstable_by_key(IVec3::to_array);
        positions.dedup();
        let backgrounds = [source_level.background, other.background];
        let in_brick = |position: &IVec3| {
            let [before, after] = [source_level, other].map(|level| level.voxels(*position).to_block());
            Changes::in_brick(&*before, &*after, backgrounds)
        };
        let in_batch = |positions: &[IVec3]| positions.iter().map(in_brick).fold(Changes::default(), Changes::merge);
        let batches: Vec<Changes> = positions.par_chunks(Changes::BRICKS_PER_BATCH).map(in_batch).collect();
        Self {
            channel: source.label.clone(),
            span: Channel::fitted(source, TexelFormat::F32).span(),
            voxels: source.grid.rendered_bounds().cell_count(),
            changes: batches.into_iter().fold(Changes::default(), Changes::merge),
        }
    }

    /// Of the same channel in another frame.
    pub(crate) fn add(&mut self, other: &Self) {
        // An empty frame has no range of its own.
        let spans = [&*self, other].into_iter().filter(|tally| tally.voxels > 0).map(|tally| tally.span);
        self.span = spans.reduce(f32::max).unwrap_or(self.span);
        self.voxels += other.voxels;
        self.changes = self.changes.merge(other.changes);
    }

    pub(crate) fn channel(&self) -> &str {
        &self.channel
    }

    /// The sum of the squared errors, as shares of the range.
    pub(crate) fn squared_error(&self) -> f64 {
        self.changes.squared / f64::from(self.span).powi(2)
    }

    pub(crate) fn to_loss(&self) -> ChannelLoss {
        let decibels = || 10.0 * (self.voxels.max(1) as f64 / self.squared_error()).log10() as f32;
        ChannelLoss {
            channel: self.channel.clone(),
            psnr: (self.squared_error() > 0.0).then(decibels),
            worst: self.changes.worst / self.span,
            total_lost: self.changes.share_lost(),
        }
    }
}

/// Sums over voxels before and after a change. Totals are of the distance from the background.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Changes {
    pub worst: f32,
    squared: f64,
    total_before: f64,
    total_after: f64,
    /// How many have become background.
    pub zeroed: u64,
}

impl Changes {
    /// Fixed batches, merged in order, give the same sums on any number of threads.
    pub(super) const BRICKS_PER_BATCH: usize = 256;

    /// `backgrounds` are before and after.
    pub(super) fn in_brick(before: &[f32], after: &[f32], backgrounds: [f32; 2]) -> Self {
        dispatch!(fearless_simd::Level::new(), simd => Self::in_lanes(simd, before, after, backgrounds))
    }

    /// As many lanes on every CPU, so that the sums are the same.
    #[inline(always)]
    fn in_lanes<S: Simd>(simd: S, before: &[f32], after: &[f32], backgrounds: [f32; 2]) -> Self {
        const LANES: usize = 16;
        let zero = f32x16::splat(simd, 0.0);
        let [mut worst, mut totals_before, mut totals_after, mut zeroed] = [zero; 4];
        let mut squared = [0.0_f64; LANES];
        for (before, after) in before[..LEAF_VOXELS].chunks_exact(LANES).zip(after.chunks_exact(LANES)) {
            let before = f32x16::from_slice(simd, before);
            let after = f32x16::from_slice(simd, after);
            let change = (before - after).abs();
            worst = change.simd_gt(worst).select(change, worst);
            for (squared, change) in squared.iter_mut().zip(*change) {
                *squared += f64::from(change) * f64::from(change);
            }
            totals_before += (before - backgrounds[0]).abs();
            totals_after += (after - backgrounds[1]).abs();
            zeroed = (after.simd_eq(backgrounds[1]) & !before.simd_eq(backgrounds[0])).select(zeroed + 1.0, zeroed);
        }
        Self {
            worst: worst.reduce_max(),
            squared: squared.iter().sum(),
            total_before: totals_before.map(f64::from).iter().sum(),
            total_after: totals_after.map(f64::from).iter().sum(),
            zeroed: zeroed.iter().sum::<f32>() as u64,
        }
    }

    pub(super) fn merge(self, other: Self) -> Self {
        Self {
            worst: self.worst.max(other.worst),
            squared: self.squared + other.squared,
            total_before: self.total_before + other.total_before,
            total_after: self.total_after + other.total_after,
            zeroed: self.zeroed + other.zeroed,
        }
    }

    pub(super) fn share_lost(self) -> f32 {
        if self.total_before > 0.0 { (1.0 - self.total_after / self.total_before) as f32 } else { 0.0 }
    }
}
