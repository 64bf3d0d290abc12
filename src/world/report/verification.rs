//! A cull held against the truth.

use std::sync::Arc;

use serde::Serialize;

use super::finding::{self, CullFinding};
use super::truth::{self, VisibleSections};
use crate::support::{Progress, Result};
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
}

/// A [`Verification`] in two numbers.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct TruthCounts {
    /// Truly visible sections.
    pub visible: usize,
    /// Those of them that were culled.
    pub wrong: usize,
}

impl Verification {
    pub(crate) fn cast(culled: &CulledView, progress: &Progress) -> Result<Self> {
        let CulledView { snapshot, camera, settings, .. } = culled;
        let visible = truth::visible_sections(snapshot, camera, settings.distance, truth::RAYS, progress)?;
        Ok(Self::new(culled, &Arc::new(visible)))
    }

    pub(crate) fn new(culled: &CulledView, visible: &Arc<VisibleSections>) -> Self {
        let wrong = truth::missing_sections(visible, &culled.drawn, culled.camera.eye);
        let finding = finding::diagnose(culled, visible, &wrong);
        Self { visible: Arc::clone(visible), drawn: culled.drawn.len(), wrong, finding }
    }

    pub(crate) fn counts(&self) -> TruthCounts {
        TruthCounts { visible: self.visible.len(), wrong: self.wrong.len() }
    }

    /// Drawn ÷ truly visible: 1 at best, unless some are culled wrongly.
    pub fn drawn_per_visible(&self) -> f32 {
        self.drawn as f32 / self.visible.len().max(1) as f32
    }
}
