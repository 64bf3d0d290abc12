//! What is wrong with the SVT, and what the user should know about how it is shown.

use egui::Ui;

use crate::app::volume::document::VolumeDocument;
use crate::app::volume::prepared::{PreparedVolume, ShownVolume};
use crate::app::widgets::findings::{self, Clicked};
use crate::app::widgets::notes;
use crate::render::volume::RaymarchView;
use crate::support::camera::Orbit;
use crate::support::text;
use crate::volume::shading::inspect::SamplePoint;
use crate::volume::shading::look::Look;
use crate::volume::{Seam, SeamCause, VolumeReport};

pub(crate) fn show(ui: &mut Ui, document: &mut VolumeDocument, shown: &ShownVolume) {
    let prepared = &shown.value;
    // With no report and no work, the card above says why.
    if let Some(report) = document.report(shown) {
        let checked = what_was_checked(prepared, &report.value);
        if report.value.passes() {
            findings::verdict_card(ui, crate::support::Verdict::Clean, "No seams", &checked);
        }
        match findings::show(ui, &report.value.findings) {
            Some(Clicked::GoTo(seam)) => go_to(seam, document, prepared),
            Some(Clicked::Try(change)) => document.edit_settings(shown, |settings| change.apply(settings)),
            None => {}
        }
    } else if document.playback.is_playing {
        ui.weak("Pause to check this frame.");
    } else if document.is_busy() {
        ui.weak("Checking…");
    }
    notes(ui, prepared.built.notes());
    let skipped = &prepared.built.volume.contents.skipped;
    notes(ui, skipped.iter().map(|grid| format!("Grid {:?} was skipped: {}.", grid.name, grid.reason)));
}

fn what_was_checked(prepared: &PreparedVolume, report: &VolumeReport) -> String {
    let pages = text::counted(report.measurement.pages_checked, "page");
    let mips = text::counted(prepared.built.mip_count() as usize, "mip");
    let has_source = !prepared.built.is_imported() || prepared.reference.is_some();
    let against = if has_source { "the true volume" } else { "the neighbouring tiles" };
    let error = text::percent(report.errors.seam);
    format!("Every sample in {pages} over {mips} was held against {against}. Seam error: {error}.")
}

fn go_to(seam: &Seam, document: &mut VolumeDocument, prepared: &PreparedVolume) {
    let svt = &prepared.built.svt;
    let heading = document.orbit.map_or(Look::HEADING, |orbit| orbit.heading);
    let close_up = Orbit::framing(&prepared.look().corners_of(&svt.layout, seam.page), heading, 1.0);
    document.orbit = Some(Orbit { distance: close_up.distance * 2.5, ..close_up });
    document.view.mip = Some(seam.mip);
    document.view.view = if seam.cause == SeamCause::Streaming { RaymarchView::Fallback } else { RaymarchView::Bleed };
    document.select(Some(SamplePoint { position: seam.position, mip: seam.mip }));
    if let Some(recipe) = &mut document.recipe {
        recipe.look.channel = Some(svt.channel(seam.channel).label.clone());
    }
}
