//! Making a volume or a sequence fit a budget with the least loss.
//!
//! A frame is `reduced` to another resolution and format, and then `prune`d as far as `sizing` finds that it must be.
//! `search` tries reductions on one frame, `choose` settles on one for all frames, and `asset` writes them.

mod asset;
mod choose;
mod prune;
mod reduced;
mod report;
mod resample;
mod search;
mod sizing;

use serde::{Deserialize, Serialize};

use self::asset::AssetFit;
pub use self::report::{FitReport, FittedAsset, StreamedBytes};
use super::formats::VolumeReadSettings;
use super::sequence::{VolumeSet, group_files};
use super::svt::TexelFormat;
use super::svt::settings::{ChannelMapping, SvtSettings};
use crate::support::error::invalid;
use crate::support::output::{self, FolderSettings, OutputFolder};
#[cfg(feature = "cli")]
use crate::support::settings::parse::{one_of, within};
use crate::support::{InFile, Progress, Result, Source};

/// What a volume must fit, and what may be done to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct FitSettings {
    /// The megabytes that a frame may stream. Engines slow down at 30 to 50
    #[cfg_attr(feature = "cli", arg(long, value_name = "MB", default_value_t = Self::default().budget, value_parser = within(0.0..=1e6_f32)))]
    pub budget: f32,

    /// The format that it will be imported as [default: unorm8 or f16, whichever loses less]
    #[cfg_attr(feature = "cli", arg(long, value_enum))]
    pub format: Option<TexelFormat>,

    /// Voxels along a tile's side in your engine
    #[cfg_attr(feature = "cli", arg(long, default_value_t = Self::default().tile, value_parser = within(SvtSettings::TILE_SIZES)))]
    pub tile: u32,

    /// Voxels around each tile in your engine [default: 1, or 2 for bc4]
    #[cfg_attr(feature = "cli", arg(long, value_parser = one_of(&SvtSettings::BORDERS)))]
    pub border: Option<u32>,

    /// Which grids to keep. One that has a channel here is kept whole.
    #[cfg_attr(feature = "cli", command(flatten))]
    pub channels: ChannelMapping,
}

impl Default for FitSettings {
    fn default() -> Self {
        let SvtSettings { tile, channels, .. } = SvtSettings::default();
        Self { budget: 30.0, format: None, tile, border: None, channels }
    }
}

impl FitSettings {
    /// The settings under which a check finds the fitted files within the budget.
    pub fn layout(&self) -> SvtSettings {
        SvtSettings { tile: self.tile, border: self.border, ..SvtSettings::default() }
    }

    /// Those to try, the smallest first. BC4 is tried only if asked for, since few importers of VDB offer it.
    fn formats(&self) -> Vec<TexelFormat> {
        self.format.map_or_else(|| vec![TexelFormat::Unorm8, TexelFormat::F16], |format| vec![format])
    }

    fn largest_format(&self) -> TexelFormat {
        self.format.unwrap_or(TexelFormat::F16)
    }
}

pub(super) fn fit(
    files: &[Source],
    read: &VolumeReadSettings,
    settings: &FitSettings,
    folder: &FolderSettings,
    progress: &Progress,
) -> Result<FitReport> {
    // Before the scan, so that bad settings and a bad folder are refused at once.
    let layout = SvtSettings { format: settings.format, ..settings.layout() };
    layout.require_possible()?;
    if layout.has_seams_by_design() {
        return Err(invalid!(
            "tiles need a border, and in bc4 one of 2 with a tile size that 4 divides, or they have seams"
        ));
    }
    output::check_distinct(files.iter().map(|file| (file, output_name(file))))?;
    if let Some(file) = files.iter().find(|file| file.is_same_file(&folder.folder.join(output_name(file)).into())) {
        return Err(invalid!("the fitted file would replace this input; choose another folder")).in_file(file);
    }
    let groups = group_files(files);
    let output_for = |name: &str| OutputFolder::new(folder, &format!("{name}.fit"), files);
    let mut outputs = groups.iter().map(|group| output_for(&group.name)).collect::<Result<Vec<_>>>()?;

    let set = &VolumeSet::scan(files, read, progress)?;
    let mut assets = Vec::new();
    for (group, output) in groups.iter().zip(&mut outputs) {
        assets.push(AssetFit { group, set, read, settings, progress }.write(output)?);
    }
    Ok(FitReport { assets, warnings: set.warnings().to_vec(), stale: OutputFolder::commit_all(outputs)? })
}

/// The name that a file has once it is fitted: its own, as a `.vdb`.
pub(crate) fn output_name(file: &Source) -> String {
    if file.extension() == "vdb" { file.file_name() } else { format!("{}.vdb", file.stem()) }
}
