//! How an atlas is read.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use glam::UVec2;
use serde::{Deserialize, Serialize};

use crate::atlas::ModelSettings;
#[cfg(feature = "cli")]
use crate::support::settings::parse::{self, within};

/// How to understand the files, where they leave room for doubt.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "cli", command(next_help_heading = "Reading options"))]
pub struct ReadSettings {
    /// Cut the image into cells of this size, instead of reading its metadata
    #[cfg_attr(feature = "cli", arg(long, value_name = "WxH", group = "cut", value_parser = parse::size))]
    pub grid: Option<UVec2>,

    /// Cut the image into this many columns and rows, instead of reading its metadata
    #[cfg_attr(feature = "cli", arg(long, value_name = "CxR", group = "cut", value_parser = parse::size))]
    pub cells: Option<UVec2>,

    /// Texels between the image's edge and the first cell
    #[cfg_attr(feature = "cli", arg(long, default_value_t = 0, requires = "cut", value_parser = within(Self::GAPS)))]
    pub margin: u32,

    /// Texels between one cell and the next
    #[cfg_attr(feature = "cli", arg(long, default_value_t = 0, requires = "cut", value_parser = within(Self::GAPS)))]
    pub spacing: u32,

    /// How to find the frames of an image that has no metadata. Islands or whole confirms them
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

    /// How a model is paired with its textures.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub model: ModelSettings,
}

impl ReadSettings {
    /// The values that a margin or a spacing can have.
    pub const GAPS: RangeInclusive<u32> = 0..=4096;

    /// Whether the frames are cells, by their size or by their number, whatever any metadata says.
    pub fn cuts_a_grid(&self) -> bool {
        self.grid.is_some() || self.cells.is_some()
    }
}

/// How to find the frames of an image that has no metadata.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Guess {
    /// A grid if the image shows one, and else islands
    #[default]
    Auto,
    /// A frame round each island of visible texels
    Islands,
    /// The whole image is one frame
    Whole,
}
