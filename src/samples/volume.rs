//! The Volume workspace's samples.

use super::{Sample, bundle, file};
use crate::open::Asset;
use crate::support::source::Bundle;
use crate::volume::SvtSettings;

pub const FILES: Bundle = bundle!["smoke_plume.vdb"];

pub const SAMPLES: &[Sample] = &[
    Sample {
        name: "Smoke plume",
        hint: "A healthy texture: the Bleed view stays dark at every mip.",
        asset: || smoke(SvtSettings::default()),
    },
    Sample {
        name: "Smoke without borders",
        hint: "A grid of seams, from whichever tile lies next in the atlas.",
        asset: || smoke(SvtSettings { border: 0, ..SvtSettings::default() }),
    },
    Sample {
        name: "Smoke without fringe tiles",
        hint: "Hard cuts where the smoke ends on a tile face; force a coarse mip.",
        asset: || smoke(SvtSettings { no_fringe: true, ..SvtSettings::default() }),
    },
];

fn smoke(settings: SvtSettings) -> Asset {
    Asset::Volume(file("sample:smoke_plume.vdb"), Some(settings))
}
