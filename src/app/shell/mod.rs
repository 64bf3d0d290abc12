//! The window around the three workspaces: its menus, dialogs and status bar, and what it stores.

mod app;
mod capture;
mod command_palette;
mod error_cards;
mod handover;
mod help;
mod menu_bar;
mod opener;
mod project;
mod status_bar;
mod window;

pub use self::app::App;
pub use self::handover::Handover;
pub use self::window::preferences::{Preferences, restore_memory};
pub use self::window::{run, wgpu_setup};
