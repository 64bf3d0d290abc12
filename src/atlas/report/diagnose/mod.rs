//! Telling the causes of a fault apart, since each has a remedy of its own.

mod alpha;
mod bleeding;
mod finding;
mod losses;
mod mips;
mod slack;
mod tally;

use std::cmp::Reverse;

pub use self::finding::{Finding, FindingKind, Remedy};
pub(crate) use self::tally::frames_that;
use self::tally::{CauseAndRemedy, Fault, FaultTally};
use crate::atlas::measure::{Measurement, Place};
use crate::atlas::{Map, ResolvedSettings, Sheet};

/// Faults before notes. Within each, those that explain others come first, and then the largest.
pub(crate) fn findings(sheet: &Sheet, measurement: &Measurement, settings: &ResolvedSettings) -> Vec<Finding> {
    let case = Case { sheet, measurement, settings };
    let mut findings = case.bleeding();
    let halo = case.halo();
    let has_fault = !findings.is_empty() || halo.as_ref().is_some_and(|halo| halo.fails);
    // Mixed-up alpha is then the cause of any halo.
    findings.extend(case.alpha_mixed_up(has_fault).or(halo));
    findings.extend(case.bright_fringe());
    findings.extend(case.lost_coverage());
    findings.extend(case.odd_sizes());
    findings.extend(case.no_slack());
    findings.extend(case.fade());
    findings.extend(case.added_alpha());
    findings.extend(case.uv_shrink());
    findings.extend(case.pinned_lod());
    findings.sort_by_key(|finding| {
        let explains_others = matches!(finding.change, Some(Remedy::SwapRotated | Remedy::TreatAlphaAs(_)));
        // Sizes are never negative, so they order as their bits do.
        (!finding.fails, !explains_others, Reverse(finding.size.to_bits()))
    });
    findings
}

/// All that a diagnosis goes by.
struct Case<'a> {
    sheet: &'a Sheet,
    measurement: &'a Measurement,
    settings: &'a ResolvedSettings,
}

impl Case<'_> {
    /// Every frame at every LOD, in the colour map.
    fn places(&self) -> impl Iterator<Item = Place> {
        let max_lod = self.settings.max_lod;
        (0..self.sheet.frames.len())
            .flat_map(move |frame| (0..=max_lod).map(move |lod| Place { frame, lod, map: Map::Colour }))
    }

    fn over_threshold(&self, size: impl Fn(Place) -> f32) -> Option<FaultTally> {
        let measured = self.places().map(|place| Fault { place, size: size(place) });
        FaultTally::count(measured.filter(|fault| fault.size > self.settings.threshold))
    }
}
