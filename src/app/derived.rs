//! A value that is made in the background from settings, and made again when they change.

use std::ops::Deref;
use std::sync::Arc;

use super::jobs::Task;
use super::services::Services;
use crate::support::{Progress, Result};

/// Something shared, compared by identity: the way that a large input is part of a key.
#[derive(Debug)]
pub struct Same<T>(pub Arc<T>);

impl<T> Same<T> {
    pub fn new(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T> Clone for Same<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Same<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// A value with the key that it was made from.
pub struct Made<Key, T> {
    pub key: Key,
    pub value: T,
}

pub struct Derived<Key, T> {
    /// The key of the newest job, whatever became of it.
    asked: Option<Key>,
    task: Task<Made<Key, T>>,
    made: Option<Same<Made<Key, T>>>,
}

impl<Key, T> Default for Derived<Key, T> {
    fn default() -> Self {
        Self { asked: None, task: Task::default(), made: None }
    }
}

impl<Key: Clone + PartialEq + Send + Sync + 'static, T: Send + Sync + 'static> Derived<Key, T> {
    pub fn holding(made: Same<Made<Key, T>>) -> Self {
        Self { made: Some(made), ..Self::default() }
    }

    /// Starts `make` if `wanted` is new. It is given the last value, to reuse the stages that still hold.
    /// If it fails or is cancelled, `wanted` goes back to the key of what is still shown.
    pub fn update(
        &mut self,
        services: &mut Services,
        wanted: &mut Key,
        label: impl FnOnce(&Key) -> String,
        make: impl FnOnce(&Key, Option<&Made<Key, T>>, &Progress) -> Result<T> + Send + 'static,
    ) {
        match self.task.poll(&mut services.messages) {
            Some(Ok(made)) => services.janitor.keep(self.made.insert(Same::new(made)).0.clone()),
            Some(Err(_)) if self.asked.as_ref() == Some(wanted) => {
                if let Some(made) = &self.made {
                    *wanted = made.key.clone();
                }
            }
            _ => {}
        }
        if self.made_from(wanted).is_some() {
            self.task.cancel();
        } else if self.asked.as_ref() != Some(wanted) {
            let (key, last) = (wanted.clone(), self.made.clone());
            self.task.start(&mut services.jobs, label(wanted), move |progress, _| {
                Ok(Made { value: make(&key, last.as_deref(), progress)?, key })
            });
        }
        self.asked = Some(wanted.clone());
    }

    /// As [`Self::update`], for a value that follows from others: one that failed isn't tried again.
    pub fn follow(
        &mut self,
        services: &mut Services,
        mut key: Key,
        label: &str,
        make: impl FnOnce(&Key, &Progress) -> Result<T> + Send + 'static,
    ) {
        let wanted = key.clone();
        self.update(services, &mut key, |_| label.to_owned(), |key, _, progress| make(key, progress));
        self.asked = Some(wanted);
    }

    /// The last good value, which stays while the next is made.
    pub fn last(&self) -> Option<&Same<Made<Key, T>>> {
        self.made.as_ref()
    }

    pub fn made_from(&self, key: &Key) -> Option<&Same<Made<Key, T>>> {
        self.last().filter(|made| made.key == *key)
    }

    /// Whether the job for this key failed or was cancelled.
    pub fn has_given_up(&self, key: &Key) -> bool {
        self.asked.as_ref() == Some(key) && !self.is_running() && self.made_from(key).is_none()
    }

    /// The key of the job that is running.
    pub fn pending(&self) -> Option<Key> {
        self.asked.clone().filter(|_| self.is_running())
    }

    pub fn is_running(&self) -> bool {
        self.task.is_running()
    }
}
