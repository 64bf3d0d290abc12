//! Wrong culls as a finding. A cause is named only once its remedy has been tried on the same view, and has worked.

use serde::Serialize;

use super::truth::{self, VisibleSections};
use crate::support::finding::Finding;
use crate::support::text;
use crate::world::cull::draw_list;
use crate::world::{ColumnPos, CullMethod, CullSettings, CulledView, SectionPos, Shrink, View};

/// Wrong culls in one view, with their cause and remedy. Its size is their share of the truly visible sections.
pub type CullFinding = Finding<CullFault, MissingSection, CullChange>;

/// Why visible sections were culled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum CullFault {
    /// The outline's shrink fills pixels that an occluder covers only in part.
    UnsafeShrink,
    /// No setting accounts for it, so it is a bug in the culler.
    UnknownCause,
    /// A recorded list lacks them. Why is the user's engine's own affair.
    MissingFromList,
    /// A recorded list lacks them, and all lie farther out than anything that it has.
    BeyondList,
}

/// The nearest wrongly culled section of a view.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct MissingSection {
    /// Where it is missing from.
    #[serde(flatten)]
    pub view: View,
    /// The section.
    pub section: SectionPos,
}

/// A remedy for wrong culls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CullChange {
    /// Keep the outline, with this shrink.
    Shrink(Shrink),
    /// Use this culler instead.
    Method(CullMethod),
    /// Check only this many columns out.
    Distance(u32),
}

impl CullChange {
    /// Changes that one setting.
    pub fn apply(self, settings: &mut CullSettings) {
        match self {
            Self::Shrink(shrink) => settings.outline.shrink = shrink,
            Self::Method(method) => settings.method = method,
            Self::Distance(distance) => settings.distance = distance,
        }
    }
}

/// The least change first.
const REMEDIES: [(CullChange, &str); 3] = [
    (CullChange::Shrink(Shrink::Exact), "Use the exact shrink, which fills only the pixels that are covered wholly."),
    (CullChange::Method(CullMethod::Sweep), "Use the sweep method."),
    (CullChange::Method(CullMethod::Frustum), "Use the frustum method, which is culling off."),
];

/// `wrong` is nearest first. `None` if it is empty.
pub(crate) fn diagnose(culled: &CulledView, visible: &VisibleSections, wrong: &[SectionPos]) -> Option<CullFinding> {
    let nearest = *wrong.first()?;
    let Diagnosis { kind, cause, remedy, change } =
        if culled.recorded.is_some() { of_recorded_list(culled, wrong) } else { of_our_culler(culled, visible) };
    let view = View { eye: culled.camera.eye, forward: culled.camera.forward };
    Some(Finding {
        kind,
        fails: true,
        symptom: format!(
            "Holes in the picture from {:.1}: {} culled.",
            view.eye,
            text::counted(wrong.len(), "visible section")
        ),
        size: wrong.len() as f32 / visible.len() as f32,
        cause,
        remedy,
        place: Some(MissingSection { view, section: nearest }),
        change,
    })
}

struct Diagnosis {
    kind: CullFault,
    cause: String,
    remedy: String,
    change: Option<CullChange>,
}

fn of_our_culler(culled: &CulledView, visible: &VisibleSections) -> Diagnosis {
    let remedy = REMEDIES.into_iter().find(|(change, _)| cures(*change, culled, visible));
    let change = remedy.map(|(change, _)| change);
    let (kind, cause) = match change {
        Some(CullChange::Shrink(_)) => (
            CullFault::UnsafeShrink,
            "This shrink fills pixels that an occluder covers only in part, which hides what shows past its edge.",
        ),
        _ => (CullFault::UnknownCause, "The cause is unknown: these settings should never be wrong. Please report it."),
    };
    let remedy = remedy.map_or("No setting that was tried helps.", |(_, words)| words);
    Diagnosis { kind, cause: cause.to_owned(), remedy: remedy.to_owned(), change }
}

fn of_recorded_list(culled: &CulledView, wrong: &[SectionPos]) -> Diagnosis {
    let columns_out = |section: &SectionPos| section.column().distance(ColumnPos::containing(culled.camera.eye));
    let reach = culled.drawn.iter().map(columns_out).max().filter(|reach| CullSettings::DISTANCES.contains(reach));
    match reach.filter(|reach| wrong.iter().all(|section| columns_out(section) > *reach)) {
        Some(reach) => Diagnosis {
            kind: CullFault::BeyondList,
            cause: format!(
                "The recorded list ends {} out, and all of them lie beyond that.",
                text::counted(reach as usize, "column")
            ),
            remedy: format!("If that is your engine's render distance, check with a distance of {reach}."),
            change: Some(CullChange::Distance(reach)),
        },
        None => Diagnosis {
            kind: CullFault::MissingFromList,
            cause:
                "Rays reach these sections, and the recorded list lacks them. Why the engine left them out is unknown."
                    .to_owned(),
            remedy: "Draw this view in your engine and look at the hole. If it has none, check the view's fov, aspect \
                and up, and which blocks are see-through."
                .to_owned(),
            change: None,
        },
    }
}

/// Whether it changes anything, and then leaves no wrong cull.
fn cures(change: CullChange, culled: &CulledView, visible: &VisibleSections) -> bool {
    let mut settings = culled.settings;
    change.apply(&mut settings);
    let is_unread = matches!(change, CullChange::Shrink(_)) && settings.method != CullMethod::Outline;
    if is_unread || settings == culled.settings {
        return false;
    }
    let drawn = draw_list(&*culled.snapshot, &culled.camera, &settings, &mut None).drawn;
    truth::missing_sections(visible, &drawn, culled.camera.eye).is_empty()
}

/// The worst first.
pub(crate) fn worst_of_each_kind(mut findings: Vec<CullFinding>) -> Vec<CullFinding> {
    findings.sort_by(|a, b| b.size.total_cmp(&a.size));
    let mut worst: Vec<CullFinding> = Vec::new();
    for finding in findings {
        if worst.iter().all(|kept| kept.kind != finding.kind) {
            worst.push(finding);
        }
    }
    worst
}
