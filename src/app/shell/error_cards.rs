//! Errors, shown over the workspace until they are dismissed.

use egui::{Align2, Area, Frame, Id, Key, Label, Order, RichText, Sides, Stroke, Ui, vec2};

use crate::app::services::Services;
use crate::app::{theme, widgets};

pub(crate) fn show(ctx: &egui::Context, services: &mut Services) {
    let texts = services.messages.texts().to_vec();
    if texts.is_empty() {
        return;
    }
    let mut dismissed = None;
    let area = Area::new(Id::unique("messages")).anchor(Align2::CENTER_BOTTOM, vec2(0.0, -36.0));
    area.order(Order::Foreground).show(ctx, |ui| {
        widgets::set_dialog_width(ui, 560.0);
        for (index, text) in texts.iter().enumerate() {
            if card(ui, text, services) {
                dismissed = Some(index);
            }
        }
    });
    if let Some(index) = dismissed {
        services.messages.dismiss(index);
    }
    if ctx.input(|input| input.key_pressed(Key::Escape)) {
        services.messages.clear();
    }
}

/// Returns whether the user dismissed it, or took what it offers.
fn card(ui: &mut Ui, text: &str, services: &mut Services) -> bool {
    let red = theme::palette(ui).bad;
    let popup = Frame::popup(ui.style()).stroke(Stroke::new(1.0, red)).inner_margin(10);
    let shown = popup.show(ui, |ui| {
        let title = |ui: &mut Ui| ui.label(RichText::new("That didn't work").color(red));
        let (_, is_dismissed) = Sides::new().show(ui, title, |ui| ui.button("Dismiss").clicked());
        ui.add(Label::new(text).wrap().selectable(true));
        let offered = services.offer.as_ref().filter(|offer| offer.error == text).map(|offer| offer.command);
        let is_taken = offered.is_some_and(|command| services.command_button(ui, command, |button| button).clicked());
        is_dismissed || is_taken
    });
    shown.inner
}
