//! What is said of an atlas: its contents, its verdict, and the causes of its faults.

pub(crate) mod check;
pub(crate) mod checked;
pub(crate) mod diagnose;
#[cfg(feature = "cli")]
pub(crate) mod html;
#[cfg(feature = "cli")]
pub(crate) mod info;
pub(crate) mod strip;
pub(crate) mod verdict;
pub(crate) mod workarounds;
