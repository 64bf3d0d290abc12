//! `seamscope volume`.

mod check;
mod cost;
mod describe;
mod export;
mod fit;
mod info;
mod reporting;

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::Status;
use super::configured::Configured;
use crate::support::Result;
use crate::volume::{SvtSettings, VolumeReadSettings};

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
    /// Write .vdb files that meet a budget, losing as little as can be
    Fit(fit::FitArguments),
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
            Self::Fit(arguments) => arguments.run(progress),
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
