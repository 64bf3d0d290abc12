//! Seamscope shows what a real-time renderer hides. Each subject's module is its whole interface:
//!
//! | Module | For |
//! |---|---|
//! | [`atlas`] | Checking, repairing and packing texture atlases |
//! | [`volume`] | Building, sampling, checking and exporting sparse volume textures |
//! | [`world`] | Culling block worlds, and verifying a cull against ray casting |
//!
//! They need none of the crate's features. `examples/` has a short program for each, and `ARCHITECTURE.md` is the map.
#![warn(missing_docs, unreachable_pub)]

#[cfg(feature = "gpu")]
pub mod app;
pub mod atlas;
#[cfg(feature = "cli")]
pub mod cli;
pub mod project;
#[cfg(feature = "gpu")]
pub mod render;
pub mod support;
pub mod texture;
pub mod volume;
pub mod world;

#[cfg(test)]
#[path = "../tests/suite/common/inputs.rs"]
#[allow(dead_code, unreachable_pub, reason = "the integration tests use the rest")]
mod test_inputs;

// So that a file of the integration tests can serve the unit tests too.
#[cfg(test)]
extern crate self as seamscope;
