//! How a volume is lit and coloured, and where a sample on screen came from.
//!
//! A `look` has the `content` that is drawn: a `quantity` within a `window`, which is fitted to its `histogram`.

pub(crate) mod arithmetic;
pub(crate) mod content;
mod framing;
pub(crate) mod histogram;
pub(crate) mod inspect;
mod light;
pub(crate) mod look;
mod materials;
pub(crate) mod quantity;
pub(crate) mod window;
