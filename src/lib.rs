//! Seamscope shows what a real-time renderer hides. `ARCHITECTURE.md` is the map of this crate.

pub mod project;
pub mod texture;

#[cfg(feature = "gpu")]
pub mod app;
pub mod atlas;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "gpu")]
pub mod render;
pub mod support;
pub mod volume;
pub mod world;

#[cfg(test)]
#[path = "../tests/suite/common/inputs.rs"]
#[allow(dead_code, reason = "the integration tests use the rest")]
mod test_inputs;

// So that a file of the integration tests can serve the unit tests too.
#[cfg(test)]
extern crate self as seamscope;
