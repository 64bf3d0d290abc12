//! The sample of the selected frame that the panels explain.

use glam::DVec2;

use super::inspected::{InspectedSheet, ShownSheet};
use crate::atlas::{Gutter, Place, SampleExplanation};

pub(crate) struct Focus {
    pub place: Place,
    pub explanation: SampleExplanation,
    pub gutter: Gutter,
    /// The neighbour to blame, if the sample bleeds.
    pub culprit: Option<usize>,
    shown: ShownSheet,
    probe: Option<DVec2>,
}

impl Focus {
    /// Explains the sample at `probe`, or else the worst. `None` for a frame with an empty rect.
    pub(crate) fn new(shown: &ShownSheet, place: Place, probe: Option<DVec2>) -> Option<Self> {
        let sheet = &shown.value.sheet;
        let measurement = shown.value.measurement();
        let report = shown.value.report();
        let explanation = match probe {
            Some(position) => SampleExplanation::at_position(sheet, &measurement.conditions, place, position)?,
            None => SampleExplanation::at_worst(sheet, measurement, place)?,
        };
        let page_size = sheet.pages[sheet.frames[place.frame].page].size();
        let sample =
            measurement.frames[place.frame].map(place.map).sample(explanation.position, page_size, place.lod as f32);
        let bleeds = sample.is_some_and(|sample| sample.bleed() > report.threshold);
        Some(Self {
            place,
            culprit: if bleeds { explanation.culprit } else { None },
            explanation,
            gutter: Gutter::around(sheet, &measurement.conditions, place.frame, report.max_lod),
            shown: shown.clone(),
            probe,
        })
    }

    pub(crate) fn is_made_from(&self, shown: &ShownSheet, place: Place, probe: Option<DVec2>) -> bool {
        self.shown == *shown && self.place == place && self.probe == probe
    }
}

/// The LOD in view, unless the frame bleeds only at others. Then it is the first of those.
pub(crate) fn lod_to_explain(inspected: &InspectedSheet, in_view: Place) -> u32 {
    let report = inspected.report();
    let measured = inspected.measurement().frames[in_view.frame].map(in_view.map);
    let bleeds = |lod: &u32| measured.worst[*lod as usize].bleed() > report.threshold;
    std::iter::once(in_view.lod).chain(0..=report.max_lod).find(bleeds).unwrap_or(in_view.lod)
}
