//! Cards of text on a finished picture, in the window's font.

use ab_glyph::{Font, FontRef, Glyph, PxScaleFont, ScaleFont, point};
use glam::{UVec2, Vec2, vec2};
use image::{Pixel, Rgba, RgbaImage};

const CARD_COLOUR: [u8; 4] = [10, 11, 14, 205];
const SWATCH_RIM_COLOUR: [u8; 4] = [140, 140, 140, u8::MAX];

/// Where a card lies, from (0, 0) at the picture's top left to (1, 1) at its bottom right.
pub(super) const TOP_LEFT: Vec2 = vec2(0.0, 0.0);
pub(super) const TOP_RIGHT: Vec2 = vec2(1.0, 0.0);
pub(super) const BOTTOM_MIDDLE: Vec2 = vec2(0.5, 1.0);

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

/// Text that is set in rows, from a top left corner at (0, 0).
struct Paragraph {
    glyphs: Vec<Glyph>,
    size: Vec2,
}

impl Paragraph {
    /// Each row starts at `indent`, and breaks before a word that would pass `width`.
    fn new(font: &PxScaleFont<&FontRef<'_>>, text: &str, indent: f32, width: f32) -> Self {
        let row_height = (font.height() + font.line_gap()).round();
        let advance = |letter: char| font.h_advance(font.glyph_id(letter));
        let mut paragraph = Self { glyphs: Vec::new(), size: vec2(indent, row_height) };
        let mut pen = point(indent, font.ascent().round());
        for word in text.split(' ') {
            if pen.x > indent && pen.x + word.chars().map(advance).sum::<f32>() > width {
                pen = point(indent, pen.y + row_height);
                paragraph.size.y += row_height;
            }
            for letter in word.chars() {
                paragraph.glyphs.push(Glyph { position: pen, ..font.scaled_glyph(letter) });
                pen.x += advance(letter);
            }
            paragraph.size.x = paragraph.size.x.max(pen.x);
            pen.x += advance(' ');
        }
        paragraph
    }

    fn draw(self, font: &FontRef<'_>, picture: &mut RgbaImage, corner: Vec2) {
        for glyph in self.glyphs.into_iter().filter_map(|glyph| font.outline_glyph(glyph)) {
            let start = corner + vec2(glyph.px_bounds().min.x, glyph.px_bounds().min.y);
            glyph.draw(|x, y, coverage| {
                // Light strokes on a dark card look thinner than they are.
                let alpha = 1.0 - (1.0 - coverage.min(1.0)).powi(2);
                let colour = [u8::MAX, u8::MAX, u8::MAX, (alpha * 255.0) as u8];
                blend(picture, start + UVec2::new(x, y).as_vec2(), colour);
            });
        }
    }
}

/// The text is sized by the picture, so that it reads the same at every size.
pub(super) fn draw_card(picture: &mut RgbaImage, place: Vec2, lines: &[Line]) {
    if lines.is_empty() {
        return;
    }
    let font = FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT).expect("the built-in font is sound");
    let whole = UVec2::from(picture.dimensions()).as_vec2();
    let size = (whole.y / 30.0).max(13.0);
    let padding = (vec2(0.6, 0.35) * size).round();
    let margin = (0.5 * size).round();
    let room = whole - 2.0 * margin;

    let set = |line: &Line| {
        // A font's scale is the height of its rows, which is more than its size.
        let rows_per_em = font.height_unscaled() / font.units_per_em().unwrap_or(font.height_unscaled());
        let indent = if line.swatch.is_some() { size.round() } else { 0.0 };
        Paragraph::new(&font.as_scaled(size * line.scale * rows_per_em), &line.text, indent, room.x - 2.0 * padding.x)
    };
    let paragraphs: Vec<Paragraph> = lines.iter().map(set).collect();
    let text_size = paragraphs.iter().fold(Vec2::ZERO, |all, one| vec2(all.x.max(one.size.x), all.y + one.size.y));
    let card_size = text_size.ceil() + 2.0 * padding;
    let card = (margin + (room - card_size) * place).round();
    fill(picture, card, card_size, CARD_COLOUR);

    let mut at = card + padding;
    for (line, paragraph) in lines.iter().zip(paragraphs) {
        let height = paragraph.size.y;
        if let Some([red, green, blue, _]) = line.swatch {
            let side = Vec2::splat((0.6 * size).round());
            let corner = at + Vec2::Y * ((height - side.y) / 2.0).round();
            fill(picture, corner - 1.0, side + 2.0, SWATCH_RIM_COLOUR);
            fill(picture, corner, side, [red, green, blue, u8::MAX]);
        }
        paragraph.draw(&font, picture, at);
        at.y += height;
    }
}

fn fill(picture: &mut RgbaImage, corner: Vec2, size: Vec2, colour: [u8; 4]) {
    for y in 0..size.y as u32 {
        for x in 0..size.x as u32 {
            blend(picture, corner + UVec2::new(x, y).as_vec2(), colour);
        }
    }
}

/// Does nothing outside the picture.
fn blend(picture: &mut RgbaImage, at: Vec2, colour: [u8; 4]) {
    if at.min_element() >= 0.0
        && let Some(pixel) = picture.get_pixel_mut_checked(at.x as u32, at.y as u32)
    {
        pixel.blend(&Rgba(colour));
    }
}
