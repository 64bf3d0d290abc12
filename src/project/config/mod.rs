//! `seamscope.toml`: a project's settings for its assets, by glob, under the names of the flags.

mod file;
mod flags;
#[cfg(feature = "gpu")]
mod save;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use self::file::ConfigFile;
pub(crate) use self::flags::Flags;
#[cfg(feature = "gpu")]
pub(crate) use self::save::save;
use crate::atlas::DescriptionIndex;
use crate::support::{Result, Source};

pub(crate) const FILE_NAME: &str = "seamscope.toml";

/// The configuration files round some assets. Each is read once, and later changes aren't noticed.
#[derive(Debug, Default)]
pub(crate) struct Configs {
    /// For each folder that was asked about, the nearest file in it or above it.
    by_folder: Mutex<FxHashMap<PathBuf, Option<Arc<ConfigFile>>>>,
}

impl Configs {
    /// What the nearest configuration says of an asset.
    pub(crate) fn flags_for(&self, asset: &Source, index: &DescriptionIndex) -> Result<Flags> {
        let Some(path) = index.real_path(asset) else { return Ok(Flags::default()) };
        let Some(config) = self.above(&path)? else { return Ok(Flags::default()) };
        Ok(config.flags_for(&paths_of(asset, index)))
    }

    /// Whether the nearest configuration ignores a file or a folder. `path` is absolute, with no links.
    pub(crate) fn ignores(&self, path: &Path) -> Result<bool> {
        Ok(self.above(path)?.is_some_and(|config| config.ignores(path)))
    }

    fn above(&self, path: &Path) -> Result<Option<Arc<ConfigFile>>> {
        let Some(folder) = path.parent() else { return Ok(None) };
        let by_folder = || self.by_folder.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = by_folder().get(folder) {
            return Ok(known.clone());
        }
        let own = folder.join(FILE_NAME);
        let found = if own.is_file() { Some(Arc::new(ConfigFile::read(&own)?)) } else { self.above(folder)? };
        by_folder().insert(folder.to_owned(), found.clone());
        Ok(found)
    }
}

/// A rule holds for an atlas if it matches any file that opens it, so that its image and its metadata give one verdict.
fn paths_of(asset: &Source, index: &DescriptionIndex) -> Vec<PathBuf> {
    index.relatives(asset).iter().chain([asset]).filter_map(Source::real_path).collect()
}

/// The configuration that holds for an asset, if there is one.
#[cfg(feature = "gpu")]
pub(crate) fn file_for(asset: &Source) -> Option<Source> {
    let path = asset.real_path()?;
    path.ancestors().skip(1).map(|folder| folder.join(FILE_NAME)).find(|file| file.is_file()).map(Source::from)
}

/// As [`Configs::flags_for`], for one asset alone.
#[cfg(feature = "gpu")]
pub(crate) fn flags_for(asset: &Source) -> Result<Flags> {
    Configs::default().flags_for(asset, &DescriptionIndex::default())
}
