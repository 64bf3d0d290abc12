//! How a quantity's values are spread, from a sample of its voxels.

use super::quantity::Quantity;
use crate::volume::grid::bounds::Bounds;
use crate::volume::grid::tree::{LEAF_SIDE, LEAF_VOXELS};
use crate::volume::svt::TrueMips;

const MOST_SAMPLES: usize = 1 << 16;

/// The values of the voxels that aren't background.
#[derive(Debug)]
pub(crate) struct Histogram {
    /// The least and the greatest value, background included. A channel's hold for all frames of a sequence.
    pub range: [f32; 2],
    pub background: f32,
    /// The share of the data's box that isn't background.
    pub filled: f32,
    /// The share of that box's bricks that hold any such voxel.
    pub reached: f32,
    /// The least first.
    samples: Vec<f32>,
}

impl Histogram {
    /// `data` is counted from the SVT's origin.
    pub(crate) fn measure(mips: &TrueMips, quantity: Quantity, data: Bounds) -> Self {
        let background = quantity.background(&mips.channels);
        let bricks_of = |channel: &usize| mips.level(*channel, 0).occupied_bricks().map(|(voxels, _)| voxels).collect();
        let bricks: Vec<Bounds> = quantity.channels().iter().map(bricks_of).max_by_key(Vec::len).unwrap_or_default();
        // Odd, so that it doesn't fall on the same voxels of every brick.
        let stride = (bricks.len() * LEAF_VOXELS / MOST_SAMPLES) | 1;
        let places = (0..bricks.len() * LEAF_VOXELS).step_by(stride);
        let voxels = places.map(|place| bricks[place / LEAF_VOXELS].cell_at(place % LEAF_VOXELS));
        let values = voxels.map(|voxel| quantity.value(|channel| mips.level(channel, 0).voxel(voxel)));
        let mut samples: Vec<f32> = values.filter(|value| *value != background && value.is_finite()).collect();
        samples.sort_unstable_by(f32::total_cmp);

        let range = match quantity {
            Quantity::Channel(channel) => {
                let source = mips.channels.source(channel);
                source.grid.rendered_range(source.component)
            }
            Quantity::Vector(_) => [0.0, samples.last().map_or(background, |longest| longest.max(background))],
        };
        let filled = (samples.len() * stride) as f32 / data.cell_count().max(1) as f32;
        let reached = bricks.len() as f32 / data.coarser(LEAF_SIDE).cell_count().max(1) as f32;
        Self { range, background, filled: filled.min(1.0), reached: reached.min(1.0), samples }
    }

    /// The value that this share of them is below. With no values, the background.
    pub(crate) fn percentile(&self, share: f32) -> f32 {
        let place = (share * self.samples.len() as f32) as usize;
        self.samples.get(place).or(self.samples.last()).copied().unwrap_or(self.background)
    }

    /// For each of `N` equal parts of a span, the share of the data's box that has such values. Values outside the
    /// span count for its ends.
    pub(crate) fn bins<const N: usize>(&self, span: [f32; 2]) -> [f32; N] {
        let mut bins = [0.0; N];
        for value in &self.samples {
            bins[bin_of::<N>(*value, span)] += self.filled / self.samples.len() as f32;
        }
        bins
    }

    /// The same with the background, so that the shares add up to 1.
    pub(crate) fn bins_with_background<const N: usize>(&self, span: [f32; 2]) -> [f32; N] {
        let mut bins = self.bins(span);
        bins[bin_of::<N>(self.background, span)] += 1.0 - self.filled;
        bins
    }
}

fn bin_of<const N: usize>(value: f32, [low, high]: [f32; 2]) -> usize {
    (((value - low) / (high - low) * N as f32) as usize).min(N - 1)
}
