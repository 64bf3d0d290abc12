//! What holds for the commands of every subject.

mod logging;
mod missing;
mod names;
