//! The World subject: its library, and with the features for them, its commands and its workspace.

#[cfg(feature = "gpu")]
mod app;
#[cfg(feature = "cli")]
mod commands;
mod files;
mod findings;
mod formats;
mod loading;
mod own_blocks;
#[cfg(feature = "gpu")]
mod pictures;
mod recordings;
mod scenes;
mod views;

#[cfg(feature = "cli")]
pub fn small_schematic() -> Vec<u8> {
    files::gzip(&files::schematic(2))
}
