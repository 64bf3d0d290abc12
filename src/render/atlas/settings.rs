//! What the atlas view shows.

use std::ops::RangeInclusive;

use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};

use crate::atlas::{Map, Usage};
use crate::support::settings::parse::within;

/// What the picture of a page shows.
#[derive(Args, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[command(next_help_heading = "View options", about = None, long_about = None)]
pub struct AtlasViewSettings {
    /// What the picture shows
    #[arg(long, value_enum, default_value_t = Self::default().view)]
    pub view: AtlasView,

    /// The mip level to sample everywhere. A fraction blends two levels, as trilinear filtering does
    #[arg(long, value_name = "X", default_value_t = Self::default().lod, value_parser = within(Self::LODS))]
    pub lod: f32,

    /// Which page to show, counted from 0
    #[arg(long, value_name = "N", default_value_t = Self::default().page)]
    pub page: usize,

    /// Which of the page's images to show
    #[arg(long, value_enum, default_value_t = Self::default().map)]
    pub map: Map,

    /// The reach, bleed or halo at the top of the heatmap
    #[arg(long, value_name = "SHARE", default_value_t = Self::default().range, value_parser = within(Self::RANGES))]
    pub range: f32,

    /// Outline each frame's rect
    #[arg(long)]
    pub outlines: bool,

    /// Draw the grid of this level's compressed blocks: 4x4, or those of --compress
    #[arg(long)]
    pub blocks: bool,

    /// Where the picture changes from before to after, as a share of its width
    #[arg(long, value_name = "SHARE", default_value_t = Self::default().wipe, value_parser = within(Self::WIPES))]
    pub wipe: f32,
}

impl AtlasViewSettings {
    pub(crate) const LODS: RangeInclusive<f32> = 0.0..=*Usage::LODS.end() as f32;
    pub(crate) const RANGES: RangeInclusive<f32> = 0.01..=1.0;
    pub(crate) const WIPES: RangeInclusive<f32> = 0.0..=1.0;
}

impl Default for AtlasViewSettings {
    fn default() -> Self {
        Self {
            view: AtlasView::Colour,
            lod: 0.0,
            page: 0,
            map: Map::Colour,
            range: 0.5,
            outlines: false,
            blocks: false,
            wipe: 0.5,
        }
    }
}

/// The art, one of its channels, or a test or a heatmap of it.
#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AtlasView {
    /// The art, as the GPU samples it
    #[value(alias = "color")]
    Colour,
    /// Each frame a pure colour that nothing within reach has: any other colour inside a frame is bleeding
    #[value(alias = "neighbors")]
    Neighbours,
    /// Heatmap of the foreign colour that shows in each frame
    Bleed,
    /// Heatmap of the share of each sample that comes from other frames, whatever their art
    Reach,
    /// Heatmap of the fringe that comes from the colour under transparent texels
    Halo,
    /// Before compression on the left, and after it on the right
    Compression,
    /// The red channel alone
    Red,
    /// The green channel alone
    Green,
    /// The blue channel alone
    Blue,
    /// The alpha channel alone
    Alpha,
}

impl AtlasView {
    /// Whether it needs a second texture.
    pub fn has_companion(self) -> bool {
        matches!(self, Self::Neighbours | Self::Halo | Self::Compression)
    }
}
