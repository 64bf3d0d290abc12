//! Starling (Sparrow) XML.

use glam::{DVec2, Vec2Swizzles};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use serde_json::Value;

use super::{page, rect_of, size_of};
use crate::atlas::sheet::{Fields, Format};
use crate::atlas::{Frame, Sheet};
use crate::support::error::invalid;
use crate::support::{Error, Result, Source};

pub fn read(source: &Source, text: &str) -> Result<Sheet> {
    let mut sheet = Sheet::new(Format::Starling);
    sheet.inputs.push(source.clone());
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
                open_page = Some(page::add(&mut sheet, source, image.as_ref().and_then(Value::as_str), fields)?);
            }
            (Event::End(element), _) if element.name().0 == "TextureAtlas" => open_page = None,
            (Event::Start(element), Some(page)) if element.name().0 == "SubTexture" => {
                sheet.frames.push(frame(attributes(&element)?, page)?)
            }
            (Event::Eof, Some(_)) => return Err(Error::CutShort),
            (Event::Eof, None) if sheet.pages.is_empty() => {
                return Err(invalid!("this XML is not an atlas: it has no <TextureAtlas>"));
            }
            (Event::Eof, None) => return Ok(sheet),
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
    let rotated = take("rotated").is_some_and(|rotated| rotated.eq_ignore_ascii_case("true") || rotated == "1");
    let mut number = |key: &str, default: Option<f64>| match take(key) {
        Some(text) => {
            text.trim().parse().map_err(|_| invalid!("frame {name:?} has {key}={text:?}, which is not a number"))
        }
        None => default.ok_or_else(|| invalid!("frame {name:?} has no {key}")),
    };
    // The size is the stored one, even where the art is stored turned.
    let rect =
        rect_of([number("x", None)?, number("y", None)?, number("width", None)?, number("height", None)?], &name)?;
    let upright = if rotated { rect.size().yx() } else { rect.size() }.as_dvec2();
    let source_size =
        size_of([number("frameWidth", Some(upright.x))?, number("frameHeight", Some(upright.y))?], &name)?;
    let offset = (-DVec2::new(number("frameX", Some(0.0))?, number("frameY", Some(0.0))?)).floor().as_ivec2();
    Ok(Frame { name, page, rect, rotation: if rotated { 90 } else { 0 }, source_size, offset, fields })
}
