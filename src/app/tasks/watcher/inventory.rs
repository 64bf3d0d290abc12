//! The state of some files at one moment, and how it differs from that at another.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use crate::project::Subject;
use crate::support::Source;

pub(crate) struct Watched {
    pub subject: Subject,
    /// Files, and folders that were opened whole.
    pub inputs: Vec<PathBuf>,
    /// A file that was written after this may differ from what was read of it.
    pub read_after: SystemTime,
}

impl Watched {
    /// The kinds of file that count in a folder. Temporary files, such as `a.png.tmp`, are of none of them.
    fn extensions(&self) -> BTreeSet<String> {
        let from_inputs = self.inputs.iter().map(|input| Source::from(input).extension());
        let from_subject = self.subject.extensions().into_iter().map(str::to_owned);
        from_inputs.chain(from_subject).filter(|extension| !extension.is_empty()).collect()
    }

    /// All that isn't hidden in a folder, as deep as the subject reads it.
    fn entries(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        let depth = if self.subject == Subject::Atlas { usize::MAX } else { 1 };
        let walk = WalkDir::new(folder).min_depth(1).max_depth(depth).follow_links(true).into_iter();
        walk.filter_entry(|entry| !Source::from(entry.path()).is_hidden()).flatten().map(walkdir::DirEntry::into_path)
    }
}

/// What changes when a file is written or replaced.
#[derive(PartialEq, Eq)]
struct Stamp {
    bytes: u64,
    modified: Option<SystemTime>,
    /// Tells a copy from its original, where a build has kept the time of modification.
    created: Option<SystemTime>,
}

impl Stamp {
    fn new(metadata: &Metadata) -> Self {
        Self { bytes: metadata.len(), modified: metadata.modified().ok(), created: metadata.created().ok() }
    }

    fn is_after(&self, time: SystemTime) -> bool {
        // A time in the future comes from another machine's clock, and says nothing.
        self.modified.max(self.created).is_some_and(|written| time < written && written <= SystemTime::now())
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum DiskChange {
    None,
    /// An input has gone, and is most likely about to be saved again. What was read of it stays on screen.
    OnlyLost,
    CallsForReload,
}

#[derive(Default)]
pub(crate) struct Inventory {
    files: BTreeMap<PathBuf, Stamp>,
    folders: Vec<PathBuf>,
    /// The name of an input that isn't there.
    pub missing: Option<String>,
}

impl Inventory {
    /// Looks at the disk now.
    pub(crate) fn take(watched: &Watched) -> Self {
        let mut inventory = Self::default();
        for input in &watched.inputs {
            match input.metadata() {
                Ok(metadata) if metadata.is_dir() => inventory.folders.push(input.clone()),
                Ok(metadata) => {
                    inventory.files.insert(input.clone(), Stamp::new(&metadata));
                }
                // The last, since an opened folder comes after its files.
                Err(_) => inventory.missing = Some(Source::from(input).file_name()),
            }
        }
        let extensions = watched.extensions();
        for path in inventory.folders.iter().flat_map(|folder| watched.entries(folder)) {
            let is_wanted =
                !inventory.files.contains_key(&path) && extensions.contains(&Source::from(&path).extension());
            if is_wanted && let Some(metadata) = path.metadata().ok().filter(Metadata::is_file) {
                inventory.files.insert(path, Stamp::new(&metadata));
            }
        }
        inventory
    }

    /// `has_new_inputs` if `earlier` is an inventory of other inputs, so that a file may be new to it and yet old.
    pub(crate) fn change_from(&self, earlier: &Self, watched: &Watched, has_new_inputs: bool) -> DiskChange {
        let is_written = |(path, stamp): (&PathBuf, &Stamp)| match earlier.files.get(path) {
            Some(earlier_stamp) => earlier_stamp != stamp,
            None => !has_new_inputs || stamp.is_after(watched.read_after),
        };
        let lost = || earlier.files.keys().filter(|path| !self.files.contains_key(*path) && !path.exists());
        let has_left_a_folder = |path: &PathBuf| self.folders.iter().any(|folder| path.starts_with(folder));
        if self.files.iter().any(is_written) || lost().any(has_left_a_folder) {
            DiskChange::CallsForReload
        } else if lost().next().is_some() {
            DiskChange::OnlyLost
        } else {
            DiskChange::None
        }
    }
}
