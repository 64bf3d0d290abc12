//! How a pack is laid out.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::atlas::fix::export::OutputSettings;
use crate::atlas::sampling::settings::Sampling;
use crate::atlas::sheet::{Alpha, Usage};
use crate::atlas::{CheckSettings, Compression};
use crate::support::limits::IMAGE_SIDE;
#[cfg(feature = "cli")]
use crate::support::settings::parse::within;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "cli", command(next_help_heading = "Pack options"))]
pub struct PackSettings {
    /// The coarsest mip level that the engine samples, and so the last that must be clean
    #[cfg_attr(feature = "cli", arg(long, value_name = "L", default_value_t = Self::default().max_lod, value_parser = within(CheckSettings::LODS)))]
    pub max_lod: u32,

    /// How much room each frame gets
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value_t))]
    pub layout: Layout,

    /// Take the least area: pages of any size, and cells that align for blocks only with --compress
    #[cfg_attr(feature = "cli", arg(long))]
    pub tight: bool,

    /// Cut transparent margins off, but for what the coarsest level blurs into. Projectors ignore the
    /// offsets that this needs
    #[cfg_attr(feature = "cli", arg(long))]
    pub trim: bool,

    /// Turn frames a quarter where that packs better. Otherwise each stays as it was stored
    #[cfg_attr(feature = "cli", arg(long))]
    pub rotate: bool,

    /// Store mirror images once, with a flip that the engine must apply
    #[cfg_attr(feature = "cli", arg(long))]
    pub flip: bool,

    /// The longest side of a page, past which there are several [default: for an atlas or with --tight, as long as
    /// it takes; for loose images 2048, or what the largest needs]
    #[cfg_attr(feature = "cli", arg(long, value_name = "TEXELS", value_parser = within(Self::PAGE_SIDES)))]
    pub max_size: Option<u32>,

    /// Give each frame a layer of a texture array, where it stays apart to the last mip
    #[cfg_attr(feature = "cli", arg(long))]
    pub array: bool,

    /// Align cells to this format's blocks, check after compressing, and write the compressed mips
    #[cfg_attr(feature = "cli", arg(long, value_enum, value_name = "FORMAT", default_value_t))]
    pub compress: Compression,

    /// Extrude this frame's edge, even if it isn't opaque
    #[cfg_attr(feature = "cli", arg(long, value_name = "FRAME"))]
    pub tile: Vec<String>,

    /// Give this frame a transparent gutter, even if its edge is opaque
    #[cfg_attr(feature = "cli", arg(long, value_name = "FRAME"))]
    pub cut_out: Vec<String>,

    /// Green points down in normal maps, as DirectX has it. Matters only for rotated and flipped frames
    #[cfg_attr(feature = "cli", arg(long))]
    pub green_down: bool,

    /// Add each frame's padding and cell to the input's own metadata, as new metadata has them
    #[cfg_attr(feature = "cli", arg(long))]
    pub mark_cells: bool,

    /// For the formula: g, the texels of guard that must be left at every level
    #[cfg_attr(feature = "cli", arg(long, value_name = "G", default_value_t = Self::default().guard, value_parser = within(Self::FORMULA_TERMS)))]
    pub guard: u32,

    /// For the formula: r, the filter's radius in texels
    #[cfg_attr(feature = "cli", arg(long, value_name = "R", default_value_t = Self::default().radius, value_parser = within(Self::FORMULA_TERMS)))]
    pub radius: u32,

    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub sampling: Sampling,

    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub output: OutputSettings,
}

impl PackSettings {
    pub const PAGE_SIDES: RangeInclusive<u32> = 4..=IMAGE_SIDE.most as u32;
    pub const FORMULA_TERMS: RangeInclusive<u32> = 0..=8;

    /// The settings by which the pack is judged. Its pages say for themselves whether they are premultiplied.
    pub fn check(&self) -> CheckSettings {
        let usage = Usage { max_lod: Some(self.max_lod), compress: Some(self.compress), ..Usage::default() };
        CheckSettings { usage, sampling: Sampling { alpha: Alpha::Auto, ..self.sampling }, ..CheckSettings::default() }
    }

    /// Whether the engine takes mips from the pack, and doesn't make its own.
    pub fn ships_mips(&self) -> bool {
        self.array || self.output.asked_container(self.compress).is_some()
    }
}

impl Default for PackSettings {
    fn default() -> Self {
        Self {
            max_lod: CheckSettings::USUAL_LOD,
            layout: Layout::default(),
            tight: false,
            trim: false,
            rotate: false,
            flip: false,
            max_size: None,
            array: false,
            compress: Compression::default(),
            tile: Vec::new(),
            cut_out: Vec::new(),
            green_down: false,
            mark_cells: false,
            guard: 1,
            radius: 1,
            sampling: Sampling::default(),
            output: OutputSettings::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// Cells aligned to the coarsest level: the least room that keeps frames apart
    #[default]
    Minimal,
    /// The published recipe: a padding of S(g + r) on every side, where S is 2 to the max LOD
    Formula,
}
