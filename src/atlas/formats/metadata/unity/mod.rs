//! Unity's `.meta` beside a sprite sheet.

pub(crate) mod meta;
mod secondary;

use self::meta::Meta;
pub(crate) use self::secondary::{ensure_not_secondary, secondary_textures};
use crate::atlas::Sheet;
use crate::atlas::formats::importers;
use crate::atlas::formats::importers::glance::{has_line, text_of};
use crate::atlas::formats::page::PageReader;
use crate::atlas::sheet::{Fields, Format, OriginalFile};
use crate::support::{Result, Source};

pub(crate) fn read(sheet: &mut Sheet, original: OriginalFile, pages: &mut PageReader<'_>) -> Result<()> {
    let meta = match Meta::parse(original.text()) {
        // The image still opens, and its check then names the damage.
        Err(_) if pages.is_opened_by_image() => return Ok(()),
        parsed => parsed?,
    };
    if meta.sprites().is_empty() {
        return Ok(());
    }
    let image = original.source.stem();
    let page = pages.add(sheet, &original.source, Some(&image), Fields::new())?;
    sheet.format = Format::Unity;
    sheet.name = Source::from(image).stem();
    for sprite in meta.sprites() {
        sheet.frames.push(sprite.frame(page, &sheet.pages[page])?);
    }
    importers::unity::take_settings(sheet, &meta, &original.source);
    original.keep_in(sheet);
    Ok(())
}

pub(crate) fn meta_beside(image: &Source) -> Option<Source> {
    image.sibling(&format!("{}.meta", image.file_name()))
}

/// Empty if it has none.
pub(crate) fn meta_text_of(image: &Source) -> String {
    meta_beside(image).map(text_of).unwrap_or_default()
}

/// Whether the text of a `.meta` has Unity cut its image into sprites. Parsing it takes longer than decoding the image.
pub(crate) fn cuts_sprites(meta: &str) -> bool {
    has_line(meta, "spriteMode: 2") && lists_rects(meta)
}

/// Without any, it gives no frames, whatever its mode.
pub(crate) fn lists_rects(meta: &str) -> bool {
    meta.contains("rect:")
}

/// Whether it has Unity draw the whole image as one sprite: a quad, or a polygon.
pub(crate) fn draws_whole(meta: &str) -> bool {
    has_line(meta, "spriteMode: 1") || has_line(meta, "spriteMode: 3")
}
