//! Temporary files and the folders made for them. One list holds them all, so that an interrupt can remove them.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

static UNFINISHED: Mutex<Unfinished> = Mutex::new(Unfinished { files: BTreeSet::new(), folders: BTreeSet::new() });

/// What must go if the program ends now.
pub(crate) struct Unfinished {
    files: BTreeSet<PathBuf>,
    folders: BTreeSet<PathBuf>,
}

impl Unfinished {
    /// An interrupt waits for as long as this is held.
    pub(crate) fn lock() -> MutexGuard<'static, Self> {
        UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A new, hidden file in `folder`, which is made if need be.
    pub(crate) fn create_file(&mut self, folder: &Path) -> io::Result<(File, PathBuf)> {
        #[cfg(feature = "cli")]
        super::interrupts::watch();
        let missing = folder.ancestors().take_while(|folder| !folder.exists());
        self.folders.extend(missing.map(Path::to_owned));
        // Made like any other file, since a temporary file's own permissions are private.
        let created = fs::create_dir_all(folder).and_then(|()| self.create_with(folder, |name| File::create_new(name)));
        if created.is_err() {
            self.remove_new_folders(folder);
        }
        created
    }

    /// Lets `create` make a file in `folder`, under a name that is free.
    pub(crate) fn create_with<T>(
        &mut self,
        folder: &Path,
        create: impl FnMut(&Path) -> io::Result<T>,
    ) -> io::Result<(T, PathBuf)> {
        let named = tempfile::Builder::new().prefix(".seamscope-").suffix(".tmp").make_in(folder, create)?;
        let (created, path) = named.keep()?;
        self.files.insert(path.clone());
        Ok((created, path))
    }

    /// Removes a temporary file, and the folders that were made only for it.
    pub(crate) fn remove(&mut self, file: &Path) {
        if self.files.remove(file) {
            let _ = fs::remove_file(file);
            self.remove_new_folders(file);
        }
    }

    /// The file and its folders are there to stay.
    pub(crate) fn keep(&mut self, file: &Path) {
        self.files.remove(file);
        for folder in file.ancestors() {
            self.folders.remove(folder);
        }
    }

    fn remove_new_folders(&mut self, innermost: &Path) {
        for folder in innermost.ancestors() {
            if !self.folders.contains(folder) {
                continue;
            }
            // Only a folder that is empty can be removed.
            let is_removed = fs::remove_dir(folder).is_ok();
            if is_removed || !folder.exists() {
                self.folders.remove(folder);
            }
        }
    }
}

/// Ends the program. Output that other threads are writing is either in place whole, or leaves no trace.
pub fn exit(status: i32) -> ! {
    // Held to the end, so that no thread starts another file.
    let mut unfinished = Unfinished::lock();
    for file in unfinished.files.clone() {
        unfinished.remove(&file);
    }
    std::process::exit(status)
}
