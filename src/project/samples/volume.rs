//! The Volume workspace's samples: a healthy one, and one for each fault.

use super::{Sample, file};
use crate::project::asset::Asset;
use crate::volume::SvtSettings;
use crate::volume::{BorderFill, MipSource, Precision};

pub(crate) const SAMPLES: &[Sample] = &[
    Sample {
        name: "Smoke plume",
        hint: "The Bleed view stays dark at every mip, until you switch something on in Faults.",
        asset: || smoke(|_| ()),
    },
    Sample {
        name: "Fireball sequence",
        hint: "Eight frames of smoke and flames: press P to play, and see what each streams in the Timeline.",
        asset: || Asset::Volume(file("sample:fireball_06.vdb"), None),
    },
    Sample {
        name: "No border",
        hint: "A grid of seams, from whichever tile lies next in the atlas.",
        asset: || smoke(|settings| settings.border = Some(0)),
    },
    Sample {
        name: "Clamped borders",
        hint: "Steps at tile faces, where each tile repeats its own edge; a coarse mip makes them plain.",
        asset: || smoke(|settings| settings.border_fill = BorderFill::Clamp),
    },
    Sample {
        name: "Zero borders",
        hint: "Dark lines at tile faces, where the density dips by half.",
        asset: || smoke(|settings| settings.border_fill = BorderFill::Zero),
    },
    Sample {
        name: "No fringe tiles",
        hint: "Hard cuts where the smoke ends on a tile face; Go to the worst shows one.",
        asset: || smoke(|settings| settings.no_fringe = true),
    },
    Sample {
        name: "Mips from the atlas",
        hint: "Press ]: mip 1 is shifted, and from mip 2 on unrelated tiles mix.",
        asset: || smoke(|settings| settings.mips = MipSource::Atlas),
    },
    Sample {
        name: "Half-texel offset",
        hint: "Every sample is shifted, and the border's slack is gone: add any error in Faults and seams appear.",
        asset: || smoke(|settings| settings.sampling.half_texel = true),
    },
    Sample {
        name: "Coordinates in f16",
        hint: "Fine terraces in the Bleed view, which grow with the atlas; compare the rounding in Faults with f32's.",
        asset: || smoke(|settings| settings.sampling.coordinates = Precision::F16),
    },
    Sample {
        name: "Coordinates past the border",
        hint: "Hairline seams where an added error reads the next tile; Clamp to the slot, in Faults, stops that.",
        asset: || smoke(|settings| settings.sampling.coordinate_error = 0.9),
    },
    Sample {
        name: "Steps that restart",
        hint: "Every sample is right, but each brick's last step overshoots it. Raise Step, in Settings, to see the grid.",
        asset: || smoke(|settings| settings.sampling.restart_steps = true),
    },
    Sample {
        name: "Mixed resident mips",
        hint: "Sharp tiles beside blurred ones. That is streaming, not bleeding: see the Fallback view.",
        asset: || smoke(|settings| settings.sampling.resident = Some(2.5)),
    },
    Sample {
        name: "unorm8 clamped to 0..1",
        hint: "The dense core is cut off at 1: see the Quantisation view, and the Wipe.",
        asset: || smoke(|settings| settings.unit_range = true),
    },
];

fn smoke(fault: fn(&mut SvtSettings)) -> Asset {
    let mut settings = SvtSettings::default();
    fault(&mut settings);
    Asset::Volume(file("sample:smoke_plume.vdb"), Some(settings))
}
