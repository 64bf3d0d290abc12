//! TexturePacker JSON: hash, array and linked packs, and its Aseprite and Phaser 3 dialects.

use std::fmt;

use glam::{DVec2, Vec2Swizzles};
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::{page, rect_of, size_of};
use crate::atlas::sheet::{Fields, Format};
use crate::atlas::{Frame, Sheet, TexelRect};
use crate::support::error::invalid;
use crate::support::{Error, InFile, Result, Source, limits};

/// A whole file, or one of the pages in its `textures`.
#[derive(Deserialize)]
#[serde(expecting = "a JSON object with \"frames\"")]
struct Document {
    frames: Option<Frames>,
    #[serde(default)]
    textures: Vec<Document>,
    #[serde(flatten)]
    fields: Fields,
}

/// Read by hand, since a map would drop a repeated name without a word.
struct Frames {
    format: Format,
    entries: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    filename: Option<String>,
    frame: Rect,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Rect>,
    source_size: Option<Size>,
    #[serde(flatten)]
    fields: Fields,
}

#[derive(Deserialize)]
struct Rect {
    x: f64,
    y: f64,
    #[serde(default)]
    w: f64,
    #[serde(default)]
    h: f64,
}

#[derive(Deserialize)]
struct Size {
    w: f64,
    h: f64,
}

pub fn read(source: &Source, text: &str) -> Result<Sheet> {
    let mut document = parse(text)?;
    let mut sheet = Sheet::new(document.frames.as_ref().map_or(Format::JsonPages, |frames| frames.format));
    sheet.inputs.push(source.clone());
    if document.frames.is_none() {
        if document.textures.is_empty() {
            return Err(invalid!("this JSON is not an atlas: it has no \"frames\""));
        }
        for texture in document.textures {
            add_page(&mut sheet, source, texture.frames, texture.fields)?;
        }
        sheet.fields = document.fields;
        return Ok(sheet);
    }

    let meta = take_meta(&mut document);
    let linked = meta.get("related_multi_packs").and_then(Value::as_array).cloned().unwrap_or_default();
    add_page(&mut sheet, source, document.frames, meta)?;
    sheet.fields = document.fields;
    for name in linked.iter().filter_map(Value::as_str) {
        let pack = source.sibling(name).ok_or_else(|| invalid!("its linked pack {name:?} is missing"))?;
        if sheet.inputs.iter().all(|input| input.to_string() != pack.to_string()) {
            let mut document = parse(&pack.read_text(limits::METADATA_BYTES)?).in_file(&pack)?;
            // What a linked pack has at its top level belongs to its page.
            let mut fields = take_meta(&mut document);
            fields.append(&mut document.fields);
            add_page(&mut sheet, &pack, document.frames, fields).in_file(&pack)?;
            sheet.inputs.push(pack);
        }
    }
    Ok(sheet)
}

fn parse(text: &str) -> Result<Document> {
    serde_json::from_str(text)
        .map_err(|error| if error.is_eof() { Error::CutShort } else { invalid!("the JSON can't be read: {error}") })
}

fn take_meta(document: &mut Document) -> Fields {
    match document.fields.shift_remove("meta") {
        Some(Value::Object(meta)) => meta,
        _ => Fields::new(),
    }
}

fn add_page(sheet: &mut Sheet, source: &Source, frames: Option<Frames>, mut fields: Fields) -> Result<()> {
    let image = fields.shift_remove("image");
    let premultiplied =
        ["premultipliedAlpha", "premultiplyAlpha"].iter().any(|key| fields.get(*key) == Some(&Value::Bool(true)));
    let page = page::add(sheet, source, image.as_ref().and_then(Value::as_str), fields)?;
    sheet.pages[page].premultiplied = premultiplied;
    for entry in frames.into_iter().flat_map(|frames| frames.entries) {
        let name = entry.filename.unwrap_or_else(|| sheet.frames.len().to_string());
        // The size is the upright one, even where the art is stored turned.
        let upright = rect_of([entry.frame.x, entry.frame.y, entry.frame.w, entry.frame.h], &name)?;
        sheet.frames.push(Frame {
            page,
            rect: if entry.rotated { TexelRect::sized(upright.min, upright.size().yx()) } else { upright },
            rotation: if entry.rotated { 90 } else { 0 },
            source_size: entry.source_size.map_or(Ok(upright.size()), |size| size_of([size.w, size.h], &name))?,
            offset: entry.sprite_source_size.map_or(DVec2::ZERO, |rect| DVec2::new(rect.x, rect.y)).floor().as_ivec2(),
            fields: entry.fields,
            name,
        });
    }
    Ok(())
}

impl<'de> Deserialize<'de> for Frames {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(FramesVisitor)
    }
}

struct FramesVisitor;

impl<'de> Visitor<'de> for FramesVisitor {
    type Value = Frames;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a list of frames, or frames by name")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Frames, A::Error> {
        let entries = std::iter::from_fn(|| list.next_element().transpose()).collect::<Result<_, _>>()?;
        Ok(Frames { format: Format::JsonArray, entries })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Frames, A::Error> {
        let named = |(name, entry): (String, Entry)| Entry { filename: Some(name), ..entry };
        let entries = std::iter::from_fn(|| map.next_entry().transpose())
            .map(|entry| entry.map(named))
            .collect::<Result<_, _>>()?;
        Ok(Frames { format: Format::JsonHash, entries })
    }
}
