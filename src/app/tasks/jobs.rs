//! The one way that slow work runs: off the UI thread, with progress and cancel.
//!
//! A [`Task`] has the policy *latest*: starting it cancels what it was doing. Streaming is a task that
//! does the most urgent part first and publishes as it goes. A task that writes files runs *to
//! completion*: it says itself how it ended, and the program waits for it before it ends.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use crossbeam_channel::{Receiver, TryRecvError, unbounded};

use super::messages::Messages;
use crate::support::error::invalid;
use crate::support::{Progress, Result};

pub struct Jobs {
    ctx: egui::Context,
    running: Vec<Running>,
}

pub struct Running {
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

/// Ending in the midst of an export would leave its temporary files behind.
impl Drop for Jobs {
    fn drop(&mut self) {
        self.running.drain(..).filter(|job| job.policy == Policy::ToCompletion).for_each(|job| _ = job.thread.join());
    }
}

impl Jobs {
    pub fn new(ctx: &egui::Context) -> Self {
        Self { ctx: ctx.clone(), running: Vec::new() }
    }

    /// Oldest first.
    pub fn running(&mut self) -> impl Iterator<Item = &Running> {
        self.running.retain(|job| !job.thread.is_finished());
        self.running.iter().filter(|job| !job.progress.is_cancelled())
    }

    fn spawn<T: Send + 'static>(
        &mut self,
        label: String,
        policy: Policy,
        work: impl FnOnce(&Progress, &dyn Fn(T)) -> Result<T> + Send + 'static,
    ) -> (Progress, Receiver<Result<T>>) {
        let progress = Progress::default();
        let (sender, results) = unbounded();
        let ctx = self.ctx.clone();
        let watched = progress.clone();
        let thread = thread::spawn(move || {
            // Nobody may be listening any more, which is what cancelling means.
            let send = |result| sender.send(result).map(|()| ctx.request_repaint()).unwrap_or_default();
            let result = catch_unwind(AssertUnwindSafe(|| work(&progress, &|partial| send(Ok(partial)))));
            send(result.unwrap_or_else(|_| {
                Err(invalid!("\"{}\" stopped on a bug in Seamscope; please report it", progress.stage()))
            }));
            drop(sender);
            ctx.request_repaint();
        });
        self.running.push(Running { label, progress: watched.clone(), started: Instant::now(), policy, thread });
        (watched, results)
    }
}

pub struct Task<T> {
    policy: Policy,
    current: Option<(Progress, Receiver<Result<T>>)>,
}

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self { policy: Policy::Latest, current: None }
    }
}

impl<T: Send + 'static> Task<T> {
    /// Only the user cancels such a task, and it may yet finish if that comes too late.
    pub fn to_completion() -> Self {
        Self { policy: Policy::ToCompletion, current: None }
    }

    /// `work` may hand partial results to its second argument.
    pub fn start(
        &mut self,
        jobs: &mut Jobs,
        label: String,
        work: impl FnOnce(&Progress, &dyn Fn(T)) -> Result<T> + Send + 'static,
    ) {
        self.cancel();
        self.current = Some(jobs.spawn(label, self.policy, work));
    }

    /// The newest result since the last call. A failure goes to `messages`, and shows here as `Err`.
    pub fn poll(&mut self, messages: &mut Messages) -> Option<Result<T, Failure>> {
        let (progress, results) = self.current.as_ref()?;
        let was_cancelled = progress.is_cancelled();
        if was_cancelled && self.policy == Policy::Latest {
            self.current = None;
            return Some(Err(Failure::Cancelled));
        }
        let mut newest = None;
        let is_over = loop {
            match results.try_recv() {
                Ok(result) => newest = Some(result),
                Err(reason) => break reason == TryRecvError::Disconnected,
            }
        };
        self.current.take_if(|_| is_over);
        let failure = if was_cancelled { Failure::Cancelled } else { Failure::Error };
        newest.map(|result| messages.report(result).ok_or(failure))
    }
}

impl<T> Task<T> {
    pub fn cancel(&mut self) {
        if let Some((progress, _)) = self.current.take().filter(|_| self.policy == Policy::Latest) {
            progress.cancel();
        }
    }

    pub fn is_running(&self) -> bool {
        self.current.is_some()
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}

/// Why a job gave no value. The user has been told what they need to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    Cancelled,
    Error,
}
