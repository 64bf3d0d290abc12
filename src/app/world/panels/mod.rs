//! The World workspace's panels.

pub mod camera;
pub mod comparison;
pub mod depth;
pub mod inspector;
pub mod observer;
pub mod scene_view;
pub mod settings;
pub mod statistics;
pub mod tour;
