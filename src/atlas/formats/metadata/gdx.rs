//! libGDX and Spine `.atlas`, in the old form (`xy`, `size`, `orig`, `offset`) and the new (`bounds`, `offsets`).
//!
//! A line with a colon is a field of the page or region above it. A line without one starts a page if a
//! blank line is before it, and else a region.

use glam::{DVec2, IVec2};
use serde_json::Value;

use super::spine;
use super::stated::{StatedFrame, numbers_in, set_offset};
use crate::atlas::formats::page::Pages;
use crate::atlas::formats::{Document, plain_text, with_usage};
use crate::atlas::sheet::{Fields, Format, OriginalFile};
use crate::atlas::{Frame, Sheet};
use crate::support::Result;
use crate::support::error::invalid;

/// A page's or a region's name and fields, as parts of the text.
pub struct Block<'a> {
    pub name: &'a str,
    pub entries: Vec<Entry<'a>>,
}

pub struct Entry<'a> {
    pub line: &'a str,
    pub key: &'a str,
    pub value: &'a str,
}

pub struct PageBlocks<'a> {
    pub page: Block<'a>,
    pub regions: Vec<Block<'a>>,
}

impl<'a> Entry<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (key, value) = line.split_once(':')?;
        Some(Self { line, key: key.trim(), value: value.trim() })
    }
}

fn fields_of(entries: &[Entry<'_>]) -> Fields {
    entries.iter().map(|entry| (entry.key.to_owned(), entry.value.into())).collect()
}

/// The fields before the first page, and then the pages.
pub fn parse(text: &str) -> (Vec<Entry<'_>>, Vec<PageBlocks<'_>>) {
    let mut lines = text.split_terminator(if text.contains('\n') { '\n' } else { '\r' }).map(str::trim).peekable();
    let mut header = Vec::new();
    let mut pages: Vec<PageBlocks<'_>> = Vec::new();
    let mut starts_page = true;
    while let Some(line) = lines.next() {
        if line.is_empty() {
            starts_page = true;
        } else if let Some(entry) = Entry::parse(line).filter(|_| pages.is_empty()) {
            header.push(entry);
        } else {
            let entries = std::iter::from_fn(|| Entry::parse(lines.next_if(|line| line.contains(':'))?)).collect();
            let block = Block { name: line, entries };
            match pages.last_mut().filter(|_| !starts_page) {
                Some(page) => page.regions.push(block),
                None => pages.push(PageBlocks { page: block, regions: Vec::new() }),
            }
            starts_page = false;
        }
    }
    (header, pages)
}

pub fn read(sheet: &mut Sheet, original: OriginalFile, pages: &mut Pages<'_>) -> Result<()> {
    let (header, blocks) = parse(original.text());
    sheet.format = Format::Gdx;
    sheet.fields = fields_of(&header);
    for PageBlocks { page, regions } in blocks {
        let page = pages.add(sheet, &original.source, Some(page.name), fields_of(&page.entries))?;
        for region in regions {
            if region.entries.iter().any(|entry| entry.key == "xy") {
                sheet.format = Format::OldGdx;
            }
            sheet.frames.push(frame(sheet, page, &region, pages)?);
        }
    }
    spine::mark_blended_frames(&original.source, &mut sheet.frames);
    original.keep_in(sheet);
    Ok(())
}

fn frame(sheet: &Sheet, page: usize, region: &Block<'_>, pages: &Pages<'_>) -> Result<Frame> {
    let name = region.name;
    let mut fields = fields_of(&region.entries);
    let counter_clockwise = match fields.shift_remove("rotate").as_ref().and_then(Value::as_str) {
        None | Some("false" | "0") => 0,
        Some("true" | "90") => 90,
        Some("180") => 180,
        Some("270") => 270,
        Some(other) => return Err(invalid!("frame {name:?} has rotate {other:?}, which is not a quarter turn")),
    };
    // The new form has in one field what the old has in two.
    let mut two_pairs = |both: &str, halves: [&str; 2]| -> Result<[Option<DVec2>; 2]> {
        let mut take = |key: &str| fields.shift_remove(key).as_ref().and_then(plain_text);
        if let Some(text) = take(both) {
            let [a, b, c, d] = numbers_in(&text, both, name)?;
            return Ok([Some(DVec2::new(a, b)), Some(DVec2::new(c, d))]);
        }
        let [first, second] = halves.map(|key| take(key).map(|text| numbers_in(&text, key, name)).transpose());
        Ok([first?.map(DVec2::from), second?.map(DVec2::from)])
    };
    let [Some(corner), Some(size)] = two_pairs("bounds", ["xy", "size"])? else {
        return Err(invalid!("frame {name:?} has no bounds"));
    };
    let [from_bottom, source_size] = two_pairs("offsets", ["offset", "orig"])?;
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

/// In the new form.
pub fn write(sheet: &Sheet) -> Result<Vec<Document>> {
    let mut lines = entries(&sheet.fields);
    for (index, page) in sheet.pages.iter().enumerate() {
        let mut fields = Fields::from_iter([("size".to_owned(), Value::Null)]);
        fields.extend(with_usage(page.fields.clone(), &sheet.usage));
        fields.insert("size".to_owned(), page.size().to_array().as_slice().into());
        fields.entry("filter").or_insert("MipMapLinearLinear,Linear".into());
        fields.extend(page.is_stated_premultiplied().then(|| ("pma".to_owned(), true.into())));
        lines.extend((index > 0).then(String::new));
        lines.push(as_line(&page.colour().file)?);
        lines.extend(entries(&fields));
        for (_, frame) in sheet.frames_on(index) {
            lines.push(as_line(&frame.name)?);
            lines.extend(entries(&frame_fields(frame)));
        }
    }
    Ok(vec![(format!("{}.atlas", sheet.name), (lines.join("\n") + "\n").into_bytes())])
}

pub fn as_line(name: &str) -> Result<String> {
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
pub fn offset_from_bottom(frame: &Frame) -> IVec2 {
    let spare_height = (frame.source_size.y as i32).wrapping_sub(frame.upright_size().y as i32);
    frame.offset.with_y(spare_height.wrapping_sub(frame.offset.y))
}

/// The value of `rotate`, which turns counter-clockwise.
pub fn rotate(frame: &Frame) -> Value {
    match frame.rotation {
        0 | 270 => Value::from(frame.rotation != 0),
        clockwise => Value::from(360 - clockwise),
    }
}

fn frame_fields(frame: &Frame) -> Fields {
    let numbers = |pairs: [IVec2; 2]| Value::from_iter(pairs.iter().flat_map(IVec2::to_array));
    let mut fields = Fields::new();
    fields.extend(frame.fields.get("index").map(|index| ("index".to_owned(), index.clone())));
    fields.insert("bounds".to_owned(), numbers([frame.rect.min.as_ivec2(), frame.upright_size().as_ivec2()]));
    if frame.is_trimmed() {
        fields.insert("offsets".to_owned(), numbers([offset_from_bottom(frame), frame.source_size.as_ivec2()]));
    }
    if frame.rotation != 0 {
        fields.insert("rotate".to_owned(), rotate(frame));
    }
    for (key, value) in &frame.fields {
        fields.entry(key).or_insert_with(|| value.clone());
    }
    fields
}
