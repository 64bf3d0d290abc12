//! `seamscope volume fit`.

use std::path::PathBuf;

use clap::Args;

use super::reporting::loss_table;
use crate::cli::Status;
use crate::cli::configured::Configured;
use crate::cli::print::{self, Output};
use crate::project::source_at;
use crate::support::output::FolderSettings;
use crate::support::{Progress, Result, text};
use crate::volume::{self, FitSettings, FittedAsset, VolumeReadSettings};

#[derive(Args, Debug)]
pub struct FitArguments {
    /// A volume, or a sequence: its folder, a name with # for the number, or its files
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    folder: FolderSettings,
    #[command(flatten)]
    settings: Configured<FitSettings>,
    #[command(flatten)]
    read: Configured<VolumeReadSettings>,
    #[command(flatten)]
    output: Output,
}

impl FitArguments {
    pub fn run(&self, progress: &Progress) -> Result<Status> {
        let found = self.inputs.iter().map(|path| volume::find_files(&source_at(path)));
        let files = found.collect::<Result<Vec<_>>>()?.concat();
        // A fit has one budget, which is its first frame's.
        let settings = self.settings.for_asset(&files[0])?;
        let report = volume::fit(&files, &self.read.for_asset(&files[0])?, &settings, &self.folder, progress)?;
        for warning in &report.warnings {
            print::warn(&warning.about, [&warning.text]);
        }
        for asset in &report.assets {
            self.output.print(asset, || self.readable(asset))?;
        }
        print::stale(&report.stale);
        Ok(Status::Fine)
    }

    fn readable(&self, asset: &FittedAsset) -> String {
        let facts = asset.facts().into_iter().map(|(name, value)| [name.to_owned(), value]);
        let folder = print::name(self.folder.folder.display());
        let parts = [
            print::table(["Fitted", &asset.name], facts),
            loss_table(&asset.loss),
            print::lines(asset.notes.iter().chain(&asset.import)),
            format!("Wrote {} to {folder}.", text::counted(asset.frames, "file")),
        ];
        parts.join("\n")
    }
}
