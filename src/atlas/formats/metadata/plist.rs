//! Cocos2d property lists, formats 0 to 3. What isn't interpreted is kept as the JSON that it becomes.

use std::io::Cursor;

use glam::DVec2;
use serde_json::{Value, json};

use super::fields::{set, strings_in, take_object, take_text};
use super::shapes::{CORNERS_KEY, TRIANGLES_KEY};
use super::stated::{StatedFrame, numbers_in, set_offset};
use crate::atlas::formats::page::PageReader;
use crate::atlas::sheet::{Fields, Format, OriginalFile};
use crate::atlas::{Frame, Sheet};
use crate::support::error::invalid;
use crate::support::{Error, Result, Source};

/// The first has the suffix of its variant, such as `-hd`, which the second leaves to the engine.
pub(crate) const IMAGE_KEYS: [&str; 2] = ["realTextureFileName", "textureFileName"];

pub(crate) fn parse(content: &[u8]) -> Result<plist::Value> {
    plist::Value::from_reader(Cursor::new(content)).map_err(|error| {
        if error.is_eof() || content.is_empty() {
            Error::CutShort
        } else {
            invalid!("the plist can't be read: {error}")
        }
    })
}

pub(crate) fn read(sheet: &mut Sheet, original: OriginalFile, pages: &mut PageReader<'_>) -> Result<()> {
    let parsed = parse(if original.text_file.is_some() { original.text().as_bytes() } else { &original.bytes })?;
    let Ok(Value::Object(mut document)) = serde_json::to_value(parsed) else { return Ok(()) };
    let Some(Value::Object(frames)) = document.shift_remove("frames") else { return Ok(()) };
    let mut metadata = take_object(&mut document, "metadata");
    let image = take_image_name(&mut metadata, &original.source);
    metadata.retain(|key, _| key != "format" && key != "size");
    let page = pages.add(sheet, &original.source, image.as_deref(), metadata)?;
    sheet.format = Format::Plist;
    sheet.fields = document;
    original.keep_in(sheet);
    for (name, entry) in frames {
        let Value::Object(mut fields) = entry else { return Err(invalid!("frame {name:?} is not a dictionary")) };
        let aliases = fields.shift_remove("aliases");
        let frame = frame(sheet, page, name, fields, pages)?;
        sheet.frames.push(frame.clone());
        for alias in strings_in(aliases.as_ref()) {
            sheet.frames.push(Frame { name: alias.to_owned(), ..frame.clone() });
        }
    }
    Ok(())
}

/// The first name that is a file's, or else the last that is given.
fn take_image_name(metadata: &mut Fields, plist: &Source) -> Option<String> {
    let mut names = Vec::new();
    for key in IMAGE_KEYS {
        if let Some(Value::String(name)) = metadata.shift_remove(key)
            && !name.is_empty()
        {
            names.push(name);
        }
    }
    names.iter().find(|name| plist.sibling(name).is_some()).or(names.last()).cloned()
}

/// Removes a value in all its spellings, and returns it as text. `keys` are those of formats 3 to 1, and `part_keys`
/// those of format 0, which has one for every number.
fn take_value(fields: &mut Fields, keys: &[&str], part_keys: &[&str]) -> Option<String> {
    let mut found = None;
    for key in keys {
        let text = take_text(fields, key);
        found = found.or(text);
    }
    if part_keys.is_empty() {
        return found;
    }
    let mut parts = Vec::new();
    for key in part_keys {
        let Some(part) = take_text(fields, key) else { return found };
        parts.push(part);
    }
    found.or_else(|| Some(parts.join(",")))
}

/// A polygon's lists are text here, and lists of points and of triangles in JSON.
fn convert_polygon_lists(fields: &mut Fields) {
    for (key, numbers_per_item) in [("vertices", 2), (CORNERS_KEY, 2), (TRIANGLES_KEY, 3)] {
        if let Some(value) = fields.get_mut(key) {
            let words = value.as_str().unwrap_or_default().split_whitespace();
            let numbers: Vec<i64> = words.flat_map(str::parse).collect();
            *value = numbers.chunks_exact(numbers_per_item).map(Value::from).collect();
        }
    }
}

fn frame(sheet: &Sheet, page: usize, name: String, mut fields: Fields, pages: &PageReader<'_>) -> Result<Frame> {
    let rect = take_value(&mut fields, &["textureRect", "frame"], &["x", "y", "width", "height"]);
    let rect = rect.ok_or_else(|| invalid!("frame {name:?} has no rect"))?;
    let [x, y, width, height] = numbers_in(&rect, "the rect", &name)?;
    let mut take_pair = |keys: &[&str], part_keys: &[&str], what: &str| {
        let text = take_value(&mut fields, keys, part_keys);
        text.map(|text| numbers_in(&text, what, &name).map(DVec2::from)).transpose()
    };
    let from_centre =
        take_pair(&["spriteOffset", "offset"], &["offsetX", "offsetY"], "the offset")?.unwrap_or_default();
    let source_size =
        take_pair(&["spriteSourceSize", "sourceSize"], &["originalWidth", "originalHeight"], "the source size")?;
    // In format 3, Cocos takes only the corner from the rect.
    let size = take_pair(&["spriteSize"], &[], "the size")?.unwrap_or(DVec2::new(width, height));
    let anchor = take_pair(&["anchor"], &[], "the anchor")?;
    let is_rotated = take_value(&mut fields, &["textureRotated", "rotated"], &[]).is_some_and(|text| text == "true");

    fields.retain(|key, _| !["sourceColorRect", "spriteColorRect", "spriteTrimmed"].contains(&key.as_str()));
    if let Some(anchor) = anchor {
        set(&mut fields, "anchor", json!({"x": anchor.x, "y": 1.0 - anchor.y}));
    }
    convert_polygon_lists(&mut fields);
    let stated = StatedFrame {
        name,
        corner: DVec2::new(x, y),
        size,
        rotation: if is_rotated { 90 } else { 0 },
        source_size: source_size.map(DVec2::abs).filter(|size| *size != DVec2::ZERO),
    };
    let mut frame = pages.frame(sheet, page, stated)?;
    let offset = centred_offset(&frame) + from_centre * Y_UP;
    set_offset(&mut frame, offset);
    Ok(Frame { fields, ..frame })
}

const Y_UP: DVec2 = DVec2::new(1.0, -1.0);

/// The offset that the trimmed art would have in the middle of its source size.
fn centred_offset(frame: &Frame) -> DVec2 {
    (frame.source_size.as_dvec2() - frame.upright_size().as_dvec2()) / 2.0
}

/// Where the trimmed art sits in its source size, as this format counts it.
pub(crate) fn offset_from_centre(frame: &Frame) -> DVec2 {
    (frame.offset.as_dvec2() - centred_offset(frame)) * Y_UP
}
