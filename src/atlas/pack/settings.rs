//! How a pack is laid out.

use std::ops::RangeInclusive;

use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};

use crate::atlas::export::OutputSettings;
use crate::atlas::settings::{Alpha, Sampling, Usage};
use crate::atlas::{CheckSettings, Compression};
use crate::support::limits::IMAGE_SIDE;
use crate::support::parse::{default_from_flags, within};

#[derive(Args, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[command(next_help_heading = "Pack options")]
pub struct PackSettings {
    /// The coarsest mip level that the engine samples, and so the last that must be clean
    #[arg(long, value_name = "L", default_value_t = CheckSettings::USUAL_LOD, value_parser = within(CheckSettings::LODS))]
    pub max_lod: u32,

    /// How much room each frame gets
    #[arg(long, value_enum, default_value_t)]
    pub layout: Layout,

    /// Take the least area: pages of any size, and cells that align for blocks only with --compress
    #[arg(long)]
    pub tight: bool,

    /// Cut transparent margins off, but for what the coarsest level blurs into. Projectors ignore the
    /// offsets that this needs
    #[arg(long)]
    pub trim: bool,

    /// Turn frames a quarter where that packs better. Otherwise each stays as it was stored
    #[arg(long)]
    pub rotate: bool,

    /// Store mirror images once, with a flip that the engine must apply
    #[arg(long)]
    pub flip: bool,

    /// The longest side of a page, past which there are several [default: for an atlas or with --tight, as long as
    /// it takes; for loose images 2048, or what the largest needs]
    #[arg(long, value_name = "TEXELS", value_parser = within(Self::PAGE_SIDES))]
    pub max_size: Option<u32>,

    /// Give each frame a layer of a texture array, where it stays apart to the last mip
    #[arg(long)]
    pub array: bool,

    /// Align cells to this format's blocks, check after compressing, and write the compressed mips
    #[arg(long, value_enum, value_name = "FORMAT", default_value_t)]
    pub compress: Compression,

    /// Extrude this frame's edge, even if it isn't opaque
    #[arg(long, value_name = "FRAME")]
    pub tile: Vec<String>,

    /// Give this frame a transparent gutter, even if its edge is opaque
    #[arg(long, value_name = "FRAME")]
    pub cut_out: Vec<String>,

    /// Green points down in normal maps, as DirectX has it. Matters only for rotated and flipped frames
    #[arg(long)]
    pub green_down: bool,

    /// Add each frame's padding and cell to the input's own metadata, as new metadata has them
    #[arg(long)]
    pub mark_cells: bool,

    /// For the formula: g, the texels of guard that must be left at every level
    #[arg(long, value_name = "G", default_value_t = 1, value_parser = within(Self::FORMULA_TERMS))]
    pub guard: u32,

    /// For the formula: r, the filter's radius in texels
    #[arg(long, value_name = "R", default_value_t = 1, value_parser = within(Self::FORMULA_TERMS))]
    pub radius: u32,

    #[command(flatten)]
    #[serde(flatten)]
    pub sampling: Sampling,

    #[command(flatten)]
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

default_from_flags!(PackSettings);

#[derive(ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// Cells aligned to the coarsest level: the least room that keeps frames apart
    #[default]
    Minimal,
    /// The published recipe: a padding of S(g + r) on every side, where S is 2 to the max LOD
    Formula,
}
