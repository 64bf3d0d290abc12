//! Parses the arguments, then hands over to the command line or the app.

use std::path::PathBuf;

use seamscope::cli::{self, Arguments, Status};
use seamscope::support::{Result, output};

fn main() {
    cli::install_logger();
    let arguments = Arguments::from_command_line();
    let result = match arguments.command {
        Some(command) => command.run(),
        None => open_window(arguments.paths).map(|()| Status::Fine),
    };
    let status = result.unwrap_or_else(|error| cli::report_error(&error));
    // The window may have been closed in the middle of an export.
    output::exit(status as i32)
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
