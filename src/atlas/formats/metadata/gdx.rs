//! libGDX and Spine `.atlas`, in the old form (`xy`, `size`, `orig`, `offset`) and the new (`bounds`, `offsets`).
//!
//! A line with a colon is a field of the page or region above it. A line without one starts a page if a
//! blank line is before it, and else a region.

use glam::{DVec2, IVec2};
use serde_json::Value;

use super::fields::{add_missing, plain_text, set, take_text, with_usage};
use super::stated::{StatedFrame, numbers_in, set_offset};
use crate::atlas::formats::beside::spine;
use crate::atlas::formats::names::{NamedFile, metadata_name};
use crate::atlas::formats::page::PageReader;
use crate::atlas::sheet::{Fields, Format, OriginalFile, Usage};
use crate::atlas::{Frame, Page, Sheet};
use crate::support::Result;
use crate::support::error::invalid;

/// A page's or a region's name and fields, as parts of the text.
pub(crate) struct GdxRecord<'a> {
    pub name: &'a str,
    pub entries: Vec<GdxEntry<'a>>,
}

pub(crate) struct GdxEntry<'a> {
    pub line: &'a str,
    pub key: &'a str,
    pub value: &'a str,
}

pub(crate) struct PageBlocks<'a> {
    pub page: GdxRecord<'a>,
    pub regions: Vec<GdxRecord<'a>>,
}

impl<'a> GdxEntry<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (key, value) = line.split_once(':')?;
        Some(Self { line, key: key.trim(), value: value.trim() })
    }
}

fn fields_of(entries: &[GdxEntry<'_>]) -> Fields {
    entries.iter().map(|entry| (entry.key.to_owned(), entry.value.into())).collect()
}

/// A whole file.
pub(crate) struct GdxRecords<'a> {
    /// The fields before the first page.
    header: Vec<GdxEntry<'a>>,
    pub pages: Vec<PageBlocks<'a>>,
}

pub(crate) fn parse(text: &str) -> GdxRecords<'_> {
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    let mut lines = text.split_terminator(line_end).map(str::trim).peekable();
    let mut header = Vec::new();
    let mut pages: Vec<PageBlocks<'_>> = Vec::new();
    let mut starts_page = true;
    while let Some(line) = lines.next() {
        if line.is_empty() {
            starts_page = true;
            continue;
        }
        if pages.is_empty()
            && let Some(entry) = GdxEntry::parse(line)
        {
            header.push(entry);
            continue;
        }
        let mut block = GdxRecord { name: line, entries: Vec::new() };
        while let Some(entry) = lines.peek().and_then(|line| GdxEntry::parse(line)) {
            block.entries.push(entry);
            lines.next();
        }
        match pages.last_mut() {
            Some(page) if !starts_page => page.regions.push(block),
            _ => pages.push(PageBlocks { page: block, regions: Vec::new() }),
        }
        starts_page = false;
    }
    GdxRecords { header, pages }
}

pub(crate) fn read(sheet: &mut Sheet, original: OriginalFile, pages: &mut PageReader<'_>) -> Result<()> {
    let blocks = parse(original.text());
    sheet.format = Format::Gdx;
    sheet.fields = fields_of(&blocks.header);
    for PageBlocks { page, regions } in blocks.pages {
        let page = pages.add(sheet, &original.source, Some(page.name), fields_of(&page.entries))?;
        for region in regions {
            if region.entries.iter().any(|entry| entry.key == "xy") {
                sheet.format = Format::OldGdx;
            }
            sheet.frames.push(frame(sheet, page, &region, pages)?);
        }
    }
    spine::mark_blended_frames(&original.source, &mut sheet.frames, pages.index);
    original.keep_in(sheet);
    Ok(())
}

fn frame(sheet: &Sheet, page: usize, region: &GdxRecord<'_>, pages: &PageReader<'_>) -> Result<Frame> {
    let name = region.name;
    let mut fields = fields_of(&region.entries);
    let counter_clockwise = match fields.shift_remove("rotate").as_ref().and_then(Value::as_str) {
        None | Some("false" | "0") => 0,
        Some("true" | "90") => 90,
        Some("180") => 180,
        Some("270") => 270,
        Some(other) => return Err(invalid!("frame {name:?} has rotate {other:?}, which is not a quarter turn")),
    };
    let [Some(corner), Some(size)] = take_two_pairs(&mut fields, "bounds", ["xy", "size"], name)? else {
        return Err(invalid!("frame {name:?} has no bounds"));
    };
    let [from_bottom, source_size] = take_two_pairs(&mut fields, "offsets", ["offset", "orig"], name)?;
    let stated = StatedFrame {
        name: name.to_owned(),
        corner,
        size,
        rotation: (360 - counter_clockwise) % 360,
        source_size: source_size.filter(|size| *size != DVec2::ZERO),
    };
    let mut frame = pages.frame(sheet, page, stated)?;
    let from_bottom = from_bottom.unwrap_or_default();
    let spare_height = f64::from(frame.source_size.y) - f64::from(frame.upright_size().y);
    set_offset(&mut frame, from_bottom.with_y(spare_height - from_bottom.y));
    Ok(Frame { fields, ..frame })
}

/// The new form has in one field what the old has in two.
fn take_two_pairs(fields: &mut Fields, new_key: &str, old_keys: [&str; 2], frame: &str) -> Result<[Option<DVec2>; 2]> {
    if let Some(text) = take_text(fields, new_key) {
        let [a, b, c, d] = numbers_in(&text, new_key, frame)?;
        return Ok([Some(DVec2::new(a, b)), Some(DVec2::new(c, d))]);
    }
    let mut pairs = [None; 2];
    for (pair, key) in pairs.iter_mut().zip(old_keys) {
        if let Some(text) = take_text(fields, key) {
            *pair = Some(DVec2::from(numbers_in::<2>(&text, key, frame)?));
        }
    }
    Ok(pairs)
}

/// In the new form.
pub(crate) fn write(sheet: &Sheet) -> Result<Vec<NamedFile>> {
    let mut lines = entries(&sheet.fields);
    for (index, page) in sheet.pages.iter().enumerate() {
        if index > 0 {
            lines.push(String::new());
        }
        lines.push(as_line(&page.colour().file)?);
        lines.extend(entries(&page_fields(page, &sheet.usage)));
        for (_, frame) in sheet.frames_on(index) {
            lines.push(as_line(&frame.name)?);
            lines.extend(entries(&frame_fields(frame)));
        }
    }
    Ok(vec![NamedFile::new(metadata_name(sheet, 0, "atlas"), lines.join("\n") + "\n")])
}

fn page_fields(page: &Page, usage: &Usage) -> Fields {
    let mut fields = Fields::new();
    set(&mut fields, "size", page.size().to_array().as_slice());
    add_missing(&mut fields, &with_usage(page.fields.clone(), usage));
    fields.entry("filter").or_insert("MipMapLinearLinear,Linear".into());
    if page.is_stated_premultiplied() {
        set(&mut fields, "pma", true);
    }
    fields
}

pub(crate) fn as_line(name: &str) -> Result<String> {
    if name.is_empty() || name.trim() != name || name.contains([':', '\n', '\r']) {
        return Err(invalid!(
            "the name {name:?} can't be in a libGDX atlas, which has no way to quote a colon or a line break"
        ));
    }
    Ok(name.to_owned())
}

fn entries(fields: &Fields) -> Vec<String> {
    let entry = |(key, value): (&String, &Value)| {
        let line = format!("{key}:{}", plain_text(value)?);
        let is_one_entry = !key.contains(':') && !line.contains(['\n', '\r']);
        is_one_entry.then_some(line)
    };
    fields.iter().filter_map(entry).collect()
}

/// Where the trimmed art sits in its source size, as this format counts it.
pub(crate) fn offset_from_bottom(frame: &Frame) -> IVec2 {
    let spare_height = (frame.source_size.y as i32).wrapping_sub(frame.upright_size().y as i32);
    frame.offset.with_y(spare_height.wrapping_sub(frame.offset.y))
}

/// The value of `rotate`, which turns counter-clockwise.
pub(crate) fn rotate(frame: &Frame) -> Value {
    match frame.rotation {
        0 | 270 => Value::from(frame.rotation != 0),
        clockwise => Value::from(360 - clockwise),
    }
}

fn frame_fields(frame: &Frame) -> Fields {
    let numbers = |pairs: [IVec2; 2]| Value::from_iter(pairs.iter().flat_map(IVec2::to_array));
    let mut fields = Fields::new();
    if let Some(index) = frame.fields.get("index") {
        set(&mut fields, "index", index.clone());
    }
    set(&mut fields, "bounds", numbers([frame.rect.min.as_ivec2(), frame.upright_size().as_ivec2()]));
    if frame.is_trimmed() {
        set(&mut fields, "offsets", numbers([offset_from_bottom(frame), frame.source_size.as_ivec2()]));
    }
    if frame.rotation != 0 {
        set(&mut fields, "rotate", rotate(frame));
    }
    add_missing(&mut fields, &frame.fields);
    fields
}
