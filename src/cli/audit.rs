//! `seamscope check`.

use std::path::PathBuf;

use clap::Args;

use super::Status;
use super::print::{self, Output};
use super::progress_bar::progress;
use crate::project::audit::reports::ReportFormat;
use crate::project::audit::{AssetKind, Audit, Baseline, Project, Row, Standing};
use crate::support::error::invalid;
use crate::support::output::{self, Batch};
use crate::support::{Result, Source, Verdict, text};

#[derive(Args, Debug)]
pub struct AuditArguments {
    /// Folders to search, and single assets
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Fail only on faults that this file doesn't have, or that have grown since
    #[arg(long, value_name = "FILE", conflicts_with = "write_baseline")]
    baseline: Option<PathBuf>,
    /// Record today's faults in this file, and don't fail on them
    #[arg(long, value_name = "FILE")]
    write_baseline: Option<PathBuf>,
    /// Also write a report, by its extension: .html, .sarif, or .xml for JUnit. May be given several times
    #[arg(long, value_name = "FILE")]
    report: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
}

impl AuditArguments {
    pub(super) fn run(self) -> Result<Status> {
        let formats: Vec<ReportFormat> =
            self.report.iter().map(|path| ReportFormat::of(path)).collect::<Result<_>>()?;
        let baseline = self.baseline.as_ref().map(|path| Baseline::read(&path.into())).transpose()?;
        for path in self.report.iter().chain(&self.write_baseline) {
            // Only for its error, which then comes before the slow work.
            output::is_taken(path)?;
        }
        let progress = &progress();
        let project = Project::find(&self.paths, progress)?;
        let mut audit = project.check(|_| None, |_| {}, progress)?;
        let recorded = self.write_baseline.as_ref().map(|path| (path, Baseline::of(&audit)));
        if let Some(baseline) = baseline.as_ref().or(recorded.as_ref().map(|(_, baseline)| baseline)) {
            audit = baseline.compare(audit);
        }
        self.output.print(&audit, || readable(&audit))?;
        if audit.assets.is_empty() {
            return Err(invalid!(
                "no atlas, model, volume or image was found in {}",
                text::list(self.paths.iter().map(|path| path.display()))
            ));
        }

        let inputs = audit.assets.iter().flat_map(|row| &row.inputs).chain(&self.baseline);
        let mut batch = Batch::new(&inputs.map(Source::from).collect::<Vec<_>>());
        for (path, format) in self.report.iter().zip(formats) {
            let content = format.content(&audit, &project, progress)?;
            batch.add(path, |out| out.write_all(&content))?;
        }
        if let Some((path, baseline)) = &recorded {
            batch.add(path, |out| out.write_all(baseline.to_json().as_bytes()))?;
        }
        batch.commit()?;
        if let Some((path, baseline)) = &recorded {
            let faults = text::counted(baseline.fault_count(), "fault");
            print::to_stderr("note", format_args!("Recorded {faults} in {}.", path.display()));
        }
        Ok(audit.outcome().into())
    }
}

/// One table of all but the plain images, with each fault under its row, and then the counts.
fn readable(audit: &Audit) -> String {
    let (images, assets): (Vec<&Row>, Vec<&Row>) =
        audit.assets.iter().map(AsRef::as_ref).partition(|row| row.kind == AssetKind::Image);
    let cells = |row: &&Row| [row.verdict_words(), row.kind.to_string(), row.file.clone(), row.summary.clone()];
    let table = print::table(["Verdict", "Kind", "Asset", "Summary"], assets.iter().map(cells));
    // A cell never has a line break, so the table has a line for each row.
    let mut table_lines = table.lines().map(str::to_owned);
    let mut lines: Vec<String> = table_lines.next().filter(|_| !assets.is_empty()).into_iter().collect();
    for (line, row) in table_lines.zip(&assets) {
        lines.push(line);
        for fault in row.findings.iter().filter(|finding| finding.is_unexcused()) {
            let standing = match fault.baseline {
                Some(Standing::New) => ", new",
                Some(Standing::Worse) => ", worse than in the baseline",
                Some(Standing::Known) | None => "",
            };
            lines.push(print::name(format!("    {}{standing}: {}", fault.kind, fault.explanation())));
        }
    }
    let total = text::counted(audit.assets.len(), "asset");
    lines.push(format!("\n{total} in {}: {}.", print::name(audit.root.display()), audit.counts));
    let assumed = assets.iter().filter(|row| row.verdict == Verdict::Fault && row.lacks_engine).count();
    if assumed > 0 {
        lines.push(format!(
            "No file names the engine of {}, so trilinear mips were assumed. Set engine in seamscope.toml.",
            text::counted(assumed, "faulty asset")
        ));
    }
    if !images.is_empty() {
        lines.push(format!(
            "Not checked includes {}, whose frames no file gives. Give a sheet's in seamscope.toml; --json lists them all.",
            text::counted(images.len(), "plain image")
        ));
    }
    lines.join("\n")
}
