//! Parses the arguments, then hands over to the command line or the app.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use seamscope::cli::{self, Arguments, Status};
use seamscope::support::Result;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let result = match arguments.command {
        Some(command) => command.run(),
        None => open_window(arguments.paths).map(|()| Status::Fine),
    };
    ExitCode::from(result.unwrap_or_else(|error| cli::report_error(&error)) as u8)
}

#[cfg(feature = "gpu")]
fn open_window(paths: Vec<PathBuf>) -> Result<()> {
    seamscope::app::run(paths)
}

#[cfg(not(feature = "gpu"))]
fn open_window(_paths: Vec<PathBuf>) -> Result<()> {
    Err(seamscope::support::Error::Invalid(
        "this build has no window; see seamscope --help for its commands".to_owned(),
    ))
}
