//! Making an atlas stop bleeding, and writing the result.

pub mod assessment;
pub mod export;
pub mod pack;
pub mod repair;
