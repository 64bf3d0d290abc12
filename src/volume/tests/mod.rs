//! Tests that look inside the texture. Those of the interface and the commands are in `tests/suite/volume`.

mod cost;
mod faults;
mod sequences;
mod shading;
mod streaming;
mod tiles;
mod voxels;

use std::path::Path;

pub(crate) use self::voxels::TestVoxels;
use self::voxels::sparse_voxels;
use super::{BuiltSvt, SvtSettings, Volume, VolumeReport};
use crate::support::{Progress, Source};

const SMOKE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/sample_data/smoke_plume.vdb");

pub(crate) fn load(path: impl AsRef<Path>) -> Volume {
    super::open(&Source::from(path), &Default::default(), &Progress::default()).unwrap()
}

pub(crate) fn build(volume: &Volume, settings: &SvtSettings) -> BuiltSvt {
    super::build(volume, settings, &Progress::default()).unwrap()
}

pub(crate) fn check(built: &BuiltSvt) -> VolumeReport {
    super::check(built, None, &Default::default(), &Progress::default()).unwrap()
}
