//! What is wrong with the SVT, and what the user should know about how it is shown.

use egui::Ui;

use super::budget::answer;
use crate::app::volume::Panel;
use crate::app::volume::document::VolumeDocument;
use crate::app::volume::prepared::{PreparedVolume, ShownVolume};
use crate::app::widgets::findings::{self, Clicked};
use crate::app::widgets::{notes, section};
use crate::render::volume::RaymarchView;
use crate::support::Verdict;
use crate::support::camera::Orbit;
use crate::volume::shading::inspect::SamplePoint;
use crate::volume::shading::look::Look;
use crate::volume::{Seam, SeamCause, VolumeFindingKind, VolumeReport};

pub(crate) fn show(ui: &mut Ui, document: &mut VolumeDocument, shown: &ShownVolume) {
    let prepared = &shown.value;
    let has_answer = answer::verdict(ui, document, shown);
    if let Some(place) = prepared.place.as_ref().filter(|_| has_answer) {
        section(ui, &format!("Frame {}", place.sequence.frames[place.index].number));
    }
    // With no report and no work, the card above says why.
    if let Some(report) = document.report(shown) {
        verdict(ui, &report.value, document, prepared);
        let mut own = report.value.findings.clone();
        own.retain(|finding| !has_answer || !finding.kind.is_of_size());
        if own.iter().any(|finding| finding.kind == VolumeFindingKind::OverBudget) {
            answer::fit_button(ui, document);
        }
        match findings::show(ui, &own) {
            Some(Clicked::GoTo(seam)) => go_to(seam, document, prepared),
            Some(Clicked::Try(change)) => document.edit_settings(shown, |settings| change.apply(settings)),
            None => {}
        }
    } else if document.playback.is_playing {
        ui.weak("Pause to check this frame.");
    } else if document.is_busy() {
        ui.weak("Checking…");
    }
    // A grid that is left out has a finding.
    let left_out = prepared.built.mips.channels.left_out_notes();
    notes(ui, prepared.built.notes().iter().filter(|note| !left_out.contains(note)));
    let skipped = &prepared.built.volume.contents.skipped;
    notes(ui, skipped.iter().map(|grid| format!("Grid {:?} was skipped: {}.", grid.name, grid.reason)));
}

/// A fault needs no card of its own, since its findings say more.
fn verdict(ui: &mut Ui, report: &VolumeReport, document: &mut VolumeDocument, prepared: &PreparedVolume) {
    let headline = match report.verdict {
        Verdict::Clean => report.clean_headline(),
        Verdict::NotChecked => Verdict::NotChecked.to_string(),
        Verdict::Fault => return,
    };
    findings::verdict_card(ui, report.verdict, &headline, &report.summary.join(" "));
    let Some(bricks) = &prepared.built.volume.bricks else { return };
    if let Some(better) = bricks.fit.better {
        if ui.button("Use the layout that fits").on_hover_text(better.words()).clicked()
            && let Some(recipe) = &mut document.recipe
        {
            recipe.layout = Some(better);
            document.panel_to_reveal = Some(Panel::Settings);
        }
    } else if report.passes() && ui.button("Try the shader faults").clicked() {
        document.panel_to_reveal = Some(Panel::Faults);
    }
}

pub(crate) fn go_to_first(document: &mut VolumeDocument) {
    let Some(shown) = document.shown() else { return };
    let Some(report) = document.report(&shown) else { return };
    if let Some(seam) = report.value.findings.iter().find_map(|finding| finding.place.as_ref()) {
        go_to(seam, document, &shown.value);
    }
}

pub(crate) fn try_first(document: &mut VolumeDocument) {
    let Some(shown) = document.shown() else { return };
    let Some(report) = document.report(&shown) else { return };
    if let Some(change) = report.value.findings.iter().find_map(|finding| finding.change.as_ref()) {
        document.edit_settings(&shown, |settings| change.apply(settings));
    }
}

fn go_to(seam: &Seam, document: &mut VolumeDocument, prepared: &PreparedVolume) {
    let svt = &prepared.built.svt;
    let heading = document.orbit.map_or(Look::HEADING, |orbit| orbit.heading);
    let close_up = Orbit::framing(&prepared.look().corners_of(&svt.layout, seam.page), heading, 1.0);
    document.orbit = Some(Orbit { distance: close_up.distance * 2.5, ..close_up });
    document.view.mip = Some(seam.mip);
    document.view.view = match seam.cause {
        SeamCause::Streaming => RaymarchView::Fallback,
        // In these no sample differs from what it is compared with.
        SeamCause::RestartedSteps => RaymarchView::Shaded,
        _ if !svt.filter.is_hardware() && prepared.reference.is_none() => RaymarchView::Shaded,
        _ => RaymarchView::Bleed,
    };
    document.select(Some(SamplePoint { position: seam.position, mip: seam.mip }));
    if let Some(recipe) = &mut document.recipe {
        recipe.look.channel = Some(svt.channel(seam.channel).label.clone());
    }
}
