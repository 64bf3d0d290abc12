//! Volumes, through the library, the commands and the window.

#[cfg(feature = "cli")]
mod budget;
#[cfg(feature = "cli")]
mod commands;
mod dense_files;
mod dumps;
mod interface;
#[cfg(feature = "gpu")]
mod pictures;
mod tree_files;
#[cfg(feature = "gpu")]
mod window;

use std::path::Path;

use glam::IVec3;
use seamscope::project::source_at;
use seamscope::support::{Progress, Result};
use seamscope::volume::{self, Components, GridInfo, Volume, VolumeInfo};

use crate::common::fixture;

const SMOKE: &str = "sample:smoke_plume.vdb";

fn open(path: impl AsRef<Path>) -> Result<Volume> {
    volume::open(&source_at(path.as_ref()), &Default::default(), &Progress::default())
}

fn describe(path: impl AsRef<Path>, probes: &[IVec3]) -> VolumeInfo {
    volume::describe(&open(path).unwrap(), probes)
}

fn first_grid(path: impl AsRef<Path>, probes: &[IVec3]) -> GridInfo {
    describe(path, probes).grids.remove(0)
}

/// A scalar is the first of three, and the others are 0.
fn lanes(value: Components) -> [f64; 3] {
    match value {
        Components::Scalar(value) => [value, 0.0, 0.0],
        Components::Vector(values) => values,
    }
}

/// It failed, and its message has all these words.
#[track_caller]
fn assert_refused<T>(result: Result<T>, words: &[&str]) {
    let message = result.err().expect("it should have failed").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} are not all in: {message}");
}

/// Its grid `mask` is damaged, and `density` is sound.
fn write_half_damaged(path: &Path) {
    let mut bytes = std::fs::read(fixture("volume/bool_then_float.vdb")).unwrap();
    let map = bytes.windows(15).position(|window| window == b"UniformScaleMap").unwrap();
    bytes[map] = b'?';
    std::fs::write(path, bytes).unwrap();
}
