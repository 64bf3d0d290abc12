//! Reporting on many files: each by itself, or the frames of a sequence as one.

use clap::Args;
use serde::Serialize;

use crate::cli::configured::Configured;
use crate::cli::print::{self, Output};
use crate::cli::{Status, report_error};
use crate::support::{Progress, Result, Source};
use crate::volume::{
    self, BuiltSvt, ChannelLoss, SequenceReport, SequenceSettings, SequenceTally, SvtSettings, Volume,
    VolumeReadSettings,
};

/// What is printed for a sequence.
#[derive(Args, Debug)]
pub(super) struct SequenceOutput {
    #[command(flatten)]
    output: Output,
    /// For a sequence, print each frame's tables too. JSON has a line for each frame anyway
    #[arg(long)]
    each_frame: bool,
    /// For a sequence, print one line of JSON in place of a line for each frame
    #[arg(long, requires = "json", conflicts_with = "each_frame")]
    summary: bool,
    #[command(flatten)]
    settings: SequenceSettings,
}

/// Where one file's report goes.
pub(super) struct FileReport<'a> {
    /// That of its sequence, if it is a frame and was read whole.
    pub tally: Option<&'a mut SequenceTally>,
    /// `None` if only its sequence's report is printed.
    output: Option<Output>,
}

impl FileReport<'_> {
    pub(super) fn print(&self, report: &impl Serialize, readable: impl FnOnce() -> String) -> Result<()> {
        self.output.map_or(Ok(()), |output| output.print(report, readable))
    }
}

/// Reports on every file, whatever happens to the ones before it. One with a damaged grid fails after its report.
pub(super) fn report_each(
    files: &[Source],
    open: impl Fn(&Source) -> Result<Volume>,
    mut report: impl FnMut(&Source, &Volume) -> Result<Status>,
) -> Status {
    let mut report_one = |file: &Source| {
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

/// A command that reports on each file's texture.
pub(super) trait TextureCommand {
    fn report(&self, file: &Source, built: &BuiltSvt, to: FileReport<'_>, progress: &Progress) -> Result<Status>;

    /// What follows a sequence's figures and findings.
    fn conclusion(sequence: &SequenceReport) -> String;
}

impl SequenceOutput {
    /// As [`report_each`], on each file's texture. Neighbours that have the same settings may be a sequence.
    pub(super) fn run(
        &self,
        command: &impl TextureCommand,
        files: &[Source],
        read: &Configured<VolumeReadSettings>,
        svt: &Configured<SvtSettings>,
        progress: &Progress,
    ) -> Result<Status> {
        let with_settings = |file: &Source| Ok((file.clone(), (read.for_asset(file)?, svt.for_asset(file)?)));
        let configured: Vec<_> = files.iter().map(with_settings).collect::<Result<_>>()?;
        let mut worst = Status::Fine;
        for alike in configured.chunk_by(|(_, first), (_, second)| first == second) {
            let (_, (read, svt)) = &alike[0];
            let files: Vec<Source> = alike.iter().map(|(file, _)| file.clone()).collect();
            worst = worst.max(self.run_alike(command, &files, read, svt, progress)?);
        }
        Ok(worst)
    }

    /// Holds the frames of a sequence still.
    fn run_alike<Command: TextureCommand>(
        &self,
        command: &Command,
        files: &[Source],
        read: &VolumeReadSettings,
        settings: &SvtSettings,
        progress: &Progress,
    ) -> Result<Status> {
        let prints_frames = if self.output.is_json() { !self.summary } else { self.each_frame };
        let set = volume::scan(files, read, progress)?;
        for warning in set.warnings() {
            print::warn(&warning.about, [&warning.text]);
        }
        let mut tallies = set.tallies();
        let mut earlier_notes = Vec::new();
        let build_and_report = |file: &Source, volume: &Volume| {
            let built = volume::build(volume, settings, progress)?;
            let sequence = set.sequence_of(file);
            let is_printed = sequence.is_none() || prints_frames;
            print::warn(file, built.notes().iter().filter(|note| is_printed || !earlier_notes.contains(*note)));
            earlier_notes = built.notes().to_vec();
            let tally = sequence.filter(|_| volume.require_whole().is_ok()).map(|index| &mut tallies[index]);
            command.report(file, &built, FileReport { tally, output: is_printed.then_some(self.output) }, progress)
        };
        let status = report_each(files, |file| set.open(file, progress), build_and_report);

        if self.summary || !self.output.is_json() {
            for report in tallies.iter().map(|tally| tally.report(&self.settings)) {
                self.output.print(&report, || readable(&report) + &Command::conclusion(&report))?;
            }
        }
        Ok(status)
    }
}

pub(super) fn loss_table(losses: &[ChannelLoss]) -> String {
    let row = |loss: &ChannelLoss| [loss.channel.clone()].into_iter().chain(loss.figures());
    print::table(["Channel"].into_iter().chain(ChannelLoss::FIGURES), losses.iter().map(row))
}

fn readable(report: &SequenceReport) -> String {
    let rows = report.facts().into_iter().map(|(name, value)| [name.to_owned(), value]);
    print::table(["Sequence", &report.sequence], rows) + &print::findings(&report.findings)
}
