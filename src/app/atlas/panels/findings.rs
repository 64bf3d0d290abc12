//! Up to which LOD the atlas is clean, and what is wrong past it.

use egui::Ui;

use crate::app::atlas::document::AtlasDocument;
use crate::app::atlas::inspected::{InspectedSheet, ShownSheet};
use crate::app::widgets::findings::{self, Clicked};
use crate::app::widgets::notes;
use crate::atlas::{FindingKind, FixKind, Place};
use crate::render::atlas::AtlasView;

pub(crate) fn show(ui: &mut Ui, document: &mut AtlasDocument, shown: &ShownSheet) {
    let sheet = &shown.value.sheet;
    let report = shown.value.report();
    if shown.key.fixed.is_some() {
        let made = if document.settings.fix == Some(FixKind::Repair) { "repair" } else { "pack" };
        ui.weak(format!("After the {made}. Export it in the Pack panel."));
    }
    if !report.passes() {
        ui.label(egui::RichText::new(report.headline()).heading().strong()).on_hover_text(report.scope());
    }
    if sheet.is_guess {
        notes(ui, &sheet.notes);
    }
    match findings::show(ui, &report.findings, &report.headline(), &report.scope()) {
        Some(Clicked::GoTo(place)) => go_to(document, &shown.value, place),
        Some(Clicked::Try(remedy)) => document.try_remedy(*remedy),
        None => {}
    }
    if !report.passes() {
        ui.weak(report.scope());
    }
    if let Some(fixed) = &shown.key.fixed {
        notes(ui, &fixed.source.notes);
    }
    if !sheet.is_guess {
        notes(ui, &sheet.notes);
    }
}

/// Shows a finding's worst place, in the view that suits its kind.
fn go_to(document: &mut AtlasDocument, inspected: &InspectedSheet, place: &Place) {
    document.go_to(&inspected.sheet, place.frame);
    document.step_to(place.lod as f32);
    document.view.map = place.map;
    // By identity, since two findings may be worst at the same place.
    let is_clicked = |own: &Place| std::ptr::eq(own, place);
    let findings = &inspected.report().findings;
    if let Some(finding) = findings.iter().find(|finding| finding.place.as_ref().is_some_and(is_clicked)) {
        document.view.view = view_for(finding.kind);
        document.view.blocks |= matches!(finding.kind, FindingKind::Compression | FindingKind::AddedAlpha);
    }
}

fn view_for(kind: FindingKind) -> AtlasView {
    match kind {
        FindingKind::Halo | FindingKind::AlphaMixedUp => AtlasView::Halo,
        FindingKind::Fade | FindingKind::AddedAlpha => AtlasView::Alpha,
        FindingKind::UvShrink | FindingKind::PinnedLod => AtlasView::Colour,
        FindingKind::NarrowGutter
        | FindingKind::Compression
        | FindingKind::RotatedFrames
        | FindingKind::PageSize
        | FindingKind::OwnMips => AtlasView::Bleed,
    }
}
