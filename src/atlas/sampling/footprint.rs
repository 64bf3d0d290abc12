//! Which texels of a mip level the bilinear samples in a frame read.

use glam::{DVec2, UVec2};

use super::settings::Filter;
use super::taps::{Stop, TapLine};
use crate::atlas::{Conditions, TexelRect};
use crate::texture::Addressing;
use crate::texture::mips::Area;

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
    /// The most bilinear taps that anisotropy gives a sample.
    pub most_taps: u32,
}

impl Footprint {
    /// For bilinear samples that clamp at the page's edge. `rect` isn't empty, and lies in a page of
    /// `page` texels.
    pub(crate) fn new(rect: TexelRect, page: UVec2, lod: u32) -> Self {
        Self::under(&Conditions::default(), rect, page, lod)
    }

    pub(crate) fn under(conditions: &Conditions, rect: TexelRect, page: UVec2, lod: u32) -> Self {
        let sampling = conditions.sampling;
        let addressing = sampling.addressing;
        let step = page.map(|side| 1 << lod.min(side.ilog2()));
        let level_size = page / step;
        // UVs span each level whole, so a page that the step doesn't divide slides against its mips.
        let [first, last] =
            conditions.sampled_at(rect, lod).map(|corner| corner * level_size.as_dvec2() / page.as_dvec2());
        let is_nearest = sampling.filter == Filter::Nearest;
        let nearest_ends = || [first.floor(), (last.ceil() - 1.0).max(first.floor())];
        let ends = if is_nearest { nearest_ends() } else { [first - 0.5, last - 0.5] };
        let shift = u32::from(addressing == Addressing::Repeat);
        let [first_sample, last_sample] = ends.map(|end| match addressing {
            Addressing::Clamp => end.clamp(DVec2::ZERO, level_size.as_dvec2() - 1.0),
            Addressing::Repeat => end + 1.0,
        });
        let own = TexelRect { min: (rect.min + step - 1) / step + shift, max: rect.max / step + shift };
        Self { step, level_size, first_sample, last_sample, own, shift, is_nearest, most_taps: sampling.taps_at(lod) }
    }

    /// The sample at a texel's centre, or the nearest that the frame has.
    pub(crate) fn sample_nearest(&self, texel: UVec2) -> DVec2 {
        texel.as_dvec2().clamp(self.first_sample, self.last_sample)
    }

    /// The taps of a sample that is here along an axis, or as near as the frame has one. Their texels aren't shifted.
    #[inline(always)]
    pub(crate) fn stop(&self, axis: usize, sample: f64) -> Stop {
        let middle = sample.max(self.first_sample[axis]).min(self.last_sample[axis]) - f64::from(self.shift);
        Stop { plain: TapLine::new(middle, 1), smeared: TapLine::new(middle, self.most_taps) }
    }

    /// The texels that any tap of any sample reads. They aren't shifted, and may lie past the level's edges.
    pub(crate) fn read(&self) -> Area {
        let texels_at = |axis: usize, sample: DVec2| self.stop(axis, sample[axis]).smeared.texels();
        Area::spanning(
            [0, 1].map(|axis| texels_at(axis, self.first_sample).start..texels_at(axis, self.last_sample).end),
        )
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

    /// The texels that any sample reads head on.
    pub(crate) fn texels(&self) -> TexelRect {
        TexelRect { min: self.first_sample.floor().as_uvec2(), max: self.last_sample.ceil().as_uvec2() + 1 }
    }

    /// The base texels that any sample up to `max_lod` depends on, with box mips and no anisotropy.
    pub(crate) fn reach(rect: TexelRect, page: UVec2, max_lod: u32) -> TexelRect {
        let footprints = (0..=max_lod).map(|lod| Self::new(rect, page, lod));
        footprints.fold(rect, |reach, footprint| reach.union(footprint.texels().scaled(footprint.step)))
    }
}
