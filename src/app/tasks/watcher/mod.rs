//! Noticing that the open files have changed on disk.
//!
//! A thread looks at them by their paths, a few times a second. The system's notifications follow a
//! folder and not its path, so they end when a build deletes it or renames another into its place.

mod listing;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, unbounded};

use self::listing::{Change, Listing, Watched};
use super::stale::Stale;
use crate::project::Subject;
use crate::support::Source;

/// A file is written in many pieces; it is read again once they have stopped for this long.
const QUIET: Duration = Duration::from_millis(300);
/// After a look, the thread rests this many times as long as it took, so that many files cost little too.
const REST_PER_LOOK: u32 = 50;

/// What the thread saw.
struct Report {
    watched: Arc<Watched>,
    stale: Option<Stale>,
    calls_for_reload: bool,
}

pub struct Watcher {
    subject: Subject,
    /// `None` until a file on disk is open.
    thread: Option<(Sender<Arc<Watched>>, Receiver<Report>)>,
    watched: Option<Arc<Watched>>,
    has_looked: bool,
    stale: Option<Stale>,
    /// Whatever the workspace reads next, it reads after this.
    last_idle: SystemTime,
}

impl Watcher {
    pub fn new(subject: Subject) -> Self {
        Self { subject, thread: None, watched: None, has_looked: true, stale: None, last_idle: SystemTime::now() }
    }

    /// Whether `inputs` have changed and come to rest since the last call that said so.
    pub fn calls_for_reload(&mut self, ctx: &egui::Context, inputs: &[Source], is_workspace_busy: bool) -> bool {
        let paths = || inputs.iter().filter_map(Source::disk_path);
        if !paths().eq(self.watched.iter().flat_map(|watched| &watched.inputs)) {
            self.watch(ctx, paths().map(Path::to_owned).collect());
        }
        if !is_workspace_busy {
            self.last_idle = SystemTime::now();
        }
        let mut calls_for_reload = false;
        for report in self.thread.iter().flat_map(|(_, reports)| reports.try_iter()) {
            calls_for_reload |= report.calls_for_reload;
            if self.watched.as_ref().is_some_and(|watched| Arc::ptr_eq(watched, &report.watched)) {
                self.has_looked = true;
                self.stale = report.stale;
            }
        }
        calls_for_reload
    }

    /// While a file is gone, or is still being written.
    pub fn stale(&self) -> Option<Stale> {
        self.stale.clone()
    }

    /// Whether the first look at the inputs is still to come.
    pub fn is_busy(&self) -> bool {
        !self.has_looked
    }

    fn watch(&mut self, ctx: &egui::Context, inputs: Vec<PathBuf>) {
        let watched = Arc::new(Watched { subject: self.subject, inputs, read_after: self.last_idle });
        let (requests, _) = self.thread.get_or_insert_with(|| spawn(ctx.clone()));
        // If the thread has panicked, files are only read again when the user asks.
        self.has_looked = requests.send(Arc::clone(&watched)).is_err();
        self.watched = Some(watched);
        self.stale = None;
    }
}

/// The thread ends when the sender is dropped.
fn spawn(ctx: egui::Context) -> (Sender<Arc<Watched>>, Receiver<Report>) {
    let (request_sender, requests) = unbounded();
    let (report_sender, reports) = unbounded();
    thread::spawn(move || {
        keep_looking(&requests, |report| {
            if report_sender.send(report).is_ok() {
                ctx.request_repaint();
            }
        });
    });
    (request_sender, reports)
}

fn keep_looking(requests: &Receiver<Arc<Watched>>, report: impl Fn(Report)) {
    let Ok(mut watched) = requests.recv() else { return };
    let mut last_listing = Listing::default();
    let mut last_stale = None;
    let mut is_new_request = true;
    let mut changed_at = None;
    loop {
        let start = Instant::now();
        let listing = Listing::of(&watched);
        match listing.change_from(&last_listing, &watched, is_new_request) {
            Change::None => {}
            Change::CallsForReload => changed_at = Some(Instant::now()),
            Change::OnlyLost => changed_at = changed_at.map(|_| Instant::now()),
        }
        let calls_for_reload = changed_at.take_if(|changed_at| start >= *changed_at + QUIET).is_some();
        let stale = listing.missing.clone().map(Stale::Gone).or(changed_at.map(|_| Stale::Reloading));
        if is_new_request || calls_for_reload || stale != last_stale {
            report(Report { watched: Arc::clone(&watched), stale: stale.clone(), calls_for_reload });
        }
        last_listing = listing;
        last_stale = stale;

        thread::sleep(start.elapsed() * REST_PER_LOOK);
        is_new_request = match requests.recv_timeout(QUIET) {
            Ok(next) => {
                watched = requests.try_iter().last().unwrap_or(next);
                true
            }
            Err(RecvTimeoutError::Timeout) => false,
            Err(RecvTimeoutError::Disconnected) => return,
        };
    }
}
