//! From stored texels to what a screen shows of a sample.

use fearless_simd::{Level, dispatch};
use glam::Vec4;

use crate::texture::mips::Blend;
use crate::texture::texels::{self, SrgbTable, Texel};

/// When a colour is multiplied by its alpha.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Weighting {
    /// Never: it is premultiplied already, or it is data.
    None,
    /// After the sampler, as a straight-alpha page is drawn.
    AfterFiltering,
    /// Before the sampler, which leaves out whatever is hidden under transparent texels.
    BeforeFiltering,
}

/// How one map is filtered and shown. An sRGB sample is encoded and then blended, as in a browser.
#[derive(Clone, Copy)]
pub(crate) struct Screen {
    srgb: Option<&'static SrgbTable>,
    weighting: Weighting,
}

/// A texel or a sample as it is, and as it should be. Both are as the sampler filters them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Contrast {
    pub real: Vec4,
    pub ideal: Vec4,
}

impl Blend for Contrast {
    #[inline(always)]
    fn plus(self, other: Self, weight: f32) -> Self {
        Self { real: self.real.plus(other.real, weight), ideal: self.ideal.plus(other.ideal, weight) }
    }
}

impl Screen {
    pub(crate) fn new(is_srgb: bool, weighting: Weighting) -> Self {
        Self { srgb: is_srgb.then(|| &*texels::SRGB), weighting }
    }

    /// The same, but blind to the colour under transparent texels.
    pub(crate) fn without_hidden_colour(self) -> Self {
        if self.weighting == Weighting::None { self } else { Self { weighting: Weighting::BeforeFiltering, ..self } }
    }

    /// What the sampler filters.
    #[inline(always)]
    pub(crate) fn light(self, texel: Texel) -> Vec4 {
        let light = match self.srgb {
            Some(table) => table.decoded(texel),
            None => texels::unit(texel),
        };
        if self.weighting == Weighting::BeforeFiltering { texels::premultiplied(light) } else { light }
    }

    #[inline(always)]
    pub(crate) fn contrast(self, real: Texel, ideal: Texel) -> Contrast {
        Contrast { real: self.light(real), ideal: self.light(ideal) }
    }

    /// A sample's colour over black, and its alpha.
    #[inline(always)]
    pub(crate) fn shown(self, sample: Vec4) -> Vec4 {
        let encoded = |light: Vec4| if self.srgb.is_some() { texels::encoded(light) } else { light };
        match self.weighting {
            Weighting::None => encoded(sample),
            Weighting::AfterFiltering => texels::premultiplied(encoded(sample)),
            Weighting::BeforeFiltering if self.srgb.is_none() => sample,
            Weighting::BeforeFiltering => {
                let straight = (sample / sample.w.max(f32::MIN_POSITIVE)).min(Vec4::ONE);
                texels::premultiplied(encoded(straight.with_w(sample.w)))
            }
        }
    }

    /// The largest difference that shows in any channel, from 0 to 1.
    #[inline(always)]
    pub(crate) fn difference(self, Contrast { real, ideal }: Contrast) -> f32 {
        if real == ideal { 0.0 } else { (self.shown(real) - self.shown(ideal)).abs().max_element().min(1.0) }
    }

    /// [`Self::difference`] between two texels, taken as they are stored.
    #[inline(always)]
    pub(crate) fn distance(self, a: Texel, b: Texel) -> f32 {
        self.whole_distance(a, b) as f32 / (255.0 * 255.0)
    }

    /// The greatest [`Self::distance`] between the texels of two rows.
    pub(crate) fn greatest_distance(self, a: &[Texel], b: &[Texel]) -> f32 {
        let mut greatest = 0;
        dispatch!(Level::new(), _simd => for (a, b) in a.iter().zip(b) {
            greatest = greatest.max(self.whole_distance(*a, *b));
        });
        greatest as f32 / (255.0 * 255.0)
    }

    /// As a byte times a byte.
    #[inline(always)]
    fn whole_distance(self, a: Texel, b: Texel) -> u32 {
        let [a, b] = [u32::from_le_bytes(a), u32::from_le_bytes(b)];
        let unweighted = if self.weighting == Weighting::None { 255 } else { 0 };
        let shown = |texel: u32, shift: u32| (texel >> shift & 255) * (texel >> 24 | unweighted);
        let in_colour = |shift: u32| shown(a, shift).abs_diff(shown(b, shift));
        in_colour(0).max(in_colour(8)).max(in_colour(16)).max((a >> 24).abs_diff(b >> 24) * 255)
    }
}
