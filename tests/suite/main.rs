//! Every integration test, in one binary so that the app is linked once.
//!
//! Tests on other people's files are ignored by default. `.ci/run` runs them too, with
//! `SEAMSCOPE_CORPUS` set to the folder that holds those files.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod atlas;
#[cfg(feature = "cli")]
mod command_line;
mod common;
mod half_done;
#[cfg(all(feature = "cli", target_os = "linux"))]
mod load;
mod outputs;
#[cfg(feature = "cli")]
mod project;
mod volume;
#[cfg(feature = "gpu")]
mod window;
mod world;
