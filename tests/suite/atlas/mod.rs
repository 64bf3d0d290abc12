//! The Atlas workspace, its command line and its models.

#[cfg(feature = "gpu")]
mod app;
#[cfg(feature = "cli")]
mod commands;
mod flags;
#[cfg(feature = "gpu")]
mod gpu;
mod library;
mod reference;
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "the commands' tests use the rest"))]
mod scratch;
mod sheets;

use std::path::Path;

use seamscope::atlas::report::check::{Report, check};
use seamscope::atlas::{self, Sheet};
use seamscope::project::source_at;
use seamscope::support::Progress;

use self::flags::flags;
use self::scratch::*;
use self::sheets::*;

fn load(path: impl AsRef<Path>) -> Sheet {
    atlas::load(&source_at(path.as_ref()), &flags(""), &Progress::default()).unwrap()
}

fn report(sheet: &Sheet, typed: &str) -> Report {
    check(sheet, &flags(typed), &Progress::default()).unwrap().report
}

fn packed(source: &Sheet, typed: &str) -> Sheet {
    atlas::fix::pack::pack(source, &flags(typed), &Progress::default()).unwrap()
}

fn repaired(source: &Sheet, typed: &str) -> Sheet {
    atlas::fix::repair::repair(source, &flags(typed), &Progress::default()).unwrap()
}
