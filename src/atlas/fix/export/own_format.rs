//! What a tileset, a font or a Godot project asks of a fix, beyond what its frames say.

use std::sync::Arc;

use glam::UVec2;
use image::{RgbaImage, imageops};

use crate::atlas::formats::edit;
use crate::atlas::formats::importers::godot;
use crate::atlas::formats::metadata::tilesets::ldtk;
use crate::atlas::sheet::sides;
use crate::atlas::{Format, Grid, Page, Sheet};
use crate::support::Result;
use crate::support::error::invalid;
use crate::texture::texels::Texels;

/// How many changes a note gives before it refers to the file that has them all.
const CHANGES_IN_NOTES: usize = 3;

/// The file that lists what the user has to change by hand.
pub(super) fn changes_file_name(sheet: &Sheet) -> String {
    format!("{}_changes.txt", sheet.name)
}

/// Finishes a sheet that was made from `source` and has its final names, or says why its format can't hold it.
pub(crate) fn fit_own_format(sheet: &mut Sheet, source: &Sheet) -> Result<()> {
    let has_moved = sheet.has_moved_from(source);
    if sheet.pages.iter().any(Page::is_layer) {
        return Ok(());
    }
    match (source.format, sheet.format) {
        (_, Format::BmFont) if has_moved => give_pages_one_size(sheet)?,
        (_, Format::Tiled) if has_moved => ensure_tiled_ids(sheet, source)?,
        (Format::Ldtk, _) if has_moved => sheet.changes_to_make = ldtk_changes(sheet, source)?,
        (Format::Godot, _) if has_moved => {
            sheet.changes_to_make = godot::changes_after_repack(sheet, source)?;
            sheet.notes.push("Art that no scene or resource draws is not on the new page.".to_owned());
        }
        _ => {}
    }
    if matches!(source.format, Format::Ldtk | Format::Godot) {
        let files = source.pages.iter().zip(&sheet.pages).map(|(old, new)| (&old.colour().file, &new.colour().file));
        let renamed = files.filter(|(old, new)| old != new).map(|(old, new)| format!("Use {new} in place of {old}."));
        sheet.changes_to_make.extend(renamed);
    }
    sheet.notes.extend(sheet.changes_to_make.iter().take(CHANGES_IN_NOTES).cloned());
    if sheet.changes_to_make.len() > CHANGES_IN_NOTES {
        let count = sheet.changes_to_make.len();
        sheet.notes.push(format!("{} lists all {count} changes to make in the project.", changes_file_name(sheet)));
    }
    Ok(())
}

/// A BMFont states one size for all its pages.
fn give_pages_one_size(sheet: &mut Sheet) -> Result<()> {
    let size = sheet.pages.iter().fold(UVec2::ZERO, |most, page| most.max(page.size()));
    for texture in sheet.pages.iter_mut().flat_map(|page| page.maps.values_mut()) {
        if texture.image.size() == size {
            continue;
        }
        if texture.stored.is_some() || !texture.deep.is_empty() {
            return Err(invalid!(
                "a font's pages must all be {}, which only 8-bit pages without mips can be made",
                sides(size)
            ));
        }
        let mut larger = RgbaImage::new(size.x, size.y);
        imageops::replace(&mut larger, &*texture.image, 0, 0);
        texture.image = Arc::new(larger);
    }
    Ok(())
}

fn ensure_tiled_ids(sheet: &Sheet, source: &Sheet) -> Result<()> {
    let columns = |grid: Grid, page: UVec2| grid.count_in(page).x;
    for (old, new) in source.pages.iter().zip(&sheet.pages) {
        if old.grid.is_some() {
            grid_with_same_ids(old, new, columns)?;
        }
    }
    // The other pages are collections of images, or are cut in several ways. Only their files tell which.
    edit::edit(sheet, source).map(drop)
}

fn ldtk_changes(sheet: &Sheet, source: &Sheet) -> Result<Vec<String>> {
    let change = |(old, new): (&Page, &Page)| {
        let grid = grid_with_same_ids(old, new, ldtk::ids_per_row)?;
        Ok(format!(
            "In LDtk's Tilesets panel, give the tileset of {} a spacing of {} and a padding of {}. Tile ids stay the same.",
            old.colour().file,
            grid.spacing.x,
            grid.margin.x
        ))
    };
    source.pages.iter().zip(&sheet.pages).map(change).collect()
}

/// The new page's grid. An editor numbers tiles row by row, and works out the columns from the image's width.
fn grid_with_same_ids(old: &Page, new: &Page, columns: impl Fn(Grid, UVec2) -> u32) -> Result<Grid> {
    let file = &old.colour().file;
    let (Some(old_grid), Some(new_grid)) = (old.grid, new.grid) else {
        return Err(invalid!("{file} is cut in more than one way, so a repack can't keep its tile ids"));
    };
    let before = columns(old_grid, old.size());
    let after = columns(new_grid, new.size());
    if before == after {
        return Ok(new_grid);
    }
    let is_cut_short = before > old_grid.count_in(old.size()).x;
    let way_out = if is_cut_short { "widen it to a whole number of tiles" } else { "use --layout minimal" };
    Err(invalid!("{file} would have {after} columns in place of {before}, which changes its tile ids; {way_out}"))
}
