//! The window. The UI is derived from the data each frame; no analysis lives here.
//!
//! Imports run one way: `shell` -> the three workspaces -> `workspace` -> `widgets` -> `services` -> `tasks`,
//! `keyboard`, `command`, `theme`.

mod atlas;
mod command;
mod glyphs;
mod keyboard;
mod services;
mod shell;
mod tasks;
mod theme;
mod volume;
mod widgets;
mod workspace;
mod world;

pub use self::shell::{App, Handover, Preferences, restore_memory, run, wgpu_setup};
