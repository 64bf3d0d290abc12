//! What is in a folder, remembered until the folder changes. Opening each of its files then lists it once.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use rustc_hash::FxHashMap;

/// With more folders remembered than this, all are forgotten.
const MOST_REMEMBERED: usize = 4096;

/// The entries of one folder.
pub(crate) struct Listing {
    /// In the order of their lower-case names.
    files: Vec<ListedFile>,
    /// In the order of their names.
    pub folders: Vec<OsString>,
    modified: Option<SystemTime>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ListedFile {
    lower_case: String,
    name: OsString,
}

impl Listing {
    /// An empty path is the working folder.
    pub(crate) fn read(folder: &Path) -> io::Result<Arc<Self>> {
        let folder = std::path::absolute(Path::new(".").join(folder))?;
        let modified = fs::metadata(&folder)?.modified().ok().filter(|time| is_settled(*time));
        if let Some(known) = remembered().get(&folder).filter(|known| known.modified == modified) {
            return Ok(Arc::clone(known));
        }
        let listing = Arc::new(Self::read_afresh(&folder, modified)?);
        if modified.is_some() {
            let mut remembered = remembered();
            if remembered.len() >= MOST_REMEMBERED {
                remembered.clear();
            }
            remembered.insert(folder, Arc::clone(&listing));
        }
        Ok(listing)
    }

    fn read_afresh(folder: &Path, modified: Option<SystemTime>) -> io::Result<Self> {
        let mut listing = Self { files: Vec::new(), folders: Vec::new(), modified };
        for entry in fs::read_dir(folder)?.flatten() {
            let Ok(kind) = entry.file_type() else { continue };
            let name = entry.file_name();
            if kind.is_dir() {
                listing.folders.push(name);
            } else if kind.is_file() || entry.path().is_file() {
                listing.files.push(ListedFile { lower_case: name.to_string_lossy().to_lowercase(), name });
            }
        }
        listing.files.sort_unstable();
        listing.folders.sort_unstable();
        Ok(listing)
    }

    /// The files whose names start with this in any letter case. The shortest comes first.
    pub(crate) fn files_starting_with(&self, start: &str) -> impl Iterator<Item = &OsString> {
        let start = start.to_lowercase();
        let first = self.files.partition_point(|file| file.lower_case < start);
        self.files[first..].iter().take_while(move |file| file.lower_case.starts_with(&start)).map(|file| &file.name)
    }

    /// The file that has this name in any letter case.
    pub(crate) fn file_called(&self, name: &str) -> Option<&OsString> {
        let first = self.files_starting_with(name).next()?;
        (first.to_string_lossy().to_lowercase() == name.to_lowercase()).then_some(first)
    }
}

fn remembered() -> MutexGuard<'static, FxHashMap<PathBuf, Arc<Listing>>> {
    static LISTINGS: LazyLock<Mutex<FxHashMap<PathBuf, Arc<Listing>>>> = LazyLock::new(Mutex::default);
    LISTINGS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A disk's clock ticks coarsely, so a folder that has just changed can change again and keep its time.
fn is_settled(modified: SystemTime) -> bool {
    const COARSEST_TICK: Duration = Duration::from_secs(2);
    modified.elapsed().unwrap_or_else(|ahead| ahead.duration()) > COARSEST_TICK
}
