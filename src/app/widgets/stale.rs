//! Marking a result that may no longer hold. Nothing inside such a mark can be green: see [`theme::palette`].

use egui::{Align2, FontId, Frame, Rect, Sense, Stroke, StrokeKind, Ui, UiBuilder, UiStackInfo, vec2};

use super::canvases::Canvases;
use crate::app::command::Command;
use crate::app::services::Services;
use crate::app::tasks::stale::Stale;
use crate::app::theme;

const BADGE_INSET: f32 = 8.0;
/// A view keeps its corner for a caption.
const CAPTION_HEIGHT: f32 = 25.0;

/// Shows `contents` without green if they are stale. Returns the room that they took.
fn scope(ui: &mut Ui, stale: Option<&Stale>, contents: impl FnOnce(&mut Ui)) -> Rect {
    let mut info = UiStackInfo::default();
    if stale.is_some() {
        info = info.with_tag(theme::STALE_TAG);
    }
    ui.scope_builder(UiBuilder::new().ui_stack_info(info), contents).response.rect
}

/// Rows of a panel that go stale by themselves. Their lower right corner must be free for the badge.
pub(crate) fn part(ui: &mut Ui, stale: Option<&Stale>, contents: impl FnOnce(&mut Ui)) {
    let room = scope(ui, stale, contents).with_max_x(ui.max_rect().right());
    if let Some(stale) = stale {
        badge(ui, room, stale);
    }
}

/// A whole panel. Its badge takes no room, so that no control moves while a slider is dragged, and it
/// lies over a view, so that a saved picture has it too.
pub(crate) fn panel(ui: &mut Ui, stale: Option<&Stale>, contents: impl FnOnce(&mut Ui)) {
    let mut room = ui.max_rect().shrink(BADGE_INSET);
    scope(ui, stale, contents);
    let Some(stale) = stale else { return };
    if Canvases::cover(ui.ctx(), room.right_bottom()) {
        room.max.y -= CAPTION_HEIGHT;
    }
    badge(ui, room, stale);
}

fn badge(ui: &Ui, room: Rect, stale: &Stale) {
    let palette = theme::palette(ui);
    let words = if stale.is_lasting() { "Out of date" } else { "Checking…" };
    let galley = ui.painter().layout_no_wrap(words.to_owned(), FontId::proportional(12.0), palette.warning);
    let padding = vec2(6.0, 2.0);
    let rect = Align2::RIGHT_BOTTOM.align_size_within_rect(galley.size() + 2.0 * padding, room);
    ui.painter().rect(rect, 3.0, palette.panel, Stroke::new(1.0, palette.warning), StrokeKind::Inside);
    ui.painter().galley(rect.min + padding, galley, palette.warning);
    let response = ui.interact(rect, ui.next_auto_id().with("stale badge"), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Label, true, words));
    response.on_hover_text(stale.to_string());
}

/// Says why, with a button for the command that checks again. A check that is running needs neither.
pub(crate) fn card(ui: &mut Ui, stale: Option<&Stale>, again: Command, services: &mut Services) {
    let Some(stale) = stale.filter(|stale| stale.is_lasting()) else { return };
    let outline = Stroke::new(1.0, theme::palette(ui).warning);
    Frame::new().stroke(outline).corner_radius(4).inner_margin(8).show(ui, |ui| {
        ui.set_width(ui.available_width());
        explain(ui, stale, again, services);
    });
}

/// The words and the button of a [`card`], in the layout of `ui`.
pub(crate) fn explain(ui: &mut Ui, stale: &Stale, again: Command, services: &mut Services) {
    super::notes(ui, [format!("Not checked. {stale}")]);
    if ui.button("Check again").on_hover_text(again.tooltip(ui.ctx())).clicked() {
        services.commands.push(again);
    }
}
