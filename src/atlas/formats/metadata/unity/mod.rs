//! Unity's `.meta` beside a sprite sheet.

pub(crate) mod meta;
mod secondary;

use self::meta::Meta;
pub(crate) use self::secondary::{ensure_not_secondary, secondary_textures};
use crate::atlas::Sheet;
use crate::atlas::formats::importers;
use crate::atlas::formats::page::PageReader;
use crate::atlas::sheet::{Fields, Format, OriginalFile};
use crate::support::{Result, Source, limits};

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

/// Whether Unity cuts this image into sprites.
pub(crate) fn has_sprites(image: &Source) -> bool {
    let text = meta_beside(image).and_then(|meta| meta.read_text(limits::METADATA_BYTES).ok());
    text.is_some_and(|text| Meta::parse(&text).is_ok_and(|meta| !meta.sprites().is_empty()))
}
