//! Reports go to stdout, as tables or as JSON. Everything else goes to stderr.

use std::fmt::Display;
use std::io::{self, Write};

use clap::Args;
use comfy_table::{Row, Table, presets};
use serde::Serialize;

use super::progress_bar;
use crate::support::finding::Finding;
use crate::support::{InFile, Result, Source};

#[derive(Args, Clone, Copy, Debug)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// Print JSON, one object to a line, instead of tables
    #[arg(long)]
    json: bool,
}

impl Output {
    pub fn print(self, report: &impl Serialize, readable: impl FnOnce() -> String) -> Result<()> {
        let text = if self.json { serde_json::to_string(report).map_err(io::Error::from)? } else { readable() };
        to_stdout(&text)
    }
}

pub fn to_stdout(text: &str) -> Result<()> {
    match progress_bar::suspend(|| writeln!(io::stdout(), "{}", text.trim_end())) {
        // Whoever was reading, such as `head`, has all that they wanted.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.in_file("standard output"),
    }
}

/// A check's report with the file that it is of, since `check` takes several.
#[derive(Serialize)]
pub struct OfFile<'a, Report> {
    file: String,
    #[serde(flatten)]
    report: &'a Report,
}

pub fn of_file<'a, Report>(source: &Source, report: &'a Report) -> OfFile<'a, Report> {
    OfFile { file: source.to_string(), report }
}

pub fn table(header: impl Into<Row>, rows: impl IntoIterator<Item = impl Into<Row>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header).add_rows(rows);
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    table.trim_fmt() + "\n"
}

pub fn findings<Place, Settings>(findings: &[Finding<Place, Settings>]) -> String {
    let paragraph = |finding: &Finding<Place, Settings>| {
        let label = if finding.fails { "FAULT" } else { "Note" };
        format!("\n{label}: {}\n  Cause:  {}\n  Remedy: {}\n", finding.symptom, finding.cause, finding.remedy)
    };
    findings.iter().map(paragraph).collect()
}

pub fn warn(file: impl Display, notes: impl IntoIterator<Item = impl Display>) {
    for note in notes {
        to_stderr("warning", format_args!("{file}: {note}"));
    }
}

pub fn to_stderr(label: &str, message: impl Display) {
    // With stderr closed there is nobody left to tell.
    let _ = progress_bar::suspend(|| writeln!(io::stderr(), "{label}: {message}"));
}
