//! Extending a frame's art past its edges and under its transparent texels.

use std::ops::Range;

use glam::UVec2;
use image::RgbaImage;
use rayon::prelude::*;

use super::footprint::Footprint;
use super::texels::{Texel, Texels};
use super::{Map, TexelRect};

/// The rows of a page that one task paints.
const BAND_ROWS: u32 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edge {
    /// The edge's texels go on outwards.
    Tile,
    /// Past the edge all is transparent.
    CutOut,
}

impl Edge {
    /// Art whose edge texels are all opaque is a tile.
    pub fn of(colour: &RgbaImage, rect: TexelRect) -> Self {
        let is_opaque = |texel: &Texel| texel[3] == u8::MAX;
        let is_closed = |y: u32| match &colour.row(y)[rect.columns()] {
            [first, .., last] if y != rect.min.y && y + 1 != rect.max.y => is_opaque(first) && is_opaque(last),
            row => row.iter().all(is_opaque),
        };
        if rect.rows().all(is_closed) { Self::Tile } else { Self::CutOut }
    }
}

/// One map of one frame, going on without end in every direction.
pub struct Extended {
    /// Where the art is on its page.
    pub rect: TexelRect,
    art: RgbaImage,
    /// The bits of an edge texel that the gutter beside it keeps.
    gutter_mask: u32,
}

impl Extended {
    /// `art` has the size of `rect`, and isn't empty.
    pub fn new(mut art: RgbaImage, rect: TexelRect, map: Map, edge: Edge, is_premultiplied: bool) -> Self {
        if map == Map::Colour && !is_premultiplied {
            dilate(&mut art);
        }
        let kept = match edge {
            Edge::CutOut if map == Map::Colour && is_premultiplied => [0; 4],
            Edge::CutOut if map == Map::Colour => [255, 255, 255, 0],
            _ => [255; 4],
        };
        Self { rect, art, gutter_mask: u32::from_le_bytes(kept) }
    }

    pub fn cut_from(image: &RgbaImage, rect: TexelRect, map: Map, is_premultiplied: bool) -> Self {
        Self::new(image.cropped(rect), rect, map, Edge::of(image, rect), is_premultiplied)
    }

    /// Writes these columns of row `y` of the page into `out`, each as `merge(old, new)`.
    #[inline(always)]
    pub fn paint_row(&self, y: u32, columns: Range<usize>, out: &mut [Texel], merge: impl Fn(u32, u32) -> u32) {
        let nearest_y = y.clamp(self.rect.min.y, self.rect.max.y - 1);
        let (art, own) = (self.art.row(nearest_y - self.rect.min.y), self.rect.columns());
        let put = |texel: &mut Texel, new: Texel, mask: u32| {
            *texel = merge(u32::from_le_bytes(*texel), u32::from_le_bytes(new) & mask).to_le_bytes();
        };
        let [start, end] = [own.start, own.end].map(|x| x.clamp(columns.start, columns.end));
        let (left, rest) = out.split_at_mut(start - columns.start);
        let (middle, right) = rest.split_at_mut(end - start);
        for (side, edge) in [(left, art[0]), (right, art[art.len() - 1])] {
            side.iter_mut().for_each(|texel| put(texel, edge, self.gutter_mask));
        }
        let mask = if nearest_y == y { u32::MAX } else { self.gutter_mask };
        let sources = &art[start.clamp(own.start, own.end) - own.start..];
        middle.iter_mut().zip(sources).for_each(|(texel, new)| put(texel, *new, mask));
    }

    /// This part of a page on which the frame is alone.
    pub fn image(&self, window: TexelRect) -> RgbaImage {
        let mut image = RgbaImage::new(window.size().x, window.size().y);
        for (row, y) in (0..).zip(window.rows()) {
            self.paint_row(y, window.columns(), image.row_mut(row), replace);
        }
        image
    }
}

/// A way to merge texels: the new one stands.
pub fn replace(_: u32, new: u32) -> u32 {
    new
}

/// A way to merge texels: only the colour under a transparent one changes.
pub fn under_transparent(old: u32, new: u32) -> u32 {
    if old >> 24 == 0 { new & 0x00ff_ffff } else { old }
}

/// Paints each frame and what it reaches up to `max_lod`. A texel that several frames reach goes to the
/// one that reaches it at the finest LOD, which keeps as many levels clean as the gutter allows.
pub fn share_gutters(
    page: &mut RgbaImage,
    frames: &[Extended],
    max_lod: u32,
    merge: impl Fn(u32, u32) -> u32 + Copy + Sync,
) {
    let size = page.size();
    // For each frame its rect, and then its reach at each LOD.
    let shells = |frame: &Extended| -> Vec<TexelRect> {
        let reaches = (0..=max_lod).map(|lod| Footprint::reach(frame.rect, size, lod));
        std::iter::once(frame.rect).chain(reaches).collect()
    };
    let shells: Vec<_> = frames.par_iter().map(shells).collect();
    let mut frames_by_band = vec![Vec::new(); size.y.div_ceil(BAND_ROWS) as usize];
    for (frame, shells) in frames.iter().zip(&shells) {
        let bands = shells[shells.len() - 1].in_steps(UVec2::splat(BAND_ROWS)).rows();
        bands.for_each(|band| frames_by_band[band as usize].push((frame, shells)));
    }
    let bands = page.texels_mut().par_chunks_mut((size.x * BAND_ROWS) as usize).zip(frames_by_band).enumerate();
    bands.for_each(|(band, (texels, frames))| {
        let top = band as u32 * BAND_ROWS;
        for shell in (0..max_lod as usize + 2).rev() {
            for (frame, shells) in &frames {
                let (outer, inner) =
                    (shells[shell], shell.checked_sub(1).map_or(TexelRect::default(), |at| shells[at]));
                for y in outer.min.y.max(top)..outer.max.y.min(top + BAND_ROWS) {
                    let row = &mut texels[((y - top) * size.x) as usize..];
                    let mut paint =
                        |columns: Range<usize>| frame.paint_row(y, columns.clone(), &mut row[columns], merge);
                    if inner.rows().contains(&y) {
                        paint(outer.columns().start..inner.columns().start);
                        paint(inner.columns().end..outer.columns().end);
                    } else {
                        paint(outer.columns());
                    }
                }
            }
        }
    });
}

/// Puts the nearest visible colour under every transparent texel, by a 2-3 chamfer distance.
///
/// A texel carries its distance in the top byte and its source's colour below, so that taking the nearer
/// of two is one `min`, and a whole row is taken at once.
fn dilate(art: &mut RgbaImage) {
    const UNREACHED: u32 = u32::MAX;
    let further = |from: u32, steps: u32| {
        let capped = ((from >> 24) + steps).min(254) << 24 | from & 0x00ff_ffff;
        if from == UNREACHED { from } else { capped }
    };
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
            let [left, right] = [start.wrapping_sub(1), end].map(|x| row.get(x).copied().unwrap_or(UNREACHED));
            for (texel, x) in row[start..end].iter_mut().zip(0..length) {
                *texel = further(left, 2 * (x + 1)).min(further(right, 2 * (length - x)));
            }
        }
    }
    let spread = |from: &[u32], to: &mut [u32]| {
        to.iter_mut().zip(from).for_each(|(to, from)| *to = further(*from, 2).min(*to));
        to.iter_mut().zip(&from[1..]).for_each(|(to, from)| *to = further(*from, 3).min(*to));
        to[1..].iter_mut().zip(from).for_each(|(to, from)| *to = further(*from, 3).min(*to));
    };
    let seams = (width..nearest.len()).step_by(width);
    for seam in seams.clone() {
        let (above, below) = nearest[seam - width..seam + width].split_at_mut(width);
        spread(above, below);
    }
    for seam in seams.rev() {
        let (above, below) = nearest[seam - width..seam + width].split_at_mut(width);
        spread(below, above);
    }
    for (texel, nearest) in art.texels_mut().iter_mut().zip(nearest) {
        *texel = under_transparent(u32::from_le_bytes(*texel), nearest).to_le_bytes();
    }
}
