//! Telling a project's folder from one that is a single asset.

use std::path::Path;

use rustc_hash::FxHashSet;
use walkdir::WalkDir;

use super::root;
use crate::support::{Source, output};
use crate::{atlas, volume};

/// How far into a folder to look before saying what it holds.
const FILES_GLANCED_AT: usize = 2000;

/// Whether a folder is to be audited. The others are one asset: loose sprites, a sequence or a saved world.
pub(crate) fn is_project(folder: &Path) -> bool {
    if !folder.is_dir() || folder.join("level.dat").exists() {
        return false;
    }
    if root::is_top(folder) {
        return true;
    }
    let is_shown = |entry: &walkdir::DirEntry| entry.depth() == 0 || !Source::from(entry.path()).is_hidden();
    // A pack leaves these out of the sprites.
    let mut our_outputs = FxHashSet::default();
    for entry in WalkDir::new(folder).into_iter().filter_entry(is_shown).flatten().take(FILES_GLANCED_AT) {
        let file = Source::from(entry.path());
        if entry.file_type().is_dir() {
            our_outputs.extend(output::recorded_outputs(entry.path()).into_iter().flatten());
        } else if !our_outputs.contains(entry.path()) {
            // Volumes in the folder itself are a sequence.
            let is_volume_below = entry.depth() > 1 && volume::claims(&file);
            if is_volume_below || atlas::formats::is_described_asset(&file) {
                return true;
            }
        }
    }
    false
}
