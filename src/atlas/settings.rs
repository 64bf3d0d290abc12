//! How an atlas is cut and how it is checked.

use std::ops::RangeInclusive;

use clap::Args;
use glam::UVec2;
use serde::{Deserialize, Serialize};

use crate::support::parse::{self, default_from_flags, within};

#[derive(Args, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GridSettings {
    /// Cut the image into cells of this size, instead of reading its metadata
    #[arg(long, value_name = "WxH", value_parser = parse::size)]
    pub grid: Option<UVec2>,

    /// Texels between the image's edge and the first cell
    #[arg(long, default_value_t = 0, requires = "grid", value_parser = within(Self::GAPS))]
    pub margin: u32,

    /// Texels between one cell and the next
    #[arg(long, default_value_t = 0, requires = "grid", value_parser = within(Self::GAPS))]
    pub spacing: u32,
}

impl GridSettings {
    pub const GAPS: RangeInclusive<u32> = 0..=4096;
}

#[derive(Args, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckSettings {
    /// The coarsest mip level that the engine samples, and so the last that must be clean
    #[arg(long, value_name = "L", default_value_t = 4, value_parser = within(Self::LODS))]
    pub max_lod: u32,

    /// The bleed above which a frame fails, from 0 to 1
    #[arg(long, default_value_t = 2.0 / 255.0, value_parser = within(Self::THRESHOLDS))]
    pub threshold: f32,
}

impl CheckSettings {
    /// The texels that a frame's samples depend on grow fourfold with each level; at 8 they are
    /// already half a million.
    pub const LODS: RangeInclusive<u32> = 0..=8;
    pub const THRESHOLDS: RangeInclusive<f32> = 0.0..=1.0;
}

default_from_flags!(CheckSettings);
