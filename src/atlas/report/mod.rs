//! What is said of an atlas: its contents, its verdict, and the causes of its faults.

pub mod check;
pub mod checked;
pub mod diagnose;
#[cfg(feature = "cli")]
pub mod html;
#[cfg(feature = "cli")]
pub mod info;
pub mod strip;
