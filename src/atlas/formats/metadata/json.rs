//! TexturePacker JSON: hash, array and linked packs, and its Aseprite and Phaser 3 dialects.

use std::fmt;

use glam::{BVec2, DVec2};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Value, json};

use super::fields::{set, strings_in, take_object, with_usage};
use super::shapes;
use super::stated::{StatedFrame, set_offset};
use crate::atlas::formats::names::{NamedFile, metadata_name};
use crate::atlas::formats::page::PageReader;
use crate::atlas::sheet::{Fields, Format, OriginalFile};
use crate::atlas::{Frame, Map, Sheet};
use crate::support::error::invalid;
use crate::support::{Error, InFile, Result, Source};

pub(crate) const LINKS: &str = "related_multi_packs";

/// A whole file, or one of the pages in its `textures`.
#[derive(Deserialize)]
#[serde(expecting = "a JSON object with \"frames\"")]
struct JsonDocument {
    frames: Option<FrameList>,
    #[serde(default)]
    textures: Vec<JsonDocument>,
    #[serde(flatten)]
    fields: Fields,
}

/// Read by hand, since a map would drop a repeated name without a word.
struct FrameList {
    format: Format,
    entries: Vec<FrameEntry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FrameEntry {
    filename: Option<String>,
    frame: JsonRect,
    #[serde(default)]
    rotated: bool,
    trimmed: Option<Value>,
    #[serde(default)]
    flip_x: bool,
    #[serde(default)]
    flip_y: bool,
    sprite_source_size: Option<JsonRect>,
    source_size: Option<Size>,
    #[serde(flatten)]
    fields: Fields,
}

#[derive(Deserialize)]
struct JsonRect {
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

pub(crate) fn read(sheet: &mut Sheet, original: OriginalFile, pages: &mut PageReader<'_>) -> Result<()> {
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

    let mut meta = take_object(&mut document.fields, "meta");
    let links = meta.shift_remove(LINKS);
    add_page(sheet, &first, document.frames, meta, pages)?;
    sheet.fields = document.fields;
    original.keep_in(sheet);
    for name in strings_in(links.as_ref()) {
        if let Some(linked) = OriginalFile::read_linked(&first, name, sheet)? {
            add_linked_page(sheet, &linked, pages).in_file(&linked.source)?;
            linked.keep_in(sheet);
        }
    }
    Ok(())
}

fn add_linked_page(sheet: &mut Sheet, linked: &OriginalFile, pages: &mut PageReader<'_>) -> Result<()> {
    let mut document = parse(linked.text())?;
    let mut meta = take_object(&mut document.fields, "meta");
    meta.shift_remove(LINKS);
    add_page(sheet, &linked.source, document.frames, meta, pages)?;
    // Each pack has its share of such things as `animations`.
    for (key, value) in document.fields {
        let so_far = sheet.fields.entry(key).or_insert_with(|| value.clone());
        if let Value::Object(all) = so_far
            && let Value::Object(share) = value
        {
            all.extend(share);
        }
    }
    Ok(())
}

fn parse(text: &str) -> Result<JsonDocument> {
    serde_json::from_str(text).map_err(read_error)
}

pub(crate) fn read_error(error: serde_json::Error) -> Error {
    if error.is_eof() { Error::CutShort } else { invalid!("the JSON can't be read: {error}") }
}

fn add_page(
    sheet: &mut Sheet,
    source: &Source,
    frames: Option<FrameList>,
    mut fields: Fields,
    pages: &mut PageReader<'_>,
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
pub(crate) fn write(sheet: &Sheet) -> Vec<NamedFile> {
    if sheet.format == Format::JsonPages { vec![write_textures(sheet)] } else { write_packs(sheet) }
}

fn write_textures(sheet: &Sheet) -> NamedFile {
    let mut textures = Vec::new();
    for page in 0..sheet.pages.len() {
        let mut texture = page_fields(sheet, page);
        set(&mut texture, "frames", frames(sheet, page));
        textures.push(texture);
    }
    let mut root = Fields::new();
    set(&mut root, "textures", textures);
    root.extend(sheet.fields.clone());
    indented_file(&metadata_name(sheet, 0, "json"), root)
}

fn write_packs(sheet: &Sheet) -> Vec<NamedFile> {
    let names: Vec<String> = (0..sheet.pages.len()).map(|page| metadata_name(sheet, page, "json")).collect();
    let page_of: FxHashMap<&str, usize> = sheet.frames.iter().map(|frame| (&*frame.name, frame.page)).collect();
    let page_of_first = |frames: &Value| page_of.get(frames[0].as_str()?).copied();
    let mut files = Vec::new();
    for (page, name) in names.iter().enumerate() {
        let mut meta = page_fields(sheet, page);
        if names.len() > 1 {
            let others: Vec<String> = names.iter().filter(|other| *other != name).cloned().collect();
            set(&mut meta, LINKS, others);
        }
        let mut root = Fields::new();
        set(&mut root, "frames", frames(sheet, page));
        root.extend(sheet.fields.clone());
        if let Some(Value::Object(animations)) = root.get_mut("animations") {
            animations.retain(|_, frames| page_of_first(frames).unwrap_or(0) == page);
        }
        set(&mut root, "meta", meta);
        files.push(indented_file(name, root));
    }
    files
}

fn indented_file(name: &str, root: Fields) -> NamedFile {
    NamedFile::new(name, format!("{:#}\n", Value::from(root)))
}

fn page_fields(sheet: &Sheet, index: usize) -> Fields {
    let page = &sheet.pages[index];
    let mut fields = Fields::new();
    set(&mut fields, "image", page.colour().file.as_str());
    fields.extend(with_usage(page.fields.clone(), &sheet.usage));
    if fields.contains_key("normalMap")
        && let Some(normals) = page.maps.get(&Map::Normal)
    {
        set(&mut fields, "normalMap", normals.file.as_str());
    }
    fields.entry("format").or_insert("RGBA8888".into());
    set(&mut fields, "size", json!({"w": page.size().x, "h": page.size().y}));
    // PixiJS takes the scale from a name such as `ui@2x`, unless the file states one.
    if !sheet.name.contains('@') {
        fields.entry("scale").or_insert(1.into());
    }
    if page.is_stated_premultiplied() {
        set(&mut fields, "premultipliedAlpha", true);
    }
    fields
}

fn frames(sheet: &Sheet, page: usize) -> Value {
    let frames = sheet.frames_on(page).map(|(_, frame)| frame);
    match sheet.format {
        Format::JsonHash => frames.map(|frame| (&frame.name, frame_fields(frame, sheet.format))).collect(),
        _ => frames.map(|frame| frame_fields(frame, sheet.format)).collect(),
    }
}

fn frame_fields(frame: &Frame, format: Format) -> Fields {
    let Frame { rect, offset, source_size, .. } = frame;
    let size = frame.upright_size();
    let mut fields = Fields::new();
    if format != Format::JsonHash {
        set(&mut fields, "filename", frame.name.as_str());
    }
    set(&mut fields, "frame", json!({"x": rect.min.x, "y": rect.min.y, "w": size.x, "h": size.y}));
    set(&mut fields, "rotated", frame.rotation != 0);
    set(&mut fields, "trimmed", frame.is_trimmed());
    set(&mut fields, "spriteSourceSize", json!({"x": offset.x, "y": offset.y, "w": size.x, "h": size.y}));
    set(&mut fields, "sourceSize", json!({"w": source_size.x, "h": source_size.y}));
    if frame.flip.x {
        set(&mut fields, "flipX", true);
    }
    if frame.flip.y {
        set(&mut fields, "flipY", true);
    }
    fields.extend(shapes::current_fields(frame).into_owned());
    fields
}

impl<'de> Deserialize<'de> for FrameList {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(FrameListVisitor)
    }
}

struct FrameListVisitor;

impl<'de> Visitor<'de> for FrameListVisitor {
    type Value = FrameList;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a list of frames, or frames by name")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<FrameList, A::Error> {
        let mut entries = Vec::new();
        while let Some(entry) = list.next_element()? {
            entries.push(entry);
        }
        Ok(FrameList { format: Format::JsonArray, entries })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<FrameList, A::Error> {
        let mut entries = Vec::new();
        while let Some((name, entry)) = map.next_entry::<String, FrameEntry>()? {
            entries.push(FrameEntry { filename: Some(name), ..entry });
        }
        Ok(FrameList { format: Format::JsonHash, entries })
    }
}
