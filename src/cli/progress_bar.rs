//! A progress bar on stderr, for work that takes long enough to wonder about. A script sees none.

use std::io::{IsTerminal, stderr};
use std::sync::LazyLock;
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::support::Progress;

const SHOWN_AFTER: Duration = Duration::from_millis(700);
const INTERVAL: Duration = Duration::from_millis(100);
const STEPS: u64 = 1000;

static BAR: LazyLock<ProgressBar> = LazyLock::new(ProgressBar::hidden);

/// What the command's slow work should report to.
pub(crate) fn progress() -> Progress {
    static PROGRESS: LazyLock<Progress> = LazyLock::new(|| {
        if stderr().is_terminal() {
            thread::spawn(watch);
        }
        Progress::default()
    });
    PROGRESS.clone()
}

fn watch() {
    thread::sleep(SHOWN_AFTER);
    BAR.set_style(ProgressStyle::with_template("{bar:30} {msg}").unwrap_or_else(|_| ProgressStyle::default_bar()));
    BAR.set_length(STEPS);
    BAR.set_draw_target(indicatif::ProgressDrawTarget::stderr());
    while !BAR.is_finished() {
        BAR.set_message(progress().stage());
        BAR.set_position((progress().fraction() * STEPS as f32) as u64);
        thread::sleep(INTERVAL);
    }
}

/// Takes the bar off the screen while something is printed.
pub(crate) fn suspend<T>(print: impl FnOnce() -> T) -> T {
    BAR.suspend(print)
}

pub(crate) fn finish() {
    BAR.finish_and_clear();
}
