//! Summing one fault up over all frames and LODs.

use super::{Finding, FindingKind, Remedy};
use crate::atlas::measure::Place;
use crate::support::text;

/// Something wrong at one place.
#[derive(Clone, Copy)]
pub(crate) struct Fault {
    pub place: Place,
    /// From 0 to 1.
    pub size: f32,
}

/// The frames that have a fault, and where it is worst.
#[derive(Clone, Copy)]
pub(crate) struct FaultTally {
    pub frames: usize,
    pub first_lod: u32,
    pub worst: Fault,
}

impl FaultTally {
    /// `faults` come frame by frame. `None` if there are none.
    pub(crate) fn count(faults: impl IntoIterator<Item = Fault>) -> Option<Self> {
        let mut faults = faults.into_iter();
        let first = faults.next()?;
        let mut tally = Self { frames: 1, first_lod: first.place.lod, worst: first };
        let mut last_frame = first.place.frame;
        for fault in faults {
            if fault.place.frame != last_frame {
                tally.frames += 1;
                last_frame = fault.place.frame;
            }
            tally.first_lod = tally.first_lod.min(fault.place.lod);
            if fault.size > tally.worst.size {
                tally.worst = fault;
            }
        }
        Some(tally)
    }

    /// Such as "3 frames bleed, first at LOD 2, by up to 40%".
    pub(crate) fn symptom(self, verb: &str, object: &str) -> String {
        let frames = frames_that(self.frames, verb);
        format!("{frames}{object}, first at LOD {}, by up to {}", self.first_lod, text::percent(self.worst.size))
    }
}

/// A cause, and what to do about it.
pub(crate) struct CauseAndRemedy {
    pub kind: FindingKind,
    pub cause: String,
    pub remedy: String,
    pub change: Remedy,
}

impl CauseAndRemedy {
    /// A finding that fails the check.
    pub(crate) fn into_fault(self, symptom: String, worst: Fault) -> Finding {
        let Self { kind, cause, remedy, change } = self;
        let Fault { place, size } = worst;
        Finding { kind, fails: true, symptom, size, cause, remedy, place: Some(place), change: Some(change) }
    }

    /// A finding that is only advice.
    pub(crate) fn into_note(self, symptom: String, worst: Fault) -> Finding {
        Finding { fails: false, ..self.into_fault(symptom, worst) }
    }
}

/// `1 frame bleeds`, `2 frames bleed`.
pub(crate) fn frames_that(count: usize, verb: &str) -> String {
    format!("{} {verb}{}", text::counted(count, "frame"), if count == 1 { "s" } else { "" })
}
