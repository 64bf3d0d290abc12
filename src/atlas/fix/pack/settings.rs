//! What a pack is asked for.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::atlas::fix::export::OutputSettings;
use crate::atlas::sampling::settings::Sampling;
use crate::atlas::sheet::Usage;
use crate::atlas::{CheckSettings, Compression, Engine, GutterFill, ResolvedSettings, SamplingChoices};
use crate::support::limits::IMAGE_SIDE;
#[cfg(feature = "cli")]
use crate::support::settings::parse::within;

/// All that can be asked of a pack.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "cli", command(next_help_heading = "Pack options"))]
pub struct PackSettings {
    /// The use that the result must be clean in.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub target: PackTarget,

    /// How its frames are laid out.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub rules: PackRules,

    /// Which files it is written as.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub output: OutputSettings,
}

/// The settings of a check that bear on a pack. It needs no UV shrink or pinned LOD, since it cures what they hide.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct PackTarget {
    /// Take this engine's defaults for whatever no flag and no file says [default: the engine that the files belong to]
    #[cfg_attr(feature = "cli", arg(long, value_enum))]
    pub engine: Option<Engine>,

    /// The coarsest mip level that the engine samples, and so the last that must be clean [default: what
    /// the files say, 0 for an engine that makes no mips, or 4]
    #[cfg_attr(feature = "cli", arg(long, value_name = "L", value_parser = within(Usage::LODS)))]
    pub max_lod: Option<u32>,

    /// Align cells to this format's blocks, check after compressing, and write the compressed mips [default: what
    /// the metadata says, or none]
    #[cfg_attr(feature = "cli", arg(long, value_enum, value_name = "FORMAT"))]
    pub compress: Option<Compression>,

    /// The bleed above which a frame of the result fails, from 0 to 1
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().threshold, value_parser = within(CheckSettings::THRESHOLDS)))]
    pub threshold: f32,

    /// How the engine makes and samples mips.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub sampling: SamplingChoices,
}

impl Default for PackTarget {
    fn default() -> Self {
        CheckSettings::default().into()
    }
}

impl From<CheckSettings> for PackTarget {
    fn from(check: CheckSettings) -> Self {
        // Every field is named, so that a new setting can't pass a pack by.
        let CheckSettings { engine, usage, threshold, sampling, waive: _ } = check;
        let Usage { max_lod, compress, uv_shrink: _, pin_lod } = usage;
        // A pack takes no pinned LOD, so the max LOD that follows from one has to be stated.
        Self { engine, max_lod: max_lod.or(pin_lod), compress, threshold, sampling }
    }
}

impl From<PackTarget> for CheckSettings {
    fn from(target: PackTarget) -> Self {
        let PackTarget { engine, max_lod, compress, threshold, sampling } = target;
        Self { engine, usage: Usage { max_lod, compress, ..Usage::default() }, threshold, sampling, ..Self::default() }
    }
}

/// How a pack lays its frames out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct PackRules {
    /// How much room each frame gets
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value_t))]
    pub layout: CellLayout,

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

    /// Extrude this frame's edge, even if it isn't opaque
    #[cfg_attr(feature = "cli", arg(long, value_name = "FRAME"))]
    pub tile: Vec<String>,

    /// Give this frame a transparent gutter, even if its edge is opaque
    #[cfg_attr(feature = "cli", arg(long, value_name = "FRAME"))]
    pub cut_out: Vec<String>,

    /// How each tile goes on into its gutter [default: as it does in its own page, or extrude]
    #[cfg_attr(feature = "cli", arg(long, value_enum, value_name = "FILL"))]
    #[serde(default)]
    pub gutter: Option<GutterFill>,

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
}

impl PackRules {
    /// The longest sides that a page can be given, in texels.
    pub const PAGE_SIDES: RangeInclusive<u32> = 4..=IMAGE_SIDE.most as u32;
    /// What the formula's guard and radius can be.
    pub const FORMULA_TERMS: RangeInclusive<u32> = 0..=8;
}

impl Default for PackRules {
    fn default() -> Self {
        Self {
            layout: CellLayout::default(),
            tight: false,
            trim: false,
            rotate: false,
            flip: false,
            max_size: None,
            array: false,
            tile: Vec::new(),
            cut_out: Vec::new(),
            gutter: None,
            green_down: false,
            mark_cells: false,
            guard: 1,
            radius: 1,
        }
    }
}

/// How much room a pack gives each frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum CellLayout {
    /// Cells aligned to the coarsest level: the least room that keeps frames apart
    #[default]
    Minimal,
    /// The published recipe: a padding of S(g + r) on every side, where S is 2 to the max LOD
    Formula,
}

/// A pack's settings, once they are resolved.
#[derive(Clone, Copy)]
pub(crate) struct PackPlan<'a> {
    pub max_lod: u32,
    /// The format whose blocks cells align to.
    pub compress: Compression,
    /// The same, unless the engine's importer does the compressing.
    pub shipped_compression: Compression,
    pub sampling: Sampling,
    pub rules: &'a PackRules,
    pub output: &'a OutputSettings,
}

impl<'a> PackPlan<'a> {
    pub(crate) fn new(settings: &ResolvedSettings, rules: &'a PackRules, output: &'a OutputSettings) -> Self {
        let conditions = settings.conditions;
        Self {
            max_lod: settings.max_lod,
            compress: conditions.compress,
            shipped_compression: conditions.shipped_compression(),
            sampling: conditions.sampling,
            rules,
            output,
        }
    }

    /// Whether the engine takes mips from the pack, and doesn't make its own.
    pub(crate) fn ships_mips(&self) -> bool {
        self.rules.array || self.output.asked_container(self.shipped_compression).is_some()
    }
}
