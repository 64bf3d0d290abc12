//! What is wrong with the SVT, and what the user should know about how it is shown.

use egui::Ui;

use crate::app::volume::model::{Model, Shown};
use crate::app::widgets::findings::{self, Clicked};
use crate::app::widgets::notes;
use crate::render::volume::RaymarchView;
use crate::support::camera::Orbit;
use crate::support::text;
use crate::volume::check::Cause;
use crate::volume::shading::inspect::Pick;
use crate::volume::shading::look::Look;

pub fn show(ui: &mut Ui, model: &mut Model, shown: &Shown) {
    let scene = &shown.value;
    let layout = &shown.value.preview.svt.layout;
    match model.report(shown) {
        None if model.playback.is_playing => _ = ui.weak("Pause to check this frame."),
        None if model.is_busy() => _ = ui.weak("Checking…"),
        // The card above says why there is no report.
        None => {}
        Some(report) => {
            let pages = text::counted(report.value.measurement.pages_checked, "page");
            let mips = text::counted(layout.mips as usize, "mip");
            let against = if scene.volume.bricks.is_some() && scene.reference.is_none() {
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
                        &scene.look.look.corners_of(layout, seam.page),
                        model.orbit.map_or(Look::HEADING, |orbit| orbit.heading),
                        1.0,
                    );
                    model.orbit = Some(Orbit { distance: close_up.distance * 2.5, ..close_up });
                    model.view.mip = Some(seam.mip);
                    model.view.view =
                        if seam.cause == Cause::Streaming { RaymarchView::Fallback } else { RaymarchView::Bleed };
                    model.select(Some(Pick { position: seam.position, mip: seam.mip }));
                    model.request.iter_mut().for_each(|request| {
                        request.look.channel = Some(scene.preview.svt.channel(seam.channel).label.clone())
                    });
                }
                Some(Clicked::Try(cured)) => model.apply(cured),
                None => {}
            }
        }
    }
    notes(ui, &scene.preview.notes);
    notes(ui, scene.volume.skipped.iter().map(|grid| format!("Grid {:?} was skipped: {}.", grid.name, grid.reason)));
}
