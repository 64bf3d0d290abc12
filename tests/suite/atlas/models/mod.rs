//! Models: their islands' seams, their files, and their repair.

#[cfg(feature = "gpu")]
mod app;
mod built;
mod corpus;
mod damaged;
mod files;
mod measured;
#[cfg(feature = "gpu")]
mod pictures;
mod reference;
mod repairs;
mod seen;
mod verdicts;

use std::path::Path;

use seamscope::atlas::{self, Delivered, FindingKind, Report, Sheet};
use seamscope::project::source_at;
use seamscope::support::output::FolderSettings;
use seamscope::support::{Progress, Result};

use super::flags;

fn try_open(path: impl AsRef<Path>, typed: &str) -> Result<Sheet> {
    atlas::open(&source_at(path.as_ref()), &flags(typed), &Progress::default())
}

#[track_caller]
fn open(path: impl AsRef<Path>, typed: &str) -> Sheet {
    try_open(path, typed).unwrap()
}

/// Repairs a model into a folder.
#[track_caller]
fn deliver(sheet: &Sheet, typed: &str, folder: impl AsRef<Path>) -> Delivered {
    let fixed = atlas::repair(sheet, &flags(typed), &Progress::default()).unwrap();
    atlas::deliver(&fixed, &FolderSettings::new(folder.as_ref()), &Progress::default()).unwrap()
}

fn kinds(report: &Report) -> Vec<FindingKind> {
    report.findings.iter().map(|finding| finding.kind).collect()
}
