//! LDtk projects.

use glam::UVec2;
use serde::Deserialize;

use crate::atlas::formats::metadata::json;
use crate::atlas::formats::page::PageReader;
use crate::atlas::sheet::{Format, OriginalFile};
use crate::atlas::{Grid, Sheet};
use crate::support::Result;

#[derive(Deserialize)]
struct LdtkProject {
    defs: Definitions,
}

#[derive(Deserialize)]
struct Definitions {
    tilesets: Vec<Tileset>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tileset {
    identifier: String,
    /// LDtk's own icons have none.
    rel_path: Option<String>,
    tile_grid_size: u16,
    spacing: u16,
    padding: u16,
}

pub(crate) fn read(sheet: &mut Sheet, original: OriginalFile, pages: &mut PageReader<'_>) -> Result<()> {
    let project: LdtkProject = serde_json::from_str(original.text()).map_err(json::read_error)?;
    sheet.format = Format::Ldtk;
    for tileset in project.defs.tilesets {
        let Some(image) = &tileset.rel_path else { continue };
        let Some(page) = pages.add_if_wanted(sheet, &original.source, image)? else { continue };
        let tiles =
            Grid::even(UVec2::splat(tileset.tile_grid_size.into()), tileset.padding.into(), tileset.spacing.into())?;
        let columns = ids_per_row(tiles, sheet.pages[page].size());
        super::add_tiles(sheet, page, tiles, &tileset.identifier, columns)?;
    }
    original.keep_in(sheet);
    Ok(())
}

/// LDtk counts a column that is cut short.
pub(crate) fn ids_per_row(tiles: Grid, page: UVec2) -> u32 {
    page.x.saturating_sub(2 * tiles.margin.x).div_ceil(tiles.pitch().x)
}
