//! Captions and legends, over a picture or under it.

use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, RichText, Sense, Ui, pos2, vec2};

use crate::app::theme;
use crate::render::colour_map::{CATEGORY, ColourMap};

const INSET: f32 = 8.0;

/// A line of text in a corner of a picture.
pub(crate) fn caption(ui: &Ui, picture: Rect, corner: Align2, text: impl Into<String>) {
    let painter = ui.painter_at(picture);
    let galley =
        painter.layout(text.into(), FontId::proportional(12.5), theme::OVERLAY_TEXT, picture.width() - 4.0 * INSET);
    let card = corner.align_size_within_rect(galley.size() + vec2(12.0, 6.0), picture.shrink(INSET));
    painter.rect_filled(card, 3.0, theme::OVERLAY_FILL);
    painter.galley(card.min + vec2(6.0, 3.0), galley, theme::OVERLAY_TEXT);
}

/// A colour map in the bottom left corner of a picture. `label_at` names the value at a share of it.
pub(crate) fn legend(ui: &Ui, picture: Rect, title: &str, map: &ColourMap, label_at: impl Fn(f32) -> String) {
    let painter = ui.painter_at(picture);
    let font = FontId::proportional(11.0);
    let bar = legend_card(&painter, picture, title);
    painter.add(gradient(bar, |share| map.at(share)));
    for (share, align) in [(0.0, Align2::LEFT_TOP), (0.5, Align2::CENTER_TOP), (1.0, Align2::RIGHT_TOP)] {
        painter.text(
            pos2(bar.left() + share * bar.width(), bar.bottom() + 3.0),
            align,
            label_at(share),
            font.clone(),
            theme::OVERLAY_TEXT,
        );
    }
}

/// The first `count` category colours, numbered, in the bottom left corner of a picture.
pub(crate) fn categories(ui: &Ui, picture: Rect, title: &str, count: u32) {
    let numbered = (0..count).map(|index| (index.to_string(), theme::opaque(CATEGORY.entry(index))));
    named_colours(ui, picture, title, &numbered.collect::<Vec<_>>());
}

/// Colours with short names, in the bottom left corner of a picture.
pub(crate) fn named_colours(ui: &Ui, picture: Rect, title: &str, colours: &[(String, Color32)]) {
    let painter = ui.painter_at(picture);
    let font = FontId::proportional(11.0);
    let bar = legend_card(&painter, picture, title);
    let width = bar.width() / colours.len() as f32;
    for (index, (name, colour)) in colours.iter().enumerate() {
        let cell = Rect::from_min_size(bar.min + vec2(index as f32 * width, 0.0), vec2(width - 1.0, bar.height()));
        painter.rect_filled(cell, 0.0, *colour);
        painter.text(
            cell.center_bottom() + vec2(0.0, 3.0),
            Align2::CENTER_TOP,
            name,
            font.clone(),
            theme::OVERLAY_TEXT,
        );
    }
}

/// Draws a legend's card and title, and returns the place for its colours.
fn legend_card(painter: &Painter, picture: Rect, title: &str) -> Rect {
    let card = Align2::LEFT_BOTTOM.align_size_within_rect(vec2(176.0, 48.0), picture.shrink(INSET));
    painter.rect_filled(card, 3.0, theme::OVERLAY_FILL);
    painter.text(card.min + vec2(8.0, 4.0), Align2::LEFT_TOP, title, FontId::proportional(11.0), theme::OVERLAY_TEXT);
    Rect::from_min_size(card.min + vec2(8.0, 20.0), vec2(160.0, 9.0))
}

/// Marks a selected point, with a dark rim so that it shows on any colour.
pub(crate) fn ring(painter: &Painter, point: Pos2) {
    painter.circle_stroke(point, 4.0, (theme::SELECTION.width + 2.0, Color32::BLACK));
    painter.circle_stroke(point, 4.5, theme::SELECTION);
}

/// A colour map in a row of controls, between the names of its ends.
pub(crate) fn inline_legend(ui: &mut Ui, map: &ColourMap, low: &str, high: &str) {
    inline_bar(ui, low, high, |share| map.at(share));
}

/// The same for a picture that is coloured by the square root of each value. The values lie evenly along the bar.
pub(crate) fn inline_root_legend(ui: &mut Ui, map: &ColourMap, low: &str, high: &str) {
    inline_bar(ui, low, high, |share| map.at(share.sqrt()));
}

fn inline_bar(ui: &mut Ui, low: &str, high: &str, colour_at: impl Fn(f32) -> [u8; 4]) {
    ui.small(low);
    let (bar, _) = ui.allocate_exact_size(vec2(64.0, 8.0), Sense::hover());
    ui.painter().add(gradient(bar, colour_at));
    ui.small(high);
}

/// A colour and what it stands for, in a row of controls.
pub(crate) fn swatch(ui: &mut Ui, colour: Color32, name: impl Into<String>) {
    let label = RichText::new(name).small();
    let square = egui::IdSalt::new("swatch");
    let laid_out = egui::WidgetAtom::new((egui::Atom::custom(square, vec2(9.0, 9.0)), label))
        .gap(3.0)
        .wrap_mode(egui::TextWrapMode::Extend)
        .show(ui);
    if let Some(rect) = laid_out.rect(square) {
        ui.painter().rect(rect, 2.0, colour, (0.5, theme::palette(ui).weak_text), egui::StrokeKind::Inside);
    }
}

fn gradient(bar: Rect, colour_at: impl Fn(f32) -> [u8; 4]) -> Mesh {
    const STOPS: u32 = 64;
    let mut mesh = Mesh::default();
    for stop in 0..=STOPS {
        let share = stop as f32 / STOPS as f32;
        for y in [bar.top(), bar.bottom()] {
            mesh.colored_vertex(pos2(bar.left() + share * bar.width(), y), theme::opaque(colour_at(share)));
        }
    }
    for first in 0..2 * STOPS {
        mesh.add_triangle(first, first + 1, first + 2);
    }
    mesh
}
