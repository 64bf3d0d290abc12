//! Frames for images that no metadata describes.

pub(crate) mod grid;
pub(crate) mod guess;
pub(crate) mod islands;
pub(crate) mod loose;
