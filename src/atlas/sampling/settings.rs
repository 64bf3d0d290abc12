//! How an atlas is sampled and how it is checked.

use std::ops::RangeInclusive;

use glam::UVec2;
use serde::{Deserialize, Serialize};

use crate::atlas::sheet::{Alpha, Usage};
use crate::atlas::{Compression, Map, Page, Sheet, TexelRect};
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
    pub const ANISOTROPIES: &[u32] = &[1, 2, 4, 8, 16];

    pub fn is_premultiplied(&self, page: &Page) -> bool {
        self.alpha == Alpha::Premultiplied || (self.alpha == Alpha::Auto && page.premultiplied)
    }

    /// The base texels that the kernel and anisotropy add on each side of a frame's reach at this LOD.
    pub fn spread(&self, lod: u32) -> u32 {
        self.kernel.spread(lod) + ((self.anisotropy / 2) << lod)
    }

    /// How the engine makes this map's mips.
    pub fn recipe(&self, map: Map) -> Recipe {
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

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "cli", command(next_help_heading = "Check options"))]
pub struct CheckSettings {
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub usage: Usage,

    /// The bleed above which a frame fails, from 0 to 1
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().threshold, value_parser = within(Self::THRESHOLDS)))]
    pub threshold: f32,

    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub sampling: Sampling,
}

impl CheckSettings {
    pub const LODS: RangeInclusive<u32> = Usage::LODS;
    pub const USUAL_LOD: u32 = 4;
    pub const THRESHOLDS: RangeInclusive<f32> = 0.0..=1.0;

    pub fn max_lod(&self, sheet: &Sheet) -> u32 {
        let held = sheet.pages.iter().filter_map(|page| Some(page.colour().stored.as_ref()?.mips.len() as u32)).min();
        let stated = self.usage.max_lod.or(self.pin_lod(sheet)).or(sheet.usage.max_lod);
        stated.or(held).unwrap_or(Self::USUAL_LOD).min(*Self::LODS.end())
    }

    /// One more than is checked, which is where a clean atlas usually starts to bleed.
    pub fn lod_past_max(&self, sheet: &Sheet) -> u32 {
        (self.max_lod(sheet) + 1).min(*Self::LODS.end())
    }

    pub fn pin_lod(&self, sheet: &Sheet) -> Option<u32> {
        self.usage.pin_lod.or(sheet.usage.pin_lod)
    }

    pub fn conditions(&self, sheet: &Sheet) -> Conditions {
        Conditions {
            compress: self.usage.compress.or(sheet.usage.compress).unwrap_or_default(),
            uv_shrink: self.usage.uv_shrink.or(sheet.usage.uv_shrink).unwrap_or(0),
            sampling: self.sampling,
        }
    }
}

impl Default for CheckSettings {
    fn default() -> Self {
        Self { usage: Usage::default(), threshold: 2.0 / 255.0, sampling: Sampling::default() }
    }
}

/// All that a measurement depends on, but for the sheet and the LOD.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Conditions {
    pub compress: Compression,
    pub uv_shrink: u32,
    #[serde(flatten)]
    pub sampling: Sampling,
}

impl Conditions {
    /// For what is measured on part of a page, where nothing can wrap.
    pub fn clamping(self) -> Self {
        Self { sampling: Sampling { addressing: Addressing::Clamp, ..self.sampling }, ..self }
    }

    /// The part of a rect that UVs address. At least a texel is left.
    pub fn sampled(&self, rect: TexelRect) -> TexelRect {
        let inset = (rect.size().saturating_sub(UVec2::ONE) / 2).min(UVec2::splat(self.uv_shrink));
        TexelRect { min: rect.min + inset, max: rect.max - inset }
    }
}
