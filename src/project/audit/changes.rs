//! Which rows no longer hold, once files have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Row, find, walk};
use crate::project::config::Configs;
use crate::support::{Progress, Source};

/// Files that are no asset's input, and that can change how any is used.
const PROJECT_WIDE: [&str; 5] = ["toml", "godot", "tscn", "tres", "asset"];
/// Files that lie beside an asset's, under its whole name.
const SIDECARS: [&str; 2] = ["meta", "import"];

/// The length and the time of each file that bears on a project's verdicts.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Stamps(BTreeMap<PathBuf, (u64, Option<SystemTime>)>);

impl Stamps {
    /// `inputs` are the files that the rows were made from, some of which may lie outside `folder`.
    pub(crate) fn take(folder: &Path, inputs: &BTreeSet<PathBuf>) -> Self {
        let bears_on_verdicts = |path: &PathBuf| {
            let file = Source::from(path);
            find::is_asset_name(&file) || PROJECT_WIDE.iter().chain(&SIDECARS).any(|kind| file.extension() == *kind)
        };
        // With a configuration that can't be read, that file is the one to watch.
        let listed = walk::list(&[folder.to_owned()], &Configs::default(), &Progress::default()).unwrap_or_default();
        let config = crate::project::root::around(folder).join(crate::project::config::FILE_NAME);
        let files = listed.files.into_iter().filter(bears_on_verdicts).chain([config]).chain(inputs.iter().cloned());
        let stamp =
            |path: PathBuf| path.metadata().ok().map(|metadata| (path, (metadata.len(), metadata.modified().ok())));
        Self(files.filter_map(stamp).collect())
    }

    /// These, and from `now` the `inputs` that weren't known to be any when these were taken.
    pub(crate) fn with_those_unseen(&self, now: Self, inputs: &BTreeSet<PathBuf>) -> Self {
        let mut stamps = self.clone();
        for (path, stamp) in now.0.into_iter().filter(|(path, _)| inputs.contains(path)) {
            stamps.0.entry(path).or_insert(stamp);
        }
        stamps
    }

    pub(crate) fn changes_since(&self, earlier: &Self) -> Changes {
        let mut changes = Changes::default();
        for path in self.0.keys().chain(earlier.0.keys()).filter(|path| self.0.get(*path) != earlier.0.get(*path)) {
            let extension = Source::from(path).extension();
            changes.is_project_wide |= PROJECT_WIDE.contains(&extension.as_str());
            changes.files.insert(if SIDECARS.contains(&extension.as_str()) {
                path.with_extension("")
            } else {
                path.clone()
            });
            if !self.0.contains_key(path) || !earlier.0.contains_key(path) {
                changes.folders.extend(path.parent().map(Path::to_owned));
            }
        }
        changes
    }
}

/// What differs between two [`Stamps`].
#[derive(Default)]
pub(crate) struct Changes {
    is_project_wide: bool,
    files: BTreeSet<PathBuf>,
    /// Those that gained or lost a file, which may be a map or the metadata of anything in them.
    folders: BTreeSet<PathBuf>,
}

impl Changes {
    pub(crate) fn outdate(&self, row: &Row) -> bool {
        let is_changed = |input: &PathBuf| {
            self.files.contains(input) || input.parent().is_some_and(|folder| self.folders.contains(folder))
        };
        // What couldn't be read may have lacked a file anywhere.
        self.is_project_wide || row.unreadable || row.inputs.iter().any(is_changed)
    }
}
