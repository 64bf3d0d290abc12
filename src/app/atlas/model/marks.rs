//! What is drawn over a page for a selected island: its border, the island to blame, and the texels that a sample reads.

use egui::{Color32, Rect, Stroke, StrokeKind};

use crate::app::atlas::focus::Focus;
use crate::app::theme;
use crate::app::widgets::flat_pane::FlatCanvas;
use crate::app::widgets::overlay;
use crate::atlas::{Island, Sheet};

/// `blame` is the colour of the island to blame, and `reach` that of the texels that are read.
pub(crate) fn draw(
    canvas: &FlatCanvas,
    sheet: &Sheet,
    island: &Island,
    focus: Option<&Focus>,
    [blame, reach]: [Color32; 2],
) {
    if let Some(culprit) = focus.and_then(|focus| sheet.frames[focus.culprit?].island.as_ref()) {
        border(canvas, culprit, Stroke::new(1.5, blame));
    }
    border(canvas, island, Stroke { width: 1.5, ..theme::SELECTION });
    let Some(Focus { explanation, .. }) = focus else { return };
    for tap in &explanation.taps {
        let texels = canvas.rect_of(tap.base.min.as_dvec2(), tap.base.max.as_dvec2());
        canvas.painter.rect_stroke(texels, 0.0, Stroke::new(1.0, reach), StrokeKind::Middle);
    }
    overlay::ring(&canvas.painter, canvas.to_screen(explanation.position));
}

/// A little outside the island, so that the heat along its border stays in sight.
fn border(canvas: &FlatCanvas, island: &Island, stroke: Stroke) {
    const POINTS_OUTSIDE: f32 = 3.0;
    for edge in &island.border {
        // An edge that lies in another repeat of the texture is drawn in this one.
        let middle = edge.from.midpoint(edge.to);
        let [from, to] = [edge.from, edge.to].map(|end| canvas.to_screen(end - middle + island.grid.position(middle)));
        let outwards = (to - from).normalized().rot90() * POINTS_OUTSIDE;
        if canvas.response.rect.intersects(Rect::from_two_pos(from, to)) {
            canvas.painter.line_segment([from + outwards, to + outwards], stroke);
        }
    }
}
