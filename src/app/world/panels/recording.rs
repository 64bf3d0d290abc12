//! The Recording panel: the verdict on a views file, and the controls that step through it.

use egui::{Slider, Ui};

use super::compare::study::{Over, StudyPanel};
use crate::app::command::Command;
use crate::app::services::Services;
use crate::app::widgets::findings::{self, Clicked};
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::{facts, notes, section, stale};
use crate::app::world::Action;
use crate::app::world::culling::SharedCull;
use crate::app::world::document::WorldDocument;
use crate::app::world::recording_player::RecordingPlayer;
use crate::support::text;
use crate::world::{ASPECT, MissingSection};

pub(crate) fn show(
    ui: &mut Ui,
    document: &mut WorldDocument,
    culled: &SharedCull,
    study: &mut StudyPanel,
    services: &mut Services,
) {
    let Some(name) = document.recording.source().map(|source| source.file_name()) else {
        ui.weak("Drop a views file here to step through it in the open world. If its views list the sections that your engine drew, those are judged.");
        return;
    };
    ui.add(egui::Label::new(name).truncate());
    verdict(ui, &document.recording, services);
    transport(ui, &mut document.recording, services);
    if document.recording.has_lists() {
        section(ui, "Draw with");
        let help = Help::Text("The recorded lists, or the culler that Settings has.");
        let choices = vec![Choice::new(false, "Recorded"), Choice::new(true, document.settings.method)];
        ui.horizontal_wrapped(|ui| form::buttons(ui, "Draw with", help, &mut document.recording.shows_ours, choices));
    }
    if let Some(list) = culled.recorded {
        let ours = culled.settings.method.to_string();
        facts(ui, [("Recorded", text::count(list.listed)), (&ours, text::count(list.drawn_by_method))]);
    }
    ui.horizontal_wrapped(|ui| {
        if ui.button("Compare all").on_hover_text("Run every culler over these views.").clicked() {
            study.over = Over::Recording;
            services.commands.push(Command::World(Action::Study));
        }
        if ui.button("Close").accessible_name("Close the recording").on_hover_text("Forget this file.").clicked() {
            document.recording = RecordingPlayer::default();
        }
    });
    faults(ui, document);
}

fn verdict(ui: &mut Ui, recording: &RecordingPlayer, services: &mut Services) {
    let stale = recording.stale();
    stale::card(ui, stale.as_ref(), Command::Reload, services);
    stale::part(ui, stale.as_ref(), |ui| match recording.report() {
        Some(report) => {
            if let Some((verdict, headline)) = report.verdict.zip(report.headline()) {
                findings::verdict_card(ui, verdict, &headline, &report.checked());
            }
            notes(ui, report.mismatch.iter().chain(&report.notes));
        }
        None if recording.has_lists() => drop(ui.weak("Every view is being verified.")),
        None => drop(ui.weak("These views list no sections, so there is no list to judge.")),
    });
}

fn transport(ui: &mut Ui, recording: &mut RecordingPlayer, services: &mut Services) {
    let count = recording.views().len();
    section(ui, &format!("View {} of {}", text::count(recording.index() + 1), text::count(count)));
    let mut number = recording.index() + 1;
    let slider = form::wide_slider(ui, "View number", ui.available_width(), Slider::new(&mut number, 1..=count));
    if Help::Text("Drag to any view of the file.").attach(slider).changed() {
        recording.jump_to(number - 1);
    }
    ui.horizontal_wrapped(|ui| {
        Action::PreviousView.button(ui, false, services);
        Action::NextView.button(ui, false, services);
        Action::PlayRecording.button(ui, recording.is_playing(), services);
        ui.add_enabled_ui(recording.next_wrong().is_some(), |ui| Action::NextWrong.button(ui, false, services));
    });
    if let Some(camera) = recording.followed().map(|view| view.camera(ASPECT)) {
        ui.weak(format!(
            "{:.0}° high, aspect {:.2}, roll {:.0}°",
            camera.vertical_fov,
            camera.aspect,
            camera.roll + 0.0
        ));
    }
}

fn faults(ui: &mut Ui, document: &mut WorldDocument) {
    let Some(report) = document.recording.report() else { return };
    let found = report.findings.clone().unwrap_or_default();
    match findings::show(ui, &found) {
        Some(Clicked::GoTo(MissingSection { view, section })) => {
            let lacks_it = |index: &usize| {
                let wrong = report.views[*index].truth.iter().flat_map(|truth| &truth.wrong_sections);
                let is_there =
                    report.views[*index].eye == view.eye && report.views[*index].forward.normalize() == view.forward;
                is_there && wrong.into_iter().any(|wrong| wrong.section == *section)
            };
            if let Some(index) = (0..report.views.len()).find(lacks_it) {
                document.recording.show_fault_in(index);
                document.selection = Some(*section);
            }
        }
        Some(Clicked::Try(change)) => change.apply(&mut document.settings),
        None => {}
    }
}
