//! What is wrong with the SVT, and what the user should know about how it is shown.

use egui::Ui;

use crate::app::volume::document::{ShownVolume, VolumeDocument};
use crate::app::widgets::findings::{self, Clicked};
use crate::app::widgets::notes;
use crate::render::volume::RaymarchView;
use crate::support::camera::Orbit;
use crate::support::text;
use crate::volume::check::SeamCause;
use crate::volume::shading::inspect::SamplePoint;
use crate::volume::shading::look::Look;

pub fn show(ui: &mut Ui, document: &mut VolumeDocument, shown: &ShownVolume) {
    let prepared = &shown.value;
    let layout = &shown.value.preview.svt.layout;
    match document.report(shown) {
        None if document.playback.is_playing => _ = ui.weak("Pause to check this frame."),
        None if document.is_busy() => _ = ui.weak("Checking…"),
        // The card above says why there is no report.
        None => {}
        Some(report) => {
            let pages = text::counted(report.value.measurement.pages_checked, "page");
            let mips = text::counted(layout.mips as usize, "mip");
            let against = if prepared.volume.bricks.is_some() && prepared.reference.is_none() {
                "the neighbouring tiles"
            } else {
                "the true volume"
            };
            let checked = format!(
                "Every sample in {pages} over {mips} was held against {against}. Seam error: {}.",
                text::percent(report.value.errors.seam)
            );
            match findings::show(ui, &report.value.findings, "No seams", &checked) {
                Some(Clicked::GoTo(seam)) => {
                    let close_up = Orbit::framing(
                        &prepared.look.look.corners_of(layout, seam.page),
                        document.orbit.map_or(Look::HEADING, |orbit| orbit.heading),
                        1.0,
                    );
                    document.orbit = Some(Orbit { distance: close_up.distance * 2.5, ..close_up });
                    document.view.mip = Some(seam.mip);
                    document.view.view =
                        if seam.cause == SeamCause::Streaming { RaymarchView::Fallback } else { RaymarchView::Bleed };
                    document.select(Some(SamplePoint { position: seam.position, mip: seam.mip }));
                    document.recipe.iter_mut().for_each(|recipe| {
                        recipe.look.channel = Some(prepared.preview.svt.channel(seam.channel).label.clone())
                    });
                }
                Some(Clicked::Try(cured)) => document.apply(cured),
                None => {}
            }
        }
    }
    notes(ui, &prepared.preview.notes);
    notes(ui, prepared.volume.skipped.iter().map(|grid| format!("Grid {:?} was skipped: {}.", grid.name, grid.reason)));
}
