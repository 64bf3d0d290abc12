//! Cocos2d property lists, formats 0 to 3. What isn't interpreted is kept as the JSON that it becomes.

use std::io::Cursor;

use glam::DVec2;
use serde_json::{Value, json};

use super::shapes::{CORNERS_KEY, TRIANGLES_KEY};
use super::stated::{StatedFrame, numbers_in, set_offset};
use crate::atlas::formats::page::Pages;
use crate::atlas::formats::plain_text;
use crate::atlas::sheet::{Fields, Format, OriginalFile};
use crate::atlas::{Frame, Sheet};
use crate::support::error::invalid;
use crate::support::{Error, Result};

/// The first has the suffix of its variant, such as `-hd`, which the second leaves to the engine.
pub const IMAGE_KEYS: [&str; 2] = ["realTextureFileName", "textureFileName"];

pub fn parse(content: &[u8]) -> Result<plist::Value> {
    plist::Value::from_reader(Cursor::new(content)).map_err(|error| {
        if error.is_eof() || content.is_empty() {
            Error::CutShort
        } else {
            invalid!("the plist can't be read: {error}")
        }
    })
}

pub fn read(sheet: &mut Sheet, original: OriginalFile, pages: &mut Pages<'_>) -> Result<()> {
    let parsed = parse(if original.text_file.is_some() { original.text().as_bytes() } else { &original.bytes })?;
    let Ok(Value::Object(mut document)) = serde_json::to_value(parsed) else { return Ok(()) };
    let Some(Value::Object(frames)) = document.shift_remove("frames") else { return Ok(()) };
    let mut metadata = match document.shift_remove("metadata") {
        Some(Value::Object(metadata)) => metadata,
        _ => Fields::new(),
    };
    let names = IMAGE_KEYS.map(|key| metadata.shift_remove(key));
    let names = names.iter().flatten().filter_map(Value::as_str).filter(|name| !name.is_empty());
    let image = names.clone().find(|name| original.source.sibling(name).is_some()).or(names.clone().next_back());
    metadata.retain(|key, _| key != "format" && key != "size");
    let page = pages.add(sheet, &original.source, image, metadata)?;
    sheet.format = Format::Plist;
    sheet.fields = document;
    original.keep_in(sheet);
    for (name, entry) in frames {
        let Value::Object(mut fields) = entry else { return Err(invalid!("frame {name:?} is not a dictionary")) };
        let aliases = fields.shift_remove("aliases");
        let frame = frame(sheet, page, name, fields, pages)?;
        let aliases = aliases.iter().filter_map(Value::as_array).flatten().filter_map(Value::as_str);
        let aliases: Vec<Frame> = aliases.map(|alias| Frame { name: alias.to_owned(), ..frame.clone() }).collect();
        sheet.frames.extend(std::iter::once(frame).chain(aliases));
    }
    Ok(())
}

fn frame(sheet: &Sheet, page: usize, name: String, mut fields: Fields, pages: &Pages<'_>) -> Result<Frame> {
    // Format 3 and formats 1 and 2 have a key each. Format 0 has one for every number.
    let mut take = |keys: [&str; 2], parts: &[&str]| {
        let whole = keys.map(|key| fields.shift_remove(key)).iter().flatten().find_map(plain_text);
        let parts: Option<Vec<String>> = parts.iter().map(|key| plain_text(&fields.shift_remove(*key)?)).collect();
        whole.or(parts.filter(|parts| !parts.is_empty()).map(|parts| parts.join(",")))
    };
    let rect = take(["textureRect", "frame"], &["x", "y", "width", "height"]);
    let rect = rect.ok_or_else(|| invalid!("frame {name:?} has no rect"))?;
    let [x, y, width, height] = numbers_in(&rect, "the rect", &name)?;
    let mut pair = |keys, parts: &[&str], what: &str| {
        take(keys, parts).map(|text| numbers_in(&text, what, &name).map(DVec2::from)).transpose()
    };
    let from_centre = pair(["spriteOffset", "offset"], &["offsetX", "offsetY"], "the offset")?.unwrap_or_default();
    let original = pair(["spriteSourceSize", "sourceSize"], &["originalWidth", "originalHeight"], "the source size")?;
    // In format 3, Cocos takes only the corner from the rect.
    let size = pair(["spriteSize"; 2], &[], "the size")?.unwrap_or(DVec2::new(width, height));
    let anchor = pair(["anchor"; 2], &[], "the anchor")?;
    let is_rotated = take(["textureRotated", "rotated"], &[]).is_some_and(|text| text == "true");

    fields.retain(|key, _| !["sourceColorRect", "spriteColorRect", "spriteTrimmed"].contains(&key.as_str()));
    fields.extend(anchor.map(|anchor| ("anchor".to_owned(), json!({"x": anchor.x, "y": 1.0 - anchor.y}))));
    for (key, group) in [("vertices", 2), (CORNERS_KEY, 2), (TRIANGLES_KEY, 3)] {
        if let Some(value) = fields.get_mut(key) {
            let numbers: Vec<i64> =
                value.as_str().unwrap_or_default().split_whitespace().flat_map(str::parse).collect();
            *value = numbers.chunks_exact(group).map(Value::from).collect();
        }
    }
    let stated = StatedFrame {
        name,
        corner: DVec2::new(x, y),
        size,
        rotation: if is_rotated { 90 } else { 0 },
        source_size: original.map(DVec2::abs).filter(|size| *size != DVec2::ZERO),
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
pub fn offset_from_centre(frame: &Frame) -> DVec2 {
    (frame.offset.as_dvec2() - centred_offset(frame)) * Y_UP
}
