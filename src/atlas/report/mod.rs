//! What is said of an atlas: its contents, its verdict, and the causes of its faults.

pub mod check;
pub mod diagnose;
pub mod html;
pub mod info;
pub mod strip;
