//! Findings that a frame's size and its list of grids give, with no texture built.

use super::{VolumeFinding, VolumeFindingKind};
use crate::support::text;
use crate::volume::cost::{FrameSize, OtherTexture};

/// More other textures than this share one finding.
const MOST_TEXTURES_NOTED: usize = 4;

/// `budget` is in megabytes.
pub(crate) fn from_size(size: &FrameSize, budget: Option<f32>) -> Vec<VolumeFinding> {
    let mut found = Vec::new();
    if let Some(megabytes) = budget.filter(|megabytes| size.is_over_budget(*megabytes)) {
        found.push(over_budget("This frame streams", size.streamed(), megabytes));
    }
    if size.other_textures.len() > MOST_TEXTURES_NOTED {
        found.push(left_out(&size.other_textures));
    } else {
        found.extend(size.other_textures.chunks(1).map(left_out));
    }
    found.extend(size.missing_grids.iter().map(|grid| missing_grid("This frame has", grid)));
    found
}

/// `lead_in` is the symptom's words before the size.
pub(crate) fn over_budget(lead_in: &str, streamed: u64, megabytes: f32) -> VolumeFinding {
    VolumeFinding {
        kind: VolumeFindingKind::OverBudget,
        fails: true,
        symptom: format!("{lead_in} {}, past the budget of {} MB", text::bytes(streamed), text::value(megabytes)),
        size: (1.0 - megabytes * 1e6 / streamed as f32).max(0.0),
        cause: "A frame streams its occupancy bits and every voxel that isn't background, at every mip.".to_owned(),
        remedy: "Fit it to the budget, or leave out grids that aren't rendered.".to_owned(),
        place: None,
        change: None,
    }
}

/// `lead_in` is the symptom's words before "no density".
pub(crate) fn missing_grid(lead_in: &str, grid: &str) -> VolumeFinding {
    note(
        VolumeFindingKind::MissingGrid,
        format!("{lead_in} no {grid}"),
        "Other frames have it. Here it counts as empty, so whatever is drawn from it drops out.".to_owned(),
        "Export the sequence again with the same grids in every frame.",
    )
}

/// There is at least one.
fn left_out(textures: &[OtherTexture]) -> VolumeFinding {
    let streamed: Option<u64> = textures.iter().map(|texture| Some(texture.bytes?.streamed)).sum();
    let cost = match streamed {
        Some(bytes) => format!("which streams {}", text::bytes(bytes)),
        None => "which is past a limit".to_owned(),
    };
    let grids = text::first_few(textures.iter().flat_map(|texture| &texture.grids));
    let symptom = match textures.len() {
        1 => format!("Another texture is needed for {grids}, {cost}"),
        count => format!("A set of {} more textures is needed for {grids}, {cost}", text::count(count)),
    };
    note(
        VolumeFindingKind::GridLeftOut,
        symptom,
        format!("{} It counts towards the budget, but its seams aren't checked.", textures[0].reason),
        "Import it as an asset of its own, and choose its grid to check it. Leave it out if it isn't rendered.",
    )
}

/// From the bytes that the GPU holds either way. A saving of under a megabyte isn't worth a note.
pub(crate) fn dense_is_smaller(sparse: u64, dense: u64) -> Option<VolumeFinding> {
    const NOTABLE_SAVING: u64 = 1_000_000;
    (sparse > dense + NOTABLE_SAVING).then(|| VolumeFinding {
        size: 1.0 - dense as f32 / sparse as f32,
        ..note(
            VolumeFindingKind::DenseIsSmaller,
            format!("A dense texture would be smaller: {} against {}", text::bytes(dense), text::bytes(sparse)),
            "Borders and part-filled tiles take more of the GPU's memory than the empty space would.".to_owned(),
            "Use a plain 3D texture, or try another tile size.",
        )
    })
}

fn note(kind: VolumeFindingKind, symptom: String, cause: String, remedy: &str) -> VolumeFinding {
    VolumeFinding {
        kind,
        fails: false,
        symptom,
        size: 0.0,
        cause,
        remedy: remedy.to_owned(),
        place: None,
        change: None,
    }
}
