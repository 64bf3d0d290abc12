//! Errors, shown over the workspace until they are dismissed.

use egui::{Align2, Area, Frame, Id, Key, Label, Order, RichText, Sides, Stroke, Ui, vec2};

use crate::app::tasks::messages::Messages;
use crate::app::{theme, widgets};

pub(crate) fn show(ctx: &egui::Context, messages: &mut Messages) {
    if messages.texts().is_empty() {
        return;
    }
    let mut dismissed = None;
    let area = Area::new(Id::unique("messages")).anchor(Align2::CENTER_BOTTOM, vec2(0.0, -36.0));
    area.order(Order::Foreground).show(ctx, |ui| {
        widgets::set_dialog_width(ui, 560.0);
        for (index, text) in messages.texts().iter().enumerate() {
            if card(ui, text) {
                dismissed = Some(index);
            }
        }
    });
    if let Some(index) = dismissed {
        messages.dismiss(index);
    }
    if ctx.input(|input| input.key_pressed(Key::Escape)) {
        messages.clear();
    }
}

/// Returns whether the user dismissed it.
fn card(ui: &mut Ui, text: &str) -> bool {
    let red = theme::palette(ui).bad;
    let popup = Frame::popup(ui.style()).stroke(Stroke::new(1.0, red)).inner_margin(10);
    let shown = popup.show(ui, |ui| {
        let title = |ui: &mut Ui| ui.label(RichText::new("That didn't work").color(red));
        let (_, is_dismissed) = Sides::new().show(ui, title, |ui| ui.button("Dismiss").clicked());
        ui.add(Label::new(text).wrap().selectable(true));
        is_dismissed
    });
    shown.inner
}
