//! Noticing that the open files have changed on disk.
//!
//! A thread looks at them by their paths, a few times a second. The system's notifications follow a
//! folder and not its path, so they end when a build deletes it or renames another into its place.

mod inventory;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, unbounded};

use self::inventory::{DiskChange, Inventory, Watched};
use super::stale::Stale;
use crate::project::Subject;
use crate::support::Source;

/// A file is written in many pieces; it is read again once they have stopped for this long.
const QUIET: Duration = Duration::from_millis(300);
/// After a look, the thread rests this many times as long as it took, so that many files cost little too.
const REST_PER_LOOK: u32 = 50;

/// What the thread saw.
struct Sighting {
    watched: Arc<Watched>,
    stale: Option<Stale>,
    calls_for_reload: bool,
}

/// The thread ends when this is dropped.
struct WatchThread {
    requests: Sender<Arc<Watched>>,
    sightings: Receiver<Sighting>,
}

pub(crate) struct Watcher {
    subject: Subject,
    /// `None` until a file on disk is open.
    thread: Option<WatchThread>,
    watched: Option<Arc<Watched>>,
    has_looked: bool,
    stale: Option<Stale>,
    /// Whatever the workspace reads next, it reads after this.
    last_idle: SystemTime,
}

impl Watcher {
    pub(crate) fn new(subject: Subject) -> Self {
        Self { subject, thread: None, watched: None, has_looked: true, stale: None, last_idle: SystemTime::now() }
    }

    /// Whether `inputs` have changed and come to rest since the last call that said so.
    pub(crate) fn calls_for_reload(&mut self, ctx: &egui::Context, inputs: &[Source], is_workspace_busy: bool) -> bool {
        let paths = || inputs.iter().filter_map(Source::disk_path);
        if !paths().eq(self.watched.iter().flat_map(|watched| &watched.inputs)) {
            self.watch(ctx, paths().map(Path::to_owned).collect());
        }
        if !is_workspace_busy {
            self.last_idle = SystemTime::now();
        }
        let mut calls_for_reload = false;
        for sighting in self.thread.iter().flat_map(|thread| thread.sightings.try_iter()) {
            calls_for_reload |= sighting.calls_for_reload;
            if self.watched.as_ref().is_some_and(|watched| Arc::ptr_eq(watched, &sighting.watched)) {
                self.has_looked = true;
                self.stale = sighting.stale;
            }
        }
        calls_for_reload
    }

    /// While a file is gone, or is still being written.
    pub(crate) fn stale(&self) -> Option<Stale> {
        self.stale.clone()
    }

    /// Whether the first look at the inputs is still to come.
    pub(crate) fn is_busy(&self) -> bool {
        !self.has_looked
    }

    fn watch(&mut self, ctx: &egui::Context, inputs: Vec<PathBuf>) {
        let watched = Arc::new(Watched { subject: self.subject, inputs, read_after: self.last_idle });
        let thread = self.thread.get_or_insert_with(|| WatchThread::spawn(ctx.clone()));
        // If the thread has panicked, files are only read again when the user asks.
        self.has_looked = thread.requests.send(Arc::clone(&watched)).is_err();
        self.watched = Some(watched);
        self.stale = None;
    }
}

impl WatchThread {
    fn spawn(ctx: egui::Context) -> Self {
        let (requests, incoming) = unbounded();
        let (outgoing, sightings) = unbounded();
        thread::spawn(move || {
            keep_looking(&incoming, |sighting| {
                if outgoing.send(sighting).is_ok() {
                    ctx.request_repaint();
                }
            });
        });
        Self { requests, sightings }
    }
}

fn keep_looking(requests: &Receiver<Arc<Watched>>, report: impl Fn(Sighting)) {
    let Ok(watched) = requests.recv() else { return };
    let mut lookout = Lookout::new(watched);
    loop {
        let start = Instant::now();
        if let Some(sighting) = lookout.look(Instant::now) {
            report(sighting);
        }
        thread::sleep(start.elapsed() * REST_PER_LOOK);
        match requests.recv_timeout(QUIET) {
            Ok(next) => lookout.turn_to(requests.try_iter().last().unwrap_or(next)),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

/// What the thread remembers from one look to the next.
struct Lookout {
    watched: Arc<Watched>,
    has_new_inputs: bool,
    last_inventory: Inventory,
    last_stale: Option<Stale>,
    /// The last change, while a reload is still due.
    changed_at: Option<Instant>,
}

impl Lookout {
    fn new(watched: Arc<Watched>) -> Self {
        Self { watched, has_new_inputs: true, last_inventory: Inventory::default(), last_stale: None, changed_at: None }
    }

    fn turn_to(&mut self, watched: Arc<Watched>) {
        self.watched = watched;
        self.has_new_inputs = true;
    }

    /// Looks at the files once. `None` if there is nothing new to tell.
    fn look(&mut self, clock: impl Fn() -> Instant) -> Option<Sighting> {
        let start = clock();
        let inventory = Inventory::take(&self.watched);
        match inventory.change_from(&self.last_inventory, &self.watched, self.has_new_inputs) {
            DiskChange::CallsForReload => self.changed_at = Some(clock()),
            // A loss only puts off a reload that is due already.
            DiskChange::OnlyLost if self.changed_at.is_some() => self.changed_at = Some(clock()),
            DiskChange::OnlyLost | DiskChange::None => {}
        }
        let calls_for_reload = self.changed_at.is_some_and(|changed_at| start >= changed_at + QUIET);
        if calls_for_reload {
            self.changed_at = None;
        }
        let stale = match &inventory.missing {
            Some(name) => Some(Stale::Gone(name.clone())),
            None => self.changed_at.is_some().then_some(Stale::Reloading),
        };
        let is_news = self.has_new_inputs || calls_for_reload || stale != self.last_stale;
        self.has_new_inputs = false;
        self.last_inventory = inventory;
        self.last_stale = stale.clone();
        is_news.then(|| Sighting { watched: Arc::clone(&self.watched), stale, calls_for_reload })
    }
}
