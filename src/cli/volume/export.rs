//! `seamscope volume export`.

use clap::Args;

use super::VolumeInput;
use crate::cli::print::{self, Output};
use crate::cli::{Status, report_error};
use crate::project::source_at;
use crate::support::output::FolderSettings;
use crate::support::{Progress, Result, text};
use crate::volume::{self, ExportNotice, ExportedVolume};

#[derive(Args, Debug)]
pub struct ExportArguments {
    #[command(flatten)]
    folder: FolderSettings,
    #[command(flatten)]
    input: VolumeInput,
    #[command(flatten)]
    output: Output,
}

impl ExportArguments {
    pub fn run(&self, progress: &Progress) -> Result<Status> {
        let VolumeInput { file, svt, read } = &self.input;
        let files = volume::find_files(&source_at(file))?;
        // An export has one layout, which is its first frame's.
        let first = files.first().cloned().unwrap_or_else(|| source_at(file));
        let read = &read.for_asset(&first)?;
        let svt = &svt.for_asset(&first)?;
        let mut status = Status::Fine;
        let print_notice = |notice: ExportNotice| match notice {
            ExportNotice::Warning(warning) => print::warn(warning.about, [warning.text]),
            ExportNotice::LeftOut(error) => status = report_error(&error),
        };
        let report = volume::export_all(&files, read, svt, &self.folder, progress, print_notice)?;
        for exported in &report.volumes {
            self.output.print(&print::with_file(&exported.source, exported), || readable(exported))?;
        }
        print::stale(&report.stale);
        Ok(status)
    }
}

fn readable(exported: &ExportedVolume) -> String {
    let folder = print::name(exported.folder.display());
    format!("Wrote {} to {folder} ({}).", text::list(&exported.files), text::bytes(exported.bytes))
}
