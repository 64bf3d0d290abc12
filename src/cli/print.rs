//! Reports go to stdout, as tables or as JSON. Everything else goes to stderr.
//!
//! Names come from files, so any text may hold characters that a terminal would act on. All are escaped here.

use std::fmt::Display;
use std::io::{self, Write};

use clap::Args;
use comfy_table::{Table, presets};
use serde::Serialize;

use super::progress_bar;
use crate::support::finding::Finding;
use crate::support::output::StaleFiles;
use crate::support::{InFile, Result, Source, text};

#[derive(Args, Clone, Copy, Debug)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// Print JSON, one object to a line, instead of tables
    #[arg(long)]
    json: bool,
}

impl Output {
    pub fn is_json(self) -> bool {
        self.json
    }

    /// Only line breaks get through from `readable`, so a name in it that isn't in a table goes through [`name`].
    pub fn print(self, report: &impl Serialize, readable: impl FnOnce() -> String) -> Result<()> {
        if !self.json {
            return to_stdout(&lines(readable().split('\n')));
        }
        let json = serde_json::to_string(report).map_err(io::Error::from)?;
        // Such characters can only be inside strings, where this spelling means the same.
        to_stdout(&escape(&json, |letter| format!("\\u{:04x}", u32::from(letter))))
    }
}

/// Whether a terminal would do something other than show it: move, recolour, break a line or reorder one.
fn is_active(letter: char) -> bool {
    let is_bidi_control =
        matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_separator = matches!(letter, '\u{2028}' | '\u{2029}');
    letter.is_control() || is_bidi_control || is_separator
}

fn escape(text: &str, spell: impl Fn(char) -> String) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in text.chars() {
        if is_active(letter) {
            escaped.push_str(&spell(letter));
        } else {
            escaped.push(letter);
        }
    }
    escaped
}

/// A name, or a sentence with names in it, as plain text on one line: `a\nb`, `\u{1b}[31m`.
pub(crate) fn name(name: impl Display) -> String {
    escape(&name.to_string(), |letter| letter.escape_default().to_string())
}

/// Each on one line of its own.
pub(crate) fn lines(sentences: impl IntoIterator<Item = impl Display>) -> String {
    sentences.into_iter().map(name).collect::<Vec<_>>().join("\n")
}

pub(crate) fn to_stdout(text: &str) -> Result<()> {
    match progress_bar::suspend(|| writeln!(io::stdout(), "{}", text.trim_end())) {
        // Whoever was reading, such as `head`, has all that they wanted.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.in_file("standard output"),
    }
}

/// A check's report with the file that it is of, since `check` takes several.
#[derive(Serialize)]
pub(crate) struct WithFile<'a, Report> {
    file: String,
    #[serde(flatten)]
    report: &'a Report,
}

pub(crate) fn with_file<'a, Report>(source: &Source, report: &'a Report) -> WithFile<'a, Report> {
    WithFile { file: source.to_string(), report }
}

pub(crate) fn table(
    header: impl IntoIterator<Item = impl Display>,
    rows: impl IntoIterator<Item = impl IntoIterator<Item = impl Display>>,
) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(cells(header)).add_rows(rows.into_iter().map(cells));
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    table.trim_fmt() + "\n"
}

fn cells(row: impl IntoIterator<Item = impl Display>) -> Vec<String> {
    row.into_iter().map(name).collect()
}

pub(crate) fn findings<Kind: std::fmt::Display, Place, Change>(findings: &[Finding<Kind, Place, Change>]) -> String {
    let paragraph = |finding: &Finding<Kind, Place, Change>| {
        let label = if finding.fails { "FAULT" } else { "Note" };
        let [symptom, cause, remedy] = [&finding.symptom, &finding.cause, &finding.remedy].map(name);
        format!("\n{label}: {symptom}\n  Cause:  {cause}\n  Remedy: {remedy}\n")
    };
    findings.iter().map(paragraph).collect()
}

pub(crate) fn warn(file: impl Display, notes: impl IntoIterator<Item = impl Display>) {
    for note in notes {
        to_stderr("warning", format_args!("{file}: {note}"));
    }
}

/// Says what became of the earlier output's files.
pub(crate) fn stale(stale: &StaleFiles) {
    if !stale.removed.is_empty() {
        let files = text::first_few(stale.removed.iter().map(|file| file.display()));
        to_stderr("note", format_args!("Removed from the earlier output: {files}."));
    }
    for file in &stale.left {
        warn(file.display(), ["It is no longer part of the output, but stays: it was changed, or may be in use."]);
    }
}

pub(crate) fn to_stderr(label: &str, message: impl Display) {
    let message = name(message);
    // With stderr closed there is nobody left to tell.
    let _ = progress_bar::suspend(|| writeln!(io::stderr(), "{label}: {message}"));
}
