//! Telling a recording that isn't of this world from a culler that is wrong.

use super::truth::VisibleSections;
use crate::support::text;
use crate::world::{BlockPos, CulledView};

/// Why a recorded view can't be of this world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Mismatch {
    /// No player stands there.
    #[strum(to_string = "the eye is inside an opaque block")]
    EyeInRock,
    /// No engine would draw them.
    #[strum(to_string = "the listed sections are mostly air, or out of range")]
    MostlyAir,
}

const ADVICE: &str = "Check that this is the recorded world, that y is up, that both have the same origin, and that \
    sections are block coordinates divided by 16.";

impl Mismatch {
    /// `missing` counts the visible sections that the list lacks. `None` for our own culls.
    pub(super) fn find(culled: &CulledView, visible: &VisibleSections, missing: usize) -> Option<Self> {
        let list = culled.recorded.as_ref()?;
        if culled.snapshot.block(BlockPos::containing(culled.camera.eye)).is_opaque() {
            return Some(Self::EyeInRock);
        }
        // An engine may list air too. Its list is doubted only if it also misses much of what there is to see.
        let misses_much = missing == visible.len() || (missing > 1 && 10 * missing > visible.len());
        let in_range = list.listed - list.out_of_range;
        let is_mostly_air = 2 * list.air > in_range || (in_range == 0 && list.listed > 0);
        (is_mostly_air && misses_much).then_some(Self::MostlyAir)
    }

    /// For one view.
    pub(crate) fn explained(self) -> String {
        format!("This view doesn't match the world: {self}. {ADVICE}")
    }

    /// For a recording, given that of each view. `None` if all match.
    pub(super) fn summed_up(views: &[Option<Self>]) -> Option<String> {
        let clause = |kind: Self| {
            let first = views.iter().position(|view| *view == Some(kind))? + 1;
            let count = views.iter().filter(|view| **view == Some(kind)).count();
            Some(format!(
                "in {} of {} {kind} (first in view {first})",
                text::count(count),
                text::counted(views.len(), "view")
            ))
        };
        let clauses: Vec<String> = [Self::EyeInRock, Self::MostlyAir].into_iter().filter_map(clause).collect();
        (!clauses.is_empty())
            .then(|| format!("The recording doesn't match this world: {}. {ADVICE}", clauses.join(", and ")))
    }

    /// A camera may clip a wall now and then. With this many, the faults of the other views mean nothing either.
    pub(super) fn spoils_all(views: &[Option<Self>]) -> bool {
        3 * views.iter().flatten().count() > views.len()
    }
}
