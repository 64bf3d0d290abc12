//! Extending a frame's art past its edges and under its transparent texels.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use glam::UVec2;
use image::RgbaImage;

use super::fill::GutterFill;
use crate::atlas::sampling::window::Window;
use crate::atlas::{Map, TexelRect};
use crate::texture::texels::{Texel, Texels};

/// The texels that are taken at once. Left to itself, the compiler takes more than most frames are wide.
const LANES: usize = 16;

/// What lies past the edge of a frame's art.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Edge {
    /// The edge's texels go on outwards.
    Tile,
    /// Past the edge all is transparent.
    CutOut,
}

impl Edge {
    /// Art whose edge texels are all opaque is a tile.
    pub(crate) fn detect(colour: &RgbaImage, rect: TexelRect) -> Self {
        let is_opaque = |texel: &Texel| texel[3] == u8::MAX;
        let is_closed = |y: u32| match &colour.row(y)[rect.columns()] {
            [first, .., last] if y != rect.min.y && y + 1 != rect.max.y => is_opaque(first) && is_opaque(last),
            row => row.iter().all(is_opaque),
        };
        if rect.rows().all(is_closed) { Self::Tile } else { Self::CutOut }
    }
}

/// One map of one frame, going on without end in every direction.
pub(crate) struct ExtendedArt {
    /// Where the art is on its page.
    pub rect: TexelRect,
    /// Has its texels, and may have others round them.
    art: Arc<RgbaImage>,
    /// Where `art` starts on the page.
    corner: UVec2,
    /// The bits of an edge texel that the gutter beside it keeps.
    gutter_mask: u32,
    fill: GutterFill,
}

impl ExtendedArt {
    /// `art` has the size of `rect`, and isn't empty. Where colour under alpha 0 would show, as it does in a
    /// premultiplied page, none is put there.
    pub(crate) fn new(art: RgbaImage, rect: TexelRect, map: Map, edge: Edge, shows_hidden_colour: bool) -> Self {
        let art = Arc::new(dilated(art, map, shows_hidden_colour));
        Self::with_art_at(art, rect.min, rect, Self::gutter_mask(map, edge, shows_hidden_colour))
    }

    fn with_art_at(art: Arc<RgbaImage>, corner: UVec2, rect: TexelRect, gutter_mask: u32) -> Self {
        Self { rect, art, corner, gutter_mask, fill: GutterFill::Extrude }
    }

    fn gutter_mask(map: Map, edge: Edge, shows_hidden_colour: bool) -> u32 {
        let kept = match edge {
            Edge::CutOut if map == Map::Colour && shows_hidden_colour => [0; 4],
            Edge::CutOut if map == Map::Colour => [255, 255, 255, 0],
            _ => [255; 4],
        };
        u32::from_le_bytes(kept)
    }

    /// The same, going on this way past its edges.
    pub(crate) fn filled(self, fill: GutterFill) -> Self {
        Self { fill, ..self }
    }

    /// The texel of its rect that it shows at this one of the page.
    #[inline(always)]
    pub(crate) fn source(&self, texel: UVec2) -> UVec2 {
        self.fill.source(self.rect, texel)
    }

    /// A gutter that wraps or mirrors the frame goes on doing so.
    pub(crate) fn cut_from(image: &RgbaImage, rect: TexelRect, map: Map, shows_hidden_colour: bool) -> Self {
        Self::new(image.cropped(rect), rect, map, Edge::detect(image, rect), shows_hidden_colour)
            .filled(GutterFill::detect(image, rect))
    }

    /// As [`Self::cut_from`], with no copy of its own. `page` is all of the image, [`dilated`].
    pub(super) fn part_of(page: Arc<RgbaImage>, rect: TexelRect, map: Map, shows_hidden_colour: bool) -> Self {
        let gutter_mask = Self::gutter_mask(map, Edge::detect(&page, rect), shows_hidden_colour);
        Self::with_art_at(page, UVec2::ZERO, rect, gutter_mask)
    }

    /// Writes these columns of row `y` of the page into `out`, each as `merge(old, new)`.
    #[inline(always)]
    pub(crate) fn paint_row(&self, y: u32, columns: Range<usize>, out: &mut [Texel], merge: impl Fn(u32, u32) -> u32) {
        let nearest_y = y.clamp(self.rect.min.y, self.rect.max.y - 1);
        let own = self.rect.columns();
        let art = &self.art.row(nearest_y - self.corner.y)[own.start - self.corner.x as usize..][..own.len()];
        let put = |texel: &mut Texel, new: Texel, mask: u32| {
            *texel = merge(u32::from_le_bytes(*texel), u32::from_le_bytes(new) & mask).to_le_bytes();
        };
        if self.fill != GutterFill::Extrude {
            for (texel, x) in out.iter_mut().zip(columns) {
                put(texel, self.nearest(UVec2::new(x as u32, y)), u32::MAX);
            }
            return;
        }
        let start = own.start.clamp(columns.start, columns.end);
        let end = own.end.clamp(columns.start, columns.end);
        let (left, rest) = out.split_at_mut(start - columns.start);
        let (middle, right) = rest.split_at_mut(end - start);
        for (side, edge) in [(left, art[0]), (right, art[art.len() - 1])] {
            side.iter_mut().for_each(|texel| put(texel, edge, self.gutter_mask));
        }
        let mask = if nearest_y == y { u32::MAX } else { self.gutter_mask };
        let sources = &art[start.clamp(own.start, own.end) - own.start..];
        let (vectors, rest) = middle.as_chunks_mut::<LANES>();
        for (vector, sources) in vectors.iter_mut().zip(sources.as_chunks::<LANES>().0) {
            let mut merged: [u32; LANES] = bytemuck::cast(*vector);
            let new: [u32; LANES] = bytemuck::cast(*sources);
            for lane in 0..LANES {
                merged[lane] = merge(u32::from_le(merged[lane]), u32::from_le(new[lane]) & mask).to_le();
            }
            *vector = bytemuck::cast(merged);
        }
        rest.iter_mut().zip(&sources[vectors.len() * LANES..]).for_each(|(texel, new)| put(texel, *new, mask));
    }

    /// The art's texel that is nearest to one of the page, or that its wrapped or mirrored gutter has there.
    #[inline(always)]
    pub(crate) fn nearest(&self, texel: UVec2) -> Texel {
        self.art.at(self.source(texel) - self.corner)
    }

    /// Level 0 of this part of a page on which the frame is alone.
    pub(crate) fn alone_in(&self, window: &Window) -> Vec<Texel> {
        window.base_from(|y, columns, out| self.paint_row(y, columns, out, replace))
    }
}

/// A way to merge texels: the new one stands.
pub(crate) fn replace(_: u32, new: u32) -> u32 {
    new
}

/// A way to merge texels: only the colour under a transparent one changes.
pub(crate) fn under_transparent(old: u32, new: u32) -> u32 {
    if old >> 24 == 0 { new & 0x00ff_ffff } else { old }
}

/// A colour map gets colour under its transparent texels, unless that would show.
pub(super) fn dilated(mut art: RgbaImage, map: Map, shows_hidden_colour: bool) -> RgbaImage {
    if map == Map::Colour && !shows_hidden_colour {
        dispatch!(Level::new(), _simd => dilate(&mut art));
    }
    art
}

/// Puts the nearest visible colour under every transparent texel, by a 2-3 chamfer distance.
///
/// A texel carries its distance in the top byte and its source's colour below, so that taking the nearer
/// of two is one `min`, and a whole row is taken at once.
#[inline(always)]
pub(super) fn dilate(art: &mut RgbaImage) {
    const UNREACHED: u32 = u32::MAX;
    // Colours are taken up to 127 texels, and then any that got that far.
    let further = |from: u32, steps: u32| from.saturating_add(steps << 24).min(from | 0xfe00_0000);
    let seed = |texel: &Texel| if texel[3] == 0 { UNREACHED } else { u32::from_le_bytes(*texel) & 0x00ff_ffff };
    let mut nearest: Vec<u32> = art.texels().iter().map(seed).collect();
    if !nearest.contains(&UNREACHED) || nearest.iter().all(|texel| *texel == UNREACHED) {
        return;
    }
    let width = art.width() as usize;
    for row in nearest.chunks_exact_mut(width) {
        let mut end = 0;
        while let Some(visible) = row[end..].iter().position(|texel| *texel == UNREACHED) {
            let start = end + visible;
            let length = row[start..].iter().take_while(|texel| **texel == UNREACHED).count() as u32;
            end = start + length as usize;
            let left = row.get(start.wrapping_sub(1)).copied().unwrap_or(UNREACHED);
            let right = row.get(end).copied().unwrap_or(UNREACHED);
            for (texel, x) in row[start..end].iter_mut().zip(0..length) {
                *texel = further(left, 2 * (x + 1).min(127)).min(further(right, 2 * (length - x).min(127)));
            }
        }
    }
    // With a spare texel at each end of a row, all of it takes from three texels of the next alike.
    let mut neighbours = vec![UNREACHED; width + 2];
    let rows = (0..nearest.len()).step_by(width);
    let downwards = rows.clone().zip(rows.clone().skip(1));
    let upwards = downwards.clone().rev().map(|(above, below)| (below, above));
    for (from, to) in downwards.chain(upwards) {
        neighbours[1..=width].copy_from_slice(&nearest[from..from + width]);
        let sources = neighbours.iter().zip(&neighbours[1..]).zip(&neighbours[2..]);
        for (texel, ((left, middle), right)) in nearest[to..to + width].iter_mut().zip(sources) {
            *texel = further(*left.min(right), 3).min(further(*middle, 2)).min(*texel);
        }
    }
    for (texel, nearest) in art.texels_mut().iter_mut().zip(nearest) {
        *texel = under_transparent(u32::from_le_bytes(*texel), nearest).to_le_bytes();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_soft_texel_anywhere_on_the_edge_makes_a_cut_out() {
        let rect = TexelRect::sized(UVec2::new(2, 1), UVec2::new(4, 5));
        for soft in rect.grown(1).texels() {
            let mut page = RgbaImage::from_pixel(8, 8, [9, 9, 9, 255].into());
            page[soft.into()][3] = 254;
            let is_on_edge = rect.contains(soft) && ([2, 5].contains(&soft.x) || [1, 5].contains(&soft.y));
            assert_eq!(Edge::detect(&page, rect) == Edge::CutOut, is_on_edge, "at {soft}");
        }
    }
}
