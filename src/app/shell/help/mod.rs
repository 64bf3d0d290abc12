//! What the Help menu shows.

pub(super) mod about;
pub(super) mod lessons;
pub(super) mod manual;
pub(super) mod shortcuts;
pub(super) mod start;
