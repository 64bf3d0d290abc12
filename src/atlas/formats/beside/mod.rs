//! The files beside a page that belong with it.

pub(crate) mod companions;
pub(crate) mod map_sets;
mod nearby;
pub(crate) mod sharers;
pub(crate) mod spine;
pub(crate) mod unlisted;
