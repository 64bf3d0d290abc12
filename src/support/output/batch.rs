//! Changes to several files that happen together or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::place::{self, Inputs};
use super::temporary::Unfinished;
use crate::support::error::invalid;
use crate::support::{InFile, Result, Source};

/// Files that replace those of the same names together, once all are written. Dropped before
/// [`Self::commit`], it leaves earlier output as it was, and nothing of its own.
#[derive(Default)]
pub struct Batch {
    pub(super) inputs: Inputs,
    changes: Vec<FileChange>,
    /// The places that are written to, ignoring case.
    taken: FxHashSet<String>,
}

struct FileChange {
    /// As the user spelled it.
    path: PathBuf,
    place: PathBuf,
    /// The temporary file that is to take the place. With none, the place is to be left empty.
    staged: Option<PathBuf>,
    /// What was in the place, until the whole batch is through.
    backup: Option<PathBuf>,
    is_applied: bool,
}

impl Batch {
    /// None of `inputs` will be overwritten.
    pub fn new(inputs: &[Source]) -> Self {
        Self { inputs: Inputs::new(inputs), changes: Vec::new(), taken: FxHashSet::default() }
    }

    /// Lets `write` fill a temporary file that is to become `path`. Fails for an input, or a path added before.
    pub fn add(&mut self, path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let place = place::for_output(path, &self.inputs).in_file(path.display())?;
        if !self.taken.insert(place::ignoring_case(&place)) {
            return Err(invalid!("two files of the output would have this name; rename what one is made from"))
                .in_file(path.display());
        }
        let staged = stage(folder_of(&place), write).in_file(path.display())?;
        self.changes.push(FileChange::new(path.to_owned(), place, Some(staged)));
        Ok(())
    }

    pub(super) fn writes(&self, place: &Path) -> bool {
        self.taken.contains(&place::ignoring_case(place))
    }

    /// The file at `place` goes when the others come.
    pub(super) fn remove(&mut self, path: PathBuf, place: PathBuf) {
        self.changes.push(FileChange::new(path, place, None));
    }

    /// Takes over the changes of another batch.
    pub(super) fn append(&mut self, mut other: Self) -> Result<()> {
        if let Some(clash) = other.changes.iter().find(|change| self.writes(&change.place)) {
            return Err(invalid!("two outputs would share this file")).in_file(clash.path.display());
        }
        self.taken.extend(other.taken.drain());
        self.changes.append(&mut other.changes);
        Ok(())
    }

    /// Puts every file in its place. If any change fails, those before it are undone.
    pub fn commit(mut self) -> Result<()> {
        // Removals come first, so that none can take away a new file that has the same name.
        self.changes.sort_by_key(|change| change.staged.is_some());
        let mut unfinished = Unfinished::lock();
        let apply = |change: &mut FileChange| change.apply(&mut unfinished).in_file(change.path.display());
        let Err(cause) = self.changes.iter_mut().try_for_each(apply) else {
            for file in self.changes.iter().filter_map(|change| change.staged.as_ref()) {
                unfinished.keep(file);
            }
            self.discard(&mut unfinished);
            return Ok(());
        };
        let mut stranded = Vec::new();
        for change in self.changes.iter().rev() {
            let is_undone = change.undo().is_ok();
            if !is_undone && let Some(backup) = &change.backup {
                unfinished.keep(backup);
                stranded.push(format!("; the earlier {} is now {}", change.path.display(), backup.display()));
            }
        }
        self.discard(&mut unfinished);
        Err(if stranded.is_empty() { cause } else { invalid!("{cause}{}", stranded.concat()) })
    }

    fn discard(&mut self, unfinished: &mut Unfinished) {
        for change in self.changes.drain(..) {
            for file in change.staged.iter().chain(&change.backup) {
                unfinished.remove(file);
            }
        }
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        self.discard(&mut Unfinished::lock());
    }
}

impl FileChange {
    fn new(path: PathBuf, place: PathBuf, staged: Option<PathBuf>) -> Self {
        Self { path, place, staged, backup: None, is_applied: false }
    }

    fn apply(&mut self, unfinished: &mut Unfinished) -> io::Result<()> {
        if fs::symlink_metadata(&self.place).is_ok_and(|found| !found.is_dir()) {
            let ((), backup) = unfinished.create_with(folder_of(&self.place), |name| self.back_up(name))?;
            self.backup = Some(backup);
        }
        if let Some(staged) = &self.staged {
            fs::rename(staged, &self.place)?;
            self.is_applied = true;
        }
        Ok(())
    }

    /// A second link, where the disk has them, means that a game which reloads the file never finds it missing.
    fn back_up(&self, backup: &Path) -> io::Result<()> {
        if self.staged.is_some() && fs::hard_link(&self.place, backup).is_ok() {
            return Ok(());
        }
        fs::rename(&self.place, backup)
    }

    fn undo(&self) -> io::Result<()> {
        match &self.backup {
            Some(backup) => fs::rename(backup, &self.place),
            None if self.is_applied => fs::remove_file(&self.place),
            None => Ok(()),
        }
    }
}

fn folder_of(place: &Path) -> &Path {
    place.parent().unwrap_or(place)
}

/// Writes a temporary file in `folder`, and returns its path.
fn stage(folder: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<PathBuf> {
    let (file, path) = Unfinished::lock().create_file(folder)?;
    if let Err(error) = fill(file, write) {
        Unfinished::lock().remove(&path);
        return Err(error);
    }
    Ok(path)
}

fn fill(file: fs::File, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut writer = BufWriter::new(file);
    write(&mut writer)?;
    writer.into_inner()?.sync_all()
}
