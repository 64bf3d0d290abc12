//! The built-in samples. `tools/make_samples.py` makes their files.

mod atlas;
mod volume;
mod world;

use std::path::Path;

use super::{Asset, Subject};
use crate::project;
use crate::support::Source;
use crate::support::source::Bundle;

/// Files of `sample_data/`, compiled in.
macro_rules! bundle {
    ($($name:literal),* $(,)?) => { &[$(($name, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/sample_data/", $name)))),*] };
}
use bundle;

pub static BUNDLES: [Bundle; 2] = [volume::FILES, atlas::FILES];

#[derive(Debug)]
pub struct Sample {
    /// Unlike that of any other sample.
    pub name: &'static str,
    /// What to look for.
    pub hint: &'static str,
    pub asset: fn() -> Asset,
}

impl PartialEq for Sample {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Sample {
    /// The first is what the subject's workspace starts with.
    pub fn of(subject: Subject) -> &'static [Self] {
        match subject {
            Subject::Volume => volume::SAMPLES,
            Subject::Atlas => atlas::SAMPLES,
            Subject::World => world::SAMPLES,
        }
    }
}

/// A path such as `sample:decals.json`.
fn file(path: &str) -> Source {
    project::source_at(Path::new(path))
}
