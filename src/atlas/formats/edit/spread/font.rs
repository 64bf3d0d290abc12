//! Editing fonts. Only the glyphs' places and the pages change, so text is laid out as before.

use super::FileChange;
use crate::atlas::formats::edit::text::Edits;
use crate::atlas::formats::metadata::fonts::binary::BinaryFont;
use crate::atlas::formats::metadata::fonts::bmfont::{Font, FontRecords, Glyph};
use crate::atlas::formats::metadata::fonts::msdf::MsdfFile;
use crate::atlas::sheet::OriginalFile;
use crate::support::Result;

pub(super) fn edit_bmfont(original: &OriginalFile, change: &FileChange<'_>) -> Result<Vec<u8>> {
    let size = change.new.pages[0].size();
    let new_corner = |font: &Font, glyph: &Glyph| {
        let page = font.pages.keys().position(|id| *id == glyph.page)?;
        Some(change.moves.get(page, glyph.rect)?.min)
    };
    let new_names = |font: &Font| -> Vec<String> {
        font.pages.values().zip(&change.new.pages).map(|(stated, page)| change.path_to(page, stated)).collect()
    };
    if original.text_file.is_none() {
        let binary = BinaryFont::parse(&original.bytes)?;
        let font = binary.font();
        return Ok(binary.edited(&new_names(&font), size, |glyph| new_corner(&font, glyph)));
    }

    let records = FontRecords::parse(original.text())?;
    let font = records.font()?;
    let mut edits = Edits::new(original.text());
    if let Some(common) = records.common.as_ref().filter(|_| size != change.old.pages[0].size()) {
        common.set_pair(&mut edits, ["scaleW", "scaleH"], size.as_dvec2());
    }
    for (old_name, new_name) in font.pages.values().zip(new_names(&font)) {
        for record in &records.pages {
            record.replace_text(&mut edits, old_name, &new_name)?;
        }
    }
    for (record, glyph) in records.glyphs.iter().zip(&font.glyphs) {
        if let Some(corner) = new_corner(&font, glyph) {
            record.set_pair(&mut edits, ["x", "y"], corner.as_dvec2());
        }
    }
    Ok(original.encode(&edits.finish()?))
}

pub(super) fn edit_msdf(original: &OriginalFile, change: &FileChange<'_>) -> Result<Vec<u8>> {
    let file = MsdfFile::parse(original.text())?;
    let mut edits = Edits::new(original.text());
    let size = change.new.pages[0].size().as_dvec2();
    let growth = size - change.old.pages[0].size().as_dvec2();
    file.atlas.set_pair(&mut edits, ["width", "height"], size);
    for (glyph, (old, new)) in file.glyphs.iter().zip(change.old.frames.iter().zip(&change.new.frames)) {
        let mut step = new.rect.min.as_dvec2() - old.rect.min.as_dvec2();
        if file.is_y_up {
            step.y = growth.y - step.y;
        }
        glyph.bounds.shift_pair(&mut edits, ["left", "top"], step);
        glyph.bounds.shift_pair(&mut edits, ["right", "bottom"], step);
    }
    Ok(original.encode(&edits.finish()?))
}
