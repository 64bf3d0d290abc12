//! A list of findings, worst first.

use egui::{Color32, Frame, RichText, Ui};

use crate::app::theme;
use crate::support::{Finding, Verdict};

/// What the user asked of a finding.
pub(crate) enum Clicked<'a, Place, Change> {
    GoTo(&'a Place),
    Try(&'a Change),
}

/// The verdict in large letters, with what was checked under it. Only a clean one is green.
pub(crate) fn verdict_card(ui: &mut Ui, verdict: Verdict, headline: &str, checked: &str) {
    card(ui, |ui| {
        ui.label(RichText::new(headline).heading().color(verdict_colour(ui, verdict)));
        ui.label(RichText::new(checked).small().weak());
    });
}

pub(crate) fn verdict_colour(ui: &Ui, verdict: Verdict) -> Color32 {
    let palette = theme::palette(ui);
    match verdict {
        Verdict::Clean => palette.good,
        Verdict::NotChecked => palette.warning,
        Verdict::Fault => palette.bad,
    }
}

/// A card for each finding, with its buttons.
pub(crate) fn show<'a, Kind, Place, Change>(
    ui: &mut Ui,
    findings: &'a [Finding<Kind, Place, Change>],
) -> Option<Clicked<'a, Place, Change>> {
    let palette = theme::palette(ui);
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

pub(crate) fn card(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    Frame::new().fill(ui.visuals().faint_bg_color).corner_radius(4).inner_margin(8).show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui);
    });
}
