//! The foreign colour in each sample along an island's border.
//!
//! A sample is held against the range of the island's own texels near it. Padding tools differ, and all of them stay
//! in that range; against the mean of those texels, half the border of a well padded texture would fail.

mod range;
mod reading;
mod shown;

use std::cell::OnceCell;
use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};
use glam::{DVec2, I64Vec2, Vec4};
use image::RgbaImage;

use self::range::{Bounds, OwnRange};
pub(crate) use self::reading::{AlphaUse, Effect, Reading};
pub(crate) use self::shown::Shown;
use self::shown::Surface;
use super::runs::Runs;
use super::wrap::Taps;
use super::{BorderSample, Island};
use crate::texture::texels::{self, Texel, Texels};

/// One image with its mips, as it is read.
#[derive(Clone, Copy)]
pub(crate) struct BorderSampler<'a> {
    pub reading: Reading,
    /// From level 0, to the reading's last at least.
    pub levels: &'a [Arc<RgbaImage>],
    /// For any other map, its colour map. Nothing shows where that is clear, and some data hardly where it is dark.
    pub coverage: Option<&'a BorderSampler<'a>>,
}

/// One island's samples, while they are measured in one image.
struct Border<'a> {
    own: &'a Runs,
    samples: Vec<BorderSample>,
    /// The own texels of the islands that the samples name.
    others: &'a [&'a Runs],
    /// For each sample, the filtered range across the border, once that has been asked for.
    across: Vec<OnceCell<Option<Bounds>>>,
}

impl BorderSampler<'_> {
    /// The island's polled samples at LOD 0, then at LOD 1, and so on. One with no own texel near it has `None`.
    ///
    /// `others` has the own texels of each island of its mesh.
    pub(crate) fn measure(&self, island: &Island, others: &[&Runs], last_lod: u32) -> Vec<Option<Shown>> {
        let samples = island.polled_samples();
        let count = samples.len();
        let border = Border { own: &island.own, samples, others, across: vec![OnceCell::new(); count] };
        let mut measured = Vec::with_capacity(count * (last_lod as usize + 1));
        for lod in 0..=last_lod {
            if lod > self.reading.last_level.max(1) {
                measured.extend_from_within(measured.len() - count..);
            } else {
                dispatch!(Level::new(), simd => self.measure_at(simd, &border, lod, &mut measured));
            }
        }
        measured
    }

    #[inline(always)]
    fn measure_at<S: Simd>(&self, simd: S, border: &Border<'_>, lod: u32, measured: &mut Vec<Option<Shown>>) {
        let level = self.reading.level(lod);
        let used = self.reading.used_channels();
        let mut read = I64Vec2::MIN;
        let mut values = [Vec4::ZERO; 4];
        let mut range = OwnRange::default();
        for (place, known_across) in border.samples.iter().zip(&border.across) {
            let taps = self.reading.taps(place.position, lod);
            if taps.first != read {
                read = taps.first;
                values = self.values(taps, lod);
                range = OwnRange::round(self.reading.grid, level, read);
            }
            let sample = blend(values, taps);
            // Most samples are seen to be in range after a few rows.
            while !range.holds(sample, used) && range.take_row(simd, self, border.own) {}
            let across = || *known_across.get_or_init(|| self.range_across(place, border.others));
            measured.push(if range.holds(sample, used) {
                Some(Shown::default())
            } else {
                range.has_any.then(|| self.shown(sample, &range, self.surface(place.position, lod), across))
            });
        }
    }

    /// The filtered range that the island across the border has at the same place on the mesh.
    fn range_across(&self, sample: &BorderSample, others: &[&Runs]) -> Option<Bounds> {
        let (island, position) = sample.across?;
        let own = others.get(island as usize)?;
        let grid = self.reading.grid;
        let mut range = OwnRange::round(grid, grid, grid.taps(position, grid, false).first);
        dispatch!(Level::new(), simd => while range.take_row(simd, self, own) {});
        range.has_any.then_some(range.filtered)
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

    /// What the colour map makes of the surface at a position.
    fn surface(&self, position: DVec2, lod: u32) -> Surface {
        let Some(colour) = self.coverage else { return Surface { visibility: 1.0, brightness: 1.0 } };
        let sample = colour.displayed(colour.sample(position, lod));
        Surface { visibility: colour.opacity(sample.w), brightness: sample.truncate().max_element() }
    }

    /// How much of the surface a sample with this alpha leaves.
    pub(crate) fn opacity(&self, alpha: f32) -> f32 {
        match self.reading.alpha {
            AlphaUse::Ignored => 1.0,
            AlphaUse::Blended | AlphaUse::Premultiplied => alpha,
            AlphaUse::Tested(cutoff) => f32::from(alpha >= cutoff),
        }
    }
}

#[inline(always)]
fn blend(values: [Vec4; 4], taps: Taps) -> Vec4 {
    values.into_iter().zip(taps.weights()).map(|(value, weight)| value * weight).sum()
}
