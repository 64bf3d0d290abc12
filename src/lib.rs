//! Seamscope shows what a real-time renderer hides. `ARCHITECTURE.md` is the map of this crate.

#[cfg(feature = "gpu")]
pub mod app;
pub mod atlas;
pub mod cli;
pub mod open;
#[cfg(feature = "gpu")]
pub mod render;
pub mod samples;
pub mod support;
pub mod volume;
pub mod world;
