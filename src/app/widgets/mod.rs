//! Widgets that more than one workspace uses.

pub(crate) mod canvases;
pub(crate) mod export;
mod facts;
pub(crate) mod file_dialog;
pub(crate) mod findings;
pub(crate) mod flat_pane;
pub(crate) mod form;
pub(crate) mod orbit;
pub(crate) mod overlay;
pub(crate) mod picture;
pub(crate) mod stale;

use egui::{Align2, Color32, FontId, Frame, Id, LayerId, Margin, Order, Response, RichText, ScrollArea, Sense, Ui};

use self::canvases::Canvases;
pub(crate) use self::facts::facts;
use super::theme;

/// A panel of text and controls.
pub(crate) fn scrolling(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical()
        .auto_shrink(false)
        .show(ui, |ui| Frame::new().inner_margin(theme::PANEL_MARGIN).show(ui, contents));
}

/// The rest of a panel, which scrolls sideways if it is narrower than its contents need.
pub(crate) fn at_least_as_wide(ui: &mut Ui, least_width: f32, contents: impl FnOnce(&mut Ui)) {
    let width = ui.available_width().max(least_width);
    // A bar that shows only under the pointer wouldn't tell that there is more.
    let usual_bars = std::mem::replace(&mut ui.spacing_mut().scroll, egui::style::ScrollStyle::thin());
    ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().scroll = usual_bars;
        ui.set_width(width);
        contents(ui);
    });
}

/// A row of controls above a picture.
pub(crate) fn toolbar<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let margin = Margin { left: 6, right: 6, top: if ui.min_rect().height() > 0.0 { 0 } else { 5 }, bottom: 0 };
    Frame::new().inner_margin(margin).show(ui, |ui| ui.horizontal_wrapped(contents).inner).inner
}

/// Starts a new row of a toolbar, unless this one still has room for controls of this width.
pub(crate) fn wrap_unless_room_for(ui: &mut Ui, width: f32) {
    if ui.available_size_before_wrap().x < width {
        ui.end_row();
        ui.set_row_height(ui.spacing().interact_size.y);
    }
}

/// The rest of a panel, less a margin. Where the controls have taken it all, this is one point out of sight,
/// so that no view divides by a size of 0.
pub(crate) fn room_left(ui: &Ui, margin: f32) -> egui::Rect {
    let room = ui.available_rect_before_wrap().shrink(margin);
    egui::Rect::from_min_size(room.min, room.size().max(egui::Vec2::splat(1.0)))
}

/// Makes a dialog this wide, or as wide as the window has room for.
pub(crate) fn set_dialog_width(ui: &mut Ui, width: f32) {
    const MARGINS: f32 = 32.0;
    ui.set_width(width.min(ui.ctx().content_rect().width() - MARGINS).max(1.0));
}

/// Takes the rest of a panel for a picture that the pointer can work on.
pub(crate) fn canvas(ui: &mut Ui, name: &str) -> Response {
    let response = ui.allocate_rect(room_left(ui, 0.0), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Canvas, true, name));
    ui.painter().rect_filled(response.rect, 0.0, theme::CANVAS);
    Canvases::add(&response, name);
    response
}

/// The factor by which the wheel or a pinch zooms a view under the pointer.
pub(crate) fn zoom_input(response: &Response) -> f64 {
    let factor = |input: &egui::InputState| input.zoom_delta() * (input.smooth_scroll_delta.y * 0.004).exp();
    if response.hovered() { response.ctx.input(factor).into() } else { 1.0 }
}

pub(crate) fn section(ui: &mut Ui, title: &str) {
    if ui.min_rect().height() > 0.0 {
        ui.add_space(7.0);
    }
    ui.label(RichText::new(title.to_uppercase()).small().extra_letter_spacing(0.8).color(theme::palette(ui).accent));
}

/// A named share as a bar, with its number. Returns the bar's track.
pub(crate) fn bar(ui: &mut Ui, name: &str, share: f32, number: &str, colour: Color32) -> egui::Rect {
    const NUMBER_WIDTH: f32 = 58.0;
    let (row, response) = ui.allocate_exact_size(egui::vec2(ui.available_width(), 14.0), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Label, true, format!("{name}: {number}")));
    let palette = theme::palette(ui);
    let font = FontId::proportional(12.5);
    let track = row
        .with_min_x(row.left() + theme::LABEL_WIDTH + 4.0)
        .with_max_x(row.right() - NUMBER_WIDTH)
        .shrink2(egui::vec2(0.0, 2.5));
    ui.painter().text(row.left_center(), Align2::LEFT_CENTER, name, font.clone(), palette.weak_text);
    ui.painter().rect_filled(track, 2.0, palette.control);
    if share > 0.0 {
        let width = (share.min(1.0) * track.width()).max(1.5);
        ui.painter().rect_filled(track.with_max_x(track.left() + width), 2.0, colour);
    }
    ui.painter().text(row.right_center(), Align2::RIGHT_CENTER, number, font, palette.text);
    track
}

pub(crate) fn notes(ui: &mut Ui, notes: impl IntoIterator<Item = impl Into<String>>) {
    for note in notes {
        ui.label(RichText::new(note).color(theme::palette(ui).warning));
    }
}

/// Fills a panel that has nothing to show, and says why.
pub(crate) fn placeholder(ui: &mut Ui, text: &str) {
    Frame::new().inner_margin(theme::PANEL_MARGIN).show(ui, |ui| {
        // A label in a justified layout would have its letters spread out.
        let text = ui.painter().layout_job(egui::text::LayoutJob {
            halign: egui::Align::Center,
            ..egui::text::LayoutJob::simple(
                text.to_owned(),
                egui::TextStyle::Body.resolve(ui.style()),
                theme::palette(ui).weak_text,
                ui.available_width(),
            )
        });
        ui.centered_and_justified(|ui| ui.label(text))
    });
}

/// What a panel says before its workspace has anything.
pub(crate) fn nothing_open(ui: &mut Ui, is_loading: bool) {
    placeholder(
        ui,
        if is_loading { "Loading…" } else { "Nothing is open. Drop a file here, or pick one from Samples." },
    );
}

pub(crate) fn drop_hint(ctx: &egui::Context) {
    let painter = ctx.layer_painter(LayerId::new(Order::Foreground, Id::unique("drop hint")));
    let window = ctx.content_rect();
    painter.rect_filled(window, 0.0, Color32::from_black_alpha(170));
    painter.text(
        window.center(),
        Align2::CENTER_CENTER,
        "Drop to open",
        FontId::proportional(28.0),
        theme::OVERLAY_TEXT,
    );
}

/// The variant after this one, round and round.
pub(crate) fn next_of<T: Copy + PartialEq>(variants: &[T], current: T) -> T {
    let position = variants.iter().position(|variant| *variant == current);
    let next = position.map_or(0, |index| index + 1);
    variants[next % variants.len()]
}
