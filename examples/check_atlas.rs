//! Checks an atlas, and prints the verdict and the findings.
//!
//! `cargo run --no-default-features --example check_atlas [FILE]`
#![allow(clippy::print_stdout, reason = "printing is its job")]

use std::path::PathBuf;

use seamscope::atlas::{self, CheckSettings, ReadSettings};
use seamscope::project::source_at;
use seamscope::support::{Progress, Result};

fn main() -> Result<()> {
    let argument = std::env::args_os().nth(1);
    let path = PathBuf::from(argument.unwrap_or_else(|| "sample:decals.json".into()));
    let progress = Progress::default();

    let sheet = atlas::open(&source_at(&path), &ReadSettings::default(), &progress)?;
    let report = atlas::check(&sheet, &CheckSettings::default(), &progress)?.report;

    println!("{}: {}.", path.display(), report.headline());
    for note in &sheet.notes {
        println!("{note}");
    }
    for finding in &report.findings {
        let label = if finding.fails { "Fault" } else { "Note" };
        println!("\n{label} ({}): {}", finding.kind, finding.symptom);
        println!("  Cause:  {}", finding.cause);
        println!("  Remedy: {}", finding.remedy);
    }
    Ok(())
}
