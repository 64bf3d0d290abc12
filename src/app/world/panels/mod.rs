//! The World workspace's panels.

pub(crate) mod camera;
pub(crate) mod compare;
pub(crate) mod depth;
pub(crate) mod inspector;
pub(crate) mod observer;
pub(crate) mod recording;
pub(crate) mod scene_view;
pub(crate) mod settings;
pub(crate) mod statistics;
pub(crate) mod tour;
