//! Work that runs off the UI thread: jobs, the keyed cache, watching files and freeing large values.

pub(crate) mod derived;
pub(crate) mod janitor;
pub(crate) mod jobs;
pub(crate) mod messages;
pub(crate) mod stale;
#[cfg(test)]
mod testing;
pub(crate) mod watcher;
