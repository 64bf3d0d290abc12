//! Asking whether files may be replaced.

use std::path::PathBuf;

use egui::{Id, Label, Modal, ScrollArea};

use crate::support::text;

/// More would be slow to lay out, and nobody would read them.
const MOST_LISTED: usize = 100;

pub(crate) enum ReplaceAnswer {
    Replace,
    Keep,
}

/// `None` while the question is open. Enter answers nothing, so that a key meant for the path can't lose a file.
pub(crate) fn show(ctx: &egui::Context, files: &[PathBuf]) -> Option<ReplaceAnswer> {
    let dialog = Modal::new(Id::unique("replace question")).show(ctx, |ui| {
        crate::app::widgets::set_dialog_width(ui, 440.0);
        ui.heading(format!("Replace {}?", text::counted(files.len(), "file")));
        ScrollArea::vertical().max_height(ctx.content_rect().height() / 3.0).show(ui, |ui| {
            for file in files.iter().take(MOST_LISTED) {
                ui.add(Label::new(file.display().to_string()).wrap());
            }
            if files.len() > MOST_LISTED {
                ui.weak(format!("and {} more", text::count(files.len() - MOST_LISTED)));
            }
        });
        crate::app::widgets::notes(ui, ["What is there now will be lost."]);
        ui.separator();
        let buttons = ui.horizontal(|ui| {
            let mut answer = None;
            if ui.button("Don't replace").clicked() {
                answer = Some(ReplaceAnswer::Keep);
            }
            if ui.button("Replace").clicked() {
                answer = Some(ReplaceAnswer::Replace);
            }
            answer
        });
        buttons.inner
    });
    if dialog.should_close() { Some(ReplaceAnswer::Keep) } else { dialog.inner }
}
