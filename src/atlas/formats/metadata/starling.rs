//! Starling (Sparrow) XML.

use glam::{BVec2, DVec2, Vec2Swizzles};

use super::fields::{add_missing, plain_text, set, take_text, with_usage};
use super::stated::{StatedFrame, set_offset};
use super::xml::{self, Element, Tree};
use crate::atlas::formats::names::{NamedFile, metadata_name};
use crate::atlas::formats::page::PageReader;
use crate::atlas::sheet::{Fields, Format, OriginalFile};
use crate::atlas::{Frame, Sheet};
use crate::support::error::invalid;
use crate::support::{InFile, Result};

pub(crate) const PAGE_ELEMENT: &str = "TextureAtlas";
pub(crate) const FRAME_ELEMENT: &str = "SubTexture";
/// The format has one page to a file, so Seamscope names the next page's file in this attribute.
pub(crate) const NEXT: &str = "nextPack";

pub(crate) fn read(sheet: &mut Sheet, original: OriginalFile, pages: &mut PageReader<'_>) -> Result<()> {
    sheet.format = Format::Starling;
    let first = original.source.clone();
    let mut next = Some(original);
    while let Some(original) = next.take() {
        read_file(sheet, &original, pages).in_file(&original.source)?;
        original.keep_in(sheet);
        let Some(last_page) = sheet.pages.last_mut() else { break };
        if let Some(name) = take_text(&mut last_page.fields, NEXT) {
            next = OriginalFile::read_linked(&first, &name, sheet)?;
        }
    }
    Ok(())
}

fn read_file(sheet: &mut Sheet, original: &OriginalFile, pages: &mut PageReader<'_>) -> Result<()> {
    let tree = Tree::parse(original.text())?;
    for atlas in tree.outermost(PAGE_ELEMENT) {
        let mut fields = fields_of(atlas)?;
        let image = take_text(&mut fields, "imagePath");
        let page = pages.add(sheet, &original.source, image.as_deref(), fields)?;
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

fn frame(sheet: &Sheet, page: usize, mut fields: Fields, pages: &PageReader<'_>) -> Result<Frame> {
    let mut take = |key: &str| take_text(&mut fields, key);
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
pub(crate) fn write(sheet: &Sheet) -> Result<Vec<NamedFile>> {
    (0..sheet.pages.len()).map(|page| write_page(sheet, page)).collect()
}

fn write_page(sheet: &Sheet, page: usize) -> Result<NamedFile> {
    let mut text = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    text += &format!("<{PAGE_ELEMENT}{}>\n", attributes(&page_fields(sheet, page))?);
    for (_, frame) in sheet.frames_on(page) {
        text += &format!("  <{FRAME_ELEMENT}{}/>\n", attributes(&frame_fields(frame))?);
    }
    text += &format!("</{PAGE_ELEMENT}>\n");
    Ok(NamedFile::new(metadata_name(sheet, page, "xml"), text))
}

fn page_fields(sheet: &Sheet, index: usize) -> Fields {
    let page = &sheet.pages[index];
    let mut fields = Fields::new();
    set(&mut fields, "imagePath", page.colour().file.as_str());
    fields.extend(with_usage(page.fields.clone(), &sheet.usage));
    set(&mut fields, "width", page.size().x);
    set(&mut fields, "height", page.size().y);
    if page.is_stated_premultiplied() {
        set(&mut fields, "pma", true);
    }
    if index + 1 < sheet.pages.len() {
        set(&mut fields, NEXT, metadata_name(sheet, index + 1, "xml"));
    }
    fields
}

fn frame_fields(frame: &Frame) -> Fields {
    let mut fields = Fields::new();
    set(&mut fields, "name", frame.name.as_str());
    for (key, number) in ["x", "y", "width", "height"].into_iter().zip(frame.rect.to_array()) {
        set(&mut fields, key, number);
    }
    for (key, is_set) in [("rotated", frame.rotation != 0), ("flipX", frame.flip.x), ("flipY", frame.flip.y)] {
        if is_set {
            set(&mut fields, key, true);
        }
    }
    if frame.is_trimmed() {
        set(&mut fields, "frameX", -i64::from(frame.offset.x));
        set(&mut fields, "frameY", -i64::from(frame.offset.y));
        set(&mut fields, "frameWidth", frame.source_size.x);
        set(&mut fields, "frameHeight", frame.source_size.y);
    }
    add_missing(&mut fields, &frame.fields);
    fields
}

/// Fields that came from another format are left out if they can't be attributes.
fn attributes(fields: &Fields) -> Result<String> {
    let is_name = |key: &str| {
        key.starts_with(|letter: char| letter.is_ascii_alphabetic())
            && key.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-.".contains(letter))
    };
    let mut attributes = String::new();
    for (key, value) in fields {
        if is_name(key)
            && let Some(text) = plain_text(value)
        {
            attributes += &format!(" {key}=\"{}\"", xml::escaped(&text)?);
        }
    }
    Ok(attributes)
}
