//! The tilesets of level editors. One file may have several, each with an image of its own.

pub(crate) mod ldtk;
pub(crate) mod tiled;

use crate::atlas::formats::undescribed::grid;
use crate::atlas::{Grid, Sheet};
use crate::support::Result;

/// Adds a frame for each whole tile, called `name` and its id. Two tilesets may cut one page, alike or not.
fn add_tiles(sheet: &mut Sheet, page: usize, tiles: Grid, name: &str, ids_per_row: u32) -> Result<()> {
    if sheet.pages[page].grid == Some(tiles) {
        return Ok(());
    }
    let is_first = sheet.frames_on(page).next().is_none();
    let name = unused_name(sheet, name);
    grid::add_cells(sheet, page, tiles, |position| format!("{name}_{}", position.y * ids_per_row + position.x))?;
    sheet.pages[page].grid = is_first.then_some(tiles);
    Ok(())
}

/// Tilesets needn't have different names, but frames must.
fn unused_name(sheet: &Sheet, name: &str) -> String {
    let first_tile = format!("{name}_0");
    let is_taken = sheet.frames.iter().any(|frame| frame.name == first_tile);
    if is_taken { format!("{name}_from_{}", sheet.frames.len()) } else { name.to_owned() }
}
