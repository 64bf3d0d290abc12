//! Asking before work that isn't saved is lost.

use egui::{Id, Modal, ViewportCommand};

use super::App;
use super::commands::Dialog;
use super::opening::Opening;
use crate::app::widgets;

/// What waits for the user's answer.
pub(super) struct Leaving {
    /// What would be lost, as a sentence.
    pub loss: String,
    /// `None` if the window is to close.
    pub opening: Option<Opening>,
}

impl App {
    pub(super) fn hold_back_closing(&mut self, ctx: &egui::Context) {
        if self.may_close || !ctx.input(|input| input.viewport().close_requested()) {
            return;
        }
        if let Some(loss) = self.desks.iter().find_map(|desk| desk.workspace.unsaved()) {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            self.dialog = Some(Dialog::Unsaved(Box::new(Leaving { loss, opening: None })));
        }
    }

    /// Enter answers nothing, so that a key meant for a path can't lose the work.
    pub(super) fn ask_before_leaving(&mut self, ctx: &egui::Context) {
        let Some(Dialog::Unsaved(leaving)) = self.dialog.take() else { return };
        let mut goes_back = false;
        let mut leaves = false;
        let question = Modal::new(Id::unique("unsaved question")).show(ctx, |ui| {
            widgets::set_dialog_width(ui, 440.0);
            ui.heading("Leave without saving?");
            ui.label(&leaving.loss);
            ui.separator();
            ui.horizontal(|ui| {
                goes_back = ui.button("Go back").clicked();
                leaves = ui.button("Lose the changes").clicked();
            });
        });
        if leaves {
            self.leave(ctx, leaving.opening);
        } else if !goes_back && !question.should_close() {
            self.dialog = Some(Dialog::Unsaved(leaving));
        }
    }

    fn leave(&mut self, ctx: &egui::Context, opening: Option<Opening>) {
        match opening {
            Some(opening) => self.open_now(opening),
            None => {
                self.may_close = true;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }
}
