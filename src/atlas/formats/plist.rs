//! Cocos2d property lists, formats 0 to 3. What isn't interpreted is kept as the JSON that it becomes.

use std::io::{Cursor, Read};

use glam::DVec2;
use serde_json::{Value, json};

use super::page::Pages;
use super::{numbers_in, plain_text, rect_of, size_of};
use crate::atlas::sheet::{Fields, Format};
use crate::atlas::{Frame, Sheet};
use crate::support::error::invalid;
use crate::support::{Error, Result, Source};

pub(super) fn read(sheet: &mut Sheet, source: &Source, text: &str, pages: &mut Pages<'_>) -> Result<()> {
    let mut bytes = Vec::new();
    source.open()?.read_to_end(&mut bytes)?;
    let content = if bytes.starts_with(b"bplist") { &bytes } else { text.as_bytes() };
    let parsed = plist::Value::from_reader(Cursor::new(content)).map_err(|error| {
        if error.is_eof() || content.is_empty() {
            Error::CutShort
        } else {
            invalid!("the plist can't be read: {error}")
        }
    })?;
    let Ok(Value::Object(mut document)) = serde_json::to_value(parsed) else { return Ok(()) };
    let Some(Value::Object(frames)) = document.shift_remove("frames") else { return Ok(()) };
    let mut metadata = match document.shift_remove("metadata") {
        Some(Value::Object(metadata)) => metadata,
        _ => Fields::new(),
    };
    let names = ["textureFileName", "realTextureFileName"].map(|key| metadata.shift_remove(key));
    let image = names.iter().flatten().filter_map(Value::as_str).find(|name| !name.is_empty());
    metadata.retain(|key, _| key != "format" && key != "size");
    let page = pages.add(sheet, source, image, metadata)?;
    (sheet.format, sheet.fields, sheet.original) = (Format::Plist, document, Some(bytes.into()));
    for (name, entry) in frames {
        let Value::Object(mut fields) = entry else { return Err(invalid!("frame {name:?} is not a dictionary")) };
        let aliases = fields.shift_remove("aliases");
        let frame = frame(name, page, fields)?;
        let aliases = aliases.iter().filter_map(Value::as_array).flatten().filter_map(Value::as_str);
        let aliases: Vec<Frame> = aliases.map(|alias| Frame { name: alias.to_owned(), ..frame.clone() }).collect();
        sheet.frames.extend(std::iter::once(frame).chain(aliases));
    }
    Ok(())
}

fn frame(name: String, page: usize, mut fields: Fields) -> Result<Frame> {
    // Format 3 and formats 1 and 2 have a key each. Format 0 has one for every number.
    let mut take = |keys: [&str; 2], parts: &[&str]| {
        let whole = keys.map(|key| fields.shift_remove(key)).iter().flatten().find_map(plain_text);
        let parts: Option<Vec<String>> = parts.iter().map(|key| plain_text(&fields.shift_remove(*key)?)).collect();
        whole.or(parts.filter(|parts| !parts.is_empty()).map(|parts| parts.join(",")))
    };
    let rect = take(["textureRect", "frame"], &["x", "y", "width", "height"]);
    let rect = rect.ok_or_else(|| invalid!("frame {name:?} has no rect"))?;
    let upright = rect_of(numbers_in(&rect, "the rect", &name)?, &name)?;
    let mut pair = |keys, parts: &[&str], what: &str| {
        take(keys, parts).map(|text| numbers_in(&text, what, &name).map(DVec2::from)).transpose()
    };
    let from_centre = pair(["spriteOffset", "offset"], &["offsetX", "offsetY"], "the offset")?.unwrap_or_default();
    let original = pair(["spriteSourceSize", "sourceSize"], &["originalWidth", "originalHeight"], "the source size")?;
    let anchor = pair(["anchor"; 2], &[], "the anchor")?;
    let original = original.map(DVec2::abs).filter(|size| *size != DVec2::ZERO).unwrap_or(upright.size().as_dvec2());
    let is_rotated = take(["textureRotated", "rotated"], &[]).is_some_and(|text| text == "true");

    fields.retain(|key, _| {
        !["sourceColorRect", "spriteColorRect", "spriteSize", "spriteTrimmed"].contains(&key.as_str())
    });
    fields.extend(anchor.map(|anchor| ("anchor".to_owned(), json!({"x": anchor.x, "y": 1.0 - anchor.y}))));
    for (key, group) in [("vertices", 2), ("verticesUV", 2), ("triangles", 3)] {
        if let Some(value) = fields.get_mut(key) {
            let numbers: Vec<i64> =
                value.as_str().unwrap_or_default().split_whitespace().flat_map(str::parse).collect();
            *value = numbers.chunks_exact(group).map(Value::from).collect();
        }
    }
    let offset = (original - upright.size().as_dvec2()) / 2.0 + from_centre * DVec2::new(1.0, -1.0);
    Ok(Frame {
        source_size: size_of(original.to_array(), &name)?,
        offset: offset.floor().as_ivec2(),
        fields,
        ..Frame::turned(name, page, upright, if is_rotated { 90 } else { 0 })
    })
}
