//! Art on a page that is in none of its frames, and that a repair mustn't take for gutter.

use super::sharers::sharers;
use crate::atlas::formats::undescribed::islands;
use crate::atlas::{Format, Sheet, TexelRect};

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
