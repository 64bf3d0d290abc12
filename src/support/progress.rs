//! How slow work tells how far it is, and learns that it should stop.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use super::{Error, Result};

/// A handle shared between the work and whoever watches it.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<State>);

#[derive(Debug, Default)]
struct State {
    stage: Mutex<&'static str>,
    done: AtomicU64,
    total: AtomicU64,
    cancelled: Arc<AtomicBool>,
}

impl Progress {
    /// Starts a stage of `total` steps.
    pub fn begin(&self, stage: &'static str, total: usize) -> Result<()> {
        *self.0.stage.lock().unwrap_or_else(PoisonError::into_inner) = stage;
        self.0.done.store(0, Relaxed);
        self.0.total.store(total as u64, Relaxed);
        self.advance(0)
    }

    /// Counts finished steps, and fails once the work is cancelled.
    pub fn advance(&self, steps: usize) -> Result<()> {
        self.0.done.fetch_add(steps as u64, Relaxed);
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// For one step of the current stage: it is cancelled along with this, and its own stages aren't shown.
    pub fn for_step(&self) -> Self {
        Self(Arc::new(State { cancelled: Arc::clone(&self.0.cancelled), ..State::default() }))
    }

    /// Makes the work fail with [`Error::Cancelled`] at its next step.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// Whether [`Self::cancel`] was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Relaxed)
    }

    /// What the work is doing now, such as "Reading images". Empty before it begins.
    pub fn stage(&self) -> &'static str {
        *self.0.stage.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The finished share of the current stage, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        (self.0.done.load(Relaxed) as f32 / self.0.total.load(Relaxed).max(1) as f32).min(1.0)
    }
}
