//! Art on a page that is in none of its frames, and that a repair mustn't take for gutter.

use super::sharers::sharers;
use crate::atlas::formats::undescribed::islands;
use crate::atlas::{Format, Sheet, TexelRect};

/// Whether its own pages may show such art. It reads no file, and so knows of no other metadata's frames.
pub(crate) fn may_have_unlisted_art(sheet: &Sheet) -> bool {
    let mut partial_cells = sheet.pages.iter().filter_map(|page| Some(page.grid?.partial_cells(page.size()))).flatten();
    sheet.format == Format::Godot || partial_cells.any(|strip| !strip.is_empty())
}

/// Each rect of such art, with its page.
pub(crate) fn unlisted_art(sheet: &Sheet) -> Vec<(usize, TexelRect)> {
    let mut rects: Vec<_> = sharers(sheet).into_iter().flat_map(|sharer| sharer.other_rects).collect();
    for (index, page) in sheet.pages.iter().enumerate() {
        // A project names only what it draws so far, and a script may draw more.
        let art = if sheet.format == Format::Godot {
            islands::outside(&page.colour().image, &sheet.rects_on(index))
        } else {
            page.grid.iter().flat_map(|grid| grid.partial_cells(page.size())).collect()
        };
        rects.extend(art.into_iter().filter(|rect| !rect.is_empty()).map(|rect| (index, rect)));
    }
    rects
}
