//! What the raymarch shows.

use std::ops::RangeInclusive;

use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};

use crate::support::parse::{default_from_flags, within};

#[derive(Args, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[command(next_help_heading = "View options")]
pub struct RaymarchSettings {
    /// What the picture shows
    #[arg(long, value_enum, default_value_t = RaymarchView::Shaded)]
    pub view: RaymarchView,

    /// Sample this mip everywhere, instead of choosing by distance
    #[arg(long, value_name = "N", value_parser = within(0..=31_u32))]
    pub mip: Option<u32>,

    /// Makes the smoke thicker or thinner than the density fitted to the data
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = within(Self::DENSITIES))]
    pub density: f32,

    /// The distance between samples, in voxels. Shorter steps are smoother and slower
    #[arg(long, value_name = "VOXELS", default_value_t = 1.0, value_parser = within(Self::STEPS))]
    pub step: f32,

    /// The error at the top of the heatmap, as a share of the value range
    #[arg(long, value_name = "SHARE", default_value_t = 0.5, value_parser = within(Self::RANGES))]
    pub range: f32,

    /// Step through empty pages instead of skipping them: the same picture, more slowly
    #[arg(long)]
    pub no_skip: bool,
}

impl RaymarchSettings {
    pub const DENSITIES: RangeInclusive<f32> = 0.01..=100.0;
    pub const STEPS: RangeInclusive<f32> = 0.25..=4.0;
    pub const RANGES: RangeInclusive<f32> = 0.001..=1.0;
}

default_from_flags!(RaymarchSettings);

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RaymarchView {
    /// Lit smoke, fire or surface
    Shaded,
    /// Seam error: how far each sample through the page table is from the true volume
    Bleed,
}
