//! Settings as they are typed on the command line, and as they are printed for it.

#[cfg(feature = "gpu")]
pub(crate) mod flags;
pub(crate) mod parse;
