//! Listing a project's files: each once, without those that git, an engine or the configuration sets aside.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};

use crate::project::config::Configs;
use crate::support::{Progress, Result, Source};

/// Folders that an engine fills itself, by their lower-case names, and what lies beside them in such a project.
const CACHES: [(&[&str], &[&str]); 2] = [
    // Unity, and Cocos Creator.
    (&["library", "temp", "logs", "obj", "usersettings"], &["ProjectSettings", "Assets", "assets"]),
    // Unreal.
    (&["intermediate", "saved", "deriveddatacache", "binaries"], &["Config/DefaultEngine.ini"]),
];

#[derive(Default)]
pub(super) struct FileListing {
    /// Absolute and with no links, in order.
    pub files: Vec<PathBuf>,
    /// Those of them that the user named.
    pub named: Vec<PathBuf>,
    /// What couldn't be followed, and why.
    pub obstacles: Vec<(PathBuf, String)>,
}

/// `paths` are absolute, with no links. Fails if a configuration can't be read.
pub(super) fn list(paths: &[PathBuf], configs: &Configs, progress: &Progress) -> Result<FileListing> {
    progress.begin("Listing the project", 1)?;
    let mut listing =
        FileListing { named: paths.iter().filter(|path| !path.is_dir()).cloned().collect(), ..Default::default() };
    let mut waiting: VecDeque<PathBuf> = paths.iter().cloned().collect();
    let mut walked: Vec<PathBuf> = Vec::new();
    while let Some(start) = waiting.pop_front() {
        if !start.is_dir() {
            listing.files.push(start);
        } else if !walked.iter().any(|earlier| start.starts_with(earlier)) {
            waiting.extend(listing.add_folder(&start, progress)?);
            walked.push(start);
        }
    }
    listing.files.sort();
    listing.files.dedup();
    for file in std::mem::take(&mut listing.files) {
        if !configs.ignores(&file)? {
            listing.files.push(file);
        }
    }
    listing.obstacles.retain(|(path, _)| !configs.ignores(path).unwrap_or(false));
    Ok(listing)
}

impl FileListing {
    /// Returns where its links lead. They are followed afterwards, and only out of what has been walked.
    fn add_folder(&mut self, folder: &Path, progress: &Progress) -> Result<Vec<PathBuf>> {
        let mut targets = Vec::new();
        // A user's own global rules would make the result differ from one machine to the next.
        let walk = WalkBuilder::new(folder)
            .require_git(false)
            .git_global(false)
            .filter_entry(|entry| !is_cache(entry))
            .build();
        for entry in walk {
            progress.advance(0)?;
            match entry {
                Ok(entry) if entry.path_is_symlink() => match entry.path().canonicalize() {
                    Ok(target) if entry.path().starts_with(&target) => {}
                    Ok(target) => targets.push(target),
                    Err(error) if super::find::is_asset_name(&Source::from(entry.path())) => {
                        self.obstacles.push((entry.into_path(), format!("the link leads nowhere: {error}")));
                    }
                    Err(_) => {}
                },
                Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) => self.files.push(entry.into_path()),
                Ok(_) => {}
                Err(error) => {
                    let cause = error.io_error().map_or_else(|| error.to_string(), |error| error.kind().to_string());
                    self.obstacles.push((path_of(&error).unwrap_or(folder).to_owned(), cause));
                }
            }
        }
        Ok(targets)
    }
}

fn is_cache(entry: &DirEntry) -> bool {
    if entry.depth() == 0 || !entry.file_type().is_some_and(|kind| kind.is_dir()) {
        return false;
    }
    let name = entry.file_name().to_string_lossy().to_lowercase();
    let has_beside = |mark: &&str| entry.path().with_file_name("").join(mark).exists();
    let is_an_engines =
        CACHES.iter().any(|(names, marks)| names.contains(&name.as_str()) && marks.iter().any(has_beside));
    is_an_engines || name == "node_modules" || entry.path().join("CACHEDIR.TAG").exists()
}

fn path_of(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => path_of(err),
        _ => None,
    }
}
