//! The Atlas workspace's samples.

use super::{Sample, bundle, file};
use crate::open::Asset;
use crate::support::source::Bundle;

pub const FILES: Bundle = bundle!["decals.json", "decals.png", "decals_clean.json", "decals_clean.png"];

pub const SAMPLES: &[Sample] = &[
    Sample {
        name: "Decals that bleed",
        hint: "Two texels of padding: step the LOD and watch neighbours creep in.",
        asset: || Asset::Atlas(file("sample:decals.json")),
    },
    Sample {
        name: "Decals with room",
        hint: "The same decals in aligned cells: clean to LOD 4.",
        asset: || Asset::Atlas(file("sample:decals_clean.json")),
    },
];
