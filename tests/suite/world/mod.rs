//! The World workspace, its command line and its models.

mod anvil;
mod app;
mod commands;
mod corpus;
mod culling;
mod damage;
mod files;
mod meshes;
mod models;
mod pictures;
mod scenes;
mod streaming;
mod truth;

pub fn small_schematic() -> Vec<u8> {
    files::gzip(&files::schematic(2))
}
