//! What the tests of every subject use.

#[cfg(feature = "gpu")]
mod app;
#[cfg(feature = "cli")]
mod command;
mod inputs;

#[cfg(feature = "gpu")]
pub use app::{Window, gpu};
#[cfg(feature = "gpu")]
pub use command::run_line;
#[cfg(feature = "cli")]
pub use command::{Ran, run, run_with, seamscope};
pub use inputs::{corpus, fixture, read_json, seeded};
