//! The true volume, from which tiles are cut and against which they are checked.

pub(crate) mod channels;
pub(crate) mod level;
pub(crate) mod mips;
