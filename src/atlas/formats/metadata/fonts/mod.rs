//! Fonts, whose frames are their glyphs.

pub(crate) mod binary;
pub(crate) mod bmfont;
pub(crate) mod msdf;

use image::RgbaImage;

use crate::atlas::TexelRect;
use crate::texture::texels::{Texel, Texels};

fn glyph_name(code: i64) -> String {
    if code < 0 { "missing glyph".to_owned() } else { format!("U+{code:04X}") }
}

/// Whether the glyphs slope gently everywhere, as distances do. Coverage goes from none to full within two texels.
fn looks_like_distances(image: &RgbaImage, glyphs: &[TexelRect]) -> bool {
    const STEEP: u8 = 100;
    const MOST_STEEP_SHARE: f32 = 0.01;
    const FEWEST_SLOPES: usize = 100;
    const MOST_GLYPHS: usize = 256;
    let is_opaque = image.texels().iter().all(|texel| texel[3] == u8::MAX);
    let distance = |[red, green, blue, alpha]: Texel| {
        let median = blue.clamp(red.min(green), red.max(green));
        if is_opaque { median } else { alpha }
    };
    // A glow or a shadow is soft too, but has a colour of its own.
    let is_tinted = |texel: &Texel| !is_opaque && texel[3] > 0 && texel[..3].iter().any(|lane| *lane < texel[3]);
    let mut slopes = 0;
    let mut steep_slopes = 0;
    for glyph in glyphs.iter().take(MOST_GLYPHS).map(|glyph| glyph.within(image.bounds())) {
        for y in glyph.rows().filter(|_| !glyph.is_empty()) {
            let row = &image.row(y)[glyph.columns()];
            if row.iter().any(is_tinted) {
                return false;
            }
            for step in row.windows(2).map(|pair| distance(pair[0]).abs_diff(distance(pair[1]))) {
                slopes += usize::from(step > 0);
                steep_slopes += usize::from(step > STEEP);
            }
        }
    }
    slopes >= FEWEST_SLOPES && steep_slopes as f32 <= MOST_STEEP_SHARE * slopes as f32
}
