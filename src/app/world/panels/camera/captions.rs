//! The words over the Camera view.

use egui::{Align2, Color32, FontId, Rect, Sense, Ui, vec2};

use crate::app::theme;
use crate::app::widgets::overlay;
use crate::app::world::culling::SharedCull;
use crate::app::world::document::WorldDocument;
use crate::world::Leg;
use crate::world::report::verification::headline;

pub(super) fn show(ui: &Ui, rect: Rect, document: &WorldDocument, culled: &SharedCull) {
    let verification = document.rays.verification();
    let has_wrong = verification.is_some_and(|verification| !verification.wrong.is_empty());
    let leg = document.tour.scene().map(|scene| scene.leg);
    let mismatch = verification.and_then(|verification| verification.mismatch);
    let note = match (mismatch, leg) {
        (Some(mismatch), _) => Some(format!("This view doesn't match the world: {mismatch}.")),
        _ if document.frozen.is_some() && leg != Some(Leg::FlyRound) => {
            Some("Frozen: fly round what was drawn. X lets go.".to_owned())
        }
        (_, Some(leg)) if !culled.is_eye_buried => Some(leg.caption(culled)),
        _ => culled.hint().map(str::to_owned),
    };
    // Sized by the view, so that a projector's full screen can be read from the back of the room.
    let size = (rect.height() / 24.0).clamp(14.0, 44.0);
    let is_for_a_room = leg.is_some() || document.is_presenting;
    if is_for_a_room || has_wrong {
        banner(
            ui,
            rect,
            Align2::LEFT_TOP,
            &[(&headline(culled, verification), 2.2 * size), (&culled.counts(), 0.9 * size)],
        );
    } else {
        overlay::caption(ui, rect, Align2::LEFT_TOP, culled.counts());
    }
    match note {
        Some(note) if is_for_a_room => banner(ui, rect, Align2::CENTER_BOTTOM, &[(&note, size)]),
        Some(note) => overlay::caption(ui, rect, Align2::CENTER_BOTTOM, note),
        None => {}
    }
}

/// Lines of large text, each with its size, in a corner of the picture.
fn banner(ui: &Ui, picture: Rect, corner: Align2, lines: &[(&str, f32)]) {
    const PADDING: egui::Vec2 = vec2(14.0, 8.0);
    let painter = ui.painter_at(picture);
    let room = picture.shrink(12.0);
    let lay_out = |(text, size): &(&str, f32)| {
        let font = FontId::proportional(size.round());
        painter.layout((*text).to_owned(), font, Color32::WHITE, room.width() - 2.0 * PADDING.x)
    };
    let galleys: Vec<_> = lines.iter().map(lay_out).collect();
    let size = galleys.iter().fold(vec2(0.0, 0.0), |all, line| vec2(all.x.max(line.size().x), all.y + line.size().y));
    let card = corner.align_size_within_rect(size + 2.0 * PADDING, room);
    painter.rect_filled(card, 6.0, theme::OVERLAY_FILL);
    let mut at = card.min + PADDING;
    for line in galleys {
        let height = line.size().y;
        painter.galley(at, line, Color32::WHITE);
        at.y += height;
    }
    let said: Vec<&str> = lines.iter().map(|(text, _)| *text).collect();
    let spoken = || egui::WidgetInfo::labeled(egui::accesskit::Role::Label, true, said.join("\n"));
    ui.interact(card, ui.scope_id().with(corner), Sense::hover()).widget_info(spoken);
}
