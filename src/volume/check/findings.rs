//! Measurements put into words: the symptom, the cause and the remedy.

use super::cause::SeamCause;
use super::quantisation::QuantisationLoss;
use super::seam::Seam;
use crate::support::{finding, text};
use crate::volume::SvtSettings;
use crate::volume::svt::TexelFormat;
use crate::volume::svt::settings::{BorderFill, MipSource, SvtSampling};

pub type Finding = finding::Finding<&'static str, Seam, SvtSettings>;

/// Rounding alone stays below this share of a channel's total.
const NOTABLE_LOSS: f32 = 0.01;

/// One finding for each cause among `seams`, which come worst first.
pub fn of_seams(seams: &[&Seam], settings: &SvtSettings) -> Vec<Finding> {
    let of_cause = |cause: &SeamCause| {
        let mut matching = seams.iter().filter(|seam| seam.cause == *cause);
        let worst = **matching.next()?;
        let (symptom, explanation, remedy) = words(*cause);
        let place = format!("page {} of mip {}, in slot {}", worst.page.index, worst.mip, worst.slot.0);
        Some(Finding {
            kind: cause.into(),
            fails: *cause != SeamCause::Streaming,
            symptom: format!(
                "{symptom} in {}, up to {} of the range",
                text::counted(matching.count() + 1, "page"),
                text::percent(worst.error)
            ),
            size: worst.error,
            cause: format!("{explanation} The worst is {place}."),
            remedy: remedy.to_owned(),
            place: Some(worst),
            change: Some(cured(*cause, settings.clone())).filter(|cured| cured != settings),
        })
    };
    <SeamCause as strum::VariantArray>::VARIANTS.iter().filter_map(of_cause).collect()
}

/// What is seen, why, and what to do.
fn words(cause: SeamCause) -> (&'static str, &'static str, &'static str) {
    const COPY: &str = "Copy each border from the neighbouring pages' voxels.";
    const EXACT: &str = "Sample at slot * (T + 2B) + B + f * T, in 32-bit floats.";
    match cause {
        SeamCause::NoBorder => (
            "Seams",
            "Tiles have no border, so filtering at a face reads whichever tile lies next in the atlas.",
            "Give each tile a border of 1 voxel.",
        ),
        SeamCause::ZeroBorder | SeamCause::ZeroOrClampedBorder => {
            ("Dark lines", "Borders are zero where the neighbours have data.", COPY)
        }
        SeamCause::ClampedBorder => ("Steps", "Borders repeat the tile's own edge, and not its neighbour's.", COPY),
        SeamCause::StaleBorder => (
            "Seams",
            "Borders hold values that are neither the neighbour's, the tile's own nor zero: they are stale, or from the wrong place.",
            "Copy a border again whenever a neighbouring tile changes.",
        ),
        SeamCause::NoFringe => (
            "Hard cuts",
            "Pages next to the data have no fringe tile, so the data ends at a tile face instead of fading out.",
            "Keep every tile whose border has data, even if its inside has none.",
        ),
        SeamCause::MissingTile => {
            ("Holes", "Pages are empty where the source has data.", "Keep every tile that has data, however little.")
        }
        SeamCause::WrongTile => (
            "Wrong values",
            "The insides of tiles differ from the source.",
            "Check the origin, the scale and bias, and that the source is the same frame; at coarser mips, the mip filter.",
        ),
        SeamCause::DirtyBackground => {
            ("Haze", "Slot 0, which every empty page reads, isn't all background.", "Clear slot 0, border included.")
        }
        SeamCause::BadEntry => (
            "Bad entries",
            "Entries point outside the atlas, or at a mip that they can't have.",
            "Check the entry's bit fields and the atlas's size.",
        ),
        SeamCause::AtlasMips => (
            "Blocks and shifts at coarse mips",
            "The mips were made from the atlas, where unrelated tiles lie side by side.",
            "Make the mips from the volume, then tile each with its own borders.",
        ),
        SeamCause::HalfTexel => (
            "Shifted samples",
            "Every sample is half a texel off, which also uses up all of the border's slack.",
            EXACT,
        ),
        SeamCause::CoordinatesOff => {
            ("Hairlines", "Atlas coordinates are off, though they stay within their own slot.", EXACT)
        }
        SeamCause::CoordinatesPastBorder => {
            ("Hairlines", "Atlas coordinates are off by more than the border's slack, and read other tiles.", EXACT)
        }
        SeamCause::Streaming => (
            "Blurred tiles",
            "This is streaming, not bleeding: these tiles aren't resident, so a coarser mip stands in and steps show beside sharp tiles.",
            "Raise the memory budget, or wait for the tiles.",
        ),
    }
}

fn cured(cause: SeamCause, mut settings: SvtSettings) -> SvtSettings {
    let sampling = settings.sampling;
    match cause {
        SeamCause::NoBorder => settings.border = settings.border.max(1),
        SeamCause::ZeroBorder | SeamCause::ClampedBorder | SeamCause::ZeroOrClampedBorder => {
            settings.border_fill = BorderFill::Copy
        }
        SeamCause::NoFringe => settings.no_fringe = false,
        SeamCause::AtlasMips => settings.mips = MipSource::Volume,
        SeamCause::HalfTexel | SeamCause::CoordinatesOff | SeamCause::CoordinatesPastBorder => {
            settings.sampling =
                SvtSampling { addressing: sampling.addressing, resident: sampling.resident, ..SvtSampling::EXACT };
        }
        SeamCause::Streaming => settings.sampling.resident = None,
        SeamCause::StaleBorder
        | SeamCause::MissingTile
        | SeamCause::WrongTile
        | SeamCause::DirtyBackground
        | SeamCause::BadEntry => {}
    }
    settings
}

/// For the loss of a channel as it is stored.
pub fn of_loss(loss: &QuantisationLoss, settings: &SvtSettings) -> Option<Finding> {
    // A fitted unorm8 is never off by much more than half a step.
    let is_clipped = loss.worst > 1.0 / 255.0;
    let (kind, cause, remedy, cured) = if is_clipped {
        let cured = SvtSettings { unit_range: false, ..settings.clone() };
        (
            "clipped",
            "Its values are clamped to 0..1 in 8 bits, and they don't lie in that range.",
            "Fit a scale and bias to the range, or store f16.",
            cured,
        )
    } else {
        let cured = SvtSettings { format: TexelFormat::F16, format_b: None, unit_range: false, ..settings.clone() };
        ("rounded_away", "Its faintest voxels round to the background in 8 bits.", "Store it as f16.", cured)
    };
    (is_clipped || loss.density_lost > NOTABLE_LOSS).then(|| Finding {
        kind,
        fails: is_clipped,
        symptom: format!(
            "{} loses {} of its total, and {}",
            loss.channel,
            text::percent(loss.density_lost.max(0.0)),
            text::counted(loss.voxels_zeroed as usize, "voxel")
        ),
        size: loss.density_lost.max(loss.worst).min(1.0),
        cause: cause.to_owned(),
        remedy: remedy.to_owned(),
        place: None,
        change: Some(cured).filter(|cured| cured != settings),
    })
}

/// For the loss that a channel would have if it were clamped to 0..1.
pub fn of_plain_import(loss: &QuantisationLoss, [low, high]: [f32; 2]) -> Option<Finding> {
    (loss.density_lost > NOTABLE_LOSS).then(|| Finding {
        kind: "plain_import",
        fails: false,
        symptom: format!(
            "A plain 0..1 unorm8 import would lose {} of {}",
            text::percent(loss.density_lost),
            loss.channel
        ),
        size: loss.density_lost,
        cause: format!("Its values run from {} to {}. Here nothing is clipped.", text::value(low), text::value(high)),
        remedy: "In an engine, import it as f16, or remap its range.".to_owned(),
        place: None,
        change: None,
    })
}

pub fn of_budget(streamed_bytes: u64, megabytes: f32, settings: &SvtSettings) -> Option<Finding> {
    let used = streamed_bytes as f32 / (megabytes * 1e6);
    let smaller = SvtSettings { format: TexelFormat::Unorm8, format_b: None, ..settings.clone() };
    (used > 1.0).then(|| Finding {
        kind: "over_budget",
        fails: true,
        symptom: format!(
            "This frame streams {}, past the budget of {} MB",
            text::bytes(streamed_bytes),
            text::value(megabytes)
        ),
        size: 1.0 - used.recip(),
        cause: "A frame streams its occupancy bits and every voxel that isn't background, at every mip.".to_owned(),
        remedy: "Store unorm8, leave out grids that aren't rendered, or lower the resolution.".to_owned(),
        place: None,
        change: Some(smaller).filter(|smaller| smaller != settings),
    })
}
