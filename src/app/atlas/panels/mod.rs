//! The Atlas workspace's panels.

mod calculator;
pub(crate) mod findings;
pub(crate) mod frames;
pub(crate) mod inspector;
mod marks;
pub(crate) mod pack;
pub(crate) mod page;
mod reading;
pub(crate) mod scene;
pub(crate) mod settings;
pub(crate) mod strip;
