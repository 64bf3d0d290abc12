//! Frames that are the cells of a regular grid.

use std::sync::Arc;

use glam::UVec2;

use crate::atlas::sheet::{Format, sides};
use crate::atlas::{Frame, Grid, ReadSettings, Sheet, TexelRect, Unknown, limits};
use crate::support::error::invalid;
use crate::support::{Result, text};
use crate::texture::texels::Texels;

/// Replaces the sheet's frames with the cells that the settings ask for, row by row.
pub(crate) fn cut(sheet: &mut Sheet, settings: &ReadSettings) -> Result<()> {
    sheet.format = Format::Grid;
    sheet.frames.clear();
    sheet.originals.clear();
    for page in 0..sheet.pages.len() {
        sheet.pages[page].grid = None;
        if let Some(count) = settings.cells {
            cut_by_count(sheet, page, count, settings)?;
        } else if let Some(cell) = settings.grid {
            cut_by_size(sheet, page, Grid::even(cell, settings.margin, settings.spacing)?)?;
        }
    }
    Ok(())
}

fn cut_by_size(sheet: &mut Sheet, page: usize, grid: Grid) -> Result<()> {
    let first = sheet.frames.len() as u32;
    let columns = grid.count_in(sheet.pages[page].size()).x;
    sheet.pages[page].grid = Some(grid);
    add_cells(sheet, page, grid, |position| format!("cell_{}", first + position.y * columns + position.x))
}

fn cut_by_count(sheet: &mut Sheet, page: usize, count: UVec2, settings: &ReadSettings) -> Result<()> {
    let size = sheet.pages[page].size();
    // As if the last cell had a spacing after it too.
    let room = (size + settings.spacing).saturating_sub(UVec2::splat(2 * settings.margin));
    let cell = (room / count).saturating_sub(UVec2::splat(settings.spacing));
    if cell.min_element() == 0 {
        return Err(invalid!("{} cells don't fit in {}", sides(count), sides(size)));
    }
    limits::ATLAS_FRAMES.check(sheet.frames.len() as u64 + count.as_u64vec2().element_product())?;
    for share in shares(TexelRect::sized(UVec2::splat(settings.margin), room), count) {
        let rect = TexelRect { max: share.max - settings.spacing, ..share };
        sheet.frames.push(Frame::new(format!("cell_{}", sheet.frames.len()), page, rect));
    }
    if room % count == UVec2::ZERO {
        sheet.pages[page].grid = Some(Grid::even(cell, settings.margin, settings.spacing)?);
    } else {
        sheet.notes.push(format!(
            "{} doesn't divide into {} whole cells, so some are a texel larger than {}.",
            sides(size),
            sides(count),
            sides(cell)
        ));
    }
    Ok(())
}

/// An area in so many columns and rows, row by row. Each border is at the texel nearest to its exact place.
pub(crate) fn shares(area: TexelRect, count: UVec2) -> impl Iterator<Item = TexelRect> {
    let share = area.size().as_dvec2() / count.as_dvec2();
    let border = move |position: UVec2| area.min + (position.as_dvec2() * share).round().as_uvec2();
    TexelRect::sized(UVec2::ZERO, count).texels().map(move |at| TexelRect { min: border(at), max: border(at + 1) })
}

/// Adds a frame for every whole cell of a page, and a note if any are cut short.
pub(crate) fn add_cells(sheet: &mut Sheet, page: usize, grid: Grid, name: impl Fn(UVec2) -> String) -> Result<()> {
    let size = sheet.pages[page].size();
    let cells = TexelRect::sized(UVec2::ZERO, grid.count_in(size));
    if cells.is_empty() {
        return Err(invalid!("no cell of {} fits in {}", sides(grid.cell), sides(size)));
    }
    limits::ATLAS_FRAMES.check((sheet.frames.len() + cells.area()) as u64)?;
    sheet.frames.extend(cells.texels().map(|position| Frame::new(name(position), page, grid.cell_at(position))));
    note_partial_cells(sheet, page, grid);
    Ok(())
}

fn note_partial_cells(sheet: &mut Sheet, page: usize, grid: Grid) {
    let image = Arc::clone(&sheet.pages[page].colour().image);
    let [right, bottom] = grid.partial_cells(image.size());
    let strips = [(right, right.size().x, "on the right"), (bottom, bottom.size().y, "at the bottom")];
    for (strip, depth, side) in strips.into_iter().filter(|(strip, ..)| !strip.is_empty()) {
        let fact = format!(
            "{} has {} {side}, too few for a cell of {}",
            sheet.pages[page].colour().file,
            text::counted(depth as usize, "more texel"),
            sides(grid.cell)
        );
        sheet.notes.push(format!("{fact}. They are in no frame, and a repack leaves them out."));
        // Tiled never draws them.
        if sheet.format != Format::Tiled && strip.texels().any(|texel| image.at(texel)[3] > 0) {
            sheet.unmeasured.push(Unknown {
                cause: format!("{fact}, and the art there isn't measured."),
                remedy: "Correct the cell's size, margin or spacing, give --cells CxR, or crop the image.".to_owned(),
                change: None,
            });
        }
    }
}
