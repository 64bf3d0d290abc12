//! What holds for the commands of every subject.

#[cfg(feature = "gpu")]
mod doctor;
mod logging;
mod missing;
mod names;
