//! Removing temporary files when the program is interrupted. A build without `cli` leaves signals to its own program.

use std::fs;
use std::sync::Once;

use super::exit;

/// What a shell reports for a program that Ctrl+C ended.
const INTERRUPTED: i32 = 130;

/// Until there is a first file to remove, signals are best left to end the program by themselves.
pub(crate) fn watch() {
    static WATCHING: Once = Once::new();
    WATCHING.call_once(|| {
        if !ignores_hangups() {
            // Output can be written without a handler, so failing to set one is no reason to stop.
            let _ = ctrlc::set_handler(|| exit(INTERRUPTED));
        }
    });
}

/// As under `nohup`, which a handler would undo: `ctrlc` takes all of its signals or none. Only Linux tells.
fn ignores_hangups() -> bool {
    const HANGUP_BIT: u128 = 1;
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    ignored.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()).is_some_and(|mask| mask & HANGUP_BIT != 0)
}
