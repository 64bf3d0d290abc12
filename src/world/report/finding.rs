//! Wrong culls as a finding. A cause is named only once its remedy has been tried on the same view, and has worked.

use serde::Serialize;

use super::truth::{self, VisibleSections};
use crate::support::finding::Finding;
use crate::support::text;
use crate::world::cull::draw_list;
use crate::world::{CullMethod, CullSettings, CulledView, SectionPos, Shrink, View};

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
}

impl CullChange {
    /// Changes that one setting.
    pub fn apply(self, settings: &mut CullSettings) {
        match self {
            Self::Shrink(shrink) => settings.outline.shrink = shrink,
            Self::Method(method) => settings.method = method,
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
    let remedy = REMEDIES.into_iter().find(|(change, _)| cures(*change, culled, visible));
    let change = remedy.map(|(change, _)| change);
    let kind = match change {
        Some(CullChange::Shrink(_)) => CullFault::UnsafeShrink,
        _ => CullFault::UnknownCause,
    };
    let cause = match kind {
        CullFault::UnsafeShrink => {
            "This shrink fills pixels that an occluder covers only in part, which hides what shows past its edge."
        }
        CullFault::UnknownCause => "The cause is unknown: these settings should never be wrong. Please report it.",
    };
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
        cause: cause.to_owned(),
        remedy: remedy.map_or("No setting that was tried helps.", |(_, words)| words).to_owned(),
        place: Some(MissingSection { view, section: nearest }),
        change,
    })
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
