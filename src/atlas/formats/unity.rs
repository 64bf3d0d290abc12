//! Unity's `.meta` beside a sprite sheet. It is written by changing numbers in its text, so that the GUID,
//! each sprite's id and every import setting stay as they were.

use std::ops::Range;

use serde::Deserialize;
use serde_saphyr::Spanned;

use super::page::Pages;
use super::{Document, rect_of};
use crate::atlas::sheet::{Fields, Format};
use crate::atlas::{Frame, Sheet};
use crate::support::error::invalid;
use crate::support::{Result, Source};

/// The `spriteMode` of a texture that is cut into sprites.
const MULTIPLE: u32 = 2;

#[derive(Deserialize)]
struct Meta {
    #[serde(rename = "TextureImporter", default)]
    importer: Importer,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Importer {
    sprite_mode: Option<u32>,
    max_texture_size: Option<Spanned<u32>>,
    platform_settings: Option<Vec<Platform>>,
    sprite_sheet: Option<SpriteSheet>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Platform {
    max_texture_size: Option<Spanned<u32>>,
}

#[derive(Deserialize)]
struct SpriteSheet {
    sprites: Option<Vec<Sprite>>,
}

#[derive(Deserialize)]
struct Sprite {
    name: Option<String>,
    rect: Rect,
}

/// From the bottom left.
#[derive(Deserialize)]
struct Rect {
    x: Spanned<f64>,
    y: Spanned<f64>,
    width: f64,
    height: f64,
}

impl Importer {
    fn parse(text: &str) -> Result<Self> {
        // The file's size is limited already, and each sprite takes some fifty nodes.
        let budget = serde_saphyr::budget! { max_nodes: usize::MAX, max_events: usize::MAX };
        let options = serde_saphyr::options! { budget: budget, with_snippet: false };
        let meta: Meta = serde_saphyr::from_str_with_options(text, options)
            .map_err(|error| invalid!("the YAML can't be read: {error}"))?;
        Ok(meta.importer)
    }

    fn sprites(&self) -> &[Sprite] {
        let sheet = self.sprite_sheet.as_ref().filter(|_| self.sprite_mode.is_none_or(|mode| mode == MULTIPLE));
        sheet.and_then(|sheet| sheet.sprites.as_deref()).unwrap_or_default()
    }
}

pub(super) fn read(sheet: &mut Sheet, source: &Source, text: &str, pages: &mut Pages<'_>) -> Result<()> {
    let importer = Importer::parse(text)?;
    if importer.sprites().is_empty() {
        return Ok(());
    }
    let page = pages.add(sheet, source, Some(&source.stem()), Fields::new())?;
    (sheet.format, sheet.name) = (Format::Unity, Source::from(source.stem()).stem());
    sheet.original = Some(text.as_bytes().into());
    let page_height = f64::from(sheet.pages[page].size().y);
    for Sprite { name, rect } in importer.sprites() {
        let name = name.clone().unwrap_or_default();
        let top = page_height - rect.y.value - rect.height;
        if top < 0.0 {
            return Err(invalid!("frame {name:?} lies outside {}: its top is {} above the page", source.stem(), -top));
        }
        let rect = rect_of([rect.x.value, top, rect.width, rect.height], &name)?;
        sheet.frames.push(Frame::new(name, page, rect));
    }
    Ok(())
}

/// `sheet` has the frames of its original, in their order and at their sizes, on one page.
pub fn write(sheet: &Sheet) -> Result<Vec<Document>> {
    let text = String::from_utf8_lossy(sheet.original.as_deref().unwrap_or_default());
    let (importer, page) = (Importer::parse(&text)?, &sheet.pages[0]);
    let mut edits = Vec::new();
    for (Sprite { rect, .. }, frame) in importer.sprites().iter().zip(&sheet.frames) {
        for (old, new) in [(&rect.x, frame.rect.min.x), (&rect.y, page.size().y - frame.rect.max.y)] {
            edits.push((place_of(old)?, new));
        }
    }
    // Unity would scale a larger page down, and its gutters with it.
    let needed = page.size().max_element().next_power_of_two();
    let platforms = importer.platform_settings.iter().flatten().map(|platform| &platform.max_texture_size);
    for cap in platforms.chain([&importer.max_texture_size]).flatten().filter(|cap| cap.value < needed) {
        edits.push((place_of(cap)?, needed));
    }
    edits.sort_by_key(|(place, _)| place.start);
    let (mut edited, mut copied) = (String::new(), 0);
    for (place, number) in edits {
        edited += text.get(copied..place.start).ok_or_else(|| invalid!("the .meta shares one rect between sprites"))?;
        edited += &number.to_string();
        copied = place.end;
    }
    Ok(vec![(format!("{}.meta", page.colour().file), (edited + &text[copied..]).into_bytes())])
}

fn place_of<T>(value: &Spanned<T>) -> Result<Range<usize>> {
    let span = value.defined.span();
    let (start, length) =
        span.byte_offset().zip(span.byte_len()).ok_or_else(|| invalid!("the .meta can't be edited"))?;
    Ok(start as usize..(start + length) as usize)
}
