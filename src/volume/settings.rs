//! How a volume is turned into an SVT.

use clap::Args;
use serde::{Deserialize, Serialize};

use super::svt::TexelFormat;
use crate::support::parse::{default_from_flags, one_of};

#[derive(Args, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[command(next_help_heading = "SVT options")]
pub struct SvtSettings {
    #[command(flatten)]
    pub channels: ChannelMapping,

    /// Voxels along a tile's side. Small tiles follow the data closely; large ones spend less on borders
    #[arg(long, default_value_t = 16, value_parser = one_of(&Self::TILES))]
    pub tile: u32,

    /// Voxels copied around each tile from its neighbours. With 0, filtering mixes unrelated tiles
    #[arg(long, default_value_t = 1, value_parser = one_of(&Self::BORDERS))]
    pub border: u32,

    /// How a texel is stored
    #[arg(long, value_enum, default_value_t = TexelFormat::F16)]
    pub format: TexelFormat,

    /// How attribute B is stored, if not as A is
    #[arg(long, value_enum, value_name = "FORMAT")]
    pub format_b: Option<TexelFormat>,

    /// Leave out tiles that are empty but for their border, which cuts the data off at tile faces
    #[arg(long)]
    pub no_fringe: bool,
}

impl SvtSettings {
    pub const TILES: [u32; 3] = [8, 16, 32];
    pub const BORDERS: [u32; 3] = [0, 1, 2];

    pub fn attribute_format(&self, attribute: usize) -> TexelFormat {
        self.format_b.filter(|_| attribute == 1).unwrap_or(self.format)
    }
}

default_from_flags!(SvtSettings);

/// Which grids fill the SVT's channels. With nothing given, every grid that fits does.
///
/// A grid goes by its name or by its place in the file (`#0`), and `.x`, `.y` or `.z` picks one
/// component of a vector.
#[derive(Args, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ChannelMapping {
    /// Use this grid alone: a name, or #N for the Nth in the file, counted from 0
    #[arg(long, value_name = "NAME", conflicts_with_all = ["attribute_a", "attribute_b"])]
    pub grid: Option<String>,

    /// Up to four channels for attribute A, such as density,vel.x
    #[arg(long, value_name = "CHANNELS", value_delimiter = ',')]
    pub attribute_a: Vec<String>,

    /// Up to four channels for attribute B
    #[arg(long, value_name = "CHANNELS", value_delimiter = ',', requires = "attribute_a")]
    pub attribute_b: Vec<String>,
}
