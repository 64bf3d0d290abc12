//! How a volume is lit and coloured, and where a sample on screen came from.

pub mod inspect;
pub mod light;
pub mod look;
