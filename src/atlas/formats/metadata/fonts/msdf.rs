//! The JSON of msdf-atlas-gen. It names no image, so its page is the image of its own name.

use glam::DVec2;

use crate::atlas::formats::edit::Record;
use crate::atlas::formats::metadata::stated::StatedFrame;
use crate::atlas::formats::page::PageReader;
use crate::atlas::sheet::{Fields, Format, OriginalFile};
use crate::atlas::{Sheet, StatedUse, Statement, Usage};
use crate::support::Result;

/// The kinds of atlas that hold coverage. The rest hold distances.
const MASK_TYPES: [&str; 2] = ["hardmask", "softmask"];
/// Bounds run from the middle of a glyph's first texel to the middle of its last.
const BOUNDS_INSET: f64 = 0.5;

pub(crate) struct MsdfFile<'a> {
    pub atlas: Record<'a>,
    /// Those with a place on the page. A space has none.
    pub glyphs: Vec<MsdfGlyph<'a>>,
    /// Whether y counts from the bottom of the page.
    pub is_y_up: bool,
}

pub(crate) struct MsdfGlyph<'a> {
    name: String,
    pub bounds: Record<'a>,
}

impl<'a> MsdfFile<'a> {
    pub(crate) fn parse(text: &'a str) -> Result<Self> {
        let root = Record::from_json(text.trim())?;
        let atlas = Record::from_json(root.get("atlas").unwrap_or_default())?;
        let has_variants = root.has("variants");
        let fonts = if has_variants { root.json_objects("variants")? } else { vec![root] };
        let mut glyphs = Vec::new();
        for (variant, font) in fonts.iter().enumerate() {
            for glyph in font.json_objects("glyphs")? {
                let Some(bounds) = glyph.get("atlasBounds") else { continue };
                let name = match glyph.number("unicode") {
                    Ok(code) => super::glyph_name(code as i64),
                    Err(_) => format!("glyph {}", glyph.text("index").unwrap_or_default()),
                };
                let name = if has_variants { format!("{name} of font {variant}") } else { name };
                glyphs.push(MsdfGlyph { name, bounds: Record::from_json(bounds)? });
            }
        }
        Ok(Self { is_y_up: atlas.text("yOrigin").as_deref() != Some("top"), atlas, glyphs })
    }

    fn stated(&self, glyph: &MsdfGlyph<'_>, page_height: u32) -> Result<StatedFrame> {
        let corner = |x: &str, y: &str| -> Result<DVec2> {
            let y = glyph.bounds.number(y)?;
            Ok(DVec2::new(glyph.bounds.number(x)?, if self.is_y_up { f64::from(page_height) - y } else { y }))
        };
        let one = corner("left", "top")?;
        let other = corner("right", "bottom")?;
        let name = glyph.name.clone();
        Ok(StatedFrame { name, corner: one.min(other), size: (other - one).abs(), rotation: 0, source_size: None })
    }
}

pub(crate) fn read(sheet: &mut Sheet, original: OriginalFile, pages: &mut PageReader<'_>) -> Result<()> {
    let file = MsdfFile::parse(original.text())?;
    sheet.format = Format::Msdf;
    let page = pages.add(sheet, &original.source, None, Fields::new())?;
    sheet.pages[page].holds_data = file.atlas.text("type").is_some_and(|kind| !MASK_TYPES.contains(&&*kind));
    let mut is_inset = true;
    for glyph in &file.glyphs {
        let stated = file.stated(glyph, sheet.pages[page].size().y)?;
        is_inset &= stated.corner.fract() == DVec2::splat(BOUNDS_INSET) && stated.size.fract() == DVec2::ZERO;
        sheet.frames.push(pages.frame(sheet, page, stated)?);
    }
    if is_inset {
        let usage = Usage { uv_shrink: Some(BOUNDS_INSET as f32), ..Usage::default() };
        let stated = StatedUse { usage, ..StatedUse::default() };
        sheet.engine_files.statements.push(Statement { file: original.source.file_name(), stated });
    }
    original.keep_in(sheet);
    Ok(())
}
