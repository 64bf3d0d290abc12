//! AngelCode's BMFont: its text, XML and binary forms, and the JSON that web tools write.

use std::collections::BTreeMap;

use glam::UVec2;

use super::binary::BinaryFont;
use crate::atlas::formats::edit::Record;
use crate::atlas::formats::metadata::xml::Tree;
use crate::atlas::formats::page::PageReader;
use crate::atlas::sheet::{Fields, Format, OriginalFile};
use crate::atlas::{Frame, Sheet, TexelRect};
use crate::support::Result;
use crate::support::error::invalid;

/// What matters of a font in any form.
pub(crate) struct Font {
    /// The image of each page, by its id.
    pub pages: BTreeMap<u32, String>,
    pub glyphs: Vec<Glyph>,
    /// Whether each channel holds other glyphs.
    pub is_packed: bool,
    pub is_distance_field: bool,
}

pub(crate) struct Glyph {
    pub code: i64,
    /// The id of its page.
    pub page: u32,
    pub rect: TexelRect,
}

/// The parts of a font's text.
pub(crate) struct FontRecords<'a> {
    pub common: Option<Record<'a>>,
    /// In JSON, one list of their names. Otherwise a record for each.
    pub pages: Vec<Record<'a>>,
    pub glyphs: Vec<Record<'a>>,
    has_distance_field: bool,
}

impl<'a> FontRecords<'a> {
    pub(crate) fn parse(text: &'a str) -> Result<Self> {
        match text.trim_start().chars().next() {
            Some('{') => Self::from_json(text.trim()),
            Some('<') => {
                let tree = Tree::parse(text)?;
                Self::from_tags(|tag| tree.outermost(tag).into_iter().map(Record::from_element).collect())
            }
            _ => Self::from_tags(|tag| {
                let lines = text.split(['\n', '\r']).filter(|line| line.split_whitespace().next() == Some(tag));
                Ok(lines.map(Record::from_font_line).collect())
            }),
        }
    }

    fn from_tags(records_of: impl Fn(&str) -> Result<Vec<Record<'a>>>) -> Result<Self> {
        Ok(Self {
            common: records_of("common")?.pop(),
            pages: records_of("page")?,
            glyphs: records_of("char")?,
            has_distance_field: !records_of("distanceField")?.is_empty(),
        })
    }

    fn from_json(text: &'a str) -> Result<Self> {
        let root = Record::from_json(text)?;
        Ok(Self {
            common: root.get("common").map(Record::from_json).transpose()?,
            pages: root.get("pages").map(Record::from_json).transpose()?.into_iter().collect(),
            glyphs: root.json_objects("chars")?,
            has_distance_field: root.has("distanceField"),
        })
    }

    pub(crate) fn font(&self) -> Result<Font> {
        let mut pages = BTreeMap::new();
        for record in &self.pages {
            match record.text("file") {
                Some(file) => drop(pages.insert(record.texels_or("id", 0)?, file)),
                None => pages.extend((0..).zip(record.texts())),
            }
        }
        let common = self.common.as_ref();
        Ok(Font {
            pages,
            glyphs: self.glyphs.iter().map(glyph).collect::<Result<_>>()?,
            is_packed: common.is_some_and(|common| common.text("packed").as_deref() == Some("1")),
            is_distance_field: self.has_distance_field || common.is_some_and(|common| common.has("distanceRange")),
        })
    }
}

fn glyph(record: &Record<'_>) -> Result<Glyph> {
    let code = record.text("id").and_then(|id| id.trim().parse().ok());
    let code = code.ok_or_else(|| invalid!("a glyph has no number for its id"))?;
    let number = |key: &str| record.texels(key).map_err(|error| invalid!("glyph {code}: {error}"));
    let size = UVec2::new(number("width")?, number("height")?);
    // Some tools put a space at a negative position.
    let corner = if size.min_element() == 0 { UVec2::ZERO } else { UVec2::new(number("x")?, number("y")?) };
    Ok(Glyph { code, page: record.texels_or("page", 0)?, rect: TexelRect::sized(corner, size) })
}

pub(crate) fn read(sheet: &mut Sheet, original: OriginalFile, pages: &mut PageReader<'_>) -> Result<()> {
    let font = match original.text_file {
        Some(_) => FontRecords::parse(original.text())?.font()?,
        None => BinaryFont::parse(&original.bytes)?.font(),
    };
    sheet.format = Format::BmFont;
    let mut page_of_id = BTreeMap::new();
    for (id, file) in &font.pages {
        page_of_id.insert(*id, pages.add(sheet, &original.source, Some(file), Fields::new())?);
    }
    if font.is_packed {
        return Err(invalid!("it has other glyphs in each channel, which can't be measured; export it unpacked"));
    }
    for Glyph { code, page, rect } in font.glyphs.iter().filter(|glyph| !glyph.rect.is_empty()) {
        let page = page_of_id.get(page).ok_or_else(|| invalid!("glyph {code} is on page {page}, which it lacks"))?;
        sheet.frames.push(Frame::new(super::glyph_name(*code), *page, *rect));
    }
    let is_evident = || {
        let first_page = sheet.pages.first();
        first_page.is_some_and(|page| super::looks_like_distances(&page.colour().image, &sheet.rects_on(0)))
    };
    let is_distance_field = font.is_distance_field || is_evident();
    for page in &mut sheet.pages {
        page.holds_data = is_distance_field;
    }
    original.keep_in(sheet);
    Ok(())
}
