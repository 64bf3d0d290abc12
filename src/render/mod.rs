//! Pictures, for the window and the `render` commands alike. Nothing here knows about egui.
//!
//! Every view draws into an offscreen [`Target`], which the app shows and the command line saves.

pub mod atlas;
pub mod colour_map;
pub(crate) mod doctor;
pub(crate) mod gpu;
pub mod model;
mod pass;
pub(crate) mod shaders;
mod target;
#[cfg(test)]
mod tests;
pub(crate) mod volume;
pub mod world;

pub use self::gpu::Gpu;
pub use self::target::Target;
