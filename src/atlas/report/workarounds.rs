//! Ways to clear every fault by a setting in the engine, with no file changed.

use serde::Serialize;

use super::diagnose::{self, Finding, FindingKind, Remedy};
use crate::atlas::engine::advice;
use crate::atlas::measure::Measurement;
use crate::atlas::{BleedMethod, Filter, ResolvedSettings, Sheet};

/// A setting in the engine that clears every fault.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Workaround {
    /// What to set, and what that costs.
    pub text: String,
    /// The flag that checks the atlas so.
    pub flag: String,
    /// The same, as a change.
    #[serde(skip)]
    pub change: Remedy,
}

/// For an atlas with a fault. `clean_to_lod` is the LOD up to which nothing bleeds.
pub(crate) fn find(
    sheet: &Sheet,
    measurement: &Measurement,
    settings: &ResolvedSettings,
    findings: &[Finding],
    clean_to_lod: Option<u32>,
) -> Option<Workaround> {
    match clean_to_lod {
        Some(lod) => limited_lod(sheet, measurement, settings, lod),
        None => shrunken_uvs(sheet, settings, findings),
    }
}

fn limited_lod(sheet: &Sheet, measurement: &Measurement, settings: &ResolvedSettings, lod: u32) -> Option<Workaround> {
    if lod >= settings.max_lod || settings.pin_lod.is_some() {
        return None;
    }
    let limited = ResolvedSettings { max_lod: lod, ..*settings };
    // Seams are a model's only faults.
    let still_fails =
        sheet.model.is_none() && diagnose::findings(sheet, measurement, &limited).iter().any(|finding| finding.fails);
    let what = if sheet.model.is_some() { "Textures" } else { "Frames" };
    (!still_fails).then(|| Workaround {
        text: format!("{} {what} then shimmer when they are small on screen.", advice::limit_lod(settings.engine, lod)),
        flag: format!("--max-lod {lod}"),
        change: Remedy::LimitLod(lod),
    })
}

/// With no mips, a plain bilinear sample half a texel inside a rect reads nothing outside it.
fn shrunken_uvs(sheet: &Sheet, settings: &ResolvedSettings, findings: &[Finding]) -> Option<Workaround> {
    let conditions = &settings.conditions;
    let is_plain_bilinear = conditions.sampling.filter != Filter::Nearest
        && conditions.sampling.anisotropy == 1
        && BleedMethod::needed_for(sheet, conditions) == BleedMethod::Filtered;
    let is_from_outside =
        |finding: &Finding| matches!(finding.kind, FindingKind::NarrowGutter | FindingKind::DirtyGutter);
    let only_bleeds = findings.iter().filter(|finding| finding.fails).all(is_from_outside);
    (settings.max_lod == 0 && is_plain_bilinear && only_bleeds).then(|| Workaround {
        text: "Pull each frame's UVs in by half a texel. That crops its edge a little.".to_owned(),
        flag: "--uv-shrink 0.5".to_owned(),
        change: Remedy::ShrinkUvs,
    })
}
