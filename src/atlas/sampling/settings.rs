//! How an atlas is sampled and how it is checked.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::atlas::sheet::{Alpha, Usage};
use crate::atlas::{Map, Page};
#[cfg(feature = "cli")]
use crate::support::settings::parse::{one_of, within};
use crate::texture::Addressing;
use crate::texture::mips::{Kernel, Recipe};

/// How the engine makes and samples mips.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Sampling {
    /// The filter that makes each mip from the one before. Wider ones are sharper and reach further
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value_t))]
    pub kernel: Kernel,

    /// Filter colours in linear light, as an sRGB texture does
    #[cfg_attr(feature = "cli", arg(long))]
    pub srgb: bool,

    /// Whether the page's colours are already multiplied by alpha
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value_t))]
    pub alpha: Alpha,

    /// How the sampler blends texels and levels
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value_t))]
    pub filter: Filter,

    /// The sampler's anisotropy, which smears samples along the ground. An estimate, since GPUs differ
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", default_value_t = Self::default().anisotropy, value_parser = one_of(Self::ANISOTROPIES)))]
    pub anisotropy: u32,

    /// What a sample reads past the page's edge
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value_t))]
    pub addressing: Addressing,
}

impl Sampling {
    /// The anisotropies that can be set.
    pub const ANISOTROPIES: &[u32] = &[1, 2, 4, 8, 16];

    /// Whether the engine blends this page as premultiplied.
    pub fn is_premultiplied(&self, page: &Page) -> bool {
        self.alpha == Alpha::Premultiplied || (self.alpha == Alpha::Auto && page.premultiplied)
    }

    /// The base texels that the kernel and anisotropy add on each side of a frame's reach at this LOD.
    pub(crate) fn spread(&self, lod: u32) -> u32 {
        self.kernel.spread(lod) + ((self.anisotropy / 2) << lod)
    }

    /// How the engine makes this map's mips.
    pub(crate) fn recipe(&self, map: Map) -> Recipe {
        Recipe {
            kernel: self.kernel,
            addressing: self.addressing,
            srgb: self.srgb && map.is_srgb(),
            ..Recipe::default()
        }
    }
}

impl Default for Sampling {
    fn default() -> Self {
        Self {
            kernel: Kernel::default(),
            srgb: false,
            alpha: Alpha::default(),
            filter: Filter::default(),
            anisotropy: 1,
            addressing: Addressing::default(),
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

/// What the user says of how an atlas is used and judged. [`Self::resolve`] fills in the rest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "cli", command(next_help_heading = "Check options"))]
pub struct CheckSettings {
    /// What overrides the atlas's own metadata.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub usage: Usage,

    /// The bleed above which a frame fails, from 0 to 1
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().threshold, value_parser = within(Self::THRESHOLDS)))]
    pub threshold: f32,

    /// How the engine makes and samples mips.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub sampling: Sampling,
}

impl CheckSettings {
    /// The max LOD where nothing says otherwise.
    pub const USUAL_LOD: u32 = 4;
    /// The thresholds that can be set.
    pub const THRESHOLDS: RangeInclusive<f32> = 0.0..=1.0;
}

impl Default for CheckSettings {
    fn default() -> Self {
        Self { usage: Usage::default(), threshold: 2.0 / 255.0, sampling: Sampling::default() }
    }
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
