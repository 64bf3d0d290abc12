//! How a volume is turned into an SVT and sampled, faults included.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::TexelFormat;
use crate::support::Result;
use crate::support::error::invalid;
#[cfg(feature = "cli")]
use crate::support::settings::parse::{one_of, within};
use crate::volume::formats::texture::BLOCK_SIDE;
use crate::volume::grid::VolumeContents;
use crate::volume::grid::metadata::Metadata;

/// How a volume is cut into tiles, stored and sampled. The default has no fault.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "cli", command(next_help_heading = "SVT options"))]
pub struct SvtSettings {
    /// Which grids it holds.
    #[cfg_attr(feature = "cli", command(flatten))]
    pub channels: ChannelMapping,

    /// Voxels along a tile's side. From 4 to 64: small tiles follow the data closely, and large ones spend less on borders
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().tile, value_parser = within(Self::TILE_SIZES)))]
    pub tile: u32,

    /// Voxels copied around each tile from its neighbours. With 0, filtering mixes unrelated tiles [default: 1, or 2 for bc4]
    #[cfg_attr(feature = "cli", arg(long, value_parser = one_of(&Self::BORDERS)))]
    pub border: Option<u32>,

    /// How a texel is stored [default: the format that the file was fitted for, or else f16]
    #[cfg_attr(feature = "cli", arg(long, value_enum))]
    pub format: Option<TexelFormat>,

    /// How attribute B is stored, if not as A is
    #[cfg_attr(feature = "cli", arg(long, value_enum, value_name = "FORMAT"))]
    pub format_b: Option<TexelFormat>,

    /// What a tile's border holds
    #[cfg_attr(feature = "cli", arg(long, value_enum, value_name = "FILL", default_value_t = Self::default().border_fill))]
    pub border_fill: BorderFill,

    /// What the mips are averaged from
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value_t = Self::default().mips))]
    pub mips: MipSource,

    /// Leave out tiles that are empty but for their border, which cuts the data off at tile faces
    #[cfg_attr(feature = "cli", arg(long))]
    pub no_fringe: bool,

    /// Store unorm8 clamped to 0..1, as a plain import does, instead of fitted to the data's range
    #[cfg_attr(feature = "cli", arg(long))]
    pub unit_range: bool,

    /// How it is read.
    #[cfg_attr(feature = "cli", command(flatten))]
    pub sampling: SvtSampling,
}

impl SvtSettings {
    /// What [`Self::tile`] may be.
    pub const TILE_SIZES: RangeInclusive<u32> = 4..=64;
    /// The tile sizes whose costs are compared.
    pub const TILES: [u32; 3] = [8, 16, 32];
    /// The borders that are offered.
    pub const BORDERS: [u32; 3] = [0, 1, 2];
    /// Half a block, so that the blocks across a face are the same in both tiles.
    pub(crate) const BLOCK_BORDER: u32 = BLOCK_SIDE / 2;

    pub(crate) fn require_possible(&self) -> Result<()> {
        if !Self::TILE_SIZES.contains(&self.tile) || !Self::BORDERS.contains(&self.border()) {
            return Err(invalid!("the tile size must be from 4 to 64, and the border one of {:?}", Self::BORDERS));
        }
        if self.has_blocks() && self.mips == MipSource::Atlas {
            return Err(invalid!("mips can't be made from an atlas in bc4; choose another format"));
        }
        Ok(())
    }

    /// With the format that the volume was fitted for, if none is set.
    pub(crate) fn resolved_for(&self, volume: &VolumeContents) -> Self {
        Self { format: self.format.or_else(|| Self::format_stated_by(volume)), ..self.clone() }
    }

    pub(crate) fn format_stated_by(volume: &VolumeContents) -> Option<TexelFormat> {
        volume.metadata.text(Metadata::FORMAT)?.parse().ok()
    }

    /// The border that is set, or else the narrowest that leaves no seam.
    pub fn border(&self) -> u32 {
        self.border.unwrap_or(if self.has_blocks() { Self::BLOCK_BORDER } else { 1 })
    }

    /// Whether either attribute is stored in BC4.
    pub(crate) fn has_blocks(&self) -> bool {
        (0..2).any(|attribute| self.attribute_format(attribute) == TexelFormat::Bc4)
    }

    /// Whether the border is too narrow, or blocks lie differently in neighbouring tiles.
    pub(crate) fn has_seams_by_design(&self) -> bool {
        let blocks_line_up = self.border() == Self::BLOCK_BORDER && self.tile.is_multiple_of(BLOCK_SIDE);
        self.border() == 0 || (self.has_blocks() && !blocks_line_up)
    }

    /// With every channel in this format, and a border that suits it.
    pub(crate) fn in_layout(&self, tile: u32, format: TexelFormat) -> Self {
        let border = self.border.filter(|_| format != TexelFormat::Bc4);
        Self { tile, border, format: Some(format), format_b: None, ..self.clone() }
    }

    /// How attribute A (0) or B (1) is stored.
    pub(crate) fn attribute_format(&self, attribute: usize) -> TexelFormat {
        match self.format_b {
            _ if self.unit_range => TexelFormat::Unorm8,
            Some(format) if attribute == 1 => format,
            _ => self.format.unwrap_or(TexelFormat::F16),
        }
    }

    /// Only what the stored texels depend on.
    pub(crate) fn without_sampling(&self) -> Self {
        Self { sampling: SvtSampling::EXACT, ..self.clone() }
    }

    /// The same channels, tile size and formats with every fault off.
    pub fn without_faults(&self) -> Self {
        let Self { channels, tile, border, format, format_b, sampling, .. } = self.clone();
        let sampling = SvtSampling { addressing: sampling.addressing, ..SvtSampling::EXACT };
        Self {
            channels,
            tile,
            border: border.filter(|border| *border > 0),
            format,
            format_b,
            sampling,
            ..Self::default()
        }
    }
}

impl Default for SvtSettings {
    fn default() -> Self {
        Self {
            channels: ChannelMapping::default(),
            tile: 16,
            border: None,
            format: None,
            format_b: None,
            border_fill: BorderFill::Copy,
            mips: MipSource::Volume,
            no_fringe: false,
            unit_range: false,
            sampling: SvtSampling::EXACT,
        }
    }
}

/// Which grids fill the SVT's channels. With nothing given, every grid that fits does.
///
/// A grid goes by its name or by its place in the file (`#0`), and `.x`, `.y` or `.z` picks one
/// component of a vector.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct ChannelMapping {
    /// Use this grid alone: a name, or #N for the Nth in the file, counted from 0
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", conflicts_with_all = ["attribute_a", "attribute_b"]))]
    pub grid: Option<String>,

    /// Up to four channels for attribute A, such as density,vel.x
    #[cfg_attr(feature = "cli", arg(long, value_name = "CHANNELS", value_delimiter = ','))]
    pub attribute_a: Vec<String>,

    /// Up to four channels for attribute B
    #[cfg_attr(feature = "cli", arg(long, value_name = "CHANNELS", value_delimiter = ',', requires = "attribute_a"))]
    pub attribute_b: Vec<String>,
}

/// What a tile's border holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum BorderFill {
    /// The true neighbours' voxels
    Copy,
    /// The tile's own outermost voxels, repeated: steps at tile faces
    Clamp,
    /// Zero: dark lines at tile faces
    Zero,
}

/// What the mips are averaged from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum MipSource {
    /// Averaged in the volume's own space, then tiled and bordered
    Volume,
    /// Averaged from the tile atlas, as a driver would: mip 1 is shifted, and coarser ones mix unrelated tiles
    Atlas,
}

/// How a position becomes an atlas coordinate. None of it changes a stored texel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct SvtSampling {
    /// Forget that texel centres lie at halves, which shifts every sample by half a texel
    #[cfg_attr(feature = "cli", arg(long))]
    pub half_texel: bool,

    /// The precision of atlas coordinates
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value_t = Self::EXACT.coordinates))]
    pub coordinates: Precision,

    /// Texels added to every atlas coordinate. Past the border's slack, samples read another tile
    #[cfg_attr(feature = "cli", arg(long, value_name = "TEXELS", default_value_t = Self::EXACT.coordinate_error, allow_negative_numbers = true))]
    #[cfg_attr(feature = "cli", arg(value_parser = within(Self::COORDINATE_ERRORS)))]
    pub coordinate_error: f32,

    /// Keep atlas coordinates within their slot, so that an error shifts samples but reads no other tile
    #[cfg_attr(feature = "cli", arg(long))]
    pub clamp_coordinates: bool,

    /// Start a ray's steps afresh in each brick, so that every brick's last step overshoots it: a grid of denser smoke
    #[cfg_attr(feature = "cli", arg(long))]
    pub restart_steps: bool,

    /// What lies outside the page table
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value_t = Self::EXACT.addressing))]
    pub addressing: TableAddressing,

    /// Keep only the tiles that fit this many megabytes, coarse to fine; the rest fall back to a coarser mip
    #[cfg_attr(feature = "cli", arg(long, value_name = "MB", value_parser = within(0.0..=1e6_f32)))]
    pub resident: Option<f32>,
}

impl SvtSampling {
    /// What [`Self::coordinate_error`] may be.
    pub const COORDINATE_ERRORS: RangeInclusive<f32> = -2.0..=2.0;
    /// With no fault, and every tile resident.
    pub const EXACT: Self = Self {
        half_texel: false,
        coordinates: Precision::F32,
        coordinate_error: 0.0,
        clamp_coordinates: false,
        restart_steps: false,
        addressing: TableAddressing::Background,
        resident: None,
    };

    /// The same, with no fault in the atlas coordinates.
    pub(crate) fn with_exact_coordinates(self) -> Self {
        let Self { restart_steps, addressing, resident, .. } = self;
        Self { restart_steps, addressing, resident, ..Self::EXACT }
    }

    /// In texels, along every axis.
    pub(crate) fn offset(&self) -> f32 {
        self.coordinate_error - if self.half_texel { 0.5 } else { 0.0 }
    }

    /// Whether any sample is taken from elsewhere than it should be.
    pub(crate) fn moves_samples(&self) -> bool {
        self.offset() != 0.0 || self.coordinates == Precision::F16 || self.clamp_coordinates
    }
}

/// The floats that atlas coordinates are worked out in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Precision {
    /// Off by far less than a thousandth of a texel
    F32,
    /// Off by up to a 4096th of the atlas's side
    F16,
}

/// What lies outside the page table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum TableAddressing {
    /// The background value
    Background,
    /// The outermost voxels, repeated
    Clamp,
    /// The volume again
    Wrap,
    /// The volume again, mirrored
    Mirror,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_import_stores_8_bits_whatever_the_formats_say() {
        let mut settings = SvtSettings { format_b: Some(TexelFormat::F32), ..SvtSettings::default() };
        assert_eq!([0, 1].map(|attribute| settings.attribute_format(attribute)), [TexelFormat::F16, TexelFormat::F32]);
        settings.unit_range = true;
        assert_eq!([0, 1].map(|attribute| settings.attribute_format(attribute)), [TexelFormat::Unorm8; 2]);
    }
}
