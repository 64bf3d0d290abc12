//! Work that runs off the UI thread: jobs, the keyed cache, watching files and freeing large values.

pub mod derived;
pub mod janitor;
pub mod jobs;
pub mod messages;
pub mod stale;
#[cfg(test)]
mod testing;
pub mod watcher;
