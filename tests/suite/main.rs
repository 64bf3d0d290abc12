//! Every integration test, in one binary so that the app is linked once.
//!
//! Tests on other people's files are ignored by default. `.ci/run` runs them too, with
//! `SEAMSCOPE_CORPUS` set to the folder that holds those files.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod atlas;
mod common;
mod mishaps;
mod outputs;
mod shaders;
mod shell;
mod terminal;
mod uploads;
mod volume;
mod window;
mod world;
