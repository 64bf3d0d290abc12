//! Where a path really leads, however it is spelled.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use rustc_hash::FxHashSet;

use crate::support::error::invalid;
use crate::support::source::listing::folded;
use crate::support::{Result, Source};

/// The same for every name of one file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Identity {
    #[cfg(unix)]
    device_and_inode: (u64, u64),
    /// This tells hard links apart, which does no harm: a rename over one leaves the others' content alone.
    #[cfg(not(unix))]
    real_path: PathBuf,
}

impl Identity {
    #[cfg(unix)]
    fn from_path(path: &Path) -> Option<Self> {
        use std::os::unix::fs::MetadataExt;
        let metadata = fs::metadata(path).ok()?;
        Some(Self { device_and_inode: (metadata.dev(), metadata.ino()) })
    }

    #[cfg(not(unix))]
    fn from_path(path: &Path) -> Option<Self> {
        Some(Self { real_path: path.canonicalize().ok()? })
    }
}

/// The files that an output is made from.
#[derive(Default)]
pub(crate) struct Inputs(FxHashSet<Identity>);

impl Inputs {
    pub(crate) fn new(sources: &[Source]) -> Self {
        let mut inputs = Self::default();
        inputs.extend(sources);
        inputs
    }

    pub(crate) fn extend(&mut self, sources: &[Source]) {
        self.0.extend(sources.iter().filter_map(Source::disk_path).filter_map(Identity::from_path));
    }

    pub(crate) fn contains(&self, path: &Path) -> bool {
        Identity::from_path(path).is_some_and(|identity| self.0.contains(&identity))
    }
}

/// An absolute path with no links and no `..`, though the folder need not exist yet.
pub(crate) fn real_folder(folder: &Path) -> io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for component in std::path::absolute(Path::new(".").join(folder))?.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => {
                real.pop();
            }
            Component::Prefix(_) | Component::RootDir => real.push(component),
            Component::Normal(name) => {
                real.push(name);
                real = real.canonicalize().unwrap_or(real);
            }
        }
    }
    Ok(real)
}

/// Where the file that `path` names would be written, if it may be. A link of that name is itself replaced.
pub(crate) fn for_output(path: &Path, inputs: &Inputs) -> Result<PathBuf> {
    let ends_as_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    let (folder, name) = match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !ends_as_folder => (folder, name),
        _ => return Err(invalid!("this is the name of a folder; give the name of a file")),
    };
    let place = real_folder(folder)?.join(name);
    match fs::metadata(&place) {
        Ok(found) if found.is_dir() => Err(invalid!("a folder has this name")),
        Ok(_) if inputs.contains(&place) => Err(invalid!("this file is an input; choose another place for the output")),
        Ok(found) if !found.is_file() => Err(invalid!("this is a device or a pipe; give the name of a file")),
        _ => Ok(place),
    }
}

/// The same for names that are one file on Windows and macOS, where any output may end up.
pub(crate) fn ignoring_case(path: &Path) -> String {
    folded(&path.to_string_lossy())
}
