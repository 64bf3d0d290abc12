//! The report of `world cull`.

pub mod compare;
pub mod explain;
pub mod info;
pub mod pick;
pub mod truth;

use std::sync::Arc;

use glam::DVec3;
use serde::Serialize;

use self::truth::VisibleSections;
use super::cull::{self, CullSettings, CulledView};
use super::views::{ASPECT, View};
use super::{ColumnPos, SectionPos, Store, World};
use crate::support::{Progress, Result};

#[derive(Debug, Serialize)]
pub struct CullReport {
    pub views: Vec<ViewReport>,
}

#[derive(Debug, Serialize)]
pub struct ViewReport {
    pub eye: DVec3,
    pub forward: DVec3,
    pub candidates: usize,
    pub drawn: usize,
    /// The whole cull, frustum included, with warm caches.
    pub micros: f64,
    #[serde(flatten)]
    pub verdict: Option<TruthCounts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sections: Option<Vec<SectionPos>>,
}

/// What ray casting says of a cull.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct TruthCounts {
    pub visible: usize,
    /// Truly visible sections that were culled.
    pub wrong: usize,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct ReportSettings {
    /// Cast 1280x720 rays to count the truly visible sections, and exit with 1 if any was culled
    #[cfg_attr(feature = "cli", arg(long))]
    pub verify: bool,

    /// List the drawn sections in the JSON
    #[cfg_attr(feature = "cli", arg(long))]
    pub list: bool,
}

impl CullReport {
    pub fn of(
        world: &Arc<World>,
        views: &[View],
        settings: &CullSettings,
        wanted: ReportSettings,
        progress: &Progress,
    ) -> Result<Self> {
        let mut store = Store::new(Arc::clone(world));
        let report_on = |view: &View| {
            let snapshot = store.around(ColumnPos::containing(view.eye), settings.distance, progress)?;
            let frame = cull::run(&snapshot, &view.camera(ASPECT), settings).warmed();
            let visible = wanted.verify.then(|| frame.truly_visible(truth::RAYS, progress)).transpose()?;
            let verdict = visible.map(|visible| TruthCounts::of(&frame, &visible));
            Ok(ViewReport {
                eye: view.eye,
                forward: view.forward,
                candidates: frame.funnel.in_frustum,
                drawn: frame.funnel.drawn,
                micros: frame.time.as_secs_f64() * 1e6,
                verdict,
                sections: wanted.list.then_some(frame.drawn),
            })
        };
        Ok(Self { views: views.iter().map(report_on).collect::<Result<_>>()? })
    }

    pub fn passes(&self) -> bool {
        self.views.iter().filter_map(|view| view.verdict).all(|verdict| verdict.wrong == 0)
    }
}

impl CulledView {
    pub fn truly_visible(&self, rays: glam::UVec2, progress: &Progress) -> Result<VisibleSections> {
        truth::visible_sections(&self.snapshot, &self.camera, self.settings.distance, rays, progress)
    }
}

impl TruthCounts {
    pub fn of(frame: &CulledView, visible: &VisibleSections) -> Self {
        let drawn = frame.drawn.iter().filter(|section| visible.contains(section)).count();
        Self { visible: visible.len(), wrong: visible.len() - drawn }
    }

    /// Drawn ÷ truly visible: 1 at best, unless some are culled wrongly.
    pub fn ratio(self, drawn: usize) -> f32 {
        drawn as f32 / self.visible.max(1) as f32
    }
}
