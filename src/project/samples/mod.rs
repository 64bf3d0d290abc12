//! The built-in samples.

mod atlas;
mod volume;
mod world;

use std::path::Path;

use super::asset::Asset;
use super::built_in::source_at;
use super::subject::Subject;
use crate::support::Source;

/// An entry of the Samples menu.
#[derive(Debug)]
pub struct Sample {
    /// Unlike that of any other sample.
    pub name: &'static str,
    /// What to look for.
    pub hint: &'static str,
    /// Makes what it opens.
    pub asset: fn() -> Asset,
}

impl PartialEq for Sample {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Sample {
    /// The first is what the subject's workspace starts with.
    pub fn for_subject(subject: Subject) -> &'static [Self] {
        match subject {
            Subject::Volume => volume::SAMPLES,
            Subject::Atlas => atlas::SAMPLES,
            Subject::World => world::SAMPLES,
        }
    }
}

/// A path such as `sample:decals.json`.
fn file(path: &str) -> Source {
    source_at(Path::new(path))
}
