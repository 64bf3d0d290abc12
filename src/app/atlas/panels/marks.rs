//! What is drawn over a page: the selected frame, its gutter and reach, the explained sample and the neighbour to blame.

use egui::{Align2, Color32, FontId, Pos2, Rect, Shape, Stroke, StrokeKind};

use crate::app::atlas::document::AtlasDocument;
use crate::app::atlas::inspected::InspectedSheet;
use crate::app::atlas::model;
use crate::app::theme;
use crate::app::widgets::flat_pane::FlatCanvas;
use crate::atlas::TexelRect;
use crate::atlas::measure::explain;
use crate::texture::texels::Texels;

const BLAME: Color32 = Color32::from_rgb(255, 110, 96);
const REACH: Color32 = Color32::from_rgb(250, 200, 80);
const GUTTER: Color32 = Color32::from_rgb(110, 220, 160);

pub(crate) fn draw(canvas: &FlatCanvas, document: &AtlasDocument, inspected: &InspectedSheet) {
    let sheet = &inspected.sheet;
    let selected = document.selection.and_then(|index| sheet.frames.get(index));
    if let Some(island) =
        selected.filter(|frame| frame.page == document.view.page).and_then(|frame| frame.island.as_ref())
    {
        let focus = document.focus.as_ref().filter(|focus| Some(focus.place.frame) == document.selection);
        return model::marks::draw(canvas, sheet, island, focus, [BLAME, REACH]);
    }
    let Some(focus) = &document.focus else { return };
    let index = focus.place.frame;
    let Some(frame) = sheet.frames.get(index) else { return };
    if document.selection != Some(index) || frame.page != document.view.page {
        return;
    }
    if document.marks_reach {
        if let Some(texels) = focus.gutter.all_round.filter(|texels| *texels > 0) {
            let gutter = frame.rect.grown(texels).within(sheet.pages[frame.page].colour().image.bounds());
            dashed_outline(canvas, gutter, "gutter", GUTTER, Align2::LEFT_TOP);
        }
        let lod = document.view.lod.ceil() as u32;
        let reach = explain::reach(sheet, &inspected.measurement().conditions, index, lod);
        dashed_outline(canvas, reach, "reach", REACH, Align2::RIGHT_TOP);
    }
    let culprit = focus.culprit.map(|culprit| on_screen(canvas, sheet.frames[culprit].rect));
    if let Some(culprit) = culprit {
        canvas.painter.rect_stroke(culprit, 0.0, Stroke::new(1.5, BLAME), StrokeKind::Inside);
    }
    canvas.outline(frame.rect.min.as_dvec2(), frame.rect.max.as_dvec2());
    if let Some(culprit) = culprit.filter(|culprit| culprit.width() > 24.0) {
        tag(canvas, culprit.center(), Align2::CENTER_CENTER, "to blame", BLAME);
    }
    if culprit.is_some() || document.probe.is_some() {
        let sample = canvas.to_screen(focus.explanation.position);
        canvas.painter.circle(sample, 3.5, Color32::WHITE, Stroke::new(1.5, Color32::BLACK));
    }
}

fn on_screen(canvas: &FlatCanvas, rect: TexelRect) -> Rect {
    canvas.rect_of(rect.min.as_dvec2(), rect.max.as_dvec2())
}

/// With its name below it, if there is room.
fn dashed_outline(canvas: &FlatCanvas, rect: TexelRect, name: &str, colour: Color32, align: Align2) {
    let area = on_screen(canvas, rect);
    let corners = [area.left_top(), area.right_top(), area.right_bottom(), area.left_bottom(), area.left_top()];
    // Dashes are laid along the whole outline, which zoomed in is far longer than the view.
    let seen = canvas.response.rect.expand(4.0);
    let corners = corners.map(|corner| seen.clamp(corner));
    canvas.painter.extend(Shape::dashed_line(&corners, Stroke::new(1.0, colour), 4.0, 3.0));
    if area.width() > 110.0 {
        tag(canvas, egui::pos2(align.pos_in_rect(&area).x, area.bottom() + 3.0), align, name, colour);
    }
}

fn tag(canvas: &FlatCanvas, anchor: Pos2, align: Align2, words: &str, colour: Color32) {
    let painter = &canvas.painter;
    let galley = painter.layout_no_wrap(words.to_owned(), FontId::proportional(11.0), colour);
    let card = align.anchor_size(anchor, galley.size() + egui::vec2(6.0, 2.0));
    painter.rect_filled(card, 2.0, theme::OVERLAY_FILL);
    painter.galley(card.min + egui::vec2(3.0, 1.0), galley, colour);
}
