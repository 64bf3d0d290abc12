//! Up to which LOD the atlas is clean, and what is wrong past it.

use egui::Ui;

use crate::app::atlas::fix::Way;
use crate::app::atlas::model::Model;
use crate::app::atlas::scene::{Scene, Shown};
use crate::app::widgets::findings::{self, Clicked};
use crate::app::widgets::notes;
use crate::render::atlas::AtlasView;

pub fn show(ui: &mut Ui, model: &mut Model, shown: &Shown) {
    let Scene { sheet, report, .. } = &shown.value;
    if shown.key.source.is_some() {
        let made = if model.fix.way == Some(Way::Repair) { "repair" } else { "pack" };
        ui.weak(format!("After the {made}. Export it in the Pack panel."));
    }
    if !report.passes() {
        ui.label(egui::RichText::new(report.headline()).heading().strong()).on_hover_text(report.scope());
    }
    if sheet.is_guess {
        notes(ui, &sheet.notes);
    }
    match findings::show(ui, &report.findings, &report.headline(), &report.scope()) {
        Some(Clicked::GoTo(place)) => {
            let finding = report
                .findings
                .iter()
                .find(|finding| finding.place.as_ref().is_some_and(|own| std::ptr::eq(own, place)));
            model.go_to(sheet, place.frame);
            let kind = finding.map(|finding| finding.kind);
            model.step_to(place.lod as f32);
            model.view.map = place.map;
            model.view.blocks |= matches!(kind, Some("compression" | "added_alpha"));
            model.view.view = match kind {
                Some("halo" | "alpha_mixed_up") => AtlasView::Halo,
                Some("fade" | "added_alpha") => AtlasView::Alpha,
                Some("uv_shrink" | "pinned_lod") => AtlasView::Colour,
                _ => AtlasView::Bleed,
            };
        }
        Some(Clicked::Try(remedy)) => model.apply(*remedy),
        None => {}
    }
    if !report.passes() {
        ui.weak(report.scope());
    }
    notes(ui, shown.key.source.iter().flat_map(|source| &source.notes));
    if !sheet.is_guess {
        notes(ui, &sheet.notes);
    }
}
