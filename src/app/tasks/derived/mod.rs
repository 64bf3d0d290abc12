//! A value that is made in the background from settings, and made again when they change.

#[cfg(test)]
mod tests;

use std::ops::Deref;
use std::sync::Arc;

use super::janitor::Janitor;
use super::jobs::{Failure, Jobs, Task};
use super::messages::Messages;
use super::stale::Stale;
use crate::support::{Progress, Result};

/// What a [`Derived`] needs of the app.
pub(crate) trait Host {
    fn jobs(&mut self) -> &mut Jobs;
    fn messages(&mut self) -> &mut Messages;
    fn janitor(&mut self) -> &mut Janitor;
}

/// Something shared, compared by identity: the way that a large input is part of a key.
#[derive(Debug)]
pub(crate) struct ByIdentity<T>(pub Arc<T>);

impl<T> ByIdentity<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T> Clone for ByIdentity<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> PartialEq for ByIdentity<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for ByIdentity<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// A value with the key that it was made from.
pub(crate) struct Made<Key, T> {
    pub key: Key,
    pub value: T,
}

/// A key that names files.
pub(crate) trait ReadsFiles {
    type Source;

    /// Each reading of the files has an identity of its own, whatever the key's other settings.
    fn source(&self) -> &ByIdentity<Self::Source>;
}

impl<T> ReadsFiles for ByIdentity<T> {
    type Source = T;

    fn source(&self) -> &Self {
        self
    }
}

/// The keyed cache: the last value that was made, and the job that makes the next.
pub(crate) struct Derived<Key, T> {
    /// The key of the newest job, whatever became of it.
    asked: Option<Key>,
    task: Task<Made<Key, T>>,
    made: Option<ByIdentity<Made<Key, T>>>,
    /// How the newest job ended, if not with a value.
    failure: Option<Failure>,
    /// Why the value may not be that of its files as they are now.
    expiry: Option<Stale>,
}

impl<Key, T> Default for Derived<Key, T> {
    fn default() -> Self {
        Self { asked: None, task: Task::default(), made: None, failure: None, expiry: None }
    }
}

impl<Key: ReadsFiles + Clone + PartialEq + Send + Sync + 'static, T: Send + Sync + 'static> Derived<Key, T> {
    /// Starts `make` if `wanted` is new. It is given the last value, to reuse the stages that still hold.
    /// If it fails or is cancelled, `wanted` goes back to the key of what is still shown.
    pub(crate) fn update(
        &mut self,
        host: &mut impl Host,
        wanted: &mut Key,
        label: impl FnOnce(&Key) -> String,
        make: impl FnOnce(&Key, Option<&Made<Key, T>>, &Progress) -> Result<T> + Send + 'static,
    ) {
        let before = self.made.clone();
        self.receive(host);
        if let Some(before) = before
            && let Some(made) = &self.made
        {
            let is_new_reading = made.key.source() != before.key.source();
            // A reading that another reload has already overtaken ends nothing.
            if is_new_reading && made.key.source() == wanted.source() {
                self.expiry = None;
            }
            if let Some(failure) = self.failure
                && self.asked.as_ref() == Some(wanted)
            {
                if self.expiry == Some(Stale::Reloading) {
                    self.expiry = Some(Stale::after_reload(failure));
                }
                *wanted = made.key.clone();
            }
        }
        self.start_if_new(host, wanted, label, make);
    }

    /// The files may have changed. The value is stale until one comes from another reading of them.
    pub(crate) fn expire(&mut self) {
        self.expiry = self.made.is_some().then_some(Stale::Reloading);
    }

    /// As [`Self::stale`], but only on account of the files.
    pub(crate) fn expiry(&self) -> Option<Stale> {
        self.expiry.clone()
    }
}

impl<Key: Clone + PartialEq + Send + Sync + 'static, T: Send + Sync + 'static> Derived<Key, T> {
    /// Starts from a value that was made elsewhere.
    pub(crate) fn holding(made: ByIdentity<Made<Key, T>>) -> Self {
        Self { made: Some(made), ..Self::default() }
    }

    /// Starts `make` if `key` is new, for a value that follows from others. One that failed isn't tried again.
    pub(crate) fn follow(
        &mut self,
        host: &mut impl Host,
        key: Key,
        label: &str,
        make: impl FnOnce(&Key, &Progress) -> Result<T> + Send + 'static,
    ) {
        self.receive(host);
        self.start_if_new(host, &key, |_| label.to_owned(), |key, _, progress| make(key, progress));
    }

    fn receive(&mut self, host: &mut impl Host) {
        match self.task.poll(host.messages()) {
            Some(Ok(made)) => {
                let made = ByIdentity::new(made);
                host.janitor().keep(made.0.clone());
                self.made = Some(made);
            }
            Some(Err(failure)) => self.failure = Some(failure),
            None => {}
        }
    }

    fn start_if_new(
        &mut self,
        host: &mut impl Host,
        wanted: &Key,
        label: impl FnOnce(&Key) -> String,
        make: impl FnOnce(&Key, Option<&Made<Key, T>>, &Progress) -> Result<T> + Send + 'static,
    ) {
        if self.made_from(wanted).is_some() {
            self.task.cancel();
            self.failure = None;
        } else if self.asked.as_ref() != Some(wanted) {
            let key = wanted.clone();
            let last = self.made.clone();
            self.failure = None;
            self.task.start(host.jobs(), label(wanted), move |progress, _| {
                let value = make(&key, last.as_deref(), progress)?;
                Ok(Made { key, value })
            });
        }
        self.asked = Some(wanted.clone());
    }

    /// Why the last value, if there is one, isn't the one that was asked for.
    pub(crate) fn stale(&self) -> Option<Stale> {
        let by_job = match self.failure {
            Some(failure) => Some(Stale::after_check(failure)),
            None => self.is_running().then_some(Stale::Checking),
        };
        self.expiry.clone().or(by_job)
    }

    /// The last good value, which stays while the next is made.
    pub(crate) fn last(&self) -> Option<&ByIdentity<Made<Key, T>>> {
        self.made.as_ref()
    }

    /// The last good value, if it is of this key.
    pub(crate) fn made_from(&self, key: &Key) -> Option<&ByIdentity<Made<Key, T>>> {
        self.last().filter(|made| made.key == *key)
    }

    /// Whether the job for this key failed or was cancelled.
    pub(crate) fn has_given_up(&self, key: &Key) -> bool {
        self.asked.as_ref() == Some(key) && self.failure.is_some()
    }

    /// The key of the job that is running.
    pub(crate) fn pending(&self) -> Option<Key> {
        if self.is_running() { self.asked.clone() } else { None }
    }

    pub(crate) fn is_running(&self) -> bool {
        self.task.is_running()
    }
}
