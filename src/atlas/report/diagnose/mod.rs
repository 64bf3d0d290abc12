//! Telling the causes of a fault apart, since each has a remedy of its own.

mod alpha;
mod bleeding;
mod losses;
mod tally;

use serde::Serialize;

use self::tally::Tally;
pub use self::tally::frames_that;
use crate::atlas::measure::Measurement;
use crate::atlas::sheet::Alpha;
use crate::atlas::{CheckSettings, Map, Sheet};
use crate::support::finding;

pub type Finding = finding::Finding<&'static str, Place, Remedy>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    /// An index into the frames.
    pub frame: usize,
    pub lod: u32,
    pub map: Map,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    Repair,
    Repack,
    SwapRotated,
    TreatAlphaAs(Alpha),
    Uncompressed,
}

/// Faults before notes. Within each, those that explain others come first, and then the largest.
pub fn findings(sheet: &Sheet, measurement: &Measurement, settings: &CheckSettings) -> Vec<Finding> {
    let case = Case { sheet, measurement, settings, max_lod: settings.max_lod(sheet) };
    let halo = case.halo();
    let bleeding = case.bleeding();
    let mixed_up = case.alpha_mixed_up(halo.as_ref().is_some_and(|halo| halo.fails) || !bleeding.is_empty());
    let halo = halo.filter(|_| mixed_up.is_none());
    let others = [mixed_up, halo, case.fade(), case.added_alpha(), case.uv_shrink(), case.pinned_lod()];
    let mut findings: Vec<Finding> = bleeding.into_iter().chain(others.into_iter().flatten()).collect();
    findings.sort_by_key(|finding| {
        let explains_others = matches!(finding.change, Some(Remedy::SwapRotated | Remedy::TreatAlphaAs(_)));
        (!finding.fails, !explains_others, std::cmp::Reverse(finding.size.to_bits()))
    });
    findings
}

struct Case<'a> {
    sheet: &'a Sheet,
    measurement: &'a Measurement,
    settings: &'a CheckSettings,
    max_lod: u32,
}

impl Case<'_> {
    /// Every frame at every LOD, in the colour map.
    fn places(&self) -> impl Iterator<Item = Place> {
        let max_lod = self.max_lod;
        (0..self.sheet.frames.len())
            .flat_map(move |frame| (0..=max_lod).map(move |lod| Place { frame, lod, map: Map::Colour }))
    }

    fn over_threshold(&self, size: impl Fn(Place) -> f32) -> Option<Tally> {
        Tally::of(self.places().map(|place| (place, size(place))).filter(|(_, size)| *size > self.settings.threshold))
    }
}
