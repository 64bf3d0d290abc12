//! Why frames bleed. Each frame is counted once, under the cause at the first LOD at which it bleeds.

use std::collections::BTreeMap;

use glam::Vec2Swizzles;
use rayon::prelude::*;

use super::{Case, CauseAndRemedy, Fault, FaultTally, Finding, FindingKind, Place, Remedy};
use crate::atlas::measure::MapBleed;
use crate::atlas::measure::explain::{self, Giver, SampleExplanation, Suspects};
use crate::atlas::sampling::footprint::Footprint;
use crate::atlas::sheet::sides;
use crate::atlas::{Compression, Frame, Map, TexelRect};
use crate::support::text;
use crate::texture::rect::RectIndex;

/// Why one frame bleeds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum BleedCause {
    SwappedSize,
    OnlyRotated,
    Compression,
    OwnMips,
    PageSize,
    DirtyGutter,
    NarrowGutter,
}

/// What the sheet as a whole shows of why its frames bleed.
struct Clues<'a> {
    /// By page.
    suspects: Vec<Suspects<'a>>,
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
        let suspects: Vec<_> =
            rects.iter().map(|rects| Suspects::new(self.sheet, &self.measurement.conditions, rects)).collect();
        let clues = Clues {
            has_swapped_sizes: self.has_swapped_sizes(&suspects),
            do_only_rotated_bleed: self.do_only_rotated_bleed(&faults),
            suspects,
        };
        let by_frame: Vec<&[Fault]> = faults.chunk_by(|a, b| a.place.frame == b.place.frame).collect();
        let causes: Vec<BleedCause> =
            by_frame.par_iter().map(|faults| self.cause_at(faults[0].place, &clues)).collect();
        let mut by_cause: BTreeMap<BleedCause, Vec<Fault>> = BTreeMap::new();
        for (cause, faults) in causes.into_iter().zip(by_frame) {
            by_cause.entry(cause).or_default().extend(faults);
        }
        by_cause.into_iter().filter_map(|(cause, faults)| self.bleeding_from(cause, &faults, &clues)).collect()
    }

    /// Where most of the foreign colour in a frame's worst sample comes from.
    fn giver(&self, place: Place, clues: &Clues<'_>) -> Giver {
        let Some(position) = explain::worst_position(self.sheet, self.measurement, place) else {
            return Giver::Unknown;
        };
        let taps = explain::taps_at(self.sheet, &self.measurement.conditions, place, position);
        clues.suspects[self.sheet.frames[place.frame].page].giver(place, &taps)
    }

    fn cause_at(&self, place: Place, clues: &Clues<'_>) -> BleedCause {
        let Frame { page, rect, rotation, .. } = self.sheet.frames[place.frame];
        let size = self.sheet.pages[page].size();
        let reach = |size| Footprint::reach(rect, size, place.lod);
        let reaches_another = |size| clues.suspects[page].filed.has_other(rect, reach(size));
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
        if self.giver(place, clues) == Giver::DirtyGutter {
            return BleedCause::DirtyGutter;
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
    fn has_swapped_sizes(&self, suspects: &[Suspects<'_>]) -> bool {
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
        self.sheet
            .frames
            .iter()
            .any(|frame| is_turned(frame) && suspects[frame.page].filed.has_other(frame.rect, frame.rect))
            && (0..self.sheet.pages.len()).all(fits_swapped)
    }

    /// `faults` come frame by frame, each from its finest LOD.
    fn bleeding_from(&self, cause: BleedCause, faults: &[Fault], clues: &Clues<'_>) -> Option<Finding> {
        let tally = FaultTally::count(faults.iter().copied())?;
        let first = *faults.iter().find(|fault| fault.place.frame == tally.worst.place.frame)?;
        let mut diagnosis = self.diagnosis(cause, first.place);
        diagnosis.cause = format!("{} {}", diagnosis.cause, self.describe(first));
        // A repair changes no frame's own texels, so it can't take them out of a neighbour's samples.
        let reads_another_frame =
            cause != BleedCause::OwnMips && matches!(self.giver(tally.worst.place, clues), Giver::Frame(_));
        if diagnosis.change == Remedy::Repair && reads_another_frame {
            diagnosis.change = Remedy::Repack;
        }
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
        let width = text::counted((frames[frame].upright_size().x >> lod).max(1) as usize, "pixel");
        let size = if lod == 0 { "at full size".to_owned() } else { format!("{width} wide") };
        format!("Drawn {size} (LOD {lod}), {:?} takes {map} {from} {culprit}.", frames[frame].label())
    }

    /// A repair is only proposed, and a repack is left unworded: `fix::remedies` settles both.
    fn diagnosis(&self, cause: BleedCause, first: Place) -> CauseAndRemedy {
        let repair = |kind, cause: &str, remedy: &str| CauseAndRemedy {
            kind,
            cause: cause.to_owned(),
            remedy: remedy.to_owned(),
            change: Remedy::Repair,
        };
        let repack = |kind, cause: &str| CauseAndRemedy { change: Remedy::Repack, ..repair(kind, cause, "") };
        let extend_edges = "Repair in place. That extends each frame's edge into its gutter, and moves no rect.";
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
            BleedCause::OnlyRotated => repack(
                FindingKind::RotatedFrames,
                "Only rotated frames are wrong: the packer didn't turn their padding with them.",
            ),
            BleedCause::Compression => repack(
                FindingKind::Compression,
                "It is clean until it is compressed: frames share blocks, and a block has few colours.",
            ),
            BleedCause::OwnMips => repair(
                FindingKind::OwnMips,
                "The file's own mips have foreign colour in them, sooner than its gutters explain.",
                "Repair it, which filters the mips again, frame by frame.",
            ),
            BleedCause::PageSize => {
                let size = sides(self.sheet.pages[self.sheet.frames[first.frame].page].size());
                let step = 1 << first.lod;
                let cause =
                    format!("The page is {size}, which {step} doesn't divide, so its mips slide against the UVs.");
                repack(FindingKind::PageSize, &cause)
            }
            BleedCause::DirtyGutter => {
                repair(FindingKind::DirtyGutter, "The gutter holds colour that belongs to no frame.", extend_edges)
            }
            BleedCause::NarrowGutter => {
                repair(FindingKind::NarrowGutter, "The gutter is too narrow for what the sampler reads.", extend_edges)
            }
        }
    }
}
