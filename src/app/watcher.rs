//! Noticing that an open file has changed on disk.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, unbounded};
use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::support::Source;

/// A file is written in many pieces; it is read again once they have stopped for this long.
const QUIET: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct Watcher {
    /// As the workspace gave them, to tell cheaply that they are the same.
    inputs: Vec<PathBuf>,
    files: BTreeSet<PathBuf>,
    extensions: BTreeSet<String>,
    /// Folders, since programs often save by replacing the file.
    folders: BTreeSet<PathBuf>,
    changes: Option<(RecommendedWatcher, Receiver<PathBuf>)>,
    last_change: Option<Instant>,
}

impl Watcher {
    /// Whether any of `inputs` has changed and come to rest since the last call that said so.
    pub fn has_changed(&mut self, ctx: &egui::Context, inputs: &[Source]) -> bool {
        let paths = || inputs.iter().filter_map(Source::disk_path);
        if !paths().eq(&self.inputs) {
            self.inputs = paths().map(Path::to_owned).collect();
            self.watch(ctx);
        }
        let changed = self.changes.iter().flat_map(|(_, changes)| changes.try_iter());
        if changed.filter(|path| self.calls_for_reload(path)).count() > 0 {
            self.last_change = Some(Instant::now());
        }
        self.last_change.inspect(|_| ctx.request_repaint_after(QUIET));
        self.last_change.take_if(|changed| changed.elapsed() >= QUIET).is_some()
    }

    /// Below a folder that was opened whole, a file like the others counts when it comes or goes too. A
    /// lone file that is gone is left on screen, and is most likely about to be saved again.
    fn calls_for_reload(&self, path: &Path) -> bool {
        if path.ancestors().skip(1).any(|folder| self.files.contains(folder)) {
            self.extensions.contains(&Source::from(path).extension())
        } else {
            self.files.contains(path) && path.is_file()
        }
    }

    /// Where the system can't watch, files simply aren't reloaded until the user asks.
    fn watch(&mut self, ctx: &egui::Context) {
        self.files = self.inputs.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let extensions = self.files.iter().map(|file| Source::from(file).extension());
        self.extensions = extensions.filter(|extension| !extension.is_empty()).collect();
        let folder_of =
            |path: &PathBuf| if path.is_dir() { Some(path.clone()) } else { Some(path.parent()?.to_owned()) };
        let folders = self.files.iter().filter_map(folder_of).collect();
        if std::mem::replace(&mut self.folders, folders) == self.folders {
            return;
        }
        let ((sender, changes), ctx) = (unbounded(), ctx.clone());
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            for path in event
                .into_iter()
                .filter(|event| event.kind.is_create() || event.kind.is_modify() || event.kind.is_remove())
                .flat_map(|event| event.paths)
            {
                if sender.send(path).is_ok() {
                    ctx.request_repaint_after(QUIET);
                }
            }
        });
        self.changes = watcher.ok().map(|mut watcher| {
            self.folders.iter().for_each(|folder| _ = watcher.watch(folder, RecursiveMode::NonRecursive));
            (watcher, changes)
        });
    }
}
