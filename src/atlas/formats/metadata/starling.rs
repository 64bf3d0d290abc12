//! Starling (Sparrow) XML.

use glam::{BVec2, DVec2, Vec2Swizzles};
use serde_json::Value;

use super::stated::{StatedFrame, set_offset};
use super::xml::{self, Element, Tree};
use crate::atlas::formats::page::Pages;
use crate::atlas::formats::{Document, document_name, plain_text, with_usage};
use crate::atlas::sheet::{Fields, Format, OriginalFile};
use crate::atlas::{Frame, Sheet};
use crate::support::error::invalid;
use crate::support::{InFile, Result};

pub const PAGE_ELEMENT: &str = "TextureAtlas";
pub const FRAME_ELEMENT: &str = "SubTexture";
/// The format has one page to a file, so Seamscope names the next page's file in this attribute.
pub const NEXT: &str = "nextPack";

pub fn read(sheet: &mut Sheet, original: OriginalFile, pages: &mut Pages<'_>) -> Result<()> {
    sheet.format = Format::Starling;
    let first = original.source.clone();
    let mut next = Some(original);
    while let Some(original) = next.take() {
        read_file(sheet, &original, pages).in_file(&original.source)?;
        original.keep_in(sheet);
        if let Some(Value::String(name)) = sheet.pages.last_mut().and_then(|page| page.fields.shift_remove(NEXT)) {
            next = OriginalFile::read_linked(&first, &name, sheet)?;
        }
    }
    Ok(())
}

fn read_file(sheet: &mut Sheet, original: &OriginalFile, pages: &mut Pages<'_>) -> Result<()> {
    let tree = Tree::parse(original.text())?;
    for atlas in tree.outermost(PAGE_ELEMENT) {
        let mut fields = fields_of(atlas)?;
        let image = fields.shift_remove("imagePath");
        let page = pages.add(sheet, &original.source, image.as_ref().and_then(Value::as_str), fields)?;
        for element in tree.outermost_in(atlas, FRAME_ELEMENT) {
            sheet.frames.push(frame(sheet, page, fields_of(element)?, pages)?);
        }
    }
    Ok(())
}

fn fields_of(element: Element<'_>) -> Result<Fields> {
    let attributes = element.attributes()?;
    attributes.iter().map(|attribute| Ok((attribute.key.0.to_owned(), xml::value_of(attribute)?.into()))).collect()
}

fn frame(sheet: &Sheet, page: usize, mut fields: Fields, pages: &Pages<'_>) -> Result<Frame> {
    let mut take = |key: &str| fields.shift_remove(key).and_then(|value| value.as_str().map(str::to_owned));
    let name = take("name").ok_or_else(|| invalid!("a <SubTexture> has no name"))?;
    let mut is_set = |key: &str| take(key).is_some_and(|text| text.eq_ignore_ascii_case("true") || text == "1");
    let is_rotated = is_set("rotated");
    let flip = BVec2::new(is_set("flipX"), is_set("flipY"));
    let mut number = |key: &str, default: Option<f64>| match take(key) {
        Some(text) => {
            text.trim().parse().map_err(|_| invalid!("frame {name:?} has {key}={text:?}, which is not a number"))
        }
        None => default.ok_or_else(|| invalid!("frame {name:?} has no {key}")),
    };
    let corner = DVec2::new(number("x", None)?, number("y", None)?);
    // The size is the stored one, even where the art is stored turned.
    let stored_size = DVec2::new(number("width", None)?, number("height", None)?);
    let size = if is_rotated { stored_size.yx() } else { stored_size };
    let source_size = DVec2::new(number("frameWidth", Some(size.x))?, number("frameHeight", Some(size.y))?);
    let offset = -DVec2::new(number("frameX", Some(0.0))?, number("frameY", Some(0.0))?);
    let stated = StatedFrame {
        name,
        corner,
        size,
        rotation: if is_rotated { 90 } else { 0 },
        source_size: Some(source_size).filter(|source_size| *source_size != size),
    };
    let mut frame = pages.frame(sheet, page, stated)?;
    set_offset(&mut frame, offset);
    Ok(Frame { flip, fields, ..frame })
}

/// A file for each page.
pub fn write(sheet: &Sheet) -> Result<Vec<Document>> {
    let document = |index: usize| {
        let page = &sheet.pages[index];
        let mut fields = Fields::from_iter([("imagePath".to_owned(), page.colour().file.as_str().into())]);
        fields.extend(with_usage(page.fields.clone(), &sheet.usage));
        fields.extend([("width".to_owned(), page.size().x.into()), ("height".to_owned(), page.size().y.into())]);
        fields.extend(page.is_stated_premultiplied().then(|| ("pma".to_owned(), true.into())));
        let next = (index + 1 < sheet.pages.len()).then(|| document_name(sheet, index + 1, "xml"));
        fields.extend(next.map(|name| (NEXT.to_owned(), name.into())));

        let mut text =
            format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<{PAGE_ELEMENT}{}>\n", attributes(&fields)?);
        for (_, frame) in sheet.frames_on(index) {
            text += &format!("  <{FRAME_ELEMENT}{}/>\n", attributes(&frame_fields(frame))?);
        }
        text += &format!("</{PAGE_ELEMENT}>\n");
        Ok((document_name(sheet, index, "xml"), text.into_bytes()))
    };
    (0..sheet.pages.len()).map(document).collect()
}

fn frame_fields(frame: &Frame) -> Fields {
    let mut known: Vec<(&str, Value)> = vec![("name", frame.name.as_str().into())];
    known.extend(["x", "y", "width", "height"].into_iter().zip(frame.rect.to_array().map(Value::from)));
    let switches = [("rotated", frame.rotation != 0), ("flipX", frame.flip.x), ("flipY", frame.flip.y)];
    known.extend(switches.into_iter().filter(|(_, is_set)| *is_set).map(|(key, _)| (key, true.into())));
    if frame.is_trimmed() {
        let trim =
            [-frame.offset.as_i64vec2(), frame.source_size.as_i64vec2()].map(|pair| pair.to_array().map(Value::from));
        known.extend(["frameX", "frameY", "frameWidth", "frameHeight"].into_iter().zip(trim.into_iter().flatten()));
    }
    let mut fields: Fields = known.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
    frame.fields.iter().for_each(|(key, value)| _ = fields.entry(key).or_insert_with(|| value.clone()));
    fields
}

/// Fields that came from another format are left out if they can't be attributes.
fn attributes(fields: &Fields) -> Result<String> {
    let is_name = |key: &str| {
        key.starts_with(|letter: char| letter.is_ascii_alphabetic())
            && key.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-.".contains(letter))
    };
    let texts =
        fields.iter().filter(|(key, _)| is_name(key)).filter_map(|(key, value)| Some((key, plain_text(value)?)));
    texts.map(|(key, text)| Ok(format!(" {key}=\"{}\"", xml::escaped(&text)?))).collect()
}
