//! What the raymarch shows.

use std::ops::RangeInclusive;

use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};

use super::slices::Axis;
use crate::support::settings::parse::within;

#[derive(Args, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[command(next_help_heading = "View options")]
pub(crate) struct RaymarchSettings {
    /// What the picture shows
    #[arg(long, value_enum, default_value_t = Self::default().view)]
    pub view: RaymarchView,

    /// Sample this mip everywhere, instead of choosing by distance
    #[arg(long, value_name = "N", value_parser = within(0..=31_u32))]
    pub mip: Option<u32>,

    /// Makes the smoke thicker or thinner than the density fitted to the data
    #[arg(long, value_name = "FACTOR", default_value_t = Self::default().density, value_parser = within(Self::DENSITIES))]
    pub density: f32,

    /// Makes the picture brighter or darker than the light fitted to the data
    #[arg(long, value_name = "FACTOR", default_value_t = Self::default().exposure, value_parser = within(Self::EXPOSURES))]
    pub exposure: f32,

    /// Makes the steps along a ray longer or shorter than those fitted to the data. Shorter is smoother and slower
    #[arg(long, value_name = "FACTOR", default_value_t = Self::default().step, value_parser = within(Self::STEPS))]
    pub step: f32,

    /// The error at the top of the heatmap, as a share of the value range [default: 0.5; for quantisation 0.002; for a difference 0.25]
    #[arg(long, value_name = "SHARE", value_parser = within(Self::RANGES))]
    pub range: Option<f32>,

    /// The count at the top of the Steps view's heatmap
    #[arg(long, value_name = "N", default_value_t = Self::default().most_steps, value_parser = within(Self::STEP_COUNTS))]
    pub most_steps: u32,

    /// Where the wipe stands, from 0 at the left to 1 at the right
    #[arg(long, value_name = "SHARE", default_value_t = Self::default().wipe, value_parser = within(Self::SHARES))]
    pub wipe: f32,

    /// Cut away the near side of a plane across this axis
    #[arg(long, value_enum, value_name = "AXIS")]
    pub clip: Option<Axis>,

    /// Where the clip plane stands, from 0 to 1 through the data
    #[arg(long, value_name = "SHARE", default_value_t = Self::default().clip_at, value_parser = within(Self::SHARES))]
    pub clip_at: f32,

    /// Draw the edges of every page that has a tile
    #[arg(long)]
    pub tile_boxes: bool,

    /// Filter with eight fetches in the shader, as NanoVDB must, and not with the GPU's sampler
    #[arg(long)]
    pub software_filter: bool,

    /// Step through empty pages instead of skipping them: the same picture, more slowly
    #[arg(long)]
    pub no_skip: bool,
}

impl RaymarchSettings {
    pub(crate) const DENSITIES: RangeInclusive<f32> = 0.01..=100.0;
    pub(crate) const EXPOSURES: RangeInclusive<f32> = 0.05..=20.0;
    pub(crate) const STEPS: RangeInclusive<f32> = 0.25..=4.0;
    pub(crate) const RANGES: RangeInclusive<f32> = 0.0001..=1.0;
    pub(crate) const STEP_COUNTS: RangeInclusive<u32> = 10..=10_000;
    pub(crate) const SHARES: RangeInclusive<f32> = 0.0..=1.0;

    /// By default the most that a missing border can do, or that rounding to 8 bits can.
    pub(crate) fn heat_range(&self) -> f32 {
        self.range.unwrap_or(match self.view {
            RaymarchView::Quantisation => 0.002,
            RaymarchView::Difference => 0.25,
            _ => 0.5,
        })
    }
}

impl Default for RaymarchSettings {
    fn default() -> Self {
        Self {
            view: RaymarchView::Shaded,
            mip: None,
            density: 1.0,
            exposure: 1.0,
            step: 1.0,
            range: None,
            most_steps: 400,
            wipe: 0.5,
            clip: None,
            clip_at: 0.5,
            tile_boxes: false,
            software_filter: false,
            no_skip: false,
        }
    }
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum RaymarchView {
    /// Lit smoke, fire or surface
    Shaded,
    /// Seam error: how far each sample through the page table is from the source volume
    Bleed,
    /// How far each sample is from the source volume before it was rounded to texels
    #[value(alias = "quantization")]
    Quantisation,
    /// Coloured by the mip that is sampled
    Mip,
    /// Coloured by how many mips coarser than wanted each tile is, because finer ones aren't resident
    Fallback,
    /// Each tile in a colour of its own
    Tiles,
    /// How many steps each ray takes
    Steps,
    /// The SVT on the left, and on the right the reference, or with none the source volume
    Wipe,
    /// How far each sample is from the reference
    Difference,
}

/// Which true volume a view compares with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TruthKind {
    /// Rounded to texels as the SVT is, so that only seams differ.
    AsStored,
    /// As the file has it.
    Exact,
    /// The reference as its file has it, if there is one.
    Reference,
}

impl RaymarchView {
    pub(crate) fn is_error(self) -> bool {
        matches!(self, Self::Bleed | Self::Quantisation | Self::Difference)
    }

    pub(crate) fn needs_truth(self) -> bool {
        self.is_error() || self == Self::Wipe
    }

    /// Which true volume it compares with, if it [needs one](Self::needs_truth).
    pub(crate) fn truth_kind(self) -> TruthKind {
        match self {
            Self::Quantisation => TruthKind::Exact,
            Self::Wipe | Self::Difference => TruthKind::Reference,
            _ => TruthKind::AsStored,
        }
    }

    /// Its number among the views of the shader's `TINT` variant.
    pub(super) fn tint(self) -> Option<u32> {
        match self {
            Self::Mip => Some(0),
            Self::Fallback => Some(1),
            Self::Tiles => Some(2),
            Self::Steps => Some(3),
            Self::Shaded | Self::Bleed | Self::Quantisation | Self::Wipe | Self::Difference => None,
        }
    }
}
