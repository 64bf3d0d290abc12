//! The Atlas workspace's panels.

pub mod findings;
pub mod frames;
pub mod inspector;
pub mod pack;
pub mod page;
pub mod scene;
pub mod settings;
pub mod strip;
