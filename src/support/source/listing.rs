//! What is in a folder, remembered until the folder changes. Opening each of its files then lists it once.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

/// With more folders remembered than this, all are forgotten.
const MOST_REMEMBERED: usize = 4096;

/// The entries of one folder.
pub(crate) struct Listing {
    /// In the order of their folded names.
    files: Vec<ListedName>,
    /// Likewise, and with the links to folders.
    linked_or_own_folders: Vec<ListedName>,
    /// In the order of their names.
    pub folders: Vec<OsString>,
    modified: Option<SystemTime>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ListedName {
    folded: String,
    name: OsString,
}

/// The same for names that differ only in letter case, or in whether an accent is a character of its own. Windows
/// takes the first kind for one name, and macOS both.
pub(crate) fn folded(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.to_lowercase().nfc().collect() }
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
        let mut listing = Self { files: Vec::new(), linked_or_own_folders: Vec::new(), folders: Vec::new(), modified };
        for entry in fs::read_dir(folder)?.flatten() {
            let Ok(kind) = entry.file_type() else { continue };
            let name = entry.file_name();
            if kind.is_dir() {
                listing.folders.push(name.clone());
            }
            let listed = ListedName { folded: folded(&name.to_string_lossy()), name };
            if kind.is_file() || (kind.is_symlink() && entry.path().is_file()) {
                listing.files.push(listed);
            } else if kind.is_dir() || entry.path().is_dir() {
                listing.linked_or_own_folders.push(listed);
            }
        }
        listing.files.sort_unstable();
        listing.linked_or_own_folders.sort_unstable();
        listing.folders.sort_unstable();
        Ok(listing)
    }

    /// The files whose names start with this, once both are [`folded`]. The shortest comes first.
    pub(crate) fn files_starting_with(&self, start: &str) -> impl Iterator<Item = &OsString> {
        let start = folded(start);
        from_name(&self.files, &start)
            .iter()
            .take_while(move |file| file.folded.starts_with(&start))
            .map(|file| &file.name)
    }
}

/// The file that `path` leads to from `folder`, where each of its names may be any that is [`folded`] alike. Of
/// several, a folder with the exact name is tried first.
pub(super) fn find_file(folder: &Path, path: &Path) -> Option<PathBuf> {
    let mut parts = path.components();
    let first = parts.next()?.as_os_str();
    let rest = parts.as_path();
    let wanted = folded(&first.to_string_lossy());
    let exact = folder.join(first);
    if rest.as_os_str().is_empty() {
        let listing = Listing::read(folder).ok()?;
        let found = || called(&listing.files, &wanted).next().map(|name| folder.join(name));
        return if called(&listing.files, &wanted).any(|name| name == first) { Some(exact) } else { found() };
    }
    let in_another = || {
        let listing = Listing::read(folder).ok()?;
        let mut others = called(&listing.linked_or_own_folders, &wanted).filter(|name| *name != first);
        others.find_map(|name| find_file(&folder.join(name), rest))
    };
    exact.is_dir().then(|| find_file(&exact, rest)).flatten().or_else(in_another)
}

/// The entries from the first whose folded name isn't before this one.
fn from_name<'a>(entries: &'a [ListedName], folded: &str) -> &'a [ListedName] {
    &entries[entries.partition_point(|entry| entry.folded.as_str() < folded)..]
}

fn called<'a>(entries: &'a [ListedName], folded: &'a str) -> impl Iterator<Item = &'a OsString> {
    from_name(entries, folded).iter().take_while(move |entry| entry.folded == folded).map(|entry| &entry.name)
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
