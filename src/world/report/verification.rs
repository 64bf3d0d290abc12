//! A cull held against the truth.

use std::sync::Arc;

use glam::UVec2;
use serde::Serialize;

use super::finding::{self, CullFinding};
use super::mismatch::Mismatch;
use super::truth::{self, VisibleSections};
use crate::support::{Progress, Result, Verdict, text};
use crate::world::{CulledView, SectionPos};

/// What ray casting says of a cull.
#[derive(Clone, Debug)]
pub struct Verification {
    /// The truly visible sections. They hold for every method, on the same snapshot, camera and distance.
    pub visible: Arc<VisibleSections>,
    /// How many sections the culler passed.
    pub drawn: usize,
    /// The truly visible sections that it didn't, nearest first.
    pub wrong: Vec<SectionPos>,
    /// Their cause and remedy, if there are any.
    pub finding: Option<CullFinding>,
    /// Why a recorded list can't be of this world. It then has no wrong culls, since it wasn't judged.
    pub mismatch: Option<Mismatch>,
}

/// A [`Verification`] as a report gives it.
#[derive(Clone, Debug, Serialize)]
pub struct TruthCounts {
    /// Truly visible sections.
    pub visible: usize,
    /// Those of them that were culled.
    pub wrong: usize,
    /// Which they are, nearest first.
    pub wrong_sections: Vec<WrongSection>,
    /// Why the view wasn't judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mismatch: Option<Mismatch>,
}

/// A visible section that wasn't drawn.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct WrongSection {
    /// The section.
    pub section: SectionPos,
    /// A pixel of the hole that it leaves, from the top left of 1280x720 pixels stretched over the view.
    pub pixel: UVec2,
}

impl Verification {
    pub(crate) fn cast(culled: &CulledView, progress: &Progress) -> Result<Self> {
        let CulledView { snapshot, camera, settings, .. } = culled;
        let visible = truth::visible_sections(snapshot, camera, settings.distance, truth::RAYS, progress)?;
        Ok(Self::new(culled, &Arc::new(visible)))
    }

    pub(crate) fn new(culled: &CulledView, visible: &Arc<VisibleSections>) -> Self {
        let mut wrong = truth::missing_sections(visible, &culled.drawn, culled.camera.eye);
        let mismatch = Mismatch::find(culled, visible, wrong.len());
        if mismatch.is_some() {
            wrong.clear();
        }
        let finding = finding::diagnose(culled, visible, &wrong);
        Self { visible: Arc::clone(visible), drawn: culled.funnel.drawn, wrong, finding, mismatch }
    }

    pub(crate) fn counts(&self) -> TruthCounts {
        let located =
            |section: &SectionPos| Some(WrongSection { section: *section, pixel: self.visible.pixel(section)? });
        TruthCounts {
            visible: self.visible.len(),
            wrong: self.wrong.len(),
            wrong_sections: self.wrong.iter().filter_map(located).collect(),
            mismatch: self.mismatch,
        }
    }

    /// Drawn ÷ truly visible: 1 at best.
    pub fn drawn_per_visible(&self) -> f32 {
        drawn_per_visible(self.drawn, self.wrong.len(), self.visible.len())
    }
}

/// The one thing to say of a cull. A wrong cull comes before any share that was culled.
pub(crate) fn headline(culled: &CulledView, verification: Option<&Verification>) -> String {
    match verification {
        Some(Verification { mismatch: Some(_), .. }) => Verdict::NotChecked.to_string(),
        Some(Verification { wrong, .. }) if !wrong.is_empty() => text::counted(wrong.len(), "wrong cull"),
        _ => format!("{} culled", culled.funnel.culled_percent()),
    }
}

/// Wrongly culled sections count as drawn, so that a hole never makes a culler look tighter.
pub(crate) fn drawn_per_visible(drawn: usize, wrong: usize, visible: usize) -> f32 {
    (drawn + wrong) as f32 / visible.max(1) as f32
}
