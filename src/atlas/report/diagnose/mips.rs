//! What the engine's own mips get wrong: a bright fringe, lost coverage, and odd sizes.

use super::{Case, CauseAndRemedy, Fault, FaultTally, Finding, FindingKind, Place, Remedy, frames_that};
use crate::atlas::sampling::window;
use crate::atlas::sheet::sides;
use crate::atlas::{Conditions, Map, Origin, Sampling, TexelRect};
use crate::support::text;
use crate::texture::mips::OddSizes;
use crate::texture::rect::RectIndex;

/// Mips can't keep coverage exactly. Art that loses more than this share of it visibly thins out.
const MOST_LOST_COVERAGE: f32 = 0.2;

impl Case<'_> {
    pub(super) fn bright_fringe(&self) -> Option<Finding> {
        let tally = self.over_threshold(|Place { frame, lod, .. }| {
            let is_premultiplied = self.is_held_premultiplied(frame);
            if is_premultiplied { self.measurement.frames[frame].halo[lod as usize] } else { 0.0 }
        })?;
        let diagnosis = CauseAndRemedy {
            kind: FindingKind::BrightFringe,
            cause: "The colours were multiplied by alpha in sRGB, but the mips are filtered in linear light, which \
                    makes soft edges too bright."
                .to_owned(),
            remedy: "Repair it with --container ktx2 or dds, and load that file. Its mips undo the multiplying before \
                     they are filtered."
                .to_owned(),
            change: Remedy::ShipMips,
        };
        Some(diagnosis.into_fault(tally.symptom("show", " a bright fringe"), tally.worst))
    }

    pub(super) fn lost_coverage(&self) -> Option<Finding> {
        let cutoff = self.settings.conditions.sampling.alpha_test?;
        let loss_at = |place: Place| {
            let size = *self.measurement.frames[place.frame].lost_coverage.get(place.lod as usize)?;
            (size > MOST_LOST_COVERAGE).then_some(Fault { place, size })
        };
        let tally = FaultTally::count(self.places().filter_map(loss_at))?;
        let Place { frame, lod, .. } = tally.worst.place;
        let diagnosis = CauseAndRemedy {
            kind: FindingKind::LostCoverage,
            cause: format!(
                "Mips blur thin shapes until their alpha is under {cutoff}, and the alpha test discards them. At LOD \
                 {lod}, {:?} keeps {} of its coverage.",
                self.sheet.frames[frame].label(),
                text::percent(1.0 - tally.worst.size)
            ),
            remedy: format!(
                "Repair it with --alpha-test {cutoff} and --container ktx2 or dds, and load that file. Its mips keep \
                 each frame's coverage."
            ),
            change: Remedy::ShipMips,
        };
        Some(diagnosis.into_fault(tally.symptom("lose", " coverage"), tally.worst))
    }

    /// For frames that read a neighbour under one way of halving an odd size and not under the other.
    pub(super) fn odd_sizes(&self) -> Option<Finding> {
        if self.settings.origins.odd_sizes != Origin::Assumed {
            return None;
        }
        let faults = (0..self.sheet.pages.len()).flat_map(|page| self.where_odd_sizes_matter(page));
        let tally = FaultTally::count(faults.map(|place| Fault { place, size: 0.0 }))?;
        let size = self.sheet.pages[self.sheet.frames[tally.worst.place.frame].page].size();
        let diagnosis = CauseAndRemedy {
            kind: FindingKind::OddSizes,
            cause: format!(
                "The page is {}, so some of its levels have an odd side. This check assumes that the last row or \
                 column is dropped, but GPU drivers stretch the level. Say which with --odd-sizes or --engine.",
                sides(size)
            ),
            remedy: format!("Repack onto a page whose sides are multiples of {}.", 1 << self.settings.max_lod),
            change: Remedy::Repack,
        };
        let symptom = format!(
            "{} on how odd sizes are halved, from LOD {}",
            frames_that(tally.frames, "depend"),
            tally.first_lod
        );
        Some(diagnosis.into_note(symptom, tally.worst))
    }

    /// The first such place of each frame on a page.
    fn where_odd_sizes_matter(&self, index: usize) -> Vec<Place> {
        let page = &self.sheet.pages[index];
        let max_lod = self.settings.max_lod;
        if page.colour().stored.is_some() || page.size() % (1 << max_lod) == glam::UVec2::ZERO {
            return Vec::new();
        }
        let rects = self.sheet.rects_on(index);
        let filed = RectIndex::new(&rects);
        let first_lod_in_doubt = |rect: TexelRect| {
            let [dropping, stretching] = [OddSizes::Drop, OddSizes::Stretch].map(|odd_sizes| {
                let sampling = Sampling { odd_sizes, ..self.settings.conditions.sampling };
                let mut reaches = (0..=max_lod).zip(window::reaches(
                    &Conditions { sampling, ..self.settings.conditions },
                    rect,
                    page.size(),
                ));
                reaches.find(|(_, reach)| filed.has_other(rect, *reach)).map_or(u32::MAX, |(lod, _)| lod)
            });
            (dropping != stretching).then_some(dropping.min(stretching))
        };
        let frames = self.sheet.frames_on(index).filter(|(_, frame)| !frame.rect.is_empty());
        let place =
            |frame: usize, rect: TexelRect| Some(Place { frame, lod: first_lod_in_doubt(rect)?, map: Map::Colour });
        frames.filter_map(|(index, frame)| place(index, frame.rect)).collect()
    }
}
