//! The Volume workspace's panels.

pub mod cost;
pub mod faults;
pub mod files;
pub mod findings;
pub mod inspector;
pub mod raymarch;
pub mod settings;
pub mod slices;
pub mod summary;
pub mod timeline;
