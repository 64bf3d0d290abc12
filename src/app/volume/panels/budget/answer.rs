//! The one answer for a sequence: its verdict and findings in Findings, and its figures in Summary.

use egui::Ui;

use crate::app::volume::Panel;
use crate::app::volume::document::VolumeDocument;
use crate::app::volume::prepared::ShownVolume;
use crate::app::widgets::{facts, findings, section};
use crate::support::{Verdict, text};
use crate::volume::{SequenceReport, VolumeFindingKind};

/// Returns whether there is an answer, which then has the findings on every frame's size.
pub(crate) fn verdict(ui: &mut Ui, document: &mut VolumeDocument, shown: &ShownVolume) -> bool {
    let Some(answer) = document.playback.answer() else {
        if document.playback.is_busy() {
            ui.weak("Measuring the sequence…");
        }
        return false;
    };
    let report = &answer.value;
    let frames = text::counted(report.frames, "frame");
    let is_over = document.playback.frames_over_budget() > 0;
    // The report may still be that of the budget before.
    let is_waived =
        report.findings.iter().any(|finding| finding.kind == VolumeFindingKind::OverBudget && !finding.fails);
    let (verdict, headline) = if is_over && !is_waived {
        (Verdict::Fault, "Over budget".to_owned())
    } else if report.unreadable > 0 {
        (Verdict::NotChecked, format!("{} of {frames} can't be read", text::count(report.unreadable)))
    } else if is_over {
        (Verdict::Clean, "Over budget, which is waived".to_owned())
    } else {
        (Verdict::Clean, format!("All {frames} fit"))
    };
    let budget = text::value(document.playback.budget);
    let measured = format!("The budget is {budget} MB a frame. Seams are checked in the frame in view.");
    findings::verdict_card(ui, verdict, &headline, &measured);
    if is_over {
        ui.horizontal_wrapped(|ui| {
            fit_button(ui, document);
            worst_frame_button(ui, report, document, shown);
        });
    }
    findings::show(ui, &report.findings);
    true
}

pub(crate) fn fit_button(ui: &mut Ui, document: &mut VolumeDocument) {
    if ui.button("Make it fit…").on_hover_text("Write files that meet the budget, with the least loss.").clicked() {
        document.panel_to_reveal = Some(Panel::Fit);
    }
}

fn worst_frame_button(ui: &mut Ui, report: &SequenceReport, document: &mut VolumeDocument, shown: &ShownVolume) {
    let Some((worst, place)) = report.worst_frame.as_ref().zip(shown.value.place.as_ref()) else { return };
    if ui.button("Go to the worst frame").clicked()
        && let Some(index) = place.sequence.frames.iter().position(|frame| frame.number == worst.number)
        && let Some(recipe) = document.recipe.as_mut().filter(|recipe| recipe.source == shown.key.source)
    {
        document.playback.go_to(recipe, index);
    }
}

pub(crate) fn figures(ui: &mut Ui, document: &mut VolumeDocument, shown: &ShownVolume) {
    let Some(answer) = document.playback.answer() else { return };
    let report = &answer.value;
    section(ui, "Sequence");
    facts(ui, report.facts());
    let Some((index, sentences)) = report.recommended.zip(report.recommendation()) else {
        if document.playback.is_busy() {
            ui.weak("Comparing layouts…");
        }
        return;
    };
    ui.strong(sentences);
    let layout = report.layouts[index];
    let built = &shown.value.built;
    if !built.is_imported() && !built.is_in(&layout) && ui.button("Use this layout").clicked() {
        document.edit_settings(shown, |settings| *settings = settings.in_layout(layout.tile, layout.format));
    }
}
