//! Frames that are the cells of a regular grid.

use glam::UVec2;

use crate::atlas::sheet::{Format, sides};
use crate::atlas::{Frame, ReadSettings, Sheet, TexelRect, limits};
use crate::support::Result;
use crate::support::error::invalid;

/// Replaces the sheet's frames with every whole cell, row by row.
pub(crate) fn cut(sheet: &mut Sheet, cell: UVec2, settings: &ReadSettings) -> Result<()> {
    let pitch = cell + settings.spacing;
    sheet.format = Format::Grid;
    sheet.frames.clear();
    sheet.originals.clear();
    for (index, page) in sheet.pages.iter().enumerate() {
        // The last cell needs no spacing after it.
        let room = (page.size() + settings.spacing).saturating_sub(UVec2::splat(settings.margin));
        let cells = TexelRect::sized(UVec2::ZERO, room / pitch);
        if cells.is_empty() {
            return Err(invalid!("no cell of {} fits in {}", sides(cell), sides(page.size())));
        }
        limits::ATLAS_FRAMES.check((sheet.frames.len() + cells.area()) as u64)?;
        for position in cells.texels() {
            let name = format!("cell_{}", sheet.frames.len());
            sheet.frames.push(Frame::new(name, index, TexelRect::sized(position * pitch + settings.margin, cell)));
        }
    }
    Ok(())
}
