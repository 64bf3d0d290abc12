//! The verdict, what is unknown, and what is wrong.

use egui::{RichText, Ui};

use crate::app::atlas::document::AtlasDocument;
use crate::app::atlas::inspected::{InspectedSheet, ShownSheet};
use crate::app::theme;
use crate::app::widgets::findings::{self, Clicked};
use crate::app::widgets::notes;
use crate::atlas::{FindingKind, FixKind, Place, Remedy, Unknown};
use crate::render::atlas::AtlasView;

pub(crate) fn show(ui: &mut Ui, document: &mut AtlasDocument, shown: &ShownSheet) {
    let sheet = &shown.value.sheet;
    let report = shown.value.report();
    if shown.key.fixed.is_some() {
        let made = if document.settings.fix == Some(FixKind::Repair) { "repair" } else { "pack" };
        ui.weak(format!("After the {made}. Export it in the Pack panel."));
    }
    findings::verdict_card(ui, report.verdict, &report.headline(), &report.settings);
    let mut chosen = None;
    for unknown in &report.unknowns {
        chosen = chosen.or(unknown_card(ui, unknown));
    }
    match findings::show(ui, &report.findings) {
        Some(Clicked::GoTo(place)) => go_to(document, &shown.value, place),
        Some(Clicked::Try(remedy)) => chosen = Some(*remedy),
        None => {}
    }
    if let Some(workaround) = &report.workaround {
        findings::card(ui, |ui| {
            ui.label(format!("Or change no file. {}", workaround.text));
            if ui.button("Check it so").clicked() {
                chosen = Some(workaround.change);
            }
        });
    }
    if let Some(remedy) = chosen {
        document.try_remedy(remedy);
    }
    ui.weak(report.scope());
    if let Some(fixed) = &shown.key.fixed {
        notes(ui, &fixed.source.notes);
    }
    notes(ui, &sheet.notes);
}

/// Returns the change that supplies what is unknown, if the user asks for it.
fn unknown_card(ui: &mut Ui, unknown: &Unknown) -> Option<Remedy> {
    let mut is_asked = false;
    findings::card(ui, |ui| {
        ui.label(RichText::new(&unknown.cause).color(theme::palette(ui).warning));
        match unknown.change {
            Some(Remedy::ConfirmFrames(_)) => {
                ui.label("If they are wrong, correct them under Frames in Settings.");
                is_asked = ui.button("Confirm the frames").clicked();
            }
            _ => {
                ui.strong(&unknown.remedy);
            }
        }
    });
    unknown.change.filter(|_| is_asked)
}

pub(crate) fn go_to_first(document: &mut AtlasDocument) {
    let Some(shown) = document.shown() else { return };
    if let Some(place) = shown.value.report().findings.iter().find_map(|finding| finding.place.as_ref()) {
        go_to(document, &shown.value, place);
    }
}

pub(crate) fn try_first(document: &mut AtlasDocument) {
    let Some(shown) = document.shown() else { return };
    if let Some(remedy) = shown.value.report().findings.iter().find_map(|finding| finding.change) {
        document.try_remedy(remedy);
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
        FindingKind::OddSizes => AtlasView::Reach,
        FindingKind::Fade | FindingKind::AddedAlpha | FindingKind::LostCoverage => AtlasView::Alpha,
        FindingKind::UvShrink | FindingKind::PinnedLod | FindingKind::BrightFringe | FindingKind::NoSlack => {
            AtlasView::Colour
        }
        FindingKind::NarrowGutter
        | FindingKind::DirtyGutter
        | FindingKind::ThinPadding
        | FindingKind::UnusedArt
        | FindingKind::IslandsTooClose
        | FindingKind::Compression
        | FindingKind::RotatedFrames
        | FindingKind::PageSize
        | FindingKind::OwnMips => AtlasView::Bleed,
    }
}
