//! Packing with no bleeding: find the content, extend its edges, place it, make the mips, and check.

mod arrange;
mod art;
pub(crate) mod cells;
mod job;
mod pages;
mod pieces;
mod place;
mod settings;
mod twins;

use rustc_hash::FxHashMap;
use serde_json::Value;

use self::job::PackJob;
pub(crate) use self::settings::PackPlan;
pub use self::settings::{CellLayout, PackRules, PackSettings, PackTarget};
use super::export;
use crate::atlas::sheet::{Format, SubSheet, UnplacedImage, Usage, alpha};
use crate::atlas::{CheckSettings, Compression, MapImage, Page, Sheet, formats, limits};
use crate::support::error::invalid;
use crate::support::{Progress, Result, text};

/// A new sheet with the frames of `source`, in their order.
pub(crate) fn pack(source: &Sheet, plan: &PackPlan<'_>, progress: &Progress) -> Result<Sheet> {
    ensure_packable(source, plan)?;
    let sharer_notes = sharer_notes(source, plan)?;
    let settled = alpha::settled(source, plan.sampling.alpha);
    let format = if plan.rules.array { Format::JsonPages } else { plan.output.format_for(source) };
    let has_layers = plan.rules.array || source.pages.iter().any(Page::is_layer);
    let mut sheet = Sheet { pages: Vec::new(), is_guess: false, ..settled.clone() };
    if has_layers || format != source.format {
        sheet.originals.clear();
    }
    sheet.usage = usage(&sheet, source, plan);

    // A game may load one page without the others, so each is packed on its own.
    let parts = if has_layers || source.format == Format::Loose {
        vec![SubSheet::whole(settled)]
    } else {
        settled.split_by_page()
    };
    for part in parts {
        let packed = PackJob::new(&part.sheet, plan, format, sheet.originals.is_empty())?.run(progress)?;
        for (index, mut frame) in part.frames.into_iter().zip(packed.frames) {
            frame.page += sheet.pages.len();
            sheet.frames[index] = frame;
        }
        sheet.pages.extend(packed.pages);
        limits::ATLAS_TEXELS.check(sheet.textures().map(MapImage::weight).sum())?;
        for note in packed.notes {
            if !sheet.notes.contains(&note) {
                sheet.notes.push(note);
            }
        }
    }

    sheet.notes.extend(export::decompression_note(&sheet, source, plan.shipped_compression));
    sheet.notes.extend(sharer_notes);
    sheet.notes.extend(split_animations_note(&sheet, source));
    export::convert(&mut sheet, format)?;
    export::name_files(&mut sheet, source, plan.output)?;
    sheet.notes.extend(stale_copy_notes(source, plan));
    Ok(sheet)
}

fn ensure_packable(source: &Sheet, plan: &PackPlan<'_>) -> Result<()> {
    if let Some(guess) = source.unconfirmed {
        return Err(invalid!(
            "its frames are a guess ({guess}), and a pack would cut it up by them. Confirm them with {}, or give the \
             right ones with --grid WxH or --guess",
            guess.flag()
        ));
    }
    if let Some(frame) = source.repeated_frames().next() {
        return Err(invalid!("the name {:?} is repeated, so an engine would lose a frame; rename one", frame.label()));
    }
    let is_a_frame = |name: &&String| source.frames.iter().any(|frame| frame.label() == **name);
    if let Some(name) = plan.rules.tile.iter().chain(&plan.rules.cut_out).find(|name| !is_a_frame(name)) {
        return Err(invalid!("there is no frame called {name:?}"));
    }
    if source.format != Format::Loose {
        source.ensure_wholly_read()?;
    }
    formats::ensure_all_move(source)
}

/// Other metadata for the old pages doesn't fit the new ones. If it has sprites of its own, they would be lost with
/// a page of the same name.
fn sharer_notes(source: &Sheet, plan: &PackPlan<'_>) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    if plan.output.name.is_some() {
        return Ok(notes);
    }
    for sharer in formats::sharers(source) {
        let file = sharer.metadata.file_name();
        if !sharer.other_rects.is_empty() {
            return Err(invalid!(
                "{file} has other frames on the same page; give the new one its own name with --name"
            ));
        }
        notes.push(format!("{file} describes the old page too, and doesn't fit the new one."));
    }
    Ok(notes)
}

/// What the new metadata promises. The user's own gets a max LOD only where a check would assume another.
fn usage(sheet: &Sheet, source: &Sheet, plan: &PackPlan<'_>) -> Usage {
    let has_own_mips = plan.ships_mips() || source.textures().any(|texture| texture.encoding.has_mips());
    let with_no_flags = CheckSettings::default().resolve(source).max_lod;
    let states_a_lod = source.usage.max_lod.or(source.usage.pin_lod).is_some();
    let is_assumed = plan.max_lod == with_no_flags && !has_own_mips && !states_a_lod;
    let goes_unsaid = is_assumed && !sheet.originals.is_empty();
    Usage {
        max_lod: (!goes_unsaid).then_some(plan.max_lod),
        compress: Some(plan.shipped_compression).filter(|format| *format != Compression::None),
        ..Usage::default()
    }
}

/// For each copy of an old page in a format that the pack doesn't write.
fn stale_copy_notes(source: &Sheet, plan: &PackPlan<'_>) -> impl Iterator<Item = String> {
    let shipped = plan.output.asked_container(plan.shipped_compression).map(|container| container.to_string());
    let is_stale =
        move |image: &&UnplacedImage| matches!(image, UnplacedImage::Copy(copy) if Some(copy.extension()) != shipped);
    source.unplaced.iter().filter(is_stale).map(|copy| format!("{copy}: make it again from the new one."))
}

/// For a page that `--max-size` has split.
fn split_animations_note(sheet: &Sheet, source: &Sheet) -> Option<String> {
    if sheet.pages.len() <= source.pages.len() {
        return None;
    }
    let animations = sheet.fields.get("animations")?.as_object()?;
    let page_of: FxHashMap<&str, usize> = sheet.frames.iter().map(|frame| (frame.name.as_str(), frame.page)).collect();
    let is_split = |frames: &Value| {
        let mut pages = frames.as_array().into_iter().flatten().filter_map(|name| page_of.get(name.as_str()?));
        let first = pages.next();
        pages.any(|page| Some(page) != first)
    };
    let split: Vec<&String> = animations.iter().filter(|(_, frames)| is_split(frames)).map(|(name, _)| name).collect();
    if split.is_empty() {
        return None;
    }
    Some(format!("PixiJS loses the frames that an animation has on other pages, as in {}.", text::list(split)))
}
