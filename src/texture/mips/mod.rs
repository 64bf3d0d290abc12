//! Making mips. Each level comes from the one before.

mod halving;
mod kernel;
mod means;
pub(crate) mod srgb;

use std::ops::Range;

use glam::{UVec2, UVec3, Vec3, Vec4};
use image::RgbaImage;
use serde::{Deserialize, Serialize};

pub(crate) use self::halving::{Area, Blend, Halving};
pub use self::kernel::Kernel;
use super::deep::{self, DeepImage, DeepTexel};
use super::texels::{self, Texel, Texels};
use super::{Addressing, Meaning};

/// How a level with an odd side is halved. Drivers and engines differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum OddSizes {
    /// The last row or column is left out
    #[default]
    Drop,
    /// The whole level is stretched over the next, as a GPU's blit does
    Stretch,
}

/// One way to make mips. The default is 2x2 means of the stored bytes, with an odd last row or column left out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Recipe {
    /// How finer texels are weighted.
    pub kernel: Kernel,
    /// What the kernel reads past an edge.
    pub addressing: Addressing,
    /// How a level with an odd side is halved.
    pub odd_sizes: OddSizes,
    /// Colours are decoded to linear light, filtered, and encoded again.
    pub srgb: bool,
    /// Colours count by their alpha, so that those under transparent texels make no halo.
    pub weighted: bool,
    /// Colours are stored multiplied by alpha, which is undone while they are in linear light.
    pub premultiplied: bool,
    /// Texels are directions, and get their length back.
    pub renormalised: bool,
}

/// What is filtered of a texel.
#[derive(Clone, Copy, Default)]
struct Light {
    /// Its colour and alpha. Of a premultiplied colour, only what exceeds its alpha.
    plain: Vec4,
    /// Its straight colour times its alpha.
    weighted: Vec4,
}

impl Blend for Light {
    #[inline(always)]
    fn plus(self, other: Self, weight: f32) -> Self {
        Self { plain: self.plain.plus(other.plain, weight), weighted: self.weighted.plus(other.weighted, weight) }
    }
}

impl Recipe {
    /// With the care that this kind of map needs, as the mips that Seamscope ships are made.
    pub fn suited_to(self, meaning: Meaning, is_premultiplied: bool) -> Self {
        Self {
            weighted: meaning == Meaning::Colour && !is_premultiplied,
            premultiplied: meaning == Meaning::Colour && is_premultiplied && self.srgb,
            renormalised: meaning == Meaning::Direction,
            ..self
        }
    }

    /// Whether it halves a side of this length by stretching it.
    pub(crate) fn stretches(self, length: u32) -> bool {
        self.odd_sizes == OddSizes::Stretch && length > 1 && length % 2 == 1
    }

    /// The finer texels that these coarser ones are made of, along a side of this length. Both may lie past the edges.
    pub(crate) fn sources(self, coarse: Range<i32>, fine_length: u32) -> Range<i32> {
        let first = halving::Taps::new(self, coarse.start, fine_length);
        let last = halving::Taps::new(self, coarse.end - 1, fine_length);
        first.texels().start..last.texels().end
    }

    /// Levels 1 to `last`, or to the one of a single texel.
    pub fn chain(self, base: &RgbaImage, last: u32) -> Vec<RgbaImage> {
        let mut levels: Vec<RgbaImage> = Vec::new();
        for _ in 0..last.min(last_level(base.size())) {
            levels.push(self.halved(levels.last().unwrap_or(base)));
        }
        levels
    }

    /// The next level.
    pub fn halved(self, fine: &RgbaImage) -> RgbaImage {
        let size = halved_size(fine.size());
        let mut coarse = RgbaImage::new(size.x, size.y);
        texels::in_bands(coarse.texels_mut(), size, |band, texels| {
            Halving::of_level(self, fine.size(), band.into()).texels(fine.texels(), texels);
        });
        coarse
    }

    /// As [`Self::halved`], for an image of more than 8 bits.
    pub(crate) fn halved_exactly(self, fine: &DeepImage) -> DeepImage {
        let fine_size = UVec2::from(fine.dimensions());
        let size = halved_size(fine_size);
        let mut coarse = DeepImage::new(size.x, size.y);
        let load = |texel: DeepTexel| self.light(texel.into(), || texels::decoded(texel.into()));
        texels::in_bands(coarse.as_chunks_mut().0, size, |band, texels| {
            let halving = Halving::of_level(self, fine_size, band.into());
            halving.filter(deep::texels_of(fine), texels, load, |light| self.stored(light).to_array());
        });
        coarse
    }

    /// `decoded` gives the stored value in linear light.
    #[inline(always)]
    fn light(self, stored: Vec4, decoded: impl Fn() -> Vec4) -> Light {
        if self.premultiplied {
            let covered = stored.min(Vec4::splat(stored.w));
            let straight = texels::decoded((covered / stored.w.max(f32::MIN_POSITIVE)).with_w(stored.w));
            return Light { plain: (stored - covered).with_w(stored.w), weighted: texels::premultiplied(straight) };
        }
        let plain = if self.srgb { decoded() } else { stored };
        Light { plain, weighted: texels::premultiplied(plain) }
    }

    /// A texel's stored value, from the mean of its sources.
    #[inline(always)]
    fn stored(self, Light { plain, weighted }: Light) -> Vec4 {
        let is_seen = (self.weighted || self.premultiplied) && plain.w > 0.1 / 255.0;
        let mut colour = if is_seen { weighted.truncate() / plain.w } else { plain.truncate() };
        if self.renormalised {
            colour = (colour * 2.0 - 1.0).normalize_or(Vec3::Z) * 0.5 + 0.5;
        }
        if self.srgb {
            colour = colour.map(texels::linear_to_srgb);
        }
        if self.premultiplied {
            colour = colour * plain.w + plain.truncate();
        }
        colour.extend(plain.w)
    }
}

impl Halving {
    /// Makes 8-bit texels as the recipe says.
    pub(crate) fn texels(&self, fine: &[Texel], coarse: &mut [Texel]) {
        let recipe = self.recipe;
        let is_plain_mean = self.is_in_pairs() && !(recipe.weighted || recipe.premultiplied || recipe.renormalised);
        if !is_plain_mean {
            let tables = &*texels::SRGB;
            let load = |texel: Texel| recipe.light(texels::unit(texel), || tables.decoded(texel));
            self.filter(fine, coarse, load, |light| texels::rounded(recipe.stored(light) + means::TIE_BREAK));
        } else if recipe.srgb {
            means::in_linear_light(self, fine, coarse);
        } else {
            means::as_stored(self, fine, coarse);
        }
    }
}

/// The size of the next level.
pub(crate) fn halved_size(size: UVec2) -> UVec2 {
    (size / 2).max(UVec2::ONE)
}

/// The level at which one texel is left.
pub(crate) fn last_level(page: UVec2) -> u32 {
    page.max_element().ilog2()
}

/// The size of a 2D or 3D texture's level.
pub(crate) fn level_size(base: UVec3, level: u32) -> UVec3 {
    base.map(|side| side.checked_shr(level).unwrap_or(0).max(1))
}

/// How many levels a 2D or 3D texture can have.
pub(crate) fn full_level_count(base: UVec3) -> u32 {
    base.max_element().max(1).ilog2() + 1
}
