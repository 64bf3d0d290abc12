//! The range of an island's own texels near a sample.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u32x4};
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
        let mut rows = grid.wrap[1].pieces(down, grid.size.y);
        if rows[1].is_empty() {
            // The rows under the sample come first, since they most often settle that it is in range.
            let past_margin = (rows[0].start + MARGIN as u32).min(rows[0].end);
            rows = [past_margin..rows[0].end, rows[0].start..past_margin];
        }
        Self { columns: grid.wrap[0].pieces(across, grid.size.x), rows, least: [u8::MAX; 4], ..Self::default() }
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
    pub(super) fn take_row<S: Simd>(&mut self, simd: S, sampler: &BorderSampler<'_>, own: &Runs) -> bool {
        let Some(y) = self.rows.iter_mut().find_map(Iterator::next) else { return false };
        let row = sampler.levels[0].row(y);
        let mut extremes = Extremes::new(simd, self.least, self.most);
        for columns in self.columns.iter().filter(|columns| !columns.is_empty()) {
            for part in own.within(y, columns.clone()) {
                extremes.take(simd, &row[part]);
            }
        }
        let (least, most) = extremes.by_channel();
        if (least, most) != (self.least, self.most) {
            self.has_any = true;
            self.least = least;
            self.most = most;
            self.filtered = Bounds { least: sampler.filtered(least), most: sampler.filtered(most) };
        }
        true
    }
}

/// The least and the greatest bytes so far, for four texels side by side.
struct Extremes<S: Simd> {
    least: u8x16<S>,
    most: u8x16<S>,
}

impl<S: Simd> Extremes<S> {
    #[inline(always)]
    fn new(simd: S, least: Texel, most: Texel) -> Self {
        Self { least: side_by_side(simd, [least; 4]), most: side_by_side(simd, [most; 4]) }
    }

    #[inline(always)]
    fn take(&mut self, simd: S, texels: &[Texel]) {
        let (fours, rest) = texels.as_chunks();
        for four in fours {
            self.take_four(side_by_side(simd, *four));
        }
        // To take a texel twice changes nothing, so the last few are filled up to four.
        if let Some(last) = rest.last() {
            self.take_four(side_by_side(simd, [rest[0], rest[rest.len() / 2], *last, *last]));
        }
    }

    #[inline(always)]
    fn take_four(&mut self, texels: u8x16<S>) {
        self.least = self.least.min(texels);
        self.most = self.most.max(texels);
    }

    /// The least and the greatest value in each channel.
    #[inline(always)]
    fn by_channel(self) -> (Texel, Texel) {
        let least = self.least.min(self.least.slide::<8>(self.least));
        let most = self.most.max(self.most.slide::<8>(self.most));
        (first_texel(least.min(least.slide::<4>(least))), first_texel(most.max(most.slide::<4>(most))))
    }
}

#[inline(always)]
fn side_by_side<S: Simd>(simd: S, texels: [Texel; 4]) -> u8x16<S> {
    u32x4::from_slice(simd, &texels.map(u32::from_ne_bytes)).bitcast()
}

#[inline(always)]
fn first_texel<S: Simd>(texels: u8x16<S>) -> Texel {
    texels.bitcast::<u32x4<S>>()[0].to_ne_bytes()
}
