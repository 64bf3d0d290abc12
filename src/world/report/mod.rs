//! What is said of a world and its culls. Here, the report of `world cull`.

pub(crate) mod compare;
pub(crate) mod explain;
pub(crate) mod finding;
pub(crate) mod info;
pub(crate) mod mismatch;
pub(crate) mod pick;
pub(crate) mod study;
pub(crate) mod truth;
pub(crate) mod verification;

use std::sync::Arc;

use glam::DVec3;
use serde::Serialize;

use self::finding::CullFinding;
use self::mismatch::Mismatch;
use self::verification::{TruthCounts, Verification};
use super::cull::timing::{CullTimer, micros};
use super::store::visit_each;
use super::{CullSettings, CulledView, RecordedView, SectionPos, World};
use crate::support::{Progress, Result, Verdict, text};

/// How a culler did on a list of views. It is the JSON of `world cull`.
#[derive(Debug, Serialize)]
pub struct CullReport {
    /// `None` unless the views were verified.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// Our culler's.
    pub settings: CullSettings,
    /// In the order given.
    pub views: Vec<ViewReport>,
    /// For each kind of fault, that of its worst view, the worst first. `None` unless the views were verified.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub findings: Option<Vec<CullFinding>>,
    /// Which recorded views can't be of this world, and what to check.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mismatch: Option<String>,
    /// What the figures leave out.
    pub notes: Vec<String>,
}

/// How a culler did on one view.
#[derive(Debug, Serialize)]
pub struct ViewReport {
    /// As it was given.
    pub eye: DVec3,
    /// As it was given.
    pub forward: DVec3,
    /// The vertical field of view that was used, in degrees.
    pub fov: f64,
    /// The width over height that was used.
    pub aspect: f64,
    /// The sections whose bounds touch the frustum.
    pub candidates: usize,
    /// The candidates that the culler passed, or all the sections of a recorded list.
    pub drawn: usize,
    /// For a view with a recorded list: how many our culler passes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drawn_by_method: Option<usize>,
    /// In the drawn sections.
    pub triangles: usize,
    /// Our whole cull, frustum included, with warm caches.
    pub micros: f64,
    /// The same with cold caches.
    pub cold_micros: f64,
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
        views: &[RecordedView],
        aspect: f64,
        settings: &CullSettings,
        wanted: ReportSettings,
        progress: &Progress,
    ) -> Result<Self> {
        let timer = CullTimer::new();
        let mut findings = Vec::new();
        let mut unchecked = 0;
        let mut hints = Vec::new();
        let reports = visit_each(world, views, settings.distance, progress, |view, snapshot, progress| {
            let culled = CulledView::new(snapshot, &view.camera(aspect), settings, view.sections.as_deref());
            unchecked += culled.recorded.map_or(0, |list| list.out_of_range);
            hints.push(culled.hint());
            let verification = wanted.verify.then(|| Verification::cast(&culled, progress)).transpose()?;
            let truth = verification.as_ref().map(Verification::counts);
            findings.extend(verification.and_then(|verification| verification.finding));
            Ok(ViewReport::new(view, culled, &timer, truth, wanted))
        })?;
        let mut report = Self {
            verdict: None,
            settings: *settings,
            notes: notes(&reports, settings, unchecked, wanted),
            views: reports,
            findings: None,
            mismatch: None,
        };
        hints.dedup();
        if let [Some(true_of_all)] = hints[..] {
            report.notes.push(true_of_all.to_owned());
        }
        if wanted.verify {
            report.judge(findings);
        }
        Ok(report)
    }

    fn mismatches(&self) -> Vec<Option<Mismatch>> {
        self.views.iter().map(|view| view.truth.as_ref()?.mismatch).collect()
    }

    /// Whether so many recorded views can't be of this world that none was judged.
    pub fn is_spoiled(&self) -> bool {
        Mismatch::spoils_all(&self.mismatches())
    }

    fn judge(&mut self, mut findings: Vec<CullFinding>) {
        if self.is_spoiled() {
            findings.clear();
            for truth in self.views.iter_mut().filter_map(|view| view.truth.as_mut()) {
                truth.wrong = 0;
                truth.wrong_sections.clear();
            }
        }
        self.mismatch = Mismatch::summed_up(&self.mismatches());
        self.verdict = Some(match self.mismatch {
            _ if !findings.is_empty() => Verdict::Fault,
            Some(_) => Verdict::NotChecked,
            None => Verdict::Clean,
        });
        self.findings = Some(finding::worst_of_each_kind(findings));
    }

    /// The verdict in a few words. `None` unless the views were verified.
    pub fn headline(&self) -> Option<String> {
        let all = text::counted(self.views.len(), "view");
        let wrong = self.views.iter().map(ViewReport::wrong).filter(|wrong| *wrong > 0);
        Some(match self.verdict? {
            Verdict::Clean => format!("No wrong cull in {all}"),
            Verdict::NotChecked => "Not checked".to_owned(),
            Verdict::Fault => {
                let sections = text::counted(wrong.clone().sum(), "wrong cull");
                format!("{sections} in {} of {all}", text::count(wrong.count()))
            }
        })
    }

    /// What was checked, in a sentence.
    pub fn checked(&self) -> String {
        let has_lists = self.views.iter().any(|view| view.drawn_by_method.is_some());
        let culler = if has_lists { "The recorded lists".to_owned() } else { self.settings.method.to_string() };
        format!(
            "{culler} against 1280x720 rays a view, out to {}.",
            text::counted(self.settings.distance as usize, "column")
        )
    }
}

fn notes(views: &[ViewReport], settings: &CullSettings, out_of_range: usize, wanted: ReportSettings) -> Vec<String> {
    let mut notes = Vec::new();
    let has_lists = views.iter().any(|view| view.drawn_by_method.is_some());
    if has_lists && !wanted.verify {
        notes.push("The recorded lists were counted, but not judged. Give --verify for that.".to_owned());
    }
    if out_of_range > 0 {
        notes.push(format!(
            "The lists have {} beyond the render distance of {}, where nothing was checked. Raise it to your engine's.",
            text::counted(out_of_range, "section"),
            settings.distance
        ));
    }
    notes
}

impl ViewReport {
    fn new(
        view: &RecordedView,
        culled: CulledView,
        timer: &CullTimer,
        truth: Option<TruthCounts>,
        wanted: ReportSettings,
    ) -> Self {
        let times = timer.time(&culled);
        Self {
            eye: view.eye,
            forward: view.forward,
            fov: culled.camera.vertical_fov,
            aspect: culled.camera.aspect,
            candidates: culled.funnel.in_frustum,
            drawn: culled.funnel.drawn,
            drawn_by_method: culled.recorded.map(|list| list.drawn_by_method),
            triangles: culled.funnel.triangles_drawn,
            micros: micros(times.warm),
            cold_micros: micros(times.cold),
            truth,
            sections: wanted.list.then_some(culled.drawn),
        }
    }

    /// How many sections were found to be wrongly culled.
    pub fn wrong(&self) -> usize {
        self.truth.as_ref().map_or(0, |truth| truth.wrong)
    }
}
