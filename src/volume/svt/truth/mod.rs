//! The true volume, from which tiles are cut and against which they are checked.

pub mod channels;
pub mod level;
pub mod mips;
