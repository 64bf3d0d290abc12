//! A list of findings, worst first.

use egui::{Frame, RichText, Ui};

use crate::app::theme;
use crate::support::finding::Finding;

/// What the user asked of a finding.
pub(crate) enum Clicked<'a, Place, Change> {
    GoTo(&'a Place),
    Try(&'a Change),
}

/// With no findings, says `all_clear` and what was `checked`.
pub(crate) fn show<'a, Kind, Place, Change>(
    ui: &mut Ui,
    findings: &'a [Finding<Kind, Place, Change>],
    all_clear: &str,
    checked: &str,
) -> Option<Clicked<'a, Place, Change>> {
    let palette = theme::palette(ui);
    if !findings.iter().any(|finding| finding.fails) {
        card(ui, |ui| {
            ui.label(RichText::new(all_clear).heading().color(palette.good));
            ui.weak(checked);
        });
    }
    let mut clicked = None;
    for finding in findings {
        card(ui, |ui| {
            let (label, colour) = if finding.fails { ("Fault", palette.bad) } else { ("Note", palette.warning) };
            ui.label(RichText::new(format!("{label}: {}", finding.symptom)).size(14.0).color(colour));
            ui.label(&finding.cause);
            ui.strong(&finding.remedy);
            ui.horizontal_wrapped(|ui| {
                if let Some(place) = &finding.place
                    && ui.button("Go to the worst").clicked()
                {
                    clicked = Some(Clicked::GoTo(place));
                }
                if let Some(change) = &finding.change
                    && ui.button("Try the remedy").clicked()
                {
                    clicked = Some(Clicked::Try(change));
                }
            });
        });
    }
    clicked
}

fn card(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    Frame::new().fill(ui.visuals().faint_bg_color).corner_radius(4).inner_margin(8).show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui);
    });
}
