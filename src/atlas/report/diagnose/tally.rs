//! Summing one fault up over all frames and LODs.

use super::{Finding, Place, Remedy};
use crate::support::text;

/// The frames that have a fault, and where it is worst.
#[derive(Clone, Copy)]
pub struct Tally {
    pub frames: usize,
    pub first_lod: u32,
    pub size: f32,
    pub place: Place,
}

impl Tally {
    /// Of faults that come frame by frame.
    pub fn of(faults: impl IntoIterator<Item = (Place, f32)>) -> Option<Self> {
        let (mut tally, mut last_frame): (Option<Self>, _) = (None, None);
        for (place, size) in faults {
            let tally = tally.get_or_insert(Self { frames: 0, first_lod: place.lod, size, place });
            tally.frames += usize::from(last_frame.replace(place.frame) != Some(place.frame));
            tally.first_lod = tally.first_lod.min(place.lod);
            if size > tally.size {
                tally.size = size;
                tally.place = place;
            }
        }
        tally
    }

    pub fn finding(
        self,
        kind: &'static str,
        fails: bool,
        symptom: String,
        [cause, remedy]: [String; 2],
        cure: Remedy,
    ) -> Finding {
        Finding { kind, fails, symptom, size: self.size, cause, remedy, place: Some(self.place), change: Some(cure) }
    }

    /// Such as "3 frames bleed, first at LOD 2, by up to 40%".
    pub fn symptom(self, verb: &str, object: &str) -> String {
        format!(
            "{}{object}, first at LOD {}, by up to {}",
            frames_that(self.frames, verb),
            self.first_lod,
            text::percent(self.size)
        )
    }
}

/// `1 frame bleeds`, `2 frames bleed`.
pub fn frames_that(count: usize, verb: &str) -> String {
    format!("{} {verb}{}", text::counted(count, "frame"), if count == 1 { "s" } else { "" })
}
