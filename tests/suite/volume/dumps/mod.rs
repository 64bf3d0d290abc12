//! Another engine's page table and atlas, with no description and no source volume.

#[cfg(feature = "cli")]
mod commands;
pub mod engine;
pub mod field;
mod hard_cases;
mod layouts;
mod near_misses;
pub mod textures;

use std::path::PathBuf;

use glam::IVec3;
use seamscope::support::{Progress, Result, Source, Verdict};
use seamscope::volume::{self, BuiltSvt, DescribedBricks, VolumeReport};
use tempfile::TempDir;

use self::engine::{Dumped, Engine};
use self::field::{Dice, Field, Shape};

/// A dump on disk, and the volume that it is of.
pub struct Capture {
    pub folder: TempDir,
    pub field: Field,
    pub dumped: Dumped,
}

impl Capture {
    pub fn new(engine: &Engine, field: Field, dice: &mut Dice) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let dumped = engine.dump(&field, folder.path(), dice);
        Self { folder, field, dumped }
    }

    /// The same cloud every time, of 5x4x5 pages.
    pub fn of_cloud(engine: &Engine) -> Self {
        Self::of_shape(engine, Shape::Cloud, 1)
    }

    /// Of 5x4x5 pages.
    pub fn of_shape(engine: &Engine, shape: Shape, seed: u64) -> Self {
        let dice = &mut Dice::new(seed);
        Self::new(engine, Field::new(shape, IVec3::new(5, 4, 5) * engine.tile, dice), dice)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn describe(&self) -> Result<DescribedBricks> {
        let files: Vec<Source> = self.dumped.files.iter().map(Source::from).collect();
        volume::describe_bricks(&files, &Default::default(), &Progress::default())
    }

    /// Described, and opened again from the `svt.json` that this writes.
    pub fn build(&self) -> Result<BuiltSvt> {
        self.describe()?.best.write(&self.path("svt.json"))?;
        volume::build(&super::open(self.path("svt.json"))?, &Default::default(), &Progress::default())
    }
}

fn check(built: &BuiltSvt) -> VolumeReport {
    volume::check(built, None, &Default::default(), &Progress::default()).unwrap()
}

fn faults(report: &VolumeReport) -> Vec<String> {
    report.findings.iter().filter(|finding| finding.fails).map(|finding| finding.kind.to_string()).collect()
}

/// The layout is found, and the engine's bug, if it has one, is the only fault.
#[track_caller]
fn assert_found(engine: &Engine, capture: &Capture) {
    let found = capture.describe().unwrap_or_else(|error| panic!("{error}\n{engine:?}"));
    assert_eq!([found.best.tile, found.best.slot], [engine.tile as u32, engine.side() as u32], "{engine:?}");
    let report = check(&capture.build().unwrap());
    assert_eq!(faults(&report), Vec::from_iter(engine.bug.map(|bug| bug.to_string())), "{engine:?}");
    assert_ne!(report.verdict, Verdict::NotChecked, "{engine:?}");
}
