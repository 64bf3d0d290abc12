//! The `world` commands, through the real binary.

mod corpus;
mod cull;
mod info;
mod recordings;
#[cfg(feature = "gpu")]
mod render;
