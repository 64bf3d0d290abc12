//! Cards of text on a finished picture, in the window's font.

use egui::epaint::text::{FontDefinitions, Fonts, TextOptions};
use egui::{Align2, Color32, FontId, Pos2, Rect, Vec2, pos2, vec2};
use image::{Pixel, Rgba, RgbaImage};

const CARD_COLOUR: [u8; 4] = [10, 11, 14, 205];

/// A line of a card.
pub(super) struct Line {
    pub text: String,
    /// 1 is the usual size.
    pub scale: f32,
    /// A colour that the text names.
    pub swatch: Option<[u8; 4]>,
}

impl Line {
    pub(super) fn plain(text: impl Into<String>, scale: f32) -> Self {
        Self { text: text.into(), scale, swatch: None }
    }

    pub(super) fn naming(colour: [u8; 4], text: impl Into<String>) -> Self {
        Self { text: text.into(), scale: 0.8, swatch: Some(colour) }
    }
}

/// The text is sized by the picture, so that it reads the same at every size.
pub(super) fn draw_card(picture: &mut RgbaImage, corner: Align2, lines: &[Line]) {
    if lines.is_empty() {
        return;
    }
    let whole = Rect::from_min_size(Pos2::ZERO, vec2(picture.width() as f32, picture.height() as f32));
    // Larger letters would not fit the font's atlas.
    let size = (whole.height() / 30.0).clamp(13.0, 100.0);
    let padding = (vec2(0.6, 0.35) * size).round();
    let room = whole.shrink((0.5 * size).round());
    let indent = |line: &Line| if line.swatch.is_some() { size.round() } else { 0.0 };

    let mut fonts = Fonts::new(TextOptions::default(), FontDefinitions::default());
    let mut lay_out = |line: &Line| {
        let font = FontId::proportional((size * line.scale).round());
        let width = room.width() - 2.0 * padding.x - indent(line);
        fonts.with_pixels_per_point(1.0).layout(line.text.clone(), font, Color32::WHITE, width)
    };
    let galleys: Vec<_> = lines.iter().map(&mut lay_out).collect();
    let atlas = fonts.image();
    let sizes = lines.iter().zip(&galleys).map(|(line, galley)| galley.size() + Vec2::X * indent(line));
    let text_size = sizes.fold(Vec2::ZERO, |all, line| vec2(all.x.max(line.x), all.y + line.y));
    let card = corner.align_size_within_rect(text_size + 2.0 * padding, room);
    fill(picture, card, |_, _| CARD_COLOUR);

    let mut at = card.min + padding;
    for (line, galley) in lines.iter().zip(galleys) {
        if let Some([red, green, blue, _]) = line.swatch {
            let centre = pos2(at.x + 0.3 * size, at.y + galley.size().y / 2.0);
            fill(picture, Rect::from_center_size(centre, Vec2::splat(0.6 * size + 2.0)), |_, _| {
                [140, 140, 140, u8::MAX]
            });
            fill(picture, Rect::from_center_size(centre, Vec2::splat(0.6 * size)), |_, _| [red, green, blue, u8::MAX]);
        }
        for row in &galley.rows {
            for glyph in &row.glyphs {
                let [left, top] = glyph.uv_rect.min.map(usize::from);
                let corner =
                    at + Vec2::X * indent(line) + row.pos.to_vec2() + glyph.pos.to_vec2() + glyph.uv_rect.offset;
                fill(picture, Rect::from_min_size(corner.round(), glyph.uv_rect.size), |x, y| {
                    [u8::MAX, u8::MAX, u8::MAX, atlas[(left + x, top + y)].a()]
                });
            }
        }
        at.y += galley.size().y;
    }
}

/// Blends colours, given by their place in `area`, over whatever of that is in the picture.
fn fill(picture: &mut RgbaImage, area: Rect, colour_at: impl Fn(usize, usize) -> [u8; 4]) {
    let (corner, size) = (area.min.round(), area.size().round());
    for (x, y) in (0..size.y as usize).flat_map(|y| (0..size.x as usize).map(move |x| (x, y))) {
        let at = corner + vec2(x as f32, y as f32);
        if at.x >= 0.0
            && at.y >= 0.0
            && let Some(pixel) = picture.get_pixel_mut_checked(at.x as u32, at.y as u32)
        {
            pixel.blend(&Rgba(colour_at(x, y)));
        }
    }
}
