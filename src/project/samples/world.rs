//! The World workspace's samples.

use super::Sample;
use crate::project::asset::Asset;
use crate::world::WorldSource;
use crate::world::source::Generator;

pub(crate) const SAMPLES: &[Sample] = &[
    Sample {
        name: "Generated terrain",
        hint: "Press T for the tour, C for another culler, or X to freeze the frame and fly round it.",
        asset: || Asset::World(WorldSource::generated(Generator::Terrain, WorldSource::DEFAULT_SEED)),
    },
    Sample {
        name: "Generated town",
        hint: "Walls one block thick: far off, the outline finds no cubes in them, while the sweep still closes.",
        asset: || Asset::World(WorldSource::generated(Generator::Town, WorldSource::DEFAULT_SEED)),
    },
];
