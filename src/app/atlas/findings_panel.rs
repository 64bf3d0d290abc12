//! Up to which LOD the atlas is clean, and what is wrong past it.

use egui::Ui;

use super::model::{Model, Shown};
use crate::app::widgets::findings::{self, Action};
use crate::app::widgets::notes;
use crate::render::atlas::AtlasView;
use crate::support::text;

pub fn show(ui: &mut Ui, model: &mut Model, shown: &Shown) {
    let (sheet, report) = (&shown.value.sheet, &shown.value.report);
    if !report.passes() {
        ui.label(egui::RichText::new(report.headline()).heading().strong());
    }
    let frames = text::counted(sheet.frames.len(), "frame");
    let checked = format!(
        "No bilinear sample in {frames} takes more than {} from outside its rect.",
        text::percent(shown.key.check.threshold)
    );
    match findings::show(ui, &report.findings, &report.headline(), &checked) {
        Some(Action::GoTo(place)) => {
            model.go_to(sheet, place.frame);
            (model.view.lod, model.view.view) = (place.lod as f32, AtlasView::Bleed);
        }
        Some(Action::Try(cured)) => {
            model.request.iter_mut().for_each(|request| request.check = *cured);
            model.view.lod = model.view.lod.min(cured.max_lod as f32);
        }
        None => {}
    }
    notes(ui, &sheet.notes);
}
