//! `seamscope volume check`.

use std::path::PathBuf;

use clap::Args;

use super::reporting::{FileReport, SequenceOutput, TextureCommand, loss_table};
use crate::cli::configured::Configured;
use crate::cli::print;
use crate::cli::{Status, report_error};
use crate::project::source_at;
use crate::support::{Progress, Result, Source, Verdict, text};
use crate::volume::{
    self, BuiltSvt, ChannelLoss, SequenceReport, SvtSettings, VolumeCheckSettings, VolumeFinding, VolumeFindingKind,
    VolumeReadSettings, VolumeReport,
};

#[derive(Args, Debug)]
pub struct CheckArguments {
    /// Volumes or svt.json files. Numbered files, their folder, or a name with # for the number are a sequence
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    settings: Configured<VolumeCheckSettings>,
    /// Another volume or sequence, to say how far these are from it. For an svt.json, the one that it was made from
    #[arg(long, value_name = "VDB")]
    reference: Option<PathBuf>,
    #[command(flatten)]
    svt: Configured<SvtSettings>,
    #[command(flatten)]
    read: Configured<VolumeReadSettings>,
    #[command(flatten)]
    output: SequenceOutput,
}

impl CheckArguments {
    /// A path that stands for nothing is reported, and the others go on.
    pub fn run(&self, progress: &Progress) -> Result<Status> {
        let mut finding_files = Status::Fine;
        let mut files = Vec::new();
        for path in &self.files {
            match volume::find_files(&source_at(path)) {
                Ok(found) => files.extend(found),
                Err(error) => finding_files = report_error(&error),
            }
        }
        let checking = self.output.run(self, &files, &self.read, &self.svt, progress)?;
        Ok(checking.max(finding_files))
    }
}

impl TextureCommand for CheckArguments {
    fn report(&self, file: &Source, built: &BuiltSvt, to: FileReport<'_>, progress: &Progress) -> Result<Status> {
        let reference = match &self.reference {
            Some(path) => Some(volume::open_reference(built, &source_at(path), &self.read.for_asset(file)?, progress)?),
            None => None,
        };
        let settings = self.settings.for_asset(file)?;
        let report = volume::check(built, reference.as_ref(), &settings, progress)?;
        to.print(&print::with_file(file, &report), || readable(file, built, &report))?;
        if let Some(tally) = to.tally {
            tally.add_check(file, &report, &settings);
        }
        Ok(report.verdict.into())
    }

    fn conclusion(sequence: &SequenceReport) -> String {
        let verdict = sequence.verdict.unwrap_or(Verdict::NotChecked);
        format!(
            "{}{}\n{verdict}. {}",
            difference(&sequence.difference),
            way_out(&sequence.findings),
            print::lines(&sequence.summary)
        )
    }
}

fn readable(file: &Source, built: &BuiltSvt, report: &VolumeReport) -> String {
    let VolumeReport { size, errors, coordinates, .. } = report;
    let bytes = size.bytes;
    let rounding = format!("{} texels, of {} slack", text::value(coordinates.rounding), coordinates.slack);
    let mut rows = vec![
        ("Channels", text::list(built.channel_names())),
        ("Pages per mip", text::list(&report.pages)),
        ("Tile atlas", text::bytes(bytes.tiles)),
        ("Page table", text::bytes(bytes.page_table)),
        ("As a dense texture", text::bytes(bytes.dense)),
        ("Streamed", text::bytes(size.streamed())),
        ("Coordinate rounding", rounding),
        ("Quantisation error", text::percent(errors.quantisation)),
        ("Seam error", text::percent(errors.seam)),
    ];
    if let Some(error) = errors.reference {
        rows.push(("Against the source", text::percent(error)));
    }
    if report.findings.iter().any(|finding| finding.kind == VolumeFindingKind::WrongDescription) {
        // They would be figures of bricks that aren't there.
        rows.clear();
    }
    let rows = rows.into_iter().map(|(name, value)| [name.to_owned(), value]);
    let figures = print::table(["File".to_owned(), file.to_string()], rows);
    let verdict = format!("\n{}. {}", report.verdict, print::lines(&report.summary));
    figures
        + &difference(&report.difference)
        + &print::findings(&report.findings)
        + way_out(&report.findings)
        + &verdict
}

/// Nothing if there was no reference.
fn difference(losses: &[ChannelLoss]) -> String {
    if losses.is_empty() { String::new() } else { format!("\nCompared with the reference:\n{}", loss_table(losses)) }
}

/// The command that mends a fault, if there is one.
fn way_out(findings: &[VolumeFinding]) -> &'static str {
    let is_over_budget = findings.iter().any(|finding| finding.fails && finding.kind == VolumeFindingKind::OverBudget);
    if is_over_budget {
        "\n`seamscope volume fit` with the same --budget and -o DIR writes files that fit.\n"
    } else {
        ""
    }
}
