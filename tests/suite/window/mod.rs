//! What holds in every workspace of the window.

mod first_minute;
mod keys;
mod layouts;
mod mishaps;
mod opening;
pub mod reloading;
mod saving;
mod small;
mod snapshots;
mod stale;
mod stored;

use std::path::{Path, PathBuf};

/// Copies the atlas sample that is clean into `folder`, and returns the path of its JSON.
fn write_clean_atlas(folder: &Path) -> PathBuf {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("sample_data");
    for name in ["decals_clean.json", "decals_clean.png"] {
        std::fs::copy(samples.join(name), folder.join(name)).unwrap();
    }
    folder.join("decals_clean.json")
}

/// Copies a volume without seams into `folder`, and returns its path.
fn write_clean_volume(folder: &Path) -> PathBuf {
    let path = folder.join("sim.vdb");
    std::fs::copy(crate::common::fixture("volume/half_zip.vdb"), &path).unwrap();
    path
}
