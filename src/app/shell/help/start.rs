//! The card that a window with no file starts with.

use egui::{Frame, Id, Modal, RichText, ScrollArea, Ui};

use super::lessons::{LESSONS, Lesson};
use crate::app::command::Command;
use crate::app::shell::command_palette::DialogState;
use crate::app::widgets::{findings, section, set_dialog_width};

const PURPOSE: &str = "Seamscope shows what a real-time renderer hides: bleeding in a texture's mips, seams in a sparse \
                       volume, and what a culler throws away. It names the cause of each fault, and fixes it.";
const OWN_FILES: &str = "Drop an atlas, a model, a volume, a block world or a whole game project on the window.";

pub(crate) fn show(ctx: &egui::Context) -> DialogState {
    let mut state = DialogState::Open;
    let frame = Frame::popup(&ctx.global_style()).inner_margin(16);
    let dialog = Modal::new(Id::unique("start")).frame(frame).show(ctx, |ui| {
        set_dialog_width(ui, 540.0);
        ScrollArea::vertical().max_height(ctx.content_rect().height() * 0.85).show(ui, |ui| {
            ui.label(RichText::new("Seamscope").size(26.0).strong());
            ui.label(PURPOSE);
            section(ui, "Try it");
            for (index, lesson) in LESSONS.iter().enumerate() {
                if is_chosen(ui, lesson) {
                    state = DialogState::Chose(Command::Lesson(index));
                }
            }
            section(ui, "Your own files");
            ui.label(OWN_FILES);
            ui.horizontal_wrapped(|ui| {
                for command in [Command::OpenFile, Command::OpenFolder, Command::Manual] {
                    if ui.button(command.description().name).on_hover_text(command.tooltip(ctx)).clicked() {
                        state = DialogState::Chose(command);
                    }
                }
                if ui.button("Close").clicked() {
                    state = DialogState::Closed;
                }
            });
        });
    });
    if dialog.should_close() { DialogState::Closed } else { state }
}

fn is_chosen(ui: &mut Ui, lesson: &Lesson) -> bool {
    let mut is_clicked = false;
    findings::card(ui, |ui| {
        ui.horizontal(|ui| {
            is_clicked = ui.add(egui::Button::new(RichText::new(lesson.title).size(15.0)).selected(true)).clicked();
            ui.weak(format!("in {}", lesson.subject));
        });
        ui.label(lesson.summary);
    });
    is_clicked
}
