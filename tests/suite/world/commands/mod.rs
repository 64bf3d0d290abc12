//! The `world` commands, through the real binary.

mod corpus;
mod cull;
mod info;
#[cfg(feature = "gpu")]
mod render;
