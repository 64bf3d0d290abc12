//! Measurements put into words: the symptom, the cause and the remedy.

pub(crate) mod size;
mod words;

use glam::IVec3;
use serde::Serialize;
use strum::VariantArray;

use self::words::FindingWords;
use super::diagnosis::CauseDetails;
use super::{Seam, SeamCause, SvtChange};
use crate::support::finding::Finding;
use crate::support::{FindingKinds, text};
use crate::volume::bricks::description::BrickLayout;
use crate::volume::cost::QuantisationLoss;
use crate::volume::grid::bounds::face_name;
use crate::volume::svt::{Channel, TexelFormat};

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
    /// A grid can't share the texture, and is costed as one of its own. A note.
    GridLeftOut,
    /// The frame lacks a grid that others of its sequence have. A note.
    MissingGrid,
    /// A plain 3D texture would take less of the GPU's memory. A note.
    DenseIsSmaller,
    /// Data lies on the volume's bounds, which a clamping sampler stretches outwards. A note.
    TouchesBounds,
    /// The `svt.json` doesn't fit its textures, so nothing was checked.
    WrongDescription,
    /// Samples differ from the true volume. It goes by the name of its cause.
    #[serde(untagged)]
    #[strum(transparent)]
    Seam(SeamCause),
}

impl VolumeFindingKind {
    /// Whether a frame's size and its list of grids give it, so that a sequence has it with no frame checked.
    pub(crate) fn is_of_size(self) -> bool {
        matches!(self, Self::OverBudget | Self::GridLeftOut | Self::MissingGrid | Self::DenseIsSmaller)
    }
}

impl FindingKinds for VolumeFindingKind {
    /// Not the wrong description, which keeps a volume from being checked whatever is waived.
    fn all() -> Vec<Self> {
        let others = [
            Self::Clipped,
            Self::RoundedAway,
            Self::PlainImport,
            Self::OverBudget,
            Self::GridLeftOut,
            Self::MissingGrid,
            Self::DenseIsSmaller,
            Self::TouchesBounds,
        ];
        SeamCause::VARIANTS.iter().copied().map(Self::Seam).chain(others).collect()
    }
}

/// Rounding alone stays below this share of a channel's total.
const NOTABLE_LOSS: f32 = 0.01;

/// One finding for each cause among `seams`, which come worst first.
pub(crate) fn from_seams(seams: &[&Seam], details: &CauseDetails) -> Vec<VolumeFinding> {
    let mut findings = Vec::new();
    for &cause in SeamCause::VARIANTS {
        let with_cause = || seams.iter().copied().filter(|seam| seam.cause == cause);
        let Some(size) = with_cause().map(|seam| seam.error).reduce(f32::max) else { continue };
        // Pages that only suffer from a neighbour are not where the user should look.
        let has_culprit = with_cause().any(|seam| !seam.is_knock_on);
        let culprits = || with_cause().filter(|seam| !has_culprit || !seam.is_knock_on);
        let Some(&worst) = culprits().next() else { continue };
        let pages = text::counted(culprits().count(), "page");
        let has_slot = !matches!(cause, SeamCause::MissingTile | SeamCause::NoFringe);
        let slot = if has_slot { format!(", in slot {}", worst.slot.0) } else { String::new() };
        let place = format!("page {} of mip {}{slot}", worst.page.index, worst.mip);
        let FindingWords { symptom, explanation, remedy, change } = words::for_cause(cause);
        let detail = details.get(&cause).map(|detail| format!(" {detail}")).unwrap_or_default();
        findings.push(VolumeFinding {
            kind: VolumeFindingKind::Seam(cause),
            fails: cause != SeamCause::Streaming,
            symptom: format!("{symptom} in {pages}, up to {} of the range", text::percent(size)),
            size,
            cause: format!("{explanation}{detail} The worst is {place}."),
            remedy: remedy.to_owned(),
            place: Some(worst),
            change,
        });
    }
    findings
}

/// For the loss of a channel as it is stored.
pub(crate) fn from_loss(loss: &QuantisationLoss, coding: &Channel) -> Option<VolumeFinding> {
    let total = text::percent(loss.density_lost.max(0.0));
    let voxels = text::counted(loss.voxels_zeroed as usize, "voxel");
    let symptom = format!("{} loses {total} of its total, and {voxels}", loss.channel);
    let size = loss.density_lost.max(loss.worst).min(1.0);
    // A fitted unorm8 is never off by much more than half a step.
    if loss.worst > 1.0 / 255.0 && coding.format != TexelFormat::Bc4 {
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
            cause: format!("Its faintest voxels round to the background in {}.", coding.format),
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

/// `faces` are those with data, each with its largest value as a share of the range.
pub(crate) fn from_data_on_bounds(faces: &[(IVec3, f32)]) -> Option<VolumeFinding> {
    let size = faces.iter().map(|(_, largest)| *largest).reduce(f32::max)?;
    let names = text::list(faces.iter().map(|(side, _)| face_name(*side)));
    Some(VolumeFinding {
        kind: VolumeFindingKind::TouchesBounds,
        fails: false,
        symptom: format!(
            "Data touches the volume's bounds at {names}, with up to {} of the range",
            text::percent(size)
        ),
        size,
        cause: "A sampler that clamps repeats those voxels, so a ray that runs past the bounds draws them as streaks."
            .to_owned(),
        remedy: "End each ray at the bounds, or leave a voxel of background all round the data.".to_owned(),
        place: None,
        change: None,
    })
}

/// `better` is the layout that would fit, if one does.
pub(crate) fn from_misfit(described: &BrickLayout, better: Option<&BrickLayout>) -> VolumeFinding {
    let has_other_tiles = |better: &BrickLayout| better.tile_words() != described.tile_words();
    let (cause, remedy) = match better {
        Some(better) => (
            if has_other_tiles(better) {
                format!("As {} the bricks don't join up, and {} would.", described.tile_words(), better.tile_words())
            } else {
                "The tiles are as described, but the bricks join up only if they are found in another way.".to_owned()
            },
            format!("Describe them as {}. `volume describe` writes that svt.json.", better.words()),
        ),
        None => (
            format!("As {} the bricks don't join up, and no other layout was found.", described.tile_words()),
            "Check the entry's fields, and that both textures are from the same frame, with every slice.".to_owned(),
        ),
    };
    VolumeFinding {
        kind: VolumeFindingKind::WrongDescription,
        fails: false,
        symptom: "The description doesn't fit the data".to_owned(),
        size: 1.0,
        cause,
        remedy,
        place: None,
        change: None,
    }
}
