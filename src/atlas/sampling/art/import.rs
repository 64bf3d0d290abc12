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
    let reach = BORDER_WIDTH as i32;
    let mut offsets: Vec<IVec2> =
        (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| IVec2::new(x, y))).collect();
    offsets.sort_by_key(|offset| offset.length_squared());
    let nearest_to = |at: IVec2| {
        let near = offsets.iter().map(|offset| (at + *offset).as_uvec2()).filter(|at| page.bounds().contains(*at));
        near.map(|at| page.at(at)).find(|texel| texel[3] >= BORDER_ALPHA)
    };
    let width = page.width() as usize;
    let mut result = RgbaImage::new(page.width(), page.height());
    texels::in_bands(result.texels_mut(), page.size(), |band, texels| {
        for (y, row) in band.rows().zip(texels.chunks_exact_mut(width)) {
            row.copy_from_slice(page.row(y));
            let has_source = columns_with_source(page, y);
            for ((x, texel), columns) in (0..).zip(row).zip(has_source.windows(2 * BORDER_WIDTH as usize + 1)) {
                if texel[3] < BORDER_ALPHA
                    && columns.iter().fold(false, |any, has| any | has)
                    && let Some(source) = nearest_to(IVec2::new(x, y as i32))
                {
                    texel[..3].copy_from_slice(&source[..3]);
                }
            }
        }
    });
    result
}

/// Whether each column has a texel to take colour from near this row, with [`BORDER_WIDTH`] more on each side.
fn columns_with_source(page: &RgbaImage, y: u32) -> Vec<bool> {
    let mut columns = vec![false; (page.width() + 2 * BORDER_WIDTH) as usize];
    for y in y.saturating_sub(BORDER_WIDTH)..page.height().min(y + BORDER_WIDTH + 1) {
        for (has_source, texel) in columns[BORDER_WIDTH as usize..].iter_mut().zip(page.row(y)) {
            *has_source |= texel[3] >= BORDER_ALPHA;
        }
    }
    columns
}
