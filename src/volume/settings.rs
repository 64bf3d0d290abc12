//! How a volume is turned into an SVT and sampled, faults included.

use std::ops::RangeInclusive;

use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};

use super::svt::TexelFormat;
use crate::support::parse::{default_from_flags, one_of, within};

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

    /// What a tile's border holds
    #[arg(long, value_enum, value_name = "FILL", default_value_t = BorderFill::Copy)]
    pub border_fill: BorderFill,

    /// What the mips are averaged from
    #[arg(long, value_enum, default_value_t = MipSource::Volume)]
    pub mips: MipSource,

    /// Leave out tiles that are empty but for their border, which cuts the data off at tile faces
    #[arg(long)]
    pub no_fringe: bool,

    /// Store unorm8 clamped to 0..1, as a plain import does, instead of fitted to the data's range
    #[arg(long)]
    pub unit_range: bool,

    #[command(flatten)]
    pub sampling: Sampling,
}

impl SvtSettings {
    pub const TILES: [u32; 3] = [8, 16, 32];
    pub const BORDERS: [u32; 3] = [0, 1, 2];

    pub fn attribute_format(&self, attribute: usize) -> TexelFormat {
        match self.format_b {
            _ if self.unit_range => TexelFormat::Unorm8,
            Some(format) if attribute == 1 => format,
            _ => self.format,
        }
    }

    /// Only what the stored texels depend on.
    pub fn without_sampling(&self) -> Self {
        Self { sampling: Sampling::EXACT, ..self.clone() }
    }

    /// The same channels, tile size and formats with every fault off.
    pub fn without_faults(&self) -> Self {
        let Self { channels, tile, border, format, format_b, sampling, .. } = self.clone();
        let sampling = Sampling { addressing: sampling.addressing, ..Sampling::EXACT };
        Self { channels, tile, border: border.max(1), format, format_b, sampling, ..Self::default() }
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

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BorderFill {
    /// The true neighbours' voxels
    Copy,
    /// The tile's own outermost voxels, repeated: steps at tile faces
    Clamp,
    /// Zero: dark lines at tile faces
    Zero,
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MipSource {
    /// Averaged in the volume's own space, then tiled and bordered
    Volume,
    /// Averaged from the tile atlas, as a driver would: mip 1 is shifted, and coarser ones mix unrelated tiles
    Atlas,
}

/// How a position becomes an atlas coordinate. None of it changes a stored texel.
#[derive(Args, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sampling {
    /// Forget that texel centres lie at halves, which shifts every sample by half a texel
    #[arg(long)]
    pub half_texel: bool,

    /// The precision of atlas coordinates
    #[arg(long, value_enum, default_value_t = Self::EXACT.coordinates)]
    pub coordinates: Precision,

    /// Texels added to every atlas coordinate. Past the border's slack, samples read another tile
    #[arg(long, value_name = "TEXELS", default_value_t = Self::EXACT.coordinate_error, allow_negative_numbers = true)]
    #[arg(value_parser = within(Self::COORDINATE_ERRORS))]
    pub coordinate_error: f32,

    /// Keep atlas coordinates within their slot, so that an error shifts samples but reads no other tile
    #[arg(long)]
    pub clamp_coordinates: bool,

    /// What lies outside the page table
    #[arg(long, value_enum, default_value_t = Self::EXACT.addressing)]
    pub addressing: Addressing,

    /// Keep only the tiles that fit this many megabytes, coarse to fine; the rest fall back to a coarser mip
    #[arg(long, value_name = "MB", value_parser = within(0.0..=1e6_f32))]
    pub resident: Option<f32>,
}

impl Sampling {
    pub const COORDINATE_ERRORS: RangeInclusive<f32> = -2.0..=2.0;
    pub const EXACT: Self = Self {
        half_texel: false,
        coordinates: Precision::F32,
        coordinate_error: 0.0,
        clamp_coordinates: false,
        addressing: Addressing::Background,
        resident: None,
    };

    /// In texels, along every axis.
    pub fn offset(&self) -> f32 {
        self.coordinate_error - if self.half_texel { 0.5 } else { 0.0 }
    }

    /// Whether any sample is taken from elsewhere than it should be.
    pub fn moves_samples(&self) -> bool {
        self.offset() != 0.0 || self.coordinates == Precision::F16 || self.clamp_coordinates
    }
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Precision {
    /// Off by far less than a thousandth of a texel
    F32,
    /// Off by up to a 4096th of the atlas's side
    F16,
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Addressing {
    /// The background value
    Background,
    /// The outermost voxels, repeated
    Clamp,
    /// The volume again
    Wrap,
    /// The volume again, mirrored
    Mirror,
}
