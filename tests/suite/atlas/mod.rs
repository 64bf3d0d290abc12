//! The Atlas workspace, its command line and its models.

#[cfg(feature = "gpu")]
mod app;
#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "gpu")]
mod copied_commands;
mod flags;
mod frame_sources;
#[cfg(feature = "gpu")]
mod gpu;
mod library;
mod models;
mod reference;
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "the commands' tests use the rest"))]
pub mod scratch;
mod sheets;

use std::path::Path;
use std::sync::Arc;

use seamscope::atlas::{self, Report, Sheet};
use seamscope::project::source_at;
use seamscope::support::Progress;

use self::flags::flags;
use self::scratch::*;
use self::sheets::*;

fn load(path: impl AsRef<Path>) -> Sheet {
    atlas::open(&source_at(path.as_ref()), &flags(""), &Progress::default()).unwrap()
}

fn report(sheet: &Sheet, typed: &str) -> Report {
    atlas::check(sheet, &flags(typed), &Progress::default()).unwrap().report
}

fn packed(source: &Sheet, typed: &str) -> Sheet {
    Arc::unwrap_or_clone(atlas::pack(source, &flags(typed), &Progress::default()).unwrap().sheet)
}

fn repaired(source: &Sheet, typed: &str) -> Sheet {
    Arc::unwrap_or_clone(atlas::repair(source, &flags(typed), &Progress::default()).unwrap().sheet)
}
