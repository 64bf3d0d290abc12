//! The foreign colour in each sample along an island's border.
//!
//! A sample is held against the range of the island's own texels near it. Padding tools differ, and all of them stay
//! in that range; against the mean of those texels, half the border of a well padded texture would fail.

use std::ops::Range;
use std::sync::Arc;

use glam::{BVec4A, DVec2, I64Vec2, UVec2, Vec4};
use image::RgbaImage;

use super::Island;
use super::runs::Runs;
use super::wrap::{Taps, WrappedGrid};
use crate::atlas::TexelRect;
use crate::texture::texels::{self, Texel, Texels};

/// Own texels count up to this many base texels from those under the four that a sample reads.
const MARGIN: i64 = 3;

/// What a material does with a colour map's alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum AlphaUse {
    /// Nothing: the surface is opaque.
    #[default]
    Ignored,
    /// It weighs the colour.
    Blended,
    /// It weighs what lies behind, and the colour is multiplied by it already.
    Premultiplied,
    /// A sample with less than this is discarded.
    Tested(f32),
}

/// How a sampler reads one image, and what the shader takes from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Reading {
    pub grid: WrappedGrid,
    /// The coarsest level that is sampled.
    pub last_level: u32,
    /// Whether level 0 is read one texel at a time.
    pub is_nearest_up_close: bool,
    /// The same of the other levels.
    pub is_nearest_in_mips: bool,
    pub is_srgb: bool,
    /// Which of red, green, blue and alpha are used as colour or data.
    pub channels: [bool; 4],
    pub alpha: AlphaUse,
    /// Whether a sample that is more transparent than its island is foreign for that alone.
    pub counts_fade: bool,
}

impl Reading {
    /// The level that is read at a LOD.
    pub(crate) fn level(&self, lod: u32) -> WrappedGrid {
        self.grid.level(lod.min(self.last_level))
    }

    #[inline(always)]
    pub(crate) fn taps(&self, position: DVec2, lod: u32) -> Taps {
        let is_nearest = if lod == 0 { self.is_nearest_up_close } else { self.is_nearest_in_mips };
        self.grid.taps(position, self.level(lod), is_nearest)
    }

    /// The base texels under a texel of the level that is read at a LOD.
    #[inline(always)]
    pub(crate) fn base_of(&self, texel: UVec2, lod: u32) -> TexelRect {
        let [across, down] = self.grid.under(self.level(lod), texel.as_i64vec2(), 1);
        let corner = |x: i64, y: i64| UVec2::new(x as u32, y as u32);
        TexelRect { min: corner(across.start, down.start), max: corner(across.end, down.end) }
    }

    /// For each sample of an island, the 255ths of it that come from other islands. `used` holds those of all.
    pub(crate) fn reach(&self, island: &Island, used: &Runs, lod: u32, reach: &mut Vec<u8>) {
        let level = self.level(lod);
        let share_in = |texel: I64Vec2| {
            let base = self.base_of(level.texel(texel), lod);
            used.count_in(base).saturating_sub(island.own.count_in(base)) as f32 / base.area() as f32
        };
        let mut known = [(I64Vec2::MIN, 0.0); 4];
        for taps in island.samples().map(|position| self.taps(position, lod)) {
            let mut sum = 0.0;
            for (texel, weight) in taps.texels().into_iter().zip(taps.weights()) {
                // The four texels of a sample never share a slot, and the next sample reads most of them again.
                let slot = &mut known[(texel.x & 1 | (texel.y & 1) << 1) as usize];
                if slot.0 != texel {
                    *slot = (texel, share_in(texel));
                }
                sum += slot.1 * weight;
            }
            reach.push((sum * 255.0).round() as u8);
        }
    }
}

/// One image with its mips, as it is read.
#[derive(Clone, Copy)]
pub(crate) struct BorderSampler<'a> {
    pub reading: Reading,
    /// From level 0, to the reading's last at least.
    pub levels: &'a [Arc<RgbaImage>],
    /// For a map of a surface that isn't opaque, its colour map. Nothing shows where that is clear.
    pub coverage: Option<&'a BorderSampler<'a>>,
}

impl BorderSampler<'_> {
    /// Adds each sample's foreign colour, in 255ths and rounded up. One with no own texel near it has `None`.
    pub(crate) fn measure(&self, island: &Island, lod: u32, foreign: &mut Vec<Option<u8>>) {
        let level = self.reading.level(lod);
        let used = BVec4A::from_array(self.reading.channels)
            | BVec4A::new(false, false, false, self.reading.alpha != AlphaUse::Ignored);
        let mut read = I64Vec2::MIN;
        let mut values = [Vec4::ZERO; 4];
        let mut range = OwnRange::default();
        for position in island.samples() {
            let taps = self.reading.taps(position, lod);
            if taps.first != read {
                read = taps.first;
                values = self.values(taps, lod);
                range = OwnRange::round(self.reading.grid, level, read);
            }
            let sample = blend(values, taps);
            // Most samples are seen to be in range after a few rows.
            while !range.holds(sample, used) && range.take_row(self, &island.own) {}
            foreign.push(if range.holds(sample, used) {
                Some(0)
            } else {
                range.has_any.then(|| self.shown_error(sample, &range, self.visibility(position, lod)))
            });
        }
    }

    #[inline(always)]
    fn filtered(&self, texel: Texel) -> Vec4 {
        if self.reading.is_srgb { texels::SRGB.decoded(texel) } else { texels::unit(texel) }
    }

    #[inline(always)]
    fn values(&self, taps: Taps, lod: u32) -> [Vec4; 4] {
        let image = &self.levels[lod.min(self.reading.last_level) as usize];
        let level = self.reading.level(lod);
        taps.texels().map(|texel| self.filtered(image.at(level.texel(texel))))
    }

    /// The filtered value at a position.
    pub(crate) fn sample(&self, position: DVec2, lod: u32) -> Vec4 {
        let taps = self.reading.taps(position, lod);
        blend(self.values(taps, lod), taps)
    }

    /// A filtered value as it is displayed.
    pub(crate) fn displayed(&self, value: Vec4) -> Vec4 {
        if self.reading.is_srgb { texels::encoded(value) } else { value }
    }

    /// How much of the surface the colour map leaves at a position.
    fn visibility(&self, position: DVec2, lod: u32) -> f32 {
        self.coverage.map_or(1.0, |colour| colour.opacity(colour.sample(position, lod).w))
    }

    /// How much of the surface a sample with this alpha leaves.
    pub(crate) fn opacity(&self, alpha: f32) -> f32 {
        match self.reading.alpha {
            AlphaUse::Ignored => 1.0,
            AlphaUse::Blended | AlphaUse::Premultiplied => alpha,
            AlphaUse::Tested(cutoff) => f32::from(alpha >= cutoff),
        }
    }

    /// How far a sample lies outside a range on screen, in its worst channel.
    fn shown_error(&self, sample: Vec4, range: &OwnRange, visibility: f32) -> u8 {
        /// What floats add to a whole number of 255ths.
        const NOISE: f32 = 0.01;
        let shown = self.displayed(sample);
        let least = match self.reading.alpha {
            _ if self.reading.counts_fade => texels::unit(range.least),
            AlphaUse::Ignored => texels::unit(range.least),
            AlphaUse::Premultiplied => Vec4::ZERO,
            AlphaUse::Blended | AlphaUse::Tested(_) => texels::unit(range.least).with_w(0.0),
        };
        let nearest = shown.clamp(least, texels::unit(range.most));
        let errors = Vec4::select(BVec4A::from_array(self.reading.channels), (shown - nearest).abs(), Vec4::ZERO);
        let opacity = self.opacity(shown.w);
        let weight = if self.reading.alpha == AlphaUse::Premultiplied { 1.0 } else { opacity };
        let error = (errors.max_element() * weight).max((opacity - self.opacity(nearest.w)).abs());
        (error * visibility * 255.0 - NOISE).ceil() as u8
    }
}

#[inline(always)]
fn blend(values: [Vec4; 4], taps: Taps) -> Vec4 {
    values.into_iter().zip(taps.weights()).map(|(value, weight)| value * weight).sum()
}

/// The least and the greatest values of an island's texels near a sample, taken in a row at a time.
#[derive(Default)]
struct OwnRange {
    columns: [Range<u32>; 2],
    /// Those that are still to be taken in.
    rows: [Range<u32>; 2],
    has_any: bool,
    least: Texel,
    most: Texel,
    /// The two as they are filtered.
    ends: [Vec4; 2],
}

impl OwnRange {
    /// For a sample whose top left texel in `level` is `first`.
    #[inline(always)]
    fn round(grid: WrappedGrid, level: WrappedGrid, first: I64Vec2) -> Self {
        let [across, down] = grid.under(level, first, 2).map(|span| span.start - MARGIN..span.end + MARGIN);
        Self {
            columns: grid.wrap[0].pieces(across, grid.size.x),
            rows: grid.wrap[1].pieces(down, grid.size.y),
            least: [u8::MAX; 4],
            ..Self::default()
        }
    }

    #[inline(always)]
    fn holds(&self, sample: Vec4, used: BVec4A) -> bool {
        /// Weights that should sum to 1 miss it by this much.
        const ROUNDING: f32 = 1e-6;
        let is_outside = sample.cmplt(self.ends[0] - ROUNDING) | sample.cmpgt(self.ends[1] + ROUNDING);
        self.has_any && !(is_outside & used).any()
    }

    /// `false` if no row is left.
    #[inline(always)]
    fn take_row(&mut self, sampler: &BorderSampler<'_>, own: &Runs) -> bool {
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
            self.ends = [sampler.filtered(least), sampler.filtered(most)];
        }
        true
    }
}
