//! Setting cullers side by side: on the frame in view, and over many views.

pub(crate) mod frame;
pub(crate) mod map;
pub(crate) mod study;
