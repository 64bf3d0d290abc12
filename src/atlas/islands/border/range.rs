//! The range of an island's own texels near a sample.

use std::ops::Range;

use glam::{BVec4A, I64Vec2, Vec4};

use super::BorderSampler;
use crate::atlas::islands::runs::Runs;
use crate::atlas::islands::wrap::WrappedGrid;
use crate::texture::texels::{self, Texel, Texels};

/// Own texels count up to this many base texels from those under the four that a sample reads.
const MARGIN: i64 = 3;

/// The least and the greatest value in each channel.
#[derive(Clone, Copy, Default)]
pub(super) struct Bounds {
    pub least: Vec4,
    pub most: Vec4,
}

impl Bounds {
    pub(super) fn nearest_to(self, value: Vec4) -> Vec4 {
        value.max(self.least).min(self.most)
    }

    pub(super) fn lerp(self, other: Self, share: f32) -> Self {
        Self { least: self.least.lerp(other.least, share), most: self.most.lerp(other.most, share) }
    }

    /// With this share of its width added at each end.
    pub(super) fn widened(self, share: f32) -> Self {
        let margin = (self.most - self.least) * share;
        Self { least: self.least - margin, most: self.most + margin }
    }
}

/// The least and the greatest values of an island's texels near a sample, taken in a row at a time.
#[derive(Default)]
pub(super) struct OwnRange {
    columns: [Range<u32>; 2],
    /// Those that are still to be taken in.
    rows: [Range<u32>; 2],
    pub has_any: bool,
    least: Texel,
    most: Texel,
    /// The two as they are filtered.
    pub filtered: Bounds,
}

impl OwnRange {
    /// For a sample whose top left texel in `level` is `first`.
    #[inline(always)]
    pub(super) fn round(grid: WrappedGrid, level: WrappedGrid, first: I64Vec2) -> Self {
        let [across, down] = grid.under(level, first, 2).map(|span| span.start - MARGIN..span.end + MARGIN);
        Self {
            columns: grid.wrap[0].pieces(across, grid.size.x),
            rows: grid.wrap[1].pieces(down, grid.size.y),
            least: [u8::MAX; 4],
            ..Self::default()
        }
    }

    #[inline(always)]
    pub(super) fn holds(&self, sample: Vec4, used: BVec4A) -> bool {
        /// Weights that should sum to 1 miss it by this much.
        const ROUNDING: f32 = 1e-6;
        let is_outside = sample.cmplt(self.filtered.least - ROUNDING) | sample.cmpgt(self.filtered.most + ROUNDING);
        self.has_any && !(is_outside & used).any()
    }

    pub(super) fn displayed(&self) -> Bounds {
        Bounds { least: texels::unit(self.least), most: texels::unit(self.most) }
    }

    /// `false` if no row is left.
    #[inline(always)]
    pub(super) fn take_row(&mut self, sampler: &BorderSampler<'_>, own: &Runs) -> bool {
        let Some(y) = self.rows.iter_mut().find_map(Iterator::next) else { return false };
        let row = sampler.levels[0].row(y);
        let mut least = self.least;
        let mut most = self.most;
        for columns in self.columns.iter().filter(|columns| !columns.is_empty()) {
            for part in own.within(y, columns.clone()) {
                for texel in &row[part] {
                    least = std::array::from_fn(|channel| least[channel].min(texel[channel]));
                    most = std::array::from_fn(|channel| most[channel].max(texel[channel]));
                }
            }
        }
        if (least, most) != (self.least, self.most) {
            self.has_any = true;
            self.least = least;
            self.most = most;
            self.filtered = Bounds { least: sampler.filtered(least), most: sampler.filtered(most) };
        }
        true
    }
}
