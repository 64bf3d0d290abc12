//! The system's file dialog, and the typed paths that stand in where there is none.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::app::services::Services;
use crate::app::tasks::jobs::{Jobs, Task};
use crate::support::error::invalid;

/// A missing dialog answers as Cancel does, but sooner than any person can.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);
const JOB_LABEL: &str = "Waiting for the dialog";

#[derive(Default)]
pub struct FileDialog(Task<Option<PathBuf>>);

impl FileDialog {
    pub fn is_any_open(jobs: &mut Jobs) -> bool {
        jobs.running().any(|job| job.label == JOB_LABEL)
    }

    /// Does nothing if this dialog is open already.
    pub fn open<F>(&mut self, services: &mut Services, show: impl FnOnce() -> F)
    where
        F: Future<Output = Option<rfd::FileHandle>> + Send + 'static,
    {
        if self.0.is_running() {
            return;
        }
        // Made here and awaited there, since macOS opens dialogs only from the main thread.
        let opened = Instant::now();
        let picked = show();
        self.0.start(&mut services.jobs, JOB_LABEL.to_owned(), move |_, _| match pollster::block_on(picked) {
            None if opened.elapsed() < QUICKEST_CANCEL => {
                Err(invalid!("This desktop has no file dialog. Type the path in the field instead."))
            }
            file => Ok(file.map(|file| file.path().to_owned())),
        });
    }

    pub fn poll(&mut self, services: &mut Services) -> Option<PathBuf> {
        self.0.poll(&mut services.messages)?.ok()?
    }
}

/// A path as people type or paste it: perhaps in quotes, perhaps from `~`. `None` for a blank.
pub fn typed_path(text: &str) -> Option<PathBuf> {
    let path = Some(text.trim().trim_matches(['"', '\''])).filter(|path| !path.is_empty())?;
    let in_home = path
        .strip_prefix('~')
        .and_then(|rest| rest.strip_prefix(std::path::is_separator))
        .zip(std::env::home_dir())
        .map(|(rest, home)| home.join(rest));
    Some(in_home.unwrap_or_else(|| path.into()))
}
