//! The Atlas workspace's settings.

use egui::{DragValue, Ui};
use glam::UVec2;

use super::model::{Model, Shown};
use crate::app::widgets::form::{self, Help};
use crate::app::widgets::{facts, section};
use crate::atlas::{CheckSettings, GridSettings};
use crate::render::atlas::AtlasViewSettings;
use crate::support::text;

const FIRST_CELL: UVec2 = UVec2::splat(64);

pub fn show(ui: &mut Ui, model: &mut Model, shown: &Shown) {
    let Some(request) = &mut model.request else { return };
    let (sheet, view) = (&shown.value.sheet, &mut model.view);
    let page_size = sheet.pages[view.page].size();

    section(ui, "Check");
    let help = Help::of::<CheckSettings>;
    form::slider(ui, "Max LOD", help("max_lod"), &mut request.check.max_lod, CheckSettings::LODS, |slider| slider);
    form::slider(
        ui,
        "Threshold",
        help("threshold"),
        &mut request.check.threshold,
        CheckSettings::THRESHOLDS,
        |slider| slider.logarithmic(true).smallest_positive(0.001).custom_formatter(|share, _| format!("{share:.4}")),
    );

    section(ui, "View");
    let help = Help::of::<AtlasViewSettings>;
    form::dropdown_row(ui, "Show", help("view"), &mut view.view, form::variants());
    ui.add_enabled_ui(view.view.is_heatmap(), |ui| {
        form::slider(ui, "Heat range", help("range"), &mut view.range, AtlasViewSettings::RANGES, |slider| {
            slider.logarithmic(true).max_decimals(2)
        });
    });
    form::checkbox(ui, "Frame outlines", help("outlines"), &mut view.outlines);

    section(ui, "Frames");
    grid(ui, &mut request.grid, page_size);
    let pages = format!(
        "{}x{}{}",
        page_size.x,
        page_size.y,
        if sheet.pages.len() > 1 { format!(", one of {}", sheet.pages.len()) } else { String::new() }
    );
    facts(ui, [("Read as", sheet.format.to_string()), ("Frames", text::count(sheet.frames.len())), ("Page", pages)]);
}

fn grid(ui: &mut Ui, settings: &mut GridSettings, page_size: UVec2) {
    let help = Help::of::<GridSettings>;
    let mut is_grid = settings.grid.is_some();
    form::checkbox(ui, "Cut as a grid", help("grid"), &mut is_grid);
    settings.grid = is_grid.then(|| settings.grid.unwrap_or(FIRST_CELL.min(page_size)));
    let Some(cell) = &mut settings.grid else { return };
    let number = |ui: &mut Ui, name: &str, value: &mut u32, range| {
        ui.add(DragValue::new(value).range(range).update_while_editing(false)).accessible_name(name)
    };
    form::row(ui, "Cell", help("grid"), |ui| {
        number(ui, "Cell width", &mut cell.x, 1..=page_size.x);
        number(ui, "Cell height", &mut cell.y, 1..=page_size.y);
    });
    for (label, field, value) in
        [("Margin", "margin", &mut settings.margin), ("Spacing", "spacing", &mut settings.spacing)]
    {
        form::row(ui, label, help(field), |ui| help(field).attach(number(ui, label, value, GridSettings::GAPS)));
    }
}
