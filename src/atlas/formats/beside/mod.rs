//! The files beside a page that belong with it.

pub mod companions;
pub mod map_sets;
mod nearby;
pub mod sharers;
