//! The settings that say how the atlas's files are read.

use egui::{DragValue, Ui};
use glam::UVec2;

use crate::app::atlas::document::AtlasDocument;
use crate::app::widgets::form::{self, Choice, Help};
use crate::atlas::{Format, Grid, ReadSettings, Sheet};

/// What a cut starts as, where the sheet has no grid to start from.
const FIRST_CELL: UVec2 = UVec2::splat(64);
const FIRST_COUNT: UVec2 = UVec2::splat(2);

#[derive(Clone, Copy, PartialEq)]
enum CutBy {
    Size,
    Number,
}

pub(super) fn show(ui: &mut Ui, document: &mut AtlasDocument, sheet: &Sheet) {
    let help = Help::flag::<ReadSettings>;
    let settings = &mut document.settings.read;
    if document.editor.drawn.is_some() {
        if ui.button("Discard the edits").on_hover_text("Go back to the frames that the files have.").clicked() {
            document.editor.discard();
        }
    } else {
        if sheet.is_guess || (sheet.format == Format::Plain && !settings.cuts_a_grid()) {
            form::dropdown_row(ui, "Guess", help("guess"), &mut settings.guess, form::variants());
        }
        if sheet.format != Format::Loose {
            grid(ui, settings, sheet);
        }
        if settings.swap_rotated || sheet.frames.iter().any(|frame| frame.rotation != 0) {
            form::checkbox(ui, "Swap sides of rotated frames", help("swap_rotated"), &mut settings.swap_rotated);
        }
    }
    if settings.no_maps || sheet.pages.iter().any(|page| page.maps.len() > 1) {
        form::checkbox(ui, "Treat maps as ordinary images", help("no_maps"), &mut settings.no_maps);
    }
}

fn grid(ui: &mut Ui, settings: &mut ReadSettings, sheet: &Sheet) {
    let help = Help::flag::<ReadSettings>;
    let page = &sheet.pages[0];
    let mut is_grid = settings.cuts_a_grid();
    form::checkbox(ui, "Cut as a grid", help("grid"), &mut is_grid);
    if !is_grid {
        // No command takes the gaps without a grid.
        *settings = ReadSettings { grid: None, cells: None, margin: 0, spacing: 0, ..settings.clone() };
        return;
    }
    if let Some(Grid { margin, spacing, .. }) = page.grid.filter(|_| !settings.cuts_a_grid()) {
        settings.margin = margin.x;
        settings.spacing = spacing.x;
    }

    let mut cut_by = if settings.cells.is_some() { CutBy::Number } else { CutBy::Size };
    let choices = vec![Choice::new(CutBy::Size, "Size"), Choice::new(CutBy::Number, "Number")];
    form::button_row(ui, "Cells by", Help::Text("Give a cell's size, or the columns and rows."), &mut cut_by, choices);
    if cut_by == CutBy::Size {
        settings.cells = None;
        let first = page.grid.map_or(FIRST_CELL, |grid| grid.cell).min(page.size());
        let cell = settings.grid.get_or_insert(first);
        form::row(ui, "Cell", help("grid"), |ui| pair(ui, ["Cell width", "Cell height"], cell, page.size()));
    } else {
        settings.grid = None;
        let first = page.grid.map_or(FIRST_COUNT, |grid| grid.count_in(page.size())).clamp(UVec2::ONE, page.size());
        let count = settings.cells.get_or_insert(first);
        form::row(ui, "Cells", help("cells"), |ui| pair(ui, ["Columns", "Rows"], count, page.size()));
    }
    for (label, field, value) in
        [("Margin", "margin", &mut settings.margin), ("Spacing", "spacing", &mut settings.spacing)]
    {
        form::row(ui, label, help(field), |ui| help(field).attach(number(ui, label, value, ReadSettings::GAPS)));
    }
}

fn pair(ui: &mut Ui, [x_name, y_name]: [&str; 2], value: &mut UVec2, most: UVec2) {
    number(ui, x_name, &mut value.x, 1..=most.x);
    number(ui, y_name, &mut value.y, 1..=most.y);
}

fn number(ui: &mut Ui, name: &str, value: &mut u32, range: std::ops::RangeInclusive<u32>) -> egui::Response {
    ui.add(DragValue::new(value).range(range).update_while_editing(false)).accessible_name(name)
}
