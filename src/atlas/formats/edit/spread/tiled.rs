//! Editing Tiled's tilesets. Every tile keeps its id, so no map's layers change.

use super::FileChange;
use crate::atlas::DescriptionIndex;
use crate::atlas::formats::edit::record::FieldChange;
use crate::atlas::formats::edit::text::Edits;
use crate::atlas::formats::metadata::tilesets::tiled::{TiledFile, TiledImage};
use crate::atlas::formats::page::{self, is_page_of};
use crate::atlas::sheet::OriginalFile;
use crate::support::Result;
use crate::support::error::invalid;

pub(super) fn edit(original: &OriginalFile, change: &FileChange<'_>) -> Result<Vec<u8>> {
    let mut edits = Edits::new(original.text());
    let index = DescriptionIndex::default();
    for image in &TiledFile::parse(original.text())?.images {
        let Some(path) = image.path() else { continue };
        let Some(file) = page::locate(&original.source, &path) else { continue };
        if let Some(page) = change.old.pages.iter().position(|page| is_page_of(page, &file, &index)) {
            edit_image(&mut edits, image, &path, page, change)?;
        }
    }
    Ok(original.encode(&edits.finish()?))
}

fn edit_image(
    edits: &mut Edits<'_>,
    image: &TiledImage<'_>,
    path: &str,
    page: usize,
    change: &FileChange<'_>,
) -> Result<()> {
    let old = &change.old.pages[page];
    let new = &change.new.pages[page];
    let fields = image.fields();
    fields.record.set_text(edits, fields.path_key, &change.path_to(new, path))?;
    if new.size() != old.size() {
        fields.record.set_pair(edits, fields.size_keys, new.size().as_dvec2());
    }

    let mut numbers = Vec::new();
    if image.is_one_tile {
        let old_rect = image.tile_rect(old.size())?;
        if let Some(rect) = change.moves.get(page, old_rect).filter(|rect| *rect != old_rect) {
            if old_rect.size() == old.size() {
                return Err(invalid!(
                    "the tile {path} is a whole image, which has nothing to bleed from, and most loaders would draw a \
                     gutter round it; repair it, or repack each other image by itself"
                ));
            }
            numbers.extend(["x", "y", "width", "height"].into_iter().zip(rect.to_array()));
        }
    } else if let Some(grid) = new.grid.filter(|grid| Some(*grid) != old.grid) {
        numbers.extend([("spacing", grid.spacing.x), ("margin", grid.margin.x)]);
    } else if old.grid.is_none() && change.new.has_moved_from(change.old) {
        return Err(invalid!("{path} is cut in more than one way, so a repack can't keep its tile ids"));
    }
    let changes: Vec<FieldChange> = numbers.into_iter().map(|(key, number)| FieldChange::set(key, number)).collect();
    image.owner.change(edits, &changes)
}
