//! How an atlas is read and how it is checked.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use glam::UVec2;
use serde::{Deserialize, Serialize};

use crate::atlas::{Compression, Map, Page, Sheet, TexelRect};
#[cfg(feature = "cli")]
use crate::support::settings::parse::{self, one_of, within};
use crate::texture::Addressing;
use crate::texture::mips::{Kernel, Recipe};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "cli", command(next_help_heading = "Reading options"))]
pub struct ReadSettings {
    /// Cut the image into cells of this size, instead of reading its metadata
    #[cfg_attr(feature = "cli", arg(long, value_name = "WxH", value_parser = parse::size))]
    pub grid: Option<UVec2>,

    /// Texels between the image's edge and the first cell
    #[cfg_attr(feature = "cli", arg(long, default_value_t = 0, requires = "grid", value_parser = within(Self::GAPS)))]
    pub margin: u32,

    /// Texels between one cell and the next
    #[cfg_attr(feature = "cli", arg(long, default_value_t = 0, requires = "grid", value_parser = within(Self::GAPS)))]
    pub spacing: u32,

    /// How to find the frames of an image that has no metadata. Islands or whole confirms them for a pack
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value_t))]
    pub guess: Guess,

    /// Swap the width and height of rotated frames, for metadata that gives them the wrong way round
    #[cfg_attr(feature = "cli", arg(long))]
    pub swap_rotated: bool,

    /// Treat files such as rock_normal.png as ordinary images, and not as maps of rock.png
    #[cfg_attr(feature = "cli", arg(long))]
    pub no_maps: bool,

    /// An image that shares the layout, whatever it is called. It is checked, repaired and moved with its page
    #[cfg_attr(feature = "cli", arg(long, value_name = "IMAGE"))]
    pub with_map: Vec<PathBuf>,

    /// An image that doesn't share the layout, whatever it is called
    #[cfg_attr(feature = "cli", arg(long, value_name = "IMAGE"))]
    pub not_map: Vec<PathBuf>,
}

impl ReadSettings {
    pub const GAPS: RangeInclusive<u32> = 0..=4096;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Guess {
    /// A grid if the image has regular seams, and else islands
    #[default]
    Auto,
    /// A frame round each island of visible texels
    Islands,
    /// The whole image is one frame
    Whole,
}

/// How the engine uses an atlas. Metadata can state each of these, and a flag overrides it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct Usage {
    /// The coarsest mip level that the engine samples, and so the last that must be clean [default: what
    /// the metadata promises, or the last level of a DDS or KTX2 file, or 4]
    #[cfg_attr(feature = "cli", arg(long, value_name = "L", value_parser = within(CheckSettings::LODS)))]
    pub max_lod: Option<u32>,

    /// Measure after block compression by a real encoder
    #[cfg_attr(feature = "cli", arg(long, value_enum, value_name = "FORMAT"))]
    pub compress: Option<Compression>,

    /// Texels by which the engine pulls each frame's UVs in from its edges
    #[cfg_attr(feature = "cli", arg(long, value_name = "TEXELS", value_parser = within(Self::SHRINKS)))]
    pub uv_shrink: Option<u32>,

    /// The one mip level that the engine samples at every distance
    #[cfg_attr(feature = "cli", arg(long, value_name = "L", value_parser = within(CheckSettings::LODS)))]
    pub pin_lod: Option<u32>,
}

impl Usage {
    pub const SHRINKS: RangeInclusive<u32> = 0..=256;
}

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
pub enum Alpha {
    /// As the file says; straight if it doesn't
    #[default]
    Auto,
    /// Colours are stored as painted
    Straight,
    /// Colours are stored multiplied by alpha
    Premultiplied,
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
    /// The texels that a frame's samples depend on grow fourfold with each level; at 8 they are
    /// already half a million.
    pub const LODS: RangeInclusive<u32> = 0..=8;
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
