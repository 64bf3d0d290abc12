//! The Atlas workspace's panels.

mod calculator;
pub mod findings;
pub mod frames;
pub mod inspector;
mod marks;
pub mod pack;
pub mod page;
pub mod scene;
pub mod settings;
pub mod strip;
