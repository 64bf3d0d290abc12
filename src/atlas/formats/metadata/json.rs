//! TexturePacker JSON: hash, array and linked packs, and its Aseprite and Phaser 3 dialects.

use std::fmt;

use glam::{BVec2, DVec2};
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Value, json};

use super::shapes;
use super::stated::{StatedFrame, set_offset};
use crate::atlas::formats::page::Pages;
use crate::atlas::formats::{document_name, with_usage};
use crate::atlas::sheet::{Fields, Format, OriginalFile};
use crate::atlas::{Frame, Map, Sheet};
use crate::support::error::invalid;
use crate::support::{Error, InFile, Result, Source};

pub const LINKS: &str = "related_multi_packs";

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
    trimmed: Option<Value>,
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

pub fn read(sheet: &mut Sheet, original: OriginalFile, pages: &mut Pages<'_>) -> Result<()> {
    let first = original.source.clone();
    let mut document = parse(original.text())?;
    sheet.format = document.frames.as_ref().map_or(Format::JsonPages, |frames| frames.format);
    if document.frames.is_none() {
        sheet.fields = document.fields;
        for texture in document.textures {
            add_page(sheet, &first, texture.frames, texture.fields, pages)?;
        }
        original.keep_in(sheet);
        return Ok(());
    }

    let mut meta = take_meta(&mut document);
    let links = meta.shift_remove(LINKS);
    add_page(sheet, &first, document.frames, meta, pages)?;
    sheet.fields = document.fields;
    original.keep_in(sheet);
    for name in links.iter().filter_map(Value::as_array).flatten().filter_map(Value::as_str) {
        if let Some(linked) = OriginalFile::read_linked(&first, name, sheet)? {
            add_linked_page(sheet, &linked, pages).in_file(&linked.source)?;
            linked.keep_in(sheet);
        }
    }
    Ok(())
}

fn add_linked_page(sheet: &mut Sheet, linked: &OriginalFile, pages: &mut Pages<'_>) -> Result<()> {
    let mut document = parse(linked.text())?;
    let mut meta = take_meta(&mut document);
    meta.shift_remove(LINKS);
    add_page(sheet, &linked.source, document.frames, meta, pages)?;
    // Each pack has its share of such things as `animations`.
    for (key, value) in document.fields {
        if let (Value::Object(all), Value::Object(share)) = (sheet.fields.entry(key).or_insert(value.clone()), value) {
            all.extend(share);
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
    for entry in frames.into_iter().flat_map(|frames| frames.entries) {
        // PixiJS and Phaser then ignore whatever the entry says of trimming.
        let may_be_trimmed = entry.trimmed != Some(Value::Bool(false));
        let stated = StatedFrame {
            name: entry.filename.unwrap_or_else(|| sheet.frames.len().to_string()),
            corner: DVec2::new(entry.frame.x, entry.frame.y),
            size: DVec2::new(entry.frame.w, entry.frame.h),
            rotation: if entry.rotated { 90 } else { 0 },
            source_size: entry.source_size.filter(|_| may_be_trimmed).map(|size| DVec2::new(size.w, size.h)),
        };
        let mut frame = pages.frame(sheet, page, stated)?;
        if let Some(rect) = entry.sprite_source_size.filter(|_| may_be_trimmed) {
            set_offset(&mut frame, DVec2::new(rect.x, rect.y));
        }
        sheet.frames.push(Frame { flip: BVec2::new(entry.flip_x, entry.flip_y), fields: entry.fields, ..frame });
    }
    Ok(())
}

/// One file for Phaser 3, and else one for each page, linked to the others.
pub fn write(sheet: &Sheet) -> Vec<crate::atlas::formats::Document> {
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
    if let Some((stated, normals)) = fields.get_mut("normalMap").zip(page.maps.get(&Map::Normal)) {
        *stated = normals.file.as_str().into();
    }
    fields.entry("format").or_insert("RGBA8888".into());
    fields.insert("size".to_owned(), json!({"w": page.size().x, "h": page.size().y}));
    // PixiJS takes the scale from a name such as `ui@2x`, unless the file states one.
    if !sheet.name.contains('@') {
        fields.entry("scale").or_insert(1.into());
    }
    fields.extend(page.is_stated_premultiplied().then(|| ("premultipliedAlpha".to_owned(), true.into())));
    fields
}

fn frames(sheet: &Sheet, page: usize) -> Value {
    let entry = |frame: &Frame| {
        let Frame { rect, offset, source_size, flip, .. } = frame;
        let size = frame.upright_size();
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
        Value::Object(
            known
                .map(|(key, value)| (key.to_owned(), value))
                .chain(shapes::current_fields(frame).into_owned())
                .collect(),
        )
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
