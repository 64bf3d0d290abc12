//! How an engine makes and samples an atlas's mips.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::screen::{Screen, Weighting};
use crate::atlas::sheet::Alpha;
use crate::atlas::{Map, Overrides, Page};
use crate::texture::Addressing;
use crate::texture::mips::{Kernel, OddSizes, Recipe};

/// How the engine makes and samples mips.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Sampling {
    /// The filter that makes each mip from the one before.
    pub kernel: Kernel,
    /// How a level with an odd side is halved.
    pub odd_sizes: OddSizes,
    /// Whether colours are filtered in linear light, as in an sRGB texture.
    pub srgb: bool,
    /// Whether the page's colours are already multiplied by alpha.
    pub alpha: Alpha,
    /// What the engine does to a straight-alpha page before it makes mips.
    pub on_import: OnImport,
    /// The alpha below which the shader discards a sample, if it does that.
    pub alpha_test: Option<f32>,
    /// How the sampler blends texels and levels.
    pub filter: Filter,
    /// The most taps that the sampler takes along a slanted surface.
    pub anisotropy: u32,
    /// What a sample reads past the page's edge.
    pub addressing: Addressing,
    /// Whether the engine keeps level 0's samples inside each frame.
    pub clamp_frames: bool,
    /// For a model, which of these hold over what it says of each texture.
    #[serde(skip)]
    pub overrides: Overrides,
}

impl Sampling {
    /// The anisotropies that can be set.
    pub const ANISOTROPIES: &[u32] = &[1, 2, 4, 8, 16];
    /// The values that an alpha test can have.
    pub const ALPHA_TESTS: RangeInclusive<f32> = 0.0..=1.0;

    /// Whether the engine blends this page as premultiplied.
    pub fn is_premultiplied(&self, page: &Page) -> bool {
        self.alpha == Alpha::Premultiplied || (self.alpha == Alpha::Auto && page.premultiplied)
    }

    /// These settings as they hold for one page.
    pub(crate) fn for_page(self, page: &Page) -> Self {
        let is_taken_as_it_is = page.colour().stored.is_some() || page.holds_data || self.is_premultiplied(page);
        Self {
            srgb: self.srgb && !page.holds_data,
            on_import: if is_taken_as_it_is { OnImport::Keep } else { self.on_import },
            ..self
        }
    }

    /// Whether the GPU holds this page premultiplied, as it is stored or by the engine's doing.
    pub(crate) fn holds_premultiplied(&self, page: &Page) -> bool {
        self.is_premultiplied(page) || self.for_page(page).on_import == OnImport::Premultiply
    }

    /// Whether this level's samples read nothing outside their frame.
    pub(crate) fn clamps_frames_at(&self, lod: u32) -> bool {
        self.clamp_frames && lod == 0
    }

    /// The most bilinear taps that a sample takes in this level. They lie in a line, a texel apart.
    pub(crate) fn taps_at(&self, lod: u32) -> u32 {
        if self.filter == Filter::Nearest || self.clamps_frames_at(lod) { 1 } else { self.anisotropy }
    }

    /// The most base texels that the kernel and anisotropy add on each side of a frame's reach at this LOD.
    pub(crate) fn spread(&self, lod: u32) -> u32 {
        self.kernel.spread(lod) + ((self.taps_at(lod) / 2) << lod)
    }

    /// How the engine makes this map's mips.
    pub(crate) fn recipe(&self, map: Map) -> Recipe {
        Recipe {
            kernel: self.kernel,
            addressing: self.addressing,
            odd_sizes: self.odd_sizes,
            srgb: self.srgb && map.is_srgb(),
            ..Recipe::default()
        }
    }

    /// How one of this page's maps is filtered and shown.
    pub(crate) fn screen(&self, page: &Page, map: Map) -> Screen {
        let is_straight = map == Map::Colour && !self.holds_premultiplied(page);
        let weighting = if is_straight { Weighting::AfterFiltering } else { Weighting::None };
        Screen::new(self.for_page(page).recipe(map).srgb, weighting)
    }
}

impl Default for Sampling {
    fn default() -> Self {
        Self {
            kernel: Kernel::default(),
            odd_sizes: OddSizes::default(),
            srgb: false,
            alpha: Alpha::default(),
            on_import: OnImport::default(),
            alpha_test: None,
            filter: Filter::default(),
            anisotropy: 1,
            addressing: Addressing::default(),
            clamp_frames: false,
            overrides: Overrides::default(),
        }
    }
}

/// How a sampler blends texels and levels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Filter {
    /// One texel of the nearest level
    Nearest,
    /// Four texels of the nearest level
    Bilinear,
    /// Four texels of each of two levels. Never worse than the worse of them
    #[default]
    Trilinear,
}

impl Filter {
    /// The LOD that is sampled when this one is asked for.
    pub fn snap(self, lod: f32) -> f32 {
        if self == Self::Trilinear { lod } else { lod.round() }
    }
}

/// What an engine does to a straight-alpha page before it makes mips.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
pub enum OnImport {
    /// Nothing
    #[default]
    Keep,
    /// It multiplies colours by alpha, as PixiJS and Phaser do on upload
    Premultiply,
    /// It puts the nearest colour under every transparent texel, as Unity's Alpha Is Transparency does
    Dilate,
    /// It does that only within 4 texels of the art, as Godot's Fix Alpha Border does
    DilateBorder,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_trilinear_filtering_samples_between_levels() {
        assert_eq!(Filter::Trilinear.snap(2.25), 2.25);
        assert_eq!(Filter::Bilinear.snap(2.25), 2.0);
        assert_eq!(Filter::Nearest.snap(2.75), 3.0);
    }
}
