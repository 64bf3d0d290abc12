//! TexturePacker JSON: hash, array and linked packs, and its Aseprite and Phaser 3 dialects.

use std::fmt;

use glam::{BVec2, DVec2};
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Value, json};

use super::page::Pages;
use super::{document_name, rect_of, size_of, with_usage};
use crate::atlas::sheet::{Fields, Format};
use crate::atlas::{Frame, Sheet};
use crate::support::error::invalid;
use crate::support::{Error, InFile, Result, Source, limits};

const LINKS: &str = "related_multi_packs";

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
    #[serde(default)]
    flip_x: bool,
    #[serde(default)]
    flip_y: bool,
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

pub(super) fn read(sheet: &mut Sheet, source: &Source, text: &str, pages: &mut Pages<'_>) -> Result<()> {
    let mut document = parse(text)?;
    sheet.format = document.frames.as_ref().map_or(Format::JsonPages, |frames| frames.format);
    if document.frames.is_none() {
        sheet.fields = document.fields;
        let mut textures = document.textures.into_iter();
        return textures.try_for_each(|texture| add_page(sheet, source, texture.frames, texture.fields, pages));
    }

    let mut meta = take_meta(&mut document);
    let linked = meta.shift_remove(LINKS);
    add_page(sheet, source, document.frames, meta, pages)?;
    sheet.fields = document.fields;
    for name in linked.iter().filter_map(Value::as_array).flatten().filter_map(Value::as_str) {
        let pack = source.sibling(name).ok_or_else(|| invalid!("its linked pack {name:?} is missing"))?;
        if sheet.inputs.iter().all(|input| input.to_string() != pack.to_string()) {
            let mut document = parse(&pack.read_text(limits::METADATA_BYTES)?).in_file(&pack)?;
            let mut meta = take_meta(&mut document);
            meta.shift_remove(LINKS);
            add_page(sheet, &pack, document.frames, meta, pages).in_file(&pack)?;
            // Each pack has its share of such things as `animations`.
            for (key, value) in document.fields {
                match (sheet.fields.entry(key).or_insert(value.clone()), value) {
                    (Value::Object(all), Value::Object(share)) => all.extend(share),
                    _ => continue,
                }
            }
            sheet.inputs.push(pack);
        }
    }
    Ok(())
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

fn add_page(
    sheet: &mut Sheet,
    source: &Source,
    frames: Option<Frames>,
    mut fields: Fields,
    pages: &mut Pages<'_>,
) -> Result<()> {
    let image = fields.shift_remove("image");
    let page = pages.add(sheet, source, image.as_ref().and_then(Value::as_str), fields)?;
    for mut entry in frames.into_iter().flat_map(|frames| frames.entries) {
        let name = entry.filename.unwrap_or_else(|| sheet.frames.len().to_string());
        let upright = rect_of([entry.frame.x, entry.frame.y, entry.frame.w, entry.frame.h], &name)?;
        entry.fields.shift_remove("trimmed");
        sheet.frames.push(Frame {
            flip: BVec2::new(entry.flip_x, entry.flip_y),
            source_size: entry.source_size.map_or(Ok(upright.size()), |size| size_of([size.w, size.h], &name))?,
            offset: entry.sprite_source_size.map_or(DVec2::ZERO, |rect| DVec2::new(rect.x, rect.y)).floor().as_ivec2(),
            fields: entry.fields,
            ..Frame::turned(name, page, upright, if entry.rotated { 90 } else { 0 })
        });
    }
    Ok(())
}

/// One file for Phaser 3, and else one for each page, linked to the others.
pub fn write(sheet: &Sheet) -> Vec<super::Document> {
    let names: Vec<String> = (0..sheet.pages.len()).map(|page| document_name(sheet, page, "json")).collect();
    let document = |name: &String, fields: Fields| (name.clone(), format!("{:#}\n", Value::from(fields)).into_bytes());
    if sheet.format == Format::JsonPages {
        let texture = |page: usize| {
            let mut fields = page_fields(sheet, page);
            fields.insert("frames".to_owned(), frames(sheet, page));
            Value::from(fields)
        };
        let textures = ("textures".to_owned(), (0..sheet.pages.len()).map(texture).collect());
        return vec![document(&names[0], std::iter::once(textures).chain(sheet.fields.clone()).collect())];
    }
    let page_of: rustc_hash::FxHashMap<&str, usize> =
        sheet.frames.iter().map(|frame| (&*frame.name, frame.page)).collect();
    let pack = |(page, name): (usize, &String)| {
        let mut meta = page_fields(sheet, page);
        if names.len() > 1 {
            meta.insert(LINKS.to_owned(), names.iter().filter(|other| *other != name).cloned().collect());
        }
        let mut fields = Fields::from_iter([("frames".to_owned(), frames(sheet, page))]);
        fields.extend(sheet.fields.clone());
        if let Some(Value::Object(animations)) = fields.get_mut("animations") {
            let first_page = |frames: &Value| page_of.get(frames[0].as_str()?).copied();
            animations.retain(|_, frames| first_page(frames).unwrap_or(0) == page);
        }
        fields.insert("meta".to_owned(), meta.into());
        document(name, fields)
    };
    names.iter().enumerate().map(pack).collect()
}

fn page_fields(sheet: &Sheet, index: usize) -> Fields {
    let page = &sheet.pages[index];
    let mut fields = Fields::from_iter([("image".to_owned(), page.colour().file.as_str().into())]);
    fields.extend(with_usage(page.fields.clone(), &sheet.usage));
    fields.entry("format").or_insert("RGBA8888".into());
    fields.insert("size".to_owned(), json!({"w": page.size().x, "h": page.size().y}));
    fields.entry("scale").or_insert(1.into());
    fields.extend(page.premultiplied.then(|| ("premultipliedAlpha".to_owned(), true.into())));
    fields
}

fn frames(sheet: &Sheet, page: usize) -> Value {
    let entry = |frame: &Frame| {
        let (Frame { rect, offset, source_size, flip, .. }, size) = (frame, frame.upright_size());
        let known = [
            ("frame", json!({"x": rect.min.x, "y": rect.min.y, "w": size.x, "h": size.y})),
            ("rotated", (frame.rotation != 0).into()),
            ("trimmed", frame.is_trimmed().into()),
            ("spriteSourceSize", json!({"x": offset.x, "y": offset.y, "w": size.x, "h": size.y})),
            ("sourceSize", json!({"w": source_size.x, "h": source_size.y})),
        ];
        let flips = [("flipX", flip.x), ("flipY", flip.y)].into_iter().filter(|(_, is_set)| *is_set);
        let name = (sheet.format != Format::JsonHash).then(|| ("filename", frame.name.as_str().into()));
        let known = name.into_iter().chain(known).chain(flips.map(|(key, _)| (key, true.into())));
        Value::Object(known.map(|(key, value)| (key.to_owned(), value)).chain(frame.fields.clone()).collect())
    };
    let frames = sheet.frames_on(page).map(|(_, frame)| frame);
    match sheet.format {
        Format::JsonHash => Value::Object(frames.map(|frame| (frame.name.clone(), entry(frame))).collect()),
        _ => frames.map(entry).collect(),
    }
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
