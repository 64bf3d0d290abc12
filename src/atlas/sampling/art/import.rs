//! What an engine's importer does to a straight-alpha page before it makes mips.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use glam::IVec2;
use image::RgbaImage;

use super::extend;
use crate::atlas::OnImport;
use crate::texture::texels::{self, Texel, Texels};

/// Godot's `Image::fix_alpha_edges` recolours each texel with less alpha than this, from one that has as much.
const BORDER_ALPHA: u8 = 20;
/// It looks this far along each axis.
pub(crate) const BORDER_WIDTH: u32 = 4;

impl OnImport {
    /// The page as the engine holds it.
    pub(crate) fn applied_to(self, page: &Arc<RgbaImage>) -> Arc<RgbaImage> {
        match self {
            Self::Keep => Arc::clone(page),
            Self::Premultiply => Arc::new(premultiplied(page)),
            Self::DilateBorder => Arc::new(with_border(page)),
            Self::Dilate => {
                let mut dilated = RgbaImage::clone(page);
                dispatch!(Level::new(), _simd => extend::dilate(&mut dilated));
                Arc::new(dilated)
            }
        }
    }
}

fn premultiplied(page: &RgbaImage) -> RgbaImage {
    let mut result = RgbaImage::new(page.width(), page.height());
    texels::in_bands(result.texels_mut(), page.size(), |band, texels| {
        let straight = &page.texels()[band.min.y as usize * page.width() as usize..];
        dispatch!(Level::new(), _simd => premultiply(straight, texels));
    });
    result
}

#[inline(always)]
fn premultiply(straight: &[Texel], out: &mut [Texel]) {
    for (texel, straight) in out.iter_mut().zip(straight) {
        let bits = u32::from_le_bytes(*straight);
        // Two channels at a time, each divided by 255 and rounded.
        let scaled = |pair: u32| {
            let product = pair * (bits >> 24) + 0x0080_0080;
            (product + (product >> 8 & 0x00ff_00ff)) >> 8 & 0x00ff_00ff
        };
        *texel = (scaled(bits & 0x00ff_00ff) | scaled(bits >> 8 & 255) << 8 | bits & 0xff00_0000).to_le_bytes();
    }
}

/// Each faint texel takes the colour of the nearest one that isn't. Of equally near ones, the first from the top left.
fn with_border(page: &RgbaImage) -> RgbaImage {
    /// Most runs of this many texels have none to change.
    const RUN: usize = 32;
    let reach = BORDER_WIDTH as i32;
    let mut offsets: Vec<IVec2> =
        (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| IVec2::new(x, y))).collect();
    offsets.sort_by_key(|offset| offset.length_squared());
    let nearest_to = |at: IVec2| {
        let near = offsets.iter().map(|offset| (at + *offset).as_uvec2()).filter(|at| page.bounds().contains(*at));
        near.map(|at| page.at(at)).find(|texel| !is_faint(*texel))
    };
    let width = page.width() as usize;
    let mut result = RgbaImage::new(page.width(), page.height());
    texels::in_bands(result.texels_mut(), page.size(), |band, texels| {
        let mut sources = NearSources::above(page, band.min.y);
        for (y, row) in band.rows().zip(texels.chunks_exact_mut(width)) {
            row.copy_from_slice(page.row(y));
            dispatch!(Level::new(), _simd => sources.move_down_to(y));
            for (first, run) in (0..).step_by(RUN).zip(sources.is_due.chunks(RUN)) {
                if run.iter().fold(false, |any, is_due| any | is_due) {
                    for x in (first..first + run.len()).filter(|x| sources.is_due[*x]) {
                        let source = nearest_to(IVec2::new(x as i32, y as i32)).unwrap_or(row[x]);
                        row[x][..3].copy_from_slice(&source[..3]);
                    }
                }
            }
        }
    });
    result
}

/// Where there are texels to take colour from, round one row after another.
struct NearSources<'a> {
    page: &'a RgbaImage,
    /// How many each column has within reach of the row, with [`BORDER_WIDTH`] empty columns on each side.
    counts: Vec<u8>,
    /// Whether each texel of the row is faint, and has one within reach.
    is_due: Vec<bool>,
}

impl<'a> NearSources<'a> {
    /// For the row before this one.
    fn above(page: &'a RgbaImage, y: u32) -> Self {
        let counts = vec![0; (page.width() + 2 * BORDER_WIDTH) as usize];
        let mut sources = Self { page, counts, is_due: vec![false; page.width() as usize] };
        for y in y.saturating_sub(BORDER_WIDTH + 1)..y + BORDER_WIDTH {
            sources.count_row(y, u8::wrapping_add);
        }
        sources
    }

    #[inline(always)]
    fn count_row(&mut self, y: u32, change: impl Fn(u8, u8) -> u8) {
        if y < self.page.height() {
            for (count, texel) in self.counts[BORDER_WIDTH as usize..].iter_mut().zip(self.page.row(y)) {
                *count = change(*count, u8::from(!is_faint(*texel)));
            }
        }
    }

    #[inline(always)]
    fn move_down_to(&mut self, y: u32) {
        self.count_row(y + BORDER_WIDTH, u8::wrapping_add);
        if let Some(out_of_reach) = y.checked_sub(BORDER_WIDTH + 1) {
            self.count_row(out_of_reach, u8::wrapping_sub);
        }
        self.is_due.fill(false);
        for offset in 0..=2 * BORDER_WIDTH as usize {
            for (is_due, count) in self.is_due.iter_mut().zip(&self.counts[offset..]) {
                *is_due |= *count > 0;
            }
        }
        for (is_due, texel) in self.is_due.iter_mut().zip(self.page.row(y)) {
            *is_due &= is_faint(*texel);
        }
    }
}

#[inline(always)]
fn is_faint(texel: Texel) -> bool {
    u32::from_le_bytes(texel) >> 24 < u32::from(BORDER_ALPHA)
}

#[cfg(test)]
mod tests {
    use glam::UVec2;

    use super::*;

    #[test]
    fn a_border_reaches_four_texels_along_each_axis_in_every_band_of_rows() {
        let solid = [UVec2::new(0, 0), UVec2::new(33, 126), UVec2::new(20, 132), UVec2::new(69, 139)];
        let colour_of = |at: &UVec2| [at.x as u8, at.y as u8, 7];
        let mut page = RgbaImage::from_pixel(70, 140, [255, 255, 255, BORDER_ALPHA - 1].into());
        for at in &solid {
            let [red, green, blue] = colour_of(at);
            page.put_pixel(at.x, at.y, [red, green, blue, BORDER_ALPHA].into());
        }
        let bordered = with_border(&page);
        for at in page.bounds().texels() {
            let source = solid.iter().find(|solid| solid.chebyshev_distance(at) <= 4);
            assert_eq!(bordered.at(at)[..3], source.map_or([255; 3], colour_of), "at {at}");
            assert_eq!(bordered.at(at)[3], page.at(at)[3]);
        }
    }
}
