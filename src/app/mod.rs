//! The window. The UI is derived from the data each frame; no analysis lives here.

mod atlas;
mod capture;
mod command;
mod debuts;
mod derived;
mod dialog;
mod dock;
mod janitor;
mod jobs;
mod keyboard;
mod menu_bar;
mod messages;
mod opener;
mod palette;
mod preferences;
mod services;
mod shell;
mod stale;
mod status_bar;
mod theme;
mod volume;
mod watcher;
mod widgets;
mod window;
mod workspace;
mod world;

pub use preferences::{Preferences, restore_memory};
pub use shell::App;
pub use window::{Handover, run, wgpu_setup};
