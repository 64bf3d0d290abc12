//! Choosing the cheapest fix that works.
//!
//! A diagnosis names a cause, and proposes a repair wherever one might cure it. Here that is made sure of: by the
//! frames' places where they decide it, and else by making the repair and checking it. A repack is offered otherwise.

use super::export::OutputSettings;
use super::pack::cells::CellRule;
use super::pack::{PackPlan, PackRules};
use super::repair;
use crate::atlas::formats;
use crate::atlas::measure::{self, explain};
use crate::atlas::report::diagnose;
use crate::atlas::sampling::levels::LevelCache;
use crate::atlas::{Compression, Finding, FindingKind, Remedy, ResolvedSettings, Sheet, TexelRect};
use crate::support::{Error, Progress, Result, text};
use crate::texture::Addressing;
use crate::texture::rect::RectIndex;

/// Turns each proposed repair that wouldn't clear its finding into a repack, and words every repack.
pub(crate) fn settle(
    sheet: &Sheet,
    settings: &ResolvedSettings,
    findings: &mut [Finding],
    progress: &Progress,
) -> Result<()> {
    let needs_repack = findings.iter().any(|finding| finding.fails && finding.change == Some(Remedy::Repack));
    let mut proposed: Vec<&mut Finding> =
        findings.iter_mut().filter(|finding| is_about_gutters(finding, Remedy::Repair)).collect();
    if !proposed.is_empty() && (needs_repack || !has_room_to_repair(sheet, settings)) {
        let left = if needs_repack { None } else { left_by_repair(sheet, settings, progress)? };
        for finding in &mut proposed {
            let remains = |other: &Finding| other.fails || other.kind == finding.kind;
            if left.as_ref().is_none_or(|left| left.iter().any(remains)) {
                finding.change = Some(Remedy::Repack);
            }
        }
    }
    let obstacle = obstacle_to_packing(sheet);
    for finding in findings.iter_mut().filter(|finding| is_about_gutters(finding, Remedy::Repack)) {
        finding.remedy = repack_words(sheet, settings, obstacle.as_deref());
    }
    Ok(())
}

/// Whether it offers this remedy for something that more room between the frames cures.
fn is_about_gutters(finding: &Finding, remedy: Remedy) -> bool {
    use FindingKind::{Compression, DirtyGutter, Fade, Halo, NarrowGutter, OwnMips, PageSize, RotatedFrames};
    finding.change == Some(remedy)
        && matches!(
            finding.kind,
            NarrowGutter | DirtyGutter | Halo | Fade | OwnMips | Compression | PageSize | RotatedFrames
        )
}

/// Whether every frame has all that it reads to itself, and a repair is free to fill it.
fn has_room_to_repair(sheet: &Sheet, settings: &ResolvedSettings) -> bool {
    let conditions = &settings.conditions;
    let is_plain = sheet.textures().all(|texture| !texture.is_compressed() && texture.resampled_from.is_none());
    let may_fill_gutter = !sheet.is_guess && !formats::may_have_unlisted_art(sheet);
    if !may_fill_gutter || !is_plain || conditions.compress != Compression::None || sheet.ensure_wholly_read().is_err()
    {
        return false;
    }
    let mut reaches_by_page: Vec<Vec<(TexelRect, TexelRect)>> = vec![Vec::new(); sheet.pages.len()];
    for (index, frame) in sheet.frames.iter().enumerate().filter(|(_, frame)| !frame.rect.is_empty()) {
        reaches_by_page[frame.page].push((frame.rect, explain::reach(sheet, conditions, index, settings.max_lod)));
    }
    sheet.pages.iter().zip(reaches_by_page).all(|(page, frames)| {
        let (rects, reaches): (Vec<TexelRect>, Vec<TexelRect>) = frames.into_iter().unzip();
        let filed = RectIndex::new(&reaches);
        let is_shared = |own: usize| filed.overlapping(reaches[own]).any(|other| rects[other] != rects[own]);
        let inside = TexelRect::sized(glam::UVec2::ZERO, page.size()).shrunk(1);
        let wraps =
            |reach: TexelRect| conditions.sampling.addressing == Addressing::Repeat && reach.within(inside) != reach;
        (0..rects.len()).all(|own| !is_shared(own) && !wraps(reaches[own]))
    })
}

/// What a check finds after a repair. `None` if the sheet can't be repaired.
fn left_by_repair(sheet: &Sheet, settings: &ResolvedSettings, progress: &Progress) -> Result<Option<Vec<Finding>>> {
    let repaired = match repair::repair(sheet, settings, &OutputSettings::default(), progress) {
        Ok(repaired) => repaired,
        Err(Error::Cancelled) => return Err(Error::Cancelled),
        Err(_) => return Ok(None),
    };
    let conditions = &settings.conditions;
    let measurement =
        measure::measure(&repaired, conditions, settings.max_lod, &LevelCache::new(conditions), progress)?;
    Ok(Some(diagnose::findings(&repaired, &measurement, settings)))
}

/// What the user has to do before a repack, as the start of a sentence.
fn obstacle_to_packing(sheet: &Sheet) -> Option<String> {
    if sheet.unconfirmed.is_some() {
        return Some("Confirm the frames".to_owned());
    }
    if let Some(frame) = sheet.repeated_frames().next() {
        return Some(format!("Rename one of the frames called {:?}", frame.label()));
    }
    if let Some(texture) = sheet.textures().find(|texture| texture.encoding.unread.is_some()) {
        return Some(format!("Save a plain copy of {}", texture.file));
    }
    sheet.has_open_questions().then(|| "Say which images beside it share its layout".to_owned())
}

fn repack_words(sheet: &Sheet, settings: &ResolvedSettings, obstacle: Option<&str>) -> String {
    let start = obstacle.map_or("Repack".to_owned(), |first| format!("{first}, and then repack"));
    let gutter = text::counted(repack_gutter(settings) as usize, "texel");
    let subject = if sheet.frames.len() == 1 { "the frame" } else { "each frame" };
    format!("{start}. That moves the rects, and gives {subject} a gutter of {gutter}.")
}

/// The texels that a repack puts on each side of a frame. It is the gutter that reports and panels quote.
pub(crate) fn repack_gutter(settings: &ResolvedSettings) -> u32 {
    CellRule::new(&PackPlan::new(settings, &PackRules::default(), &OutputSettings::default())).padding
}
