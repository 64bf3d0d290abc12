//! The window. The UI is derived from the data each frame; no analysis lives here.

mod atlas;
mod command;
pub mod keyboard;
mod services;
mod shell;
pub mod tasks;
mod theme;
mod volume;
mod widgets;
mod workspace;
mod world;

pub use self::shell::App;
pub use self::shell::window::preferences::{Preferences, restore_memory};
pub use self::shell::window::{Handover, run, wgpu_setup};
