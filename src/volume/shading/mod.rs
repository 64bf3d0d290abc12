//! How a volume is lit and coloured, and where a sample on screen came from.

pub(crate) mod arithmetic;
pub(crate) mod inspect;
pub(crate) mod light;
pub(crate) mod look;
