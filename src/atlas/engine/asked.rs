//! What the user says of how an atlas is used and judged.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Engine;
#[cfg(feature = "cli")]
use crate::atlas::Sampling;
use crate::atlas::{Alpha, Filter, FindingKind, OnImport, Usage};
use crate::support::Waivers;
#[cfg(feature = "cli")]
use crate::support::settings::parse::{one_of, within};
use crate::texture::Addressing;
use crate::texture::mips::{Kernel, OddSizes};

/// What the user says of how an atlas is used and judged. [`Self::resolve`] fills in the rest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "cli", command(next_help_heading = "Check options"))]
pub struct CheckSettings {
    /// Take this engine's defaults for whatever no flag and no file says [default: the engine that the files belong to]
    #[cfg_attr(feature = "cli", arg(long, value_enum))]
    pub engine: Option<Engine>,

    /// What overrides the atlas's own metadata.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub usage: Usage,

    /// The error on screen above which a frame fails, from 0 to 1
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().threshold, value_parser = within(Self::THRESHOLDS)))]
    pub threshold: f32,

    /// Kinds of fault that are still reported, but fail nothing, such as halo,narrow_gutter
    #[cfg_attr(feature = "cli", arg(long, value_name = "KINDS", default_value = "", hide_default_value = true))]
    pub waive: Waivers<FindingKind>,

    /// How the engine makes and samples mips.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub sampling: SamplingChoices,
}

impl CheckSettings {
    /// The max LOD where there are mips, and nothing says how far they are used.
    pub const USUAL_LOD: u32 = 4;
    /// The thresholds that can be set.
    pub const THRESHOLDS: RangeInclusive<f32> = 0.0..=1.0;
}

impl Default for CheckSettings {
    fn default() -> Self {
        Self {
            engine: None,
            usage: Usage::default(),
            threshold: 2.0 / 255.0,
            waive: Waivers::default(),
            sampling: SamplingChoices::default(),
        }
    }
}

/// The parts of a [`Sampling`](crate::atlas::Sampling) that a flag, a file or an engine states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct SamplingChoices {
    /// The filter that makes each mip from the one before. Wider ones are sharper and reach further [default: the
    /// engine's, or box]
    #[cfg_attr(feature = "cli", arg(long, value_enum))]
    pub kernel: Option<Kernel>,

    /// How a level with an odd side is halved [default: the engine's, or drop]
    #[cfg_attr(feature = "cli", arg(long, value_enum, value_name = "RULE"))]
    pub odd_sizes: Option<OddSizes>,

    /// Whether colours are filtered in linear light.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub srgb: SrgbChoice,

    /// Whether the page's colours are already multiplied by alpha
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value_t))]
    pub alpha: Alpha,

    /// What the engine does to a straight-alpha page before it makes mips [default: the engine's, or keep]
    #[cfg_attr(feature = "cli", arg(long, value_enum, value_name = "STEP"))]
    pub on_import: Option<OnImport>,

    /// The alpha below which the shader discards a sample. Lost coverage is then measured, and shipped mips keep it
    #[cfg_attr(feature = "cli", arg(long, value_name = "X", value_parser = within(Sampling::ALPHA_TESTS)))]
    pub alpha_test: Option<f32>,

    /// How the sampler blends texels and levels [default: the engine's, or trilinear]
    #[cfg_attr(feature = "cli", arg(long, value_enum))]
    pub filter: Option<Filter>,

    /// The sampler's anisotropy, which smears samples along the ground. An estimate, since GPUs differ [default: the
    /// engine's, or 1]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", value_parser = one_of(Sampling::ANISOTROPIES)))]
    pub anisotropy: Option<u32>,

    /// What a sample reads past the page's edge [default: the engine's, or clamp]
    #[cfg_attr(feature = "cli", arg(long, value_enum))]
    pub addressing: Option<Addressing>,

    /// Whether the engine keeps level 0's samples inside each frame, as Godot's tile padding and filter clip do
    /// [default: what the files say, or false]
    #[cfg_attr(feature = "cli", arg(long, value_name = "BOOL"))]
    pub clamp_frames: Option<bool>,
}

/// Whether colours are filtered in linear light, if that is stated. It has a flag for each answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct SrgbChoice {
    /// Filter colours in linear light, as an sRGB texture does
    #[cfg_attr(feature = "cli", arg(long, overrides_with = "no_srgb"))]
    srgb: bool,

    /// Filter colours as they are stored, whatever the files or the engine say
    #[cfg_attr(feature = "cli", arg(long, overrides_with = "srgb"))]
    no_srgb: bool,
}

impl SrgbChoice {
    /// `None` if neither is stated.
    pub fn stated(self) -> Option<bool> {
        (self.srgb || self.no_srgb).then_some(self.srgb)
    }
}

impl From<Option<bool>> for SrgbChoice {
    fn from(is_srgb: Option<bool>) -> Self {
        Self { srgb: is_srgb == Some(true), no_srgb: is_srgb == Some(false) }
    }
}
