//! The Volume workspace's panels.

pub(crate) mod bricks;
pub(crate) mod budget;
pub(crate) mod faults;
pub(crate) mod files;
pub(crate) mod findings;
pub(crate) mod inspector;
pub(crate) mod raymarch;
pub(crate) mod settings;
pub(crate) mod slices;
pub(crate) mod summary;
