//! Rasterises the usual glyphs before the window shows.
//!
//! Left until they are needed, they outgrow egui's font texture just as a file's findings come in. Copying it to a larger
//! one then takes longer than the rest of that frame.

use egui::{Color32, TextStyle, Ui};

pub(crate) fn rasterise_at_start(ui: &Ui) {
    /// A glyph is rasterised apart for each quarter of a pixel that it may start at. Repeats fall on most of those.
    const REPEATS: usize = 6;
    if ui.ctx().cumulative_pass_nr() > 0 {
        return;
    }
    let printable: String = (' '..='~').collect();
    for style in [TextStyle::Small, TextStyle::Body, TextStyle::Heading] {
        let font = style.resolve(ui.style());
        let _ = ui.painter().layout_no_wrap(printable.repeat(REPEATS), font, Color32::WHITE);
    }
}
