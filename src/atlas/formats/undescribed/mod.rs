//! Frames for images that no metadata describes.

pub mod grid;
pub mod guess;
pub mod loose;
