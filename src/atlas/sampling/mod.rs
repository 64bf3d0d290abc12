//! How an engine samples an atlas: its settings, its levels, and the texels that each frame reads.

pub(crate) mod art;
pub(crate) mod conditions;
pub(crate) mod footprint;
pub(crate) mod levels;
pub(crate) mod screen;
pub(crate) mod settings;
pub(crate) mod taps;
pub(crate) mod window;

pub(crate) use self::art::{extend, gutters, isolated};
