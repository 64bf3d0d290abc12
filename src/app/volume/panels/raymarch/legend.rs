//! What the raymarch's colours and sides stand for.

use egui::{Align2, Color32, CursorIcon, Rect, Role, Sense, Stroke, Ui, WidgetInfo, vec2};

use crate::app::theme;
use crate::app::volume::prepared::PreparedVolume;
use crate::app::widgets::overlay;
use crate::render::colour_map;
use crate::render::volume::{RaymarchView, Shot};
use crate::support::text;
use crate::volume::grid::bounds::{face_name, faces};

pub(super) fn show(ui: &Ui, rect: Rect, shot: &Shot<'_>) {
    let mips = shot.svt.layout.mips;
    let settings = shot.settings;
    let error = |title: &str| {
        overlay::legend(ui, rect, title, &colour_map::HEAT, |share| {
            text::percent(share * share * settings.heat_range())
        })
    };
    match shot.view() {
        RaymarchView::Shaded | RaymarchView::Wipe if shot.look.look.content.quantity.is_vector() => {
            directions(ui, rect)
        }
        RaymarchView::Shaded | RaymarchView::Wipe | RaymarchView::Tiles => {}
        RaymarchView::Bleed => error("Seam error, of the value range"),
        RaymarchView::Quantisation => error("Error, of the value range"),
        RaymarchView::Difference => error("Difference, of the value range"),
        RaymarchView::Mip => overlay::categories(ui, rect, "Mip that is sampled", mips),
        RaymarchView::Fallback => overlay::categories(ui, rect, "Mips coarser than wanted", mips),
        RaymarchView::Steps => {
            overlay::legend(ui, rect, "Steps along the ray", &colour_map::HEAT, |share| {
                format!("{:.0}", share * share * settings.most_steps as f32)
            });
        }
    }
}

/// The colours of `direction_colour` in `volume_raymarch.wgsl`.
fn directions(ui: &Ui, rect: Rect) {
    let named = faces().map(|side| {
        let [red, green, blue] = side.to_array().map(|lane| ((lane + 1) * 255 / 2) as u8);
        (face_name(side), Color32::from_rgb(red, green, blue))
    });
    overlay::named_colours(ui, rect, "Direction; longer is denser", &named.collect::<Vec<_>>());
}

/// The line between the two sides, which can be dragged, and the name of each.
pub(super) fn wipe(ui: &Ui, rect: Rect, share: &mut f32, prepared: &PreparedVolume) {
    let x = rect.left() + *share * rect.width();
    let grip = Rect::from_center_size(egui::pos2(x, rect.center().y), vec2(12.0, rect.height())).intersect(rect);
    let response =
        ui.interact(grip, ui.scope_id().with("wipe"), Sense::drag()).on_hover_cursor(CursorIcon::ResizeHorizontal);
    response.widget_info(|| WidgetInfo::labeled(Role::Splitter, true, "Wipe line"));
    if let Some(pointer) = response.interact_pointer_pos() {
        *share = ((pointer.x - rect.left()) / rect.width()).clamp(0.0, 1.0);
    }
    // Dashed, as no seam is.
    let ends = [grip.top(), grip.bottom()].map(|y| egui::pos2(x, y));
    ui.painter_at(rect).extend(egui::Shape::dashed_line(&ends, Stroke { width: 1.0, ..theme::SELECTION }, 6.0, 4.0));
    let [left, right] = match &prepared.reference {
        Some(reference) => [prepared.file().file_name(), format!("Reference: {}", reference.file.file_name())],
        None => ["SVT".to_owned(), "Source volume".to_owned()],
    };
    overlay::caption(ui, rect.with_max_x(x), Align2::RIGHT_TOP, left);
    overlay::caption(ui, rect.with_min_x(x), Align2::LEFT_TOP, right);
}
