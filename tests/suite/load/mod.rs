//! Inputs that are within every limit, but that a careless step would make huge.
//!
//! Each runs with a cap on its memory, a fraction of what that step would take.

mod atlases;
mod volumes;

use std::path::Path;
use std::process::Command;

use crate::common::Ran;

/// Runs the program in `folder` on two threads. It is killed if it asks for more memory than this.
fn run_within(megabytes: u32, folder: &Path, typed: &str) -> Ran {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("ulimit -d {} && exec \"$0\" \"$@\"", megabytes * 1024)]);
    shell.arg(env!("CARGO_BIN_EXE_seamscope")).args(typed.split(' '));
    Ran::from_command(shell.current_dir(folder).env("RAYON_NUM_THREADS", "2"))
}
