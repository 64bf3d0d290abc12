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
pub(crate) struct FileDialog {
    task: Task<Option<PathBuf>>,
}

impl FileDialog {
    pub(crate) fn is_any_open(jobs: &mut Jobs) -> bool {
        jobs.running().any(|job| job.label == JOB_LABEL)
    }

    /// Does nothing if this dialog is open already.
    pub(crate) fn open<F>(&mut self, services: &mut Services, show: impl FnOnce() -> F)
    where
        F: Future<Output = Option<rfd::FileHandle>> + Send + 'static,
    {
        if self.task.is_running() {
            return;
        }
        // Made here and awaited there, since macOS opens dialogs only from the main thread.
        let opened = Instant::now();
        let picked = show();
        self.task.start(&mut services.jobs, JOB_LABEL.to_owned(), move |_, _| match pollster::block_on(picked) {
            None if opened.elapsed() < QUICKEST_CANCEL => {
                Err(invalid!("This desktop has no file dialog. Type the path in the field instead."))
            }
            file => Ok(file.map(|file| file.path().to_owned())),
        });
    }

    /// The path that the user has picked since the last call.
    pub(crate) fn poll(&mut self, services: &mut Services) -> Option<PathBuf> {
        self.task.poll(&mut services.messages)?.ok()?
    }
}

/// A path as people type or paste it: perhaps in quotes, perhaps from `~`. `None` for a blank.
pub(crate) fn typed_path(text: &str) -> Option<PathBuf> {
    let path = text.trim().trim_matches(['"', '\'']);
    if path.is_empty() {
        return None;
    }
    let below_home = path.strip_prefix('~').and_then(|rest| rest.strip_prefix(std::path::is_separator));
    match (below_home, std::env::home_dir()) {
        (Some(rest), Some(home)) => Some(home.join(rest)),
        _ => Some(path.into()),
    }
}
