//! Measurements put into words: the symptom, the cause and the remedy.

use serde::Serialize;
use strum::VariantArray;

use super::{Seam, SeamCause, SvtChange};
use crate::support::finding::Finding;
use crate::support::text;
use crate::volume::cost::{QuantisationLoss, SvtBytes};

/// One thing that a volume's check found.
pub type VolumeFinding = Finding<VolumeFindingKind, Seam, SvtChange>;

/// What was found. It is displayed, and written to JSON, as a name such as `no_border` or `over_budget`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum VolumeFindingKind {
    /// A channel is clamped to 0..1, and has values outside that.
    Clipped,
    /// In 8 bits, a channel's faintest voxels become background. A note.
    RoundedAway,
    /// An engine that imported a channel as 0..1 unorm8 would clip it. A note.
    PlainImport,
    /// The frame streams more than the budget.
    OverBudget,
    /// Samples differ from the true volume. It goes by the name of its cause.
    #[serde(untagged)]
    #[strum(transparent)]
    Seam(SeamCause),
}

/// Rounding alone stays below this share of a channel's total.
const NOTABLE_LOSS: f32 = 0.01;

/// One finding for each cause among `seams`, which come worst first.
pub(crate) fn from_seams(seams: &[&Seam]) -> Vec<VolumeFinding> {
    let mut findings = Vec::new();
    for &cause in SeamCause::VARIANTS {
        let has_cause = |seam: &&&Seam| seam.cause == cause;
        let Some(&&worst) = seams.iter().find(has_cause) else { continue };
        let pages = text::counted(seams.iter().filter(has_cause).count(), "page");
        let place = format!("page {} of mip {}, in slot {}", worst.page.index, worst.mip, worst.slot.0);
        let FindingWords { symptom, explanation, remedy, change } = diagnosis(cause);
        findings.push(VolumeFinding {
            kind: VolumeFindingKind::Seam(cause),
            fails: cause != SeamCause::Streaming,
            symptom: format!("{symptom} in {pages}, up to {} of the range", text::percent(worst.error)),
            size: worst.error,
            cause: format!("{explanation} The worst is {place}."),
            remedy: remedy.to_owned(),
            place: Some(worst),
            change,
        });
    }
    findings
}

/// What is seen, why, and what to do.
struct FindingWords {
    symptom: &'static str,
    explanation: &'static str,
    remedy: &'static str,
    change: Option<SvtChange>,
}

fn diagnosis(cause: SeamCause) -> FindingWords {
    const COPY_BORDERS: &str = "Copy each border from the neighbouring pages' voxels.";
    const SAMPLE_EXACTLY: &str = "Sample at slot * (T + 2B) + B + f * T, in 32-bit floats.";
    match cause {
        SeamCause::NoBorder => FindingWords {
            symptom: "Seams",
            explanation: "Tiles have no border, so filtering at a face reads whichever tile lies next in the atlas.",
            remedy: "Give each tile a border of 1 voxel.",
            change: Some(SvtChange::AddBorder),
        },
        SeamCause::ZeroBorder => FindingWords {
            symptom: "Dark lines",
            explanation: "Borders are zero where the neighbours have data.",
            remedy: COPY_BORDERS,
            change: Some(SvtChange::CopyBorders),
        },
        SeamCause::ClampedBorder => FindingWords {
            symptom: "Steps",
            explanation: "Borders repeat the tile's own edge, and not its neighbour's.",
            remedy: COPY_BORDERS,
            change: Some(SvtChange::CopyBorders),
        },
        SeamCause::StaleBorder => FindingWords {
            symptom: "Seams",
            explanation: "Borders hold values that are neither the neighbour's, the tile's own nor zero: \
                they are stale, or from the wrong place.",
            remedy: "Copy a border again whenever a neighbouring tile changes.",
            change: None,
        },
        SeamCause::NoFringe => FindingWords {
            symptom: "Hard cuts",
            explanation: "Pages next to the data have no fringe tile, so the data ends at a tile face \
                instead of fading out.",
            remedy: "Keep every tile whose border has data, even if its inside has none.",
            change: Some(SvtChange::KeepFringe),
        },
        SeamCause::MissingTile => FindingWords {
            symptom: "Holes",
            explanation: "Pages are empty where the source has data.",
            remedy: "Keep every tile that has data, however little.",
            change: None,
        },
        SeamCause::WrongTile => FindingWords {
            symptom: "Wrong values",
            explanation: "The insides of tiles differ from the source.",
            remedy: "Check the origin, the scale and bias, and that the source is the same frame; \
                at coarser mips, the mip filter.",
            change: None,
        },
        SeamCause::DirtyBackground => FindingWords {
            symptom: "Haze",
            explanation: "Slot 0, which every empty page reads, isn't all background.",
            remedy: "Clear slot 0, border included.",
            change: None,
        },
        SeamCause::BadEntry => FindingWords {
            symptom: "Bad entries",
            explanation: "Entries point outside the atlas, or at a mip that they can't have.",
            remedy: "Check the entry's bit fields and the atlas's size.",
            change: None,
        },
        SeamCause::AtlasMips => FindingWords {
            symptom: "Blocks and shifts at coarse mips",
            explanation: "The mips were made from the atlas, where unrelated tiles lie side by side.",
            remedy: "Make the mips from the volume, then tile each with its own borders.",
            change: Some(SvtChange::MipsFromVolume),
        },
        SeamCause::HalfTexel => FindingWords {
            symptom: "Shifted samples",
            explanation: "Every sample is half a texel off, which also uses up all of the border's slack.",
            remedy: SAMPLE_EXACTLY,
            change: Some(SvtChange::ExactCoordinates),
        },
        SeamCause::CoordinatesOff => FindingWords {
            symptom: "Hairlines",
            explanation: "Atlas coordinates are off, though they stay within their own slot.",
            remedy: SAMPLE_EXACTLY,
            change: Some(SvtChange::ExactCoordinates),
        },
        SeamCause::CoordinatesPastBorder => FindingWords {
            symptom: "Hairlines",
            explanation: "Atlas coordinates are off by more than the border's slack, and read other tiles.",
            remedy: SAMPLE_EXACTLY,
            change: Some(SvtChange::ExactCoordinates),
        },
        SeamCause::Streaming => FindingWords {
            symptom: "Blurred tiles",
            explanation: "This is streaming, not bleeding: these tiles aren't resident, so a coarser mip stands in \
                and steps show beside sharp tiles.",
            remedy: "Raise the memory budget, or wait for the tiles.",
            change: Some(SvtChange::KeepAllResident),
        },
    }
}

/// For the loss of a channel as it is stored.
pub(crate) fn from_loss(loss: &QuantisationLoss) -> Option<VolumeFinding> {
    let total = text::percent(loss.density_lost.max(0.0));
    let voxels = text::counted(loss.voxels_zeroed as usize, "voxel");
    let symptom = format!("{} loses {total} of its total, and {voxels}", loss.channel);
    let size = loss.density_lost.max(loss.worst).min(1.0);
    // A fitted unorm8 is never off by much more than half a step.
    if loss.worst > 1.0 / 255.0 {
        Some(VolumeFinding {
            kind: VolumeFindingKind::Clipped,
            fails: true,
            symptom,
            size,
            cause: "Its values are clamped to 0..1 in 8 bits, and they don't lie in that range.".to_owned(),
            remedy: "Fit a scale and bias to the range, or store f16.".to_owned(),
            place: None,
            change: Some(SvtChange::FitRange),
        })
    } else if loss.density_lost > NOTABLE_LOSS {
        Some(VolumeFinding {
            kind: VolumeFindingKind::RoundedAway,
            fails: false,
            symptom,
            size,
            cause: "Its faintest voxels round to the background in 8 bits.".to_owned(),
            remedy: "Store it as f16.".to_owned(),
            place: None,
            change: Some(SvtChange::StoreAsF16),
        })
    } else {
        None
    }
}

/// For the loss that a channel would have if it were clamped to 0..1.
pub(crate) fn from_plain_import(loss: &QuantisationLoss, [low, high]: [f32; 2]) -> Option<VolumeFinding> {
    let total = text::percent(loss.density_lost);
    (loss.density_lost > NOTABLE_LOSS).then(|| VolumeFinding {
        kind: VolumeFindingKind::PlainImport,
        fails: false,
        symptom: format!("A plain 0..1 unorm8 import would lose {total} of {}", loss.channel),
        size: loss.density_lost,
        cause: format!("Its values run from {} to {}. Here nothing is clipped.", text::value(low), text::value(high)),
        remedy: "In an engine, import it as f16, or remap its range.".to_owned(),
        place: None,
        change: None,
    })
}

pub(crate) fn from_budget(bytes: &SvtBytes, megabytes: f32) -> Option<VolumeFinding> {
    let streamed = text::bytes(bytes.streamed);
    bytes.is_over_budget(megabytes).then(|| VolumeFinding {
        kind: VolumeFindingKind::OverBudget,
        fails: true,
        symptom: format!("This frame streams {streamed}, past the budget of {} MB", text::value(megabytes)),
        size: 1.0 - bytes.share_of_budget(megabytes).recip(),
        cause: "A frame streams its occupancy bits and every voxel that isn't background, at every mip.".to_owned(),
        remedy: "Store unorm8, leave out grids that aren't rendered, or lower the resolution.".to_owned(),
        place: None,
        change: Some(SvtChange::StoreAsUnorm8),
    })
}
