//! The World workspace's samples.

use super::Sample;
use crate::open::Asset;
use crate::world::WorldSource;
use crate::world::source::Generator;

pub const SAMPLES: &[Sample] = &[Sample {
    name: "Generated terrain",
    hint: "Fly low behind a hill, or into a cave, and watch the drawn sections drop.",
    asset: || Asset::World(WorldSource::generated(Generator::Terrain, WorldSource::DEFAULT_SEED)),
}];
