//! Starling (Sparrow) XML.

use glam::{BVec2, DVec2};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use serde_json::Value;

use super::page::Pages;
use super::{Document, document_name, plain_text, rect_of, size_of, with_usage};
use crate::atlas::sheet::{Fields, Format, turned_size};
use crate::atlas::{Frame, Sheet};
use crate::support::error::invalid;
use crate::support::{Error, InFile, Result, Source, limits};

/// The format has one page to a file, so Seamscope names the next page's file in this attribute.
const NEXT: &str = "nextPack";

pub(super) fn read(sheet: &mut Sheet, source: &Source, text: &str, pages: &mut Pages<'_>) -> Result<()> {
    sheet.format = Format::Starling;
    read_file(sheet, source, text, pages)?;
    while let Some(Value::String(name)) = sheet.pages.last_mut().and_then(|page| page.fields.shift_remove(NEXT)) {
        let pack = source.sibling(&name).ok_or_else(|| invalid!("its linked pack {name:?} is missing"))?;
        if sheet.inputs.iter().all(|input| input.to_string() != pack.to_string()) {
            read_file(sheet, &pack, &pack.read_text(limits::METADATA_BYTES)?, pages).in_file(&pack)?;
            sheet.inputs.push(pack);
        }
    }
    Ok(())
}

fn read_file(sheet: &mut Sheet, source: &Source, text: &str, pages: &mut Pages<'_>) -> Result<()> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut open_page = None;
    loop {
        let event = reader.read_event().map_err(|error| {
            let line = text.bytes().take(reader.error_position() as usize).filter(|byte| *byte == b'\n').count() + 1;
            invalid!("the XML can't be read at line {line}: {error}")
        })?;
        match (event, open_page) {
            (Event::Start(element), _) if element.name().0 == "TextureAtlas" => {
                let mut fields = attributes(&element)?;
                let image = fields.shift_remove("imagePath");
                open_page = Some(pages.add(sheet, source, image.as_ref().and_then(Value::as_str), fields)?);
            }
            (Event::End(element), _) if element.name().0 == "TextureAtlas" => open_page = None,
            (Event::Start(element), Some(page)) if element.name().0 == "SubTexture" => {
                sheet.frames.push(frame(attributes(&element)?, page)?)
            }
            (Event::Eof, Some(_)) => return Err(Error::CutShort),
            (Event::Eof, None) => return Ok(()),
            _ => {}
        }
    }
}

fn attributes(element: &BytesStart<'_>) -> Result<Fields> {
    let read =
        |attribute: Result<quick_xml::events::attributes::Attribute<'_>, _>| -> quick_xml::Result<(String, Value)> {
            let attribute = attribute?;
            Ok((attribute.key.0.to_owned(), attribute.normalized_value(XmlVersion::Implicit1_0)?.into_owned().into()))
        };
    element
        .attributes()
        .map(read)
        .collect::<Result<_, _>>()
        .map_err(|error| invalid!("a <{}> can't be read: {error}", element.name().0))
}

fn frame(mut fields: Fields, page: usize) -> Result<Frame> {
    let mut take = |key: &str| fields.shift_remove(key).and_then(|value| value.as_str().map(str::to_owned));
    let name = take("name").ok_or_else(|| invalid!("a <SubTexture> has no name"))?;
    let mut is_set = |key: &str| take(key).is_some_and(|text| text.eq_ignore_ascii_case("true") || text == "1");
    let (rotation, flip) = (if is_set("rotated") { 90 } else { 0 }, BVec2::new(is_set("flipX"), is_set("flipY")));
    let mut number = |key: &str, default: Option<f64>| match take(key) {
        Some(text) => {
            text.trim().parse().map_err(|_| invalid!("frame {name:?} has {key}={text:?}, which is not a number"))
        }
        None => default.ok_or_else(|| invalid!("frame {name:?} has no {key}")),
    };
    // The size is the stored one, even where the art is stored turned.
    let rect =
        rect_of([number("x", None)?, number("y", None)?, number("width", None)?, number("height", None)?], &name)?;
    let upright = turned_size(rect.size(), rotation).as_dvec2();
    let source_size =
        size_of([number("frameWidth", Some(upright.x))?, number("frameHeight", Some(upright.y))?], &name)?;
    let offset = (-DVec2::new(number("frameX", Some(0.0))?, number("frameY", Some(0.0))?)).floor().as_ivec2();
    Ok(Frame { name, page, rect, rotation, flip, source_size, offset, fields })
}

/// A file for each page.
pub fn write(sheet: &Sheet) -> Result<Vec<Document>> {
    let document = |index: usize| {
        let page = &sheet.pages[index];
        let mut fields = Fields::from_iter([("imagePath".to_owned(), page.colour().file.as_str().into())]);
        fields.extend(with_usage(page.fields.clone(), &sheet.usage));
        fields.extend([("width".to_owned(), page.size().x.into()), ("height".to_owned(), page.size().y.into())]);
        fields.extend(page.premultiplied.then(|| ("pma".to_owned(), true.into())));
        let next = (index + 1 < sheet.pages.len()).then(|| document_name(sheet, index + 1, "xml"));
        fields.extend(next.map(|name| (NEXT.to_owned(), name.into())));

        let mut writer = quick_xml::Writer::new_with_indent(Vec::new(), ' ', 2);
        writer.write_event(Event::Decl(quick_xml::events::BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        let atlas = element("TextureAtlas", &fields);
        writer.write_event(Event::Start(atlas.borrow()))?;
        for (_, frame) in sheet.frames_on(index) {
            if frame.name.contains(char::is_control) {
                return Err(invalid!(
                    "frame {:?} has a control character in its name, which XML can't hold",
                    frame.name
                ));
            }
            writer.write_event(Event::Empty(element("SubTexture", &frame_fields(frame))))?;
        }
        writer.write_event(Event::End(atlas.to_end()))?;
        Ok((document_name(sheet, index, "xml"), [writer.into_inner(), b"\n".into()].concat()))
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
fn element<'a>(name: &'a str, fields: &Fields) -> BytesStart<'a> {
    let is_name = |key: &str| {
        key.starts_with(char::is_alphabetic)
            && key.chars().all(|letter| letter.is_alphanumeric() || "_-.:".contains(letter))
    };
    let mut element = BytesStart::new(name);
    for (key, value) in fields.iter().filter(|(key, _)| is_name(key)) {
        plain_text(value).inspect(|text| element.push_attribute((key.as_str(), text.as_str())));
    }
    element
}
