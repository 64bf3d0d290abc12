//! Where a project starts.

use std::path::{Path, PathBuf};

use super::config;

/// What only the top folder of a project has.
const MARKS: [&str; 3] = ["project.godot", "ProjectSettings", config::FILE_NAME];

/// Whether a folder is the top of a project.
pub(crate) fn is_top(folder: &Path) -> bool {
    MARKS.iter().any(|mark| folder.join(mark).exists())
}

/// The nearest folder at or above this one that has a configuration; else the top of its git repository; else
/// the top of its engine's project; else the folder itself.
pub(crate) fn around(folder: &Path) -> PathBuf {
    let configured = folder.ancestors().find(|folder| folder.join(config::FILE_NAME).is_file());
    let repository = || folder.ancestors().find(|folder| folder.join(".git").exists());
    configured
        .or_else(repository)
        .or_else(|| folder.ancestors().find(|folder| is_top(folder)))
        .unwrap_or(folder)
        .to_owned()
}

/// A path from `root`, with forward slashes on every system. One that lies outside it is given whole.
pub(crate) fn relative(root: &Path, path: &Path) -> String {
    match path.strip_prefix(root) {
        Ok(below) => below.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"),
        Err(_) => path.display().to_string(),
    }
}
