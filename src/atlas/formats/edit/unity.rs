//! Editing Unity's `.meta` files. The GUID, each sprite's id and every import setting stay as they were.

use rustc_hash::FxHashMap;
use serde_saphyr::Spanned;

use super::change::{FrameChange, PageChange};
use super::text::Edits;
use crate::atlas::formats::metadata::unity::meta::Meta;
use crate::atlas::formats::metadata::unity::meta_beside;
use crate::atlas::formats::names::NamedFile;
use crate::atlas::sheet::OriginalFile;
use crate::atlas::{Map, TexelRect};
use crate::support::error::invalid;
use crate::support::{InFile, Result};

/// The sheet's own file, and that of each of its maps that has one.
pub(crate) fn edit(original: &OriginalFile, page: &PageChange<'_>) -> Result<Vec<NamedFile>> {
    let mut files = Vec::new();
    for (map, texture) in &page.new.maps {
        let edited = if *map == Map::Colour {
            edit_meta(original, page)?
        } else if let Some(meta) = page.old.maps[map].read_from.as_ref().and_then(meta_beside) {
            edit_meta(&OriginalFile::read(&meta)?, page).in_file(&meta)?
        } else {
            continue;
        };
        // Unity knows it by the image's whole name, but Phaser loads one of any name.
        let keeps_name = *map == Map::Colour && texture.file == page.old.colour().file;
        let name = if keeps_name { original.source.file_name() } else { format!("{}.meta", texture.file) };
        files.push(NamedFile::new(name, edited));
    }
    Ok(files)
}

fn edit_meta(original: &OriginalFile, page: &PageChange<'_>) -> Result<Vec<u8>> {
    let changes: Vec<&FrameChange<'_>> = page.frames.iter().flatten().collect();
    if page.new_size().is_none() && changes.iter().all(|change| change.new.rect == change.old.rect) {
        return Ok(original.bytes.clone());
    }
    let text = original.text();
    let meta = Meta::parse(text)?;
    let mut edits = Edits::new(text);

    // A map may be cut into sprites of its own, which go where those with the same rects go.
    let by_rect: FxHashMap<TexelRect, &FrameChange<'_>> =
        changes.iter().map(|change| (change.old.rect, *change)).collect();
    let growth = f64::from(page.new.size().y) - f64::from(page.old.size().y);
    for (index, sprite) in meta.sprites().iter().enumerate() {
        let frame = sprite.frame(0, page.old)?;
        let in_order = changes.get(index).filter(|change| change.old.rect == frame.rect);
        let change = in_order.or(by_rect.get(&frame.rect)).ok_or_else(|| {
            invalid!("its sprite {:?} is none of the sheet's, so it can't move along; see --not-map", frame.name)
        })?;
        edits.shift_numbers(text_of(text, &sprite.rect.x)?, |_| Some(change.step().x));
        edits.shift_numbers(text_of(text, &sprite.rect.y)?, |_| Some(growth - change.step().y));
    }

    // Unity would scale a larger page down, and its gutters with it.
    let needed = page.new.size().max_element().next_power_of_two();
    for cap in meta.size_caps().filter(|cap| cap.value < needed) {
        edits.replace(text_of(text, cap)?, needed.to_string());
    }
    Ok(original.encode(&edits.finish()?))
}

fn text_of<'a, T>(text: &'a str, value: &Spanned<T>) -> Result<&'a str> {
    let span = value.defined.span();
    let place = span.byte_offset().zip(span.byte_len());
    let part = place.and_then(|(start, length)| text.get(start as usize..(start + length) as usize));
    part.ok_or_else(|| invalid!("the .meta can't be edited"))
}
