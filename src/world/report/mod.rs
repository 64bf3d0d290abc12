//! What is said of a world and its culls. Here, the report of `world cull`.

pub(crate) mod compare;
pub(crate) mod explain;
pub(crate) mod finding;
pub(crate) mod info;
pub(crate) mod pick;
#[cfg(test)]
mod tests;
pub(crate) mod truth;
pub(crate) mod verification;

use std::sync::Arc;

use glam::DVec3;
use serde::Serialize;

use self::finding::CullFinding;
use self::verification::{TruthCounts, Verification};
use super::{ColumnPos, CullSettings, CulledView, SectionPos, Store, View, World};
use crate::support::{Progress, Result};

/// How a culler did on a list of views. It is the JSON of `world cull`.
#[derive(Debug, Serialize)]
pub struct CullReport {
    /// In the order given.
    pub views: Vec<ViewReport>,
    /// For each kind of fault, that of its worst view, the worst first. `None` unless the views were verified.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub findings: Option<Vec<CullFinding>>,
}

/// How a culler did on one view.
#[derive(Debug, Serialize)]
pub struct ViewReport {
    /// As it was given.
    pub eye: DVec3,
    /// As it was given.
    pub forward: DVec3,
    /// The sections whose bounds touch the frustum.
    pub candidates: usize,
    /// The candidates that the culler passed.
    pub drawn: usize,
    /// The whole cull, frustum included, with warm caches.
    pub micros: f64,
    /// Only with [`ReportSettings::verify`].
    #[serde(flatten)]
    pub truth: Option<TruthCounts>,
    /// The drawn ones, front to back. Only with [`ReportSettings::list`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sections: Option<Vec<SectionPos>>,
}

/// What a report has besides its counts and times.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct ReportSettings {
    /// Cast 1280x720 rays to count the truly visible sections, and exit with 1 if any was culled
    #[cfg_attr(feature = "cli", arg(long))]
    pub verify: bool,

    /// List the drawn sections in the JSON
    #[cfg_attr(feature = "cli", arg(long))]
    pub list: bool,
}

impl CullReport {
    pub(super) fn measure(
        world: &Arc<World>,
        views: &[View],
        aspect: f64,
        settings: &CullSettings,
        wanted: ReportSettings,
        progress: &Progress,
    ) -> Result<Self> {
        let mut store = Store::new(Arc::clone(world));
        let mut reports = Vec::new();
        let mut findings = Vec::new();
        progress.begin("Culling views", views.len())?;
        // Of several views, the bar counts those done. One alone shows its own stages.
        let view_progress = &if views.len() > 1 { progress.for_step() } else { progress.clone() };
        for view in views {
            let snapshot = store.around(ColumnPos::containing(view.eye), settings.distance, view_progress)?;
            let culled = CulledView::new(&snapshot, &view.camera(aspect), settings).warmed();
            let mut truth = None;
            if wanted.verify {
                let verification = Verification::cast(&culled, view_progress)?;
                truth = Some(verification.counts());
                findings.extend(verification.finding);
            }
            reports.push(ViewReport {
                eye: view.eye,
                forward: view.forward,
                candidates: culled.funnel.in_frustum,
                drawn: culled.funnel.drawn,
                micros: culled.micros(),
                truth,
                sections: wanted.list.then_some(culled.drawn),
            });
            progress.advance(1)?;
        }
        Ok(Self { views: reports, findings: wanted.verify.then_some(finding::worst_of_each_kind(findings)) })
    }

    /// Whether no view was found to have a wrong cull. Without [`ReportSettings::verify`], none is looked for.
    pub fn passes(&self) -> bool {
        self.views.iter().filter_map(|view| view.truth).all(|truth| truth.wrong == 0)
    }
}
