//! Keeping a project's rows current: checking it in the background, and again where its files change.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, bounded};

use crate::app::services::Services;
use crate::app::tasks::jobs::Task;
use crate::project::audit::{Entry, Project, Row, Stamps};
use crate::support::{Progress, Result, Source};

/// The rows go to the window at most this often.
const PUBLISH_EVERY: Duration = Duration::from_millis(150);
const LEAST_REST: Duration = Duration::from_millis(500);
/// After a look at the files, the watcher rests this many times as long as it took.
const REST_PER_LOOK: u32 = 20;

/// A project's rows at one moment.
#[derive(Default)]
struct Snapshot {
    /// Worst first.
    rows: Vec<Arc<Row>>,
    /// The names of those that only hold a place.
    waiting: BTreeSet<String>,
    /// The files as they were before these rows were made.
    stamps: Arc<Stamps>,
}

impl Snapshot {
    fn inputs(&self) -> BTreeSet<PathBuf> {
        self.rows.iter().flat_map(|row| row.inputs.iter().cloned()).collect()
    }
}

pub(super) struct Auditor {
    pub folder: PathBuf,
    last: Arc<Snapshot>,
    task: Task<Arc<Snapshot>>,
    was_stopped: bool,
    /// Hears once that the files have changed.
    change: Option<Watch>,
}

struct Watch {
    signal: Receiver<()>,
    /// The watching thread ends when this is dropped.
    _is_wanted: Arc<()>,
}

impl Auditor {
    pub(super) fn start(folder: PathBuf, services: &mut Services) -> Self {
        let mut auditor =
            Self { folder, last: Arc::default(), task: Task::default(), was_stopped: false, change: None };
        auditor.check_again(services);
        auditor
    }

    pub(super) fn rows(&self) -> &[Arc<Row>] {
        &self.last.rows
    }

    pub(super) fn waiting(&self) -> usize {
        self.last.waiting.len()
    }

    pub(super) fn is_checking(&self) -> bool {
        self.task.is_running()
    }

    /// Whether the last check was cancelled, or failed.
    pub(super) fn was_stopped(&self) -> bool {
        self.was_stopped
    }

    /// Rows whose files haven't changed are kept.
    pub(super) fn check_again(&mut self, services: &mut Services) {
        let folder = self.folder.clone();
        let earlier = Arc::clone(&self.last);
        let label = format!("Checking {}", Source::from(&folder).file_name());
        self.task
            .start(&mut services.jobs, label, move |progress, publish| audit(&folder, &earlier, progress, publish));
        self.was_stopped = false;
        self.change = None;
    }

    /// Returns whether the rows are new.
    pub(super) fn update(&mut self, services: &mut Services) -> bool {
        let was_checking = self.task.is_running();
        let polled = self.task.poll(&mut services.messages);
        match &polled {
            Some(Ok(snapshot)) => self.last = Arc::clone(snapshot),
            Some(Err(_)) => {
                self.was_stopped = true;
                self.last = Arc::new(self.last.without_current_verdicts());
            }
            None => {}
        }
        if was_checking && !self.task.is_running() {
            self.change =
                Some(watch(self.folder.clone(), Arc::clone(&self.last), self.was_stopped, services.ctx.clone()));
        }
        if self.change.as_ref().is_some_and(|watch| watch.signal.try_recv().is_ok()) {
            self.check_again(services);
        }
        polled.is_some()
    }
}

impl Snapshot {
    /// For a check that stopped. If that was before it could tell which rows still hold, none is known to.
    fn without_current_verdicts(&self) -> Self {
        let rows = if self.waiting.is_empty() { Vec::new() } else { self.rows.clone() };
        Self { rows, waiting: self.waiting.clone(), stamps: Arc::clone(&self.stamps) }
    }
}

fn audit(
    folder: &Path,
    earlier: &Snapshot,
    progress: &Progress,
    publish: &dyn Fn(Arc<Snapshot>),
) -> Result<Arc<Snapshot>> {
    let stamps = Arc::new(Stamps::take(folder, &earlier.inputs()));
    let changes = stamps.changes_since(&earlier.stamps);
    let still_holds = |row: &&Arc<Row>| !earlier.waiting.contains(&row.file) && !changes.outdate(row);
    let kept: BTreeMap<&str, &Arc<Row>> =
        earlier.rows.iter().filter(still_holds).map(|row| (row.file.as_str(), row)).collect();
    let known = |entry: &Entry| kept.get(entry.name.as_str()).map(|row| Arc::clone(row));

    let mut project = Project::find(&[folder.to_owned()], progress)?;
    project.wants_thumbnails = true;
    let done: Mutex<BTreeMap<String, Arc<Row>>> = Mutex::default();
    let done_so_far = || done.lock().unwrap_or_else(PoisonError::into_inner);
    let so_far = || {
        let done = done_so_far().clone();
        let mut snapshot = Snapshot { stamps: Arc::clone(&stamps), ..Snapshot::default() };
        for entry in &project.entries {
            let row = done.get(&entry.name).cloned().or_else(|| known(entry));
            if row.is_none() {
                snapshot.waiting.insert(entry.name.clone());
            }
            snapshot.rows.push(row.unwrap_or_else(|| Arc::new(Row::not_checked(entry, "Waiting".to_owned()))));
        }
        snapshot.rows.sort_by(|a, b| a.badness().cmp(&b.badness()));
        Arc::new(snapshot)
    };
    let audit = thread::scope(|scope| {
        let (finished, is_finished) = bounded::<()>(0);
        let checking = scope.spawn(|| {
            let _finished = finished;
            project.check(known, |row| drop(done_so_far().insert(row.file.clone(), Arc::clone(row))), progress)
        });
        loop {
            publish(so_far());
            if is_finished.recv_timeout(PUBLISH_EVERY).is_err_and(|error| error.is_disconnected()) {
                break checking.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            }
        }
    })?;

    let mut snapshot = Snapshot { rows: audit.assets, ..Snapshot::default() };
    let inputs = snapshot.inputs();
    snapshot.stamps = Arc::new(stamps.with_those_unseen(Stamps::take(folder, &inputs), &inputs));
    Ok(Arc::new(snapshot))
}

/// Signals once the files differ from the snapshot's and have come to rest. After a check that stopped, they have to
/// differ from what they are now.
fn watch(folder: PathBuf, snapshot: Arc<Snapshot>, was_stopped: bool, ctx: egui::Context) -> Watch {
    let (sender, signal) = bounded(1);
    let is_wanted = Arc::new(());
    let owner = Arc::downgrade(&is_wanted);
    thread::spawn(move || {
        let inputs = snapshot.inputs();
        let checked = if was_stopped { Arc::new(Stamps::take(&folder, &inputs)) } else { Arc::clone(&snapshot.stamps) };
        let mut last_seen = None;
        while owner.strong_count() > 0 {
            let start = Instant::now();
            let seen = Stamps::take(&folder, &inputs);
            if seen != *checked && last_seen.as_ref() == Some(&seen) {
                if sender.send(()).is_ok() {
                    ctx.request_repaint();
                }
                return;
            }
            last_seen = Some(seen);
            thread::sleep(LEAST_REST.max(start.elapsed() * REST_PER_LOOK));
        }
    });
    Watch { signal, _is_wanted: is_wanted }
}
