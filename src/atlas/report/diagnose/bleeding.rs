//! Why frames bleed.

use std::collections::BTreeMap;

use glam::Vec2Swizzles;
use rayon::prelude::*;

use super::{Case, Finding, Place, Remedy, Tally};
use crate::atlas::measure::explain::Explanation;
use crate::atlas::sampling::footprint::Footprint;
use crate::atlas::sheet::sides;
use crate::atlas::{Compression, Frame, Map, TexelRect};
use crate::texture::rect::RectIndex;

/// Why one frame bleeds at one LOD.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    SwappedSize,
    OnlyRotated,
    Compression,
    OwnMips,
    PageSize,
    NarrowGutter,
}

impl Case<'_> {
    pub(super) fn bleeding(&self) -> Vec<Finding> {
        let worst_map = |place: Place| {
            let (map, bleed) = self.measurement.frames[place.frame].worst_bleed(place.lod);
            (bleed > self.settings.threshold).then_some((Place { map, ..place }, bleed))
        };
        let faults: Vec<(Place, f32)> = self.places().filter_map(worst_map).collect();
        if faults.is_empty() {
            return Vec::new();
        }
        let frames = &self.sheet.frames;
        let rects: Vec<_> = (0..self.sheet.pages.len()).map(|page| self.sheet.rects_on(page)).collect();
        let filed: Vec<_> = rects.iter().map(|rects| RectIndex::new(rects)).collect();
        let is_swapped = self.has_swapped_sizes(&filed);
        let is_only_rotated = faults.iter().all(|(place, _)| frames[place.frame].rotation != 0)
            && faults[0].0.frame != faults[faults.len() - 1].0.frame
            && frames.iter().filter(|frame| frame.rotation == 0).count() > 1;
        let cause_of = |place: Place| {
            let Frame { page, rect, rotation, .. } = frames[place.frame];
            let texture = &self.sheet.pages[page].maps[&place.map];
            let size = self.sheet.pages[page].size();
            let measured = &self.measurement.frames[place.frame];
            let tint = if place.map == Map::Colour { measured.tint[place.lod as usize] } else { 0.0 };
            let filtered = measured.map(place.map).filtered_bleed[place.lod as usize].max(tint);
            let reach = |size| Footprint::reach(rect, size, place.lod);
            let divisible = size.map(|side| side.next_multiple_of(1 << place.lod));
            if is_swapped && (rotation != 0 || filed[page].has_other(rect, reach(size))) {
                Cause::SwappedSize
            } else if filtered <= self.settings.threshold {
                let is_compressed =
                    texture.is_compressed() || self.measurement.conditions.compress != Compression::None;
                if is_compressed { Cause::Compression } else { Cause::OwnMips }
            } else if divisible != size
                && reach(divisible) != reach(size)
                && !filed[page].has_other(rect, reach(divisible))
            {
                Cause::PageSize
            } else if is_only_rotated {
                Cause::OnlyRotated
            } else {
                Cause::NarrowGutter
            }
        };
        let mut by_cause: BTreeMap<Cause, Vec<(Place, f32)>> = BTreeMap::new();
        let causes: Vec<Cause> = faults.par_iter().map(|(place, _)| cause_of(*place)).collect();
        causes.into_iter().zip(&faults).for_each(|(cause, fault)| by_cause.entry(cause).or_default().push(*fault));
        by_cause.into_iter().filter_map(|(cause, faults)| Some(self.bleeding_from(cause, Tally::of(faults)?))).collect()
    }

    /// Whether rotated frames overlap others, and would overlap none with their sides swapped.
    fn has_swapped_sizes(&self, filed: &[RectIndex<'_>]) -> bool {
        let is_turned = |frame: &Frame| frame.rotation % 180 == 90;
        let swapped = |frame: &Frame| match is_turned(frame) {
            true => TexelRect::sized(frame.rect.min, frame.rect.size().yx()),
            false => frame.rect,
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

    fn bleeding_from(&self, cause: Cause, tally: Tally) -> Finding {
        let Place { frame, lod, map } = tally.place;
        let frames = &self.sheet.frames;
        let explained = Explanation::of_worst(self.sheet, self.measurement, tally.place);
        let culprit = explained.and_then(|explained| explained.culprit);
        let culprit = culprit.map_or("the gutter".to_owned(), |other| format!("{:?}", frames[other].label()));
        let is_tint = map == Map::Colour && self.measurement.frames[frame].tint[lod as usize] >= tally.size;
        let from = if is_tint { "from under the transparent texels round" } else { "from" };
        let worst = format!("At LOD {lod}, {:?} takes {map} {from} {culprit}.", frames[frame].label());
        let step = 1 << self.max_lod;
        let repack = format!("Repack into cells aligned to {step} texels, with {} free on each side.", step / 2 + 1);
        let (kind, why, remedy, cure) = match cause {
            Cause::SwappedSize => (
                "rotated_frames",
                "Rotated frames overlap their neighbours: the metadata has their width and height the wrong way round."
                    .to_owned(),
                "Read it with their sides swapped (--swap-rotated), and repair it to write them rightly.".to_owned(),
                Remedy::SwapRotated,
            ),
            Cause::OnlyRotated => (
                "rotated_frames",
                "Only rotated frames are wrong: the packer didn't turn their padding with them.".to_owned(),
                repack,
                Remedy::Repack,
            ),
            Cause::Compression => (
                "compression",
                "It is clean until it is compressed: frames share blocks, and a block has few colours.".to_owned(),
                format!("Repack with cells aligned to the blocks of LOD {}.", self.max_lod),
                Remedy::Repack,
            ),
            Cause::OwnMips => (
                "own_mips",
                "The gutter is wide enough, but the file's own mips have foreign colour in them.".to_owned(),
                "Repair it, which filters the mips again, frame by frame.".to_owned(),
                Remedy::Repair,
            ),
            Cause::PageSize => (
                "page_size",
                format!(
                    "The page is {}, which {} doesn't divide, so its mips slide against the UVs.",
                    sides(self.sheet.pages[frames[frame].page].size()),
                    1 << lod
                ),
                format!("Repack onto a page whose sides are multiples of {step}."),
                Remedy::Repack,
            ),
            Cause::NarrowGutter => {
                ("narrow_gutter", "The gutter is too narrow for the LOD.".to_owned(), repack, Remedy::Repack)
            }
        };
        tally.finding(kind, true, tally.symptom("bleed", ""), [format!("{why} {worst}"), remedy], cure)
    }
}
