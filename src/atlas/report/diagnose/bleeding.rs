//! Why frames bleed.

use std::collections::BTreeMap;

use glam::Vec2Swizzles;
use rayon::prelude::*;

use super::{Case, CauseAndRemedy, Fault, FaultTally, Finding, FindingKind, Place, Remedy};
use crate::atlas::measure::MapBleed;
use crate::atlas::measure::explain::SampleExplanation;
use crate::atlas::sampling::footprint::Footprint;
use crate::atlas::sheet::sides;
use crate::atlas::{Compression, Frame, Map, TexelRect};
use crate::texture::rect::RectIndex;

/// Why one frame bleeds at one LOD.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum BleedCause {
    SwappedSize,
    OnlyRotated,
    Compression,
    OwnMips,
    PageSize,
    NarrowGutter,
}

/// What the sheet as a whole shows of why its frames bleed.
struct Clues<'a> {
    /// By page.
    rects: &'a [RectIndex<'a>],
    has_swapped_sizes: bool,
    do_only_rotated_bleed: bool,
}

impl Case<'_> {
    pub(super) fn bleeding(&self) -> Vec<Finding> {
        let in_worst_map = |place: Place| {
            let MapBleed { map, bleed } = self.measurement.frames[place.frame].worst_bleed(place.lod);
            Fault { place: Place { map, ..place }, size: bleed }
        };
        let faults: Vec<Fault> =
            self.places().map(in_worst_map).filter(|fault| fault.size > self.settings.threshold).collect();
        if faults.is_empty() {
            return Vec::new();
        }
        let rects: Vec<_> = (0..self.sheet.pages.len()).map(|page| self.sheet.rects_on(page)).collect();
        let rects: Vec<_> = rects.iter().map(|rects| RectIndex::new(rects)).collect();
        let clues = Clues {
            rects: &rects,
            has_swapped_sizes: self.has_swapped_sizes(&rects),
            do_only_rotated_bleed: self.do_only_rotated_bleed(&faults),
        };
        let causes: Vec<BleedCause> = faults.par_iter().map(|fault| self.cause_at(fault.place, &clues)).collect();
        let mut by_cause: BTreeMap<BleedCause, Vec<Fault>> = BTreeMap::new();
        for (cause, fault) in causes.into_iter().zip(faults) {
            by_cause.entry(cause).or_default().push(fault);
        }
        by_cause.into_iter().filter_map(|(cause, faults)| self.bleeding_from(cause, faults)).collect()
    }

    fn cause_at(&self, place: Place, clues: &Clues<'_>) -> BleedCause {
        let Frame { page, rect, rotation, .. } = self.sheet.frames[place.frame];
        let size = self.sheet.pages[page].size();
        let reach = |size| Footprint::reach(rect, size, place.lod);
        let reaches_another = |size| clues.rects[page].has_other(rect, reach(size));
        if clues.has_swapped_sizes && (rotation != 0 || reaches_another(size)) {
            return BleedCause::SwappedSize;
        }

        let measured = &self.measurement.frames[place.frame];
        let tint = if place.map == Map::Colour { measured.tint[place.lod as usize] } else { 0.0 };
        let in_plain_mips = measured.map(place.map).filtered_bleed[place.lod as usize].max(tint);
        if in_plain_mips <= self.settings.threshold {
            let is_compressed = self.sheet.pages[page].maps[&place.map].is_compressed()
                || self.measurement.conditions.compress != Compression::None;
            return if is_compressed { BleedCause::Compression } else { BleedCause::OwnMips };
        }

        let divisible = size.map(|side| side.next_multiple_of(1 << place.lod));
        if divisible != size && reach(divisible) != reach(size) && !reaches_another(divisible) {
            BleedCause::PageSize
        } else if clues.do_only_rotated_bleed {
            BleedCause::OnlyRotated
        } else {
            BleedCause::NarrowGutter
        }
    }

    /// Whether several rotated frames bleed, and none of several upright ones. `faults` come frame by frame.
    fn do_only_rotated_bleed(&self, faults: &[Fault]) -> bool {
        let frames = &self.sheet.frames;
        let are_all_rotated = faults.iter().all(|fault| frames[fault.place.frame].rotation != 0);
        let are_several = faults[0].place.frame != faults[faults.len() - 1].place.frame;
        are_all_rotated && are_several && frames.iter().filter(|frame| frame.rotation == 0).count() > 1
    }

    /// Whether rotated frames overlap others, and would overlap none with their sides swapped.
    fn has_swapped_sizes(&self, filed: &[RectIndex<'_>]) -> bool {
        let is_turned = |frame: &Frame| frame.rotation % 180 == 90;
        let swapped = |frame: &Frame| {
            if is_turned(frame) { TexelRect::sized(frame.rect.min, frame.rect.size().yx()) } else { frame.rect }
        };
        let fits_swapped = |page: usize| {
            let rects: Vec<_> = self.sheet.frames_on(page).map(|(_, frame)| swapped(frame)).collect();
            let filed = RectIndex::new(&rects);
            let size = self.sheet.pages[page].size();
            rects.iter().all(|rect| rect.max.cmple(size).all() && !filed.has_other(*rect, *rect))
        };
        self.sheet.frames.iter().any(|frame| is_turned(frame) && filed[frame.page].has_other(frame.rect, frame.rect))
            && (0..self.sheet.pages.len()).all(fits_swapped)
    }

    fn bleeding_from(&self, cause: BleedCause, faults: Vec<Fault>) -> Option<Finding> {
        let tally = FaultTally::count(faults)?;
        let mut diagnosis = self.diagnosis(cause, tally.worst.place);
        diagnosis.cause = format!("{} {}", diagnosis.cause, self.describe(tally.worst));
        Some(diagnosis.into_fault(tally.symptom("bleed", ""), tally.worst))
    }

    /// A sentence on which frame takes colour from which.
    fn describe(&self, fault: Fault) -> String {
        let Place { frame, lod, map } = fault.place;
        let frames = &self.sheet.frames;
        let explained = SampleExplanation::at_worst(self.sheet, self.measurement, fault.place);
        let culprit = match explained.and_then(|explained| explained.culprit) {
            Some(other) => format!("{:?}", frames[other].label()),
            None => "the gutter".to_owned(),
        };
        let is_tint = map == Map::Colour && self.measurement.frames[frame].tint[lod as usize] >= fault.size;
        let from = if is_tint { "from under the transparent texels round" } else { "from" };
        format!("At LOD {lod}, {:?} takes {map} {from} {culprit}.", frames[frame].label())
    }

    fn diagnosis(&self, cause: BleedCause, worst: Place) -> CauseAndRemedy {
        let max_lod = self.settings.max_lod;
        let step = 1 << max_lod;
        let repack = format!("Repack into cells aligned to {step} texels, with {} free on each side.", step / 2 + 1);
        match cause {
            BleedCause::SwappedSize => CauseAndRemedy {
                kind: FindingKind::RotatedFrames,
                cause: "Rotated frames overlap their neighbours: the metadata has their width and height the wrong \
                        way round."
                    .to_owned(),
                remedy: "Read it with their sides swapped (--swap-rotated), and repair it to write them rightly."
                    .to_owned(),
                change: Remedy::SwapRotated,
            },
            BleedCause::OnlyRotated => CauseAndRemedy {
                kind: FindingKind::RotatedFrames,
                cause: "Only rotated frames are wrong: the packer didn't turn their padding with them.".to_owned(),
                remedy: repack,
                change: Remedy::Repack,
            },
            BleedCause::Compression => CauseAndRemedy {
                kind: FindingKind::Compression,
                cause: "It is clean until it is compressed: frames share blocks, and a block has few colours."
                    .to_owned(),
                remedy: format!("Repack with cells aligned to the blocks of LOD {max_lod}."),
                change: Remedy::Repack,
            },
            BleedCause::OwnMips => CauseAndRemedy {
                kind: FindingKind::OwnMips,
                cause: "The gutter is wide enough, but the file's own mips have foreign colour in them.".to_owned(),
                remedy: "Repair it, which filters the mips again, frame by frame.".to_owned(),
                change: Remedy::Repair,
            },
            BleedCause::PageSize => CauseAndRemedy {
                kind: FindingKind::PageSize,
                cause: format!(
                    "The page is {}, which {} doesn't divide, so its mips slide against the UVs.",
                    sides(self.sheet.pages[self.sheet.frames[worst.frame].page].size()),
                    1 << worst.lod
                ),
                remedy: format!("Repack onto a page whose sides are multiples of {step}."),
                change: Remedy::Repack,
            },
            BleedCause::NarrowGutter => CauseAndRemedy {
                kind: FindingKind::NarrowGutter,
                cause: "The gutter is too narrow for the LOD.".to_owned(),
                remedy: repack,
                change: Remedy::Repack,
            },
        }
    }
}
