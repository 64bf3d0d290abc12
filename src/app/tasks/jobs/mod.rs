//! The one way that slow work runs: off the UI thread, with progress and cancel.
//!
//! A [`Task`] has the policy *latest*: starting it cancels what it was doing. Streaming is a task that
//! does the most urgent part first and publishes as it goes. A task that writes files runs *to
//! completion*: it says itself how it ended, and the program waits for it before it ends.

#[cfg(test)]
mod tests;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use crossbeam_channel::{Receiver, TryRecvError, unbounded};

use super::messages::Messages;
use crate::support::error::invalid;
use crate::support::{Error, Progress, Result};

/// Every job's thread, for the status bar to list.
pub(crate) struct Jobs {
    ctx: egui::Context,
    running: Vec<RunningJob>,
}

pub(crate) struct RunningJob {
    pub label: String,
    pub progress: Progress,
    pub started: Instant,
    policy: Policy,
    thread: JoinHandle<()>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Policy {
    Latest,
    ToCompletion,
}

/// Why a job gave no value. The user has been told what they need to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    Cancelled,
    Error,
}

/// A task's end of its job.
struct JobHandle<T> {
    progress: Progress,
    /// Disconnected once the job is over.
    results: Receiver<Result<T>>,
}

impl Jobs {
    pub(crate) fn new(ctx: &egui::Context) -> Self {
        Self { ctx: ctx.clone(), running: Vec::new() }
    }

    /// Oldest first, without those that are cancelled.
    pub(crate) fn running(&mut self) -> impl Iterator<Item = &RunningJob> {
        self.running.retain(|job| !job.thread.is_finished());
        self.running.iter().filter(|job| !job.progress.is_cancelled())
    }

    fn spawn<T: Send + 'static>(
        &mut self,
        label: String,
        policy: Policy,
        work: impl FnOnce(&Progress, &dyn Fn(T)) -> Result<T> + Send + 'static,
    ) -> JobHandle<T> {
        let (sender, results) = unbounded();
        let progress = Progress::default();
        let thread = thread::spawn({
            let ctx = self.ctx.clone();
            let label = label.clone();
            let progress = progress.clone();
            move || {
                let send = |result| {
                    // Nobody may be listening any more, which is what cancelling means.
                    if sender.send(result).is_ok() {
                        ctx.request_repaint();
                    }
                };
                let publish = |partial| send(Ok(partial));
                send(run_logged(&label, &progress, || work(&progress, &publish)));
                drop(sender);
                ctx.request_repaint();
            }
        });
        self.running.push(RunningJob { label, progress: progress.clone(), started: Instant::now(), policy, thread });
        JobHandle { progress, results }
    }
}

/// Ending in the midst of an export would leave its temporary files behind.
impl Drop for Jobs {
    fn drop(&mut self) {
        for job in self.running.drain(..) {
            if job.policy == Policy::ToCompletion {
                // The thread catches its work's panics itself.
                let _ = job.thread.join();
            }
        }
    }
}

/// Runs a job's work, with a panic turned into an error, and logs how it ended.
fn run_logged<T>(label: &str, progress: &Progress, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let start = Instant::now();
    let result = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => result,
        Err(_) => Err(invalid!("\"{}\" stopped on a bug in Seamscope; please report it", progress.stage())),
    };
    match &result {
        Ok(_) => log::debug!("job \"{label}\" finished in {:.1?}", start.elapsed()),
        Err(Error::Cancelled) => log::debug!("job \"{label}\" was cancelled"),
        Err(error) => log::warn!("job \"{label}\" failed: {error}"),
    }
    result
}

/// A place for one job at a time.
pub(crate) struct Task<T> {
    policy: Policy,
    job: Option<JobHandle<T>>,
}

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self { policy: Policy::Latest, job: None }
    }
}

impl<T: Send + 'static> Task<T> {
    /// Only the user cancels such a task, and it may yet finish if that comes too late.
    pub(crate) fn to_completion() -> Self {
        Self { policy: Policy::ToCompletion, job: None }
    }

    /// `work` may hand partial results to its second argument.
    pub(crate) fn start(
        &mut self,
        jobs: &mut Jobs,
        label: String,
        work: impl FnOnce(&Progress, &dyn Fn(T)) -> Result<T> + Send + 'static,
    ) {
        self.cancel();
        self.job = Some(jobs.spawn(label, self.policy, work));
    }

    /// The newest result since the last call. An error goes to `messages`, and shows here as a [`Failure`].
    pub(crate) fn poll(&mut self, messages: &mut Messages) -> Option<Result<T, Failure>> {
        let job = self.job.as_ref()?;
        let was_cancelled = job.progress.is_cancelled();
        if was_cancelled && self.policy == Policy::Latest {
            self.job = None;
            return Some(Err(Failure::Cancelled));
        }
        let mut newest = None;
        let is_over = loop {
            match job.results.try_recv() {
                Ok(result) => newest = Some(result),
                Err(TryRecvError::Empty) => break false,
                Err(TryRecvError::Disconnected) => break true,
            }
        };
        if is_over {
            self.job = None;
        }
        let value = messages.report(newest?);
        Some(value.ok_or(if was_cancelled { Failure::Cancelled } else { Failure::Error }))
    }
}

impl<T> Task<T> {
    /// Forgets the job, and stops it unless it runs to completion.
    pub(crate) fn cancel(&mut self) {
        let Some(job) = self.job.take() else { return };
        if self.policy == Policy::Latest {
            job.progress.cancel();
        }
    }

    /// Holds until [`Self::poll`] has seen the job end.
    pub(crate) fn is_running(&self) -> bool {
        self.job.is_some()
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}
