//! Errors, shown over the workspace until they are dismissed.

use egui::{Align2, Area, Frame, Id, RichText, Stroke, vec2};

use crate::app::{theme, widgets};
use crate::support::{Error, Result};

/// Older ones make room, so that they never cover the work.
const MOST_SHOWN: usize = 3;

#[derive(Default)]
pub struct Messages(Vec<String>);

impl Messages {
    /// The value, or `None` after showing the error.
    pub fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        result.inspect_err(|error| self.show_error(error)).ok()
    }

    pub fn show_error(&mut self, error: &Error) {
        let text = error.to_string();
        if !matches!(error, Error::Cancelled) && !self.0.contains(&text) {
            self.0.push(text);
            self.0.drain(..self.0.len().saturating_sub(MOST_SHOWN));
        }
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn ui(&mut self, ctx: &egui::Context) {
        if self.0.is_empty() {
            return;
        }
        Area::new(Id::unique("messages"))
            .anchor(Align2::CENTER_BOTTOM, vec2(0.0, -36.0))
            .order(egui::Order::Foreground)
            .show(ctx, |ui| {
                widgets::set_dialog_width(ui, 560.0);
                let palette = theme::palette(ui);
                self.0.retain(|text| {
                    let card = Frame::popup(ui.style()).stroke(Stroke::new(1.0, palette.bad)).inner_margin(10);
                    let dismissed = card.show(ui, |ui| {
                        let title = |ui: &mut egui::Ui| ui.label(RichText::new("That didn't work").color(palette.bad));
                        let (_, dismissed) = egui::Sides::new().show(ui, title, |ui| ui.button("Dismiss").clicked());
                        ui.add(egui::Label::new(text).wrap().selectable(true));
                        dismissed
                    });
                    !dismissed.inner
                });
            });
        if ctx.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.clear();
        }
    }
}
