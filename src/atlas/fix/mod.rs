//! Making an atlas stop bleeding, and writing the result.

pub mod export;
pub mod extend;
pub mod gutters;
pub mod outcome;
pub mod pack;
pub mod repair;
