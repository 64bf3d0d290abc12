//! Pictures, for the window and the `render` commands alike. Nothing here knows about egui.
//!
//! Every view draws into an offscreen [`Target`], which the app shows and the command line saves.

pub mod atlas;
pub mod colour_map;
pub mod gpu;
pub mod pass;
pub mod shaders;
pub mod target;
pub mod volume;
pub mod world;

pub use gpu::Gpu;
pub use target::Target;
