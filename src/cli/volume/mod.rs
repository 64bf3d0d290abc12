//! `seamscope volume`.

mod check;
mod cost;
mod describe;
mod export;
mod info;

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::configured::Configured;
use super::{Status, print, report_error};
use crate::support::{Progress, Result, Source};
use crate::volume::{self, BuiltSvt, SvtSettings, Volume, VolumeReadSettings};

#[derive(Subcommand, Debug)]
pub enum Command {
    /// List the grids in a volume
    Info(info::InfoArguments),
    /// Work out the layout of an engine's page table and tile atlas, and write it as an svt.json
    Describe(describe::DescribeArguments),
    /// Build the sparse volume texture, and measure its size and every seam
    Check(check::CheckArguments),
    /// Compare tile sizes, formats and other structures
    Cost(cost::CostArguments),
    /// Write the sparse volume texture as svt.json and KTX2 files, in a subfolder for each frame of a sequence
    Export(export::ExportArguments),
    /// Raymarch the sparse volume texture to a PNG
    #[cfg(feature = "gpu")]
    Render(super::render::VolumePicture),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        let progress = &super::progress_bar::progress();
        match self {
            Self::Info(arguments) => arguments.run(progress),
            Self::Describe(arguments) => arguments.run(progress),
            Self::Check(arguments) => arguments.run(progress),
            Self::Cost(arguments) => arguments.run(progress),
            Self::Export(arguments) => arguments.run(progress),
            #[cfg(feature = "gpu")]
            Self::Render(picture) => picture.render().map(|()| Status::Fine),
        }
    }
}

#[derive(Args, Debug)]
pub(crate) struct VolumeInput {
    /// A volume, an svt.json, or a sequence: its folder, or a name with # for the number
    pub file: PathBuf,
    #[command(flatten)]
    pub svt: Configured<SvtSettings>,
    #[command(flatten)]
    pub read: Configured<VolumeReadSettings>,
}

/// Reports on every file, whatever happens to the ones before it. One with a damaged grid fails after its report.
fn report_each(
    files: &[Source],
    open: impl Fn(&Source) -> Result<Volume>,
    report: impl Fn(&Source, &Volume) -> Result<Status>,
) -> Status {
    let report_one = |file: &Source| {
        let volume = open(file)?;
        let status = report(file, &volume)?;
        volume.require_whole()?;
        Ok(status)
    };
    let mut worst = Status::Fine;
    for file in files {
        let status = report_one(file).unwrap_or_else(|error| report_error(&error));
        worst = worst.max(status);
    }
    worst
}

/// As [`report_each`], on each file's texture. Neighbours that have the same settings may be a sequence.
fn report_each_texture(
    files: &[Source],
    read: &Configured<VolumeReadSettings>,
    svt: &Configured<SvtSettings>,
    progress: &Progress,
    report: impl Fn(&Source, &BuiltSvt) -> Result<Status>,
) -> Result<Status> {
    let with_settings = |file: &Source| Ok((file.clone(), (read.for_asset(file)?, svt.for_asset(file)?)));
    let configured: Vec<_> = files.iter().map(with_settings).collect::<Result<_>>()?;
    let mut worst = Status::Fine;
    for alike in configured.chunk_by(|(_, first), (_, second)| first == second) {
        let (_, (read, svt)) = &alike[0];
        let files: Vec<Source> = alike.iter().map(|(file, _)| file.clone()).collect();
        worst = worst.max(report_alike(&files, read, svt, progress, &report)?);
    }
    Ok(worst)
}

/// Holds the frames of a sequence still.
fn report_alike(
    files: &[Source],
    read: &VolumeReadSettings,
    settings: &SvtSettings,
    progress: &Progress,
    report: impl Fn(&Source, &BuiltSvt) -> Result<Status>,
) -> Result<Status> {
    let set = volume::scan(files, read, progress)?;
    for warning in set.warnings() {
        print::warn(&warning.about, [&warning.text]);
    }
    let build_and_report = |file: &Source, volume: &Volume| {
        let built = volume::build(volume, settings, progress)?;
        print::warn(file, built.notes());
        report(file, &built)
    };
    Ok(report_each(files, |file| set.open(file, progress), build_and_report))
}
