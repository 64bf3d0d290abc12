//! Which texels of a mip level the bilinear samples in a frame read.

use glam::{DVec2, UVec2};

use super::settings::Filter;
use crate::atlas::{Conditions, TexelRect};
use crate::texture::Addressing;

/// A frame at one level. Unless stated, coordinates are in that level's texels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Footprint {
    /// Base texels to one texel. An axis stops halving once one texel is left.
    pub step: UVec2,
    /// The level's size.
    pub level_size: UVec2,
    /// The samples at the rect's corners, with texel centres at whole numbers, clamped to the level.
    pub first_sample: DVec2,
    pub last_sample: DVec2,
    /// The texels made of nothing but the frame's own.
    pub own: TexelRect,
    /// Added to every coordinate: 1 where samples wrap round the page, so that none is negative.
    pub shift: u32,
    /// Whether a sample reads one texel, and not four.
    pub is_nearest: bool,
}

impl Footprint {
    /// For bilinear samples that clamp at the page's edge. `rect` isn't empty, and lies in a page of
    /// `page` texels.
    pub(crate) fn new(rect: TexelRect, page: UVec2, lod: u32) -> Self {
        Self::from_samples(rect, rect, page, lod, Filter::Bilinear, Addressing::Clamp)
    }

    pub(crate) fn under(conditions: &Conditions, rect: TexelRect, page: UVec2, lod: u32) -> Self {
        let sampling = conditions.sampling;
        Self::from_samples(rect, conditions.sampled(rect), page, lod, sampling.filter, sampling.addressing)
    }

    fn from_samples(
        rect: TexelRect,
        sampled: TexelRect,
        page: UVec2,
        lod: u32,
        filter: Filter,
        addressing: Addressing,
    ) -> Self {
        let step = page.map(|side| 1 << lod.min(side.ilog2()));
        let level_size = page / step;
        // UVs span each level whole, so a page that the step doesn't divide slides against its mips.
        let in_level = |corner: UVec2| corner.as_dvec2() * level_size.as_dvec2() / page.as_dvec2();
        let first = in_level(sampled.min);
        let last = in_level(sampled.max);
        let is_nearest = filter == Filter::Nearest;
        let ends = if is_nearest { [first.floor(), last.ceil() - 1.0] } else { [first - 0.5, last - 0.5] };
        let shift = u32::from(addressing == Addressing::Repeat);
        let [first_sample, last_sample] = ends.map(|end| match addressing {
            Addressing::Clamp => end.clamp(DVec2::ZERO, level_size.as_dvec2() - 1.0),
            Addressing::Repeat => end + 1.0,
        });
        let own = TexelRect { min: (rect.min + step - 1) / step + shift, max: rect.max / step + shift };
        Self { step, level_size, first_sample, last_sample, own, shift, is_nearest }
    }

    /// The sample at a position in base texels, kept within the frame.
    pub(crate) fn sample_at(&self, position: DVec2, page: UVec2) -> DVec2 {
        let sample = position * self.level_size.as_dvec2() / page.as_dvec2() - 0.5 + f64::from(self.shift);
        let snapped = if self.is_nearest { sample.round() } else { sample };
        snapped.clamp(self.first_sample, self.last_sample)
    }

    /// The position of a sample, in base texels.
    pub(crate) fn position_of(&self, sample: DVec2, page: UVec2) -> DVec2 {
        (sample + 0.5 - f64::from(self.shift)) * page.as_dvec2() / self.level_size.as_dvec2()
    }

    /// The four texels that a sample reads, with their weights.
    #[inline(always)]
    pub(crate) fn taps(&self, sample: DVec2) -> [(UVec2, f32); 4] {
        let low = sample.as_uvec2();
        let fraction = (sample - low.as_dvec2()).as_vec2();
        let high = low + UVec2::from(fraction.cmpgt(glam::Vec2::ZERO));
        [
            (low, (1.0 - fraction.x) * (1.0 - fraction.y)),
            (low.with_x(high.x), fraction.x * (1.0 - fraction.y)),
            (low.with_y(high.y), (1.0 - fraction.x) * fraction.y),
            (high, fraction.x * fraction.y),
        ]
    }

    /// Where one of [`Self::texels`] is in the level's image.
    pub(crate) fn in_level(&self, texel: UVec2) -> UVec2 {
        (texel + self.level_size - self.shift) % self.level_size
    }

    /// The texels that any sample reads.
    pub(crate) fn texels(&self) -> TexelRect {
        TexelRect { min: self.first_sample.floor().as_uvec2(), max: self.last_sample.ceil().as_uvec2() + 1 }
    }

    /// The base texels that any sample at any level up to `max_lod` depends on.
    pub(crate) fn reach(rect: TexelRect, page: UVec2, max_lod: u32) -> TexelRect {
        Self::reaches(rect, page).nth(max_lod as usize).unwrap_or(rect)
    }

    /// [`Self::reach`] for each LOD from 0.
    pub(crate) fn reaches(rect: TexelRect, page: UVec2) -> impl Iterator<Item = TexelRect> {
        (0..).map(move |lod| Self::new(rect, page, lod)).scan(rect, |reach, footprint| {
            *reach = reach.union(footprint.texels().scaled(footprint.step));
            Some(*reach)
        })
    }
}
