//! How a model is paired with its textures.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[cfg(feature = "cli")]
use crate::support::settings::parse::within;

/// How to read a model, where its file doesn't say it all.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "cli", command(next_help_heading = "Model options"))]
pub struct ModelSettings {
    /// Check a model with this image, such as a lightmap, instead of with its materials' maps
    #[cfg_attr(feature = "cli", arg(long, value_name = "IMAGE"))]
    pub texture: Option<PathBuf>,

    /// The set of UVs that addresses the textures, counted from 0 [default: what each material says, or 0]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", value_parser = within(Self::UV_SETS)))]
    pub uv_set: Option<u32>,

    /// Take only the mesh of this name. It can be given several times [default: every mesh]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub mesh: Vec<String>,

    /// Another model that uses the same textures. Its islands are checked and padded too
    #[cfg_attr(feature = "cli", arg(long, value_name = "MODEL"))]
    pub with_model: Vec<PathBuf>,

    /// The stops by which an HDR texture is brightened before it is judged [default: those that make its median texel
    /// middle grey]
    #[cfg_attr(feature = "cli", arg(long, value_name = "STOPS", allow_negative_numbers = true, value_parser = within(Self::STOPS)))]
    pub exposure: Option<f32>,
}

impl ModelSettings {
    /// The UV sets that can be chosen.
    pub const UV_SETS: RangeInclusive<u32> = 0..=7;
    /// The exposures that can be set.
    pub const STOPS: RangeInclusive<f32> = -32.0..=32.0;
}
