//! Whether a simulation fits, and making it fit.

mod answers;
mod blocks;
mod fitted_files;
mod fitting;

use std::path::Path;

use glam::{DAffine3, DVec3, IVec3};
use seamscope::support::Progress;
use seamscope::volume::{self, BuiltSvt, ChannelMapping, SvtSettings, TexelFormat};
use serde_json::Value;

use super::open;
use crate::common::run_with;

const FIREBALL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/sample_data/fireball_##.vdb");

/// What a command prints as JSON, a line at a time.
#[track_caller]
fn reports(command: &str, path: impl AsRef<Path>, flags: &[&str], status: i32) -> Vec<Value> {
    let ran = run_with(&[&"volume", &command, &path.as_ref(), &"--json"], flags).exits(status);
    ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
fn report(command: &str, path: impl AsRef<Path>, flags: &[&str], status: i32) -> Value {
    let mut lines = reports(command, path, flags, status);
    assert_eq!(lines.len(), 1);
    lines.remove(0)
}

fn finding<'a>(report: &'a Value, kind: &str) -> Option<&'a Value> {
    report["findings"].as_array().unwrap().iter().find(|finding| finding["kind"] == kind)
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

/// The most that any frame streams, over all its textures, in megabytes.
fn worst_megabytes(path: impl AsRef<Path>, flags: &[&str]) -> f64 {
    let streamed = |frame: &Value| {
        let others = frame["other_textures"].as_array().into_iter().flatten();
        others.chain([frame]).map(|texture| number(&texture["bytes"]["streamed"])).sum::<f64>()
    };
    reports("check", path, flags, 0).iter().map(streamed).fold(0.0, f64::max) / 1e6
}

/// Fits, and sees that a check with no other flag passes.
#[track_caller]
fn fit(path: impl AsRef<Path>, budget: f64, out: &Path, flags: &[&str]) -> Value {
    let budget = budget.to_string();
    let fitted = report("fit", path, &[&["--budget", &budget, "-o", out.to_str().unwrap()], flags].concat(), 0);
    reports("check", out, &["--budget", &budget], 0);
    fitted
}

/// The first channel of a file's first grid, as it lies in the world.
struct Field {
    built: BuiltSvt,
    to_world: DAffine3,
    bounds: [IVec3; 2],
}

impl Field {
    fn open(path: impl AsRef<Path>) -> Self {
        let volume = open(path).unwrap();
        let grid = volume::describe(&volume, &[]).grids.remove(0);
        let channels = ChannelMapping { grid: Some("#0".to_owned()), ..Default::default() };
        let settings = SvtSettings { channels, format: Some(TexelFormat::F32), ..Default::default() };
        let built = volume::build(&volume, &settings, &Progress::default()).unwrap();
        Self { built, to_world: grid.index_to_world, bounds: grid.bbox.unwrap() }
    }

    fn voxel(&self, voxel: IVec3) -> f64 {
        self.built.sample(0, voxel.as_dvec3() + 0.5, 0).into()
    }

    fn at(&self, world: DVec3) -> f64 {
        self.built.sample(0, self.to_world.inverse().transform_point3(world) + 0.5, 0).into()
    }

    /// Those of its bounding box, and this many more on each side.
    fn voxels(&self, margin: i32) -> impl Iterator<Item = IVec3> {
        let [min, max] = [self.bounds[0] - margin, self.bounds[1] + margin];
        let in_slice = move |z| (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec3::new(x, y, z)));
        (min.z..=max.z).flat_map(in_slice)
    }

    /// Of values that are given for each of this fog's voxels.
    fn psnr_of(&self, other: impl Fn(IVec3) -> f64) -> f64 {
        let peak = self.voxels(0).map(|voxel| self.voxel(voxel)).fold(0.0, f64::max);
        let squared: f64 = self.voxels(4).map(|voxel| (self.voxel(voxel) - other(voxel)).powi(2)).sum();
        10.0 * (peak * peak * self.voxels(0).count() as f64 / squared).log10()
    }

    fn psnr_of_field(&self, other: &Self) -> f64 {
        self.psnr_of(|voxel| other.at(self.to_world.transform_point3(voxel.as_dvec3())))
    }
}
