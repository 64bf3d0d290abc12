//! Checking every asset in a project: `seamscope check`, and the window's Project panel.
//!
//! [`Project::find`] lists the assets, and [`Project::check`] gives a [`Row`] for each as it is done.

mod baseline;
#[cfg(feature = "gpu")]
mod changes;
mod check;
mod find;
pub(crate) mod reports;
mod row;
mod thumbnail;
mod walk;
mod workers;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashSet;

pub(crate) use self::baseline::Baseline;
#[cfg(feature = "gpu")]
pub(crate) use self::changes::Stamps;
pub(crate) use self::find::Entry;
#[cfg(feature = "gpu")]
pub(crate) use self::row::Counts;
pub(crate) use self::row::{AssetKind, Audit, Row, RowFinding, Standing};
use super::config::{Configs, Flags};
use super::root;
use crate::atlas::{Checked, DescriptionIndex, Sheet};
use crate::support::error::invalid;
use crate::support::{InFile, Progress, Result, Source};

/// The assets under some paths. It only ever reads them.
pub(crate) struct Project {
    /// Rows and baselines name files from here.
    pub root: PathBuf,
    /// In the order of their paths.
    pub entries: Vec<Entry>,
    /// Whether rows get a small picture.
    pub wants_thumbnails: bool,
    /// For each folder or link that couldn't be followed.
    obstacles: Vec<Row>,
    pub index: DescriptionIndex,
    configs: Configs,
}

impl Project {
    /// Decodes no image. Fails if a path isn't there, or if a configuration can't be read.
    pub(crate) fn find(paths: &[PathBuf], progress: &Progress) -> Result<Self> {
        let real = |path: &PathBuf| path.canonicalize().in_file(path.display());
        let paths: Vec<PathBuf> = paths.iter().map(real).collect::<Result<_>>()?;
        let mut project = Self {
            root: root::around(common_folder(&paths).ok_or_else(|| invalid!("the paths are in no one project"))?),
            entries: Vec::new(),
            wants_thumbnails: false,
            obstacles: Vec::new(),
            index: DescriptionIndex::default(),
            configs: Configs::default(),
        };
        let listing = walk::list(&paths, &project.configs, progress)?;
        let as_row = |(path, cause)| Row::unreadable(&Entry::new(&project.root, path, AssetKind::Folder), cause);
        project.obstacles = listing.obstacles.into_iter().map(as_row).collect();
        project.entries = find::entries(&project, &listing.files, &listing.named, progress)?;
        Ok(project)
    }

    /// Checks every entry, several at a time, and hands each row to `publish` as it comes. An entry for which `known`
    /// has a row isn't checked again. Fails only if it is cancelled.
    pub(crate) fn check(
        &self,
        known: impl Fn(&Entry) -> Option<Arc<Row>> + Sync,
        publish: impl Fn(&Arc<Row>) + Sync,
        progress: &Progress,
    ) -> Result<Audit> {
        progress.begin("Checking the project", self.entries.len())?;
        let rows = Mutex::new(self.obstacles.iter().cloned().map(Arc::new).collect::<Vec<_>>());
        let rows_so_far = || rows.lock().unwrap_or_else(PoisonError::into_inner);
        let check_one = |entry: &Entry| {
            let row = match known(entry) {
                Some(row) => row,
                None => Arc::new(check::row_for(self, entry, &progress.for_step())?),
            };
            publish(&row);
            rows_so_far().push(row);
            progress.advance(1)
        };
        // An image is an asset of its own only if no model or atlas turns out to have it as a texture.
        let mut claimed: FxHashSet<PathBuf> = FxHashSet::default();
        for turn in find::Turn::ALL {
            let is_due = |entry: &&Entry| entry.turn == turn;
            let (passed, due): (Vec<&Entry>, _) = self
                .entries
                .iter()
                .filter(is_due)
                .partition(|entry| entry.yields_to_users() && claimed.contains(&entry.path));
            progress.advance(passed.len())?;
            workers::run(&due, check_one)?;
            claimed.extend(rows_so_far().iter().flat_map(|row| row.inputs.iter().cloned()));
        }
        let rows = std::mem::take(&mut *rows_so_far());
        Ok(Audit::new(self.root.clone(), rows))
    }

    /// Those that the Atlas commands take, in the order in which [`Self::check`] comes to them.
    pub(crate) fn atlas_entries(&self) -> Vec<&Entry> {
        let is_for_atlas =
            |entry: &&Entry| matches!(entry.kind, AssetKind::Atlas | AssetKind::Model | AssetKind::Image);
        let mut entries: Vec<&Entry> = self.entries.iter().filter(is_for_atlas).collect();
        entries.sort_by_key(|entry| entry.turn);
        entries
    }

    /// Opens and checks one of its atlases or models, as [`Self::check`] does.
    fn check_atlas(&self, entry: &Entry, progress: &Progress) -> Result<(Sheet, Checked)> {
        check::atlas(self, entry, progress)
    }

    fn flags_for(&self, asset: &Path) -> Result<Flags> {
        self.configs.flags_for(&Source::from(asset), &self.index)
    }
}

/// The deepest folder that holds them all.
fn common_folder(paths: &[PathBuf]) -> Option<&Path> {
    let mut folders = paths.first()?.ancestors().filter(|folder| folder.is_dir());
    folders.find(|folder| paths.iter().all(|path| path.starts_with(folder)))
}
