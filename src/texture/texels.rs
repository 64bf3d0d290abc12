//! Small things done to RGBA8 texels and images.

use std::sync::LazyLock;

use glam::{UVec2, Vec4};
use image::RgbaImage;
use rayon::prelude::*;

use super::TexelRect;

/// Red, green, blue and alpha.
pub type Texel = [u8; 4];

/// An image's texels as arrays, a row at a time.
pub trait Texels {
    /// Its width and height.
    fn size(&self) -> UVec2;
    /// Row by row from the top.
    fn texels(&self) -> &[Texel];
    /// As [`Self::texels`], to change.
    fn texels_mut(&mut self) -> &mut [Texel];

    /// Panics past the last row.
    #[inline(always)]
    fn row(&self, y: u32) -> &[Texel] {
        let width = self.size().x as usize;
        &self.texels()[y as usize * width..][..width]
    }

    /// As [`Self::row`], to change.
    #[inline(always)]
    fn row_mut(&mut self, y: u32) -> &mut [Texel] {
        let width = self.size().x as usize;
        &mut self.texels_mut()[y as usize * width..][..width]
    }

    /// Panics outside the image.
    #[inline(always)]
    fn at(&self, texel: UVec2) -> Texel {
        self.row(texel.y)[texel.x as usize]
    }

    /// The rect of all its texels.
    fn bounds(&self) -> TexelRect {
        TexelRect::sized(UVec2::ZERO, self.size())
    }

    /// Reads a texel of each cache line in a rect. Rows lie too far apart for the CPU to fetch them ahead, and
    /// here the misses overlap, where in a long loop each would be waited for.
    fn prefetch(&self, rect: TexelRect) {
        const TEXELS_PER_LINE: usize = 16;
        let mut read = 0;
        for row in rect.rows().map(|y| &self.row(y)[rect.columns()]) {
            read ^= row.chunks(TEXELS_PER_LINE).fold(row[row.len() - 1][0], |read, line| read ^ line[0][0]);
        }
        std::hint::black_box(read);
    }

    /// A copy of a rect that lies inside it.
    fn cropped(&self, rect: TexelRect) -> RgbaImage {
        let mut part = RgbaImage::new(rect.size().x, rect.size().y);
        for (y, from) in (0..).zip(rect.rows()) {
            part.row_mut(y).copy_from_slice(&self.row(from)[rect.columns()]);
        }
        part
    }
}

impl Texels for RgbaImage {
    #[inline(always)]
    fn size(&self) -> UVec2 {
        self.dimensions().into()
    }

    #[inline(always)]
    fn texels(&self) -> &[Texel] {
        self.as_raw().as_chunks().0
    }

    #[inline(always)]
    fn texels_mut(&mut self) -> &mut [Texel] {
        self.as_chunks_mut().0
    }
}

/// Works on an image of this size in parallel: `work` gets a band of whole rows, and its texels.
pub(crate) fn in_bands<T: Send>(texels: &mut [T], size: UVec2, work: impl Fn(TexelRect, &mut [T]) + Sync) {
    const BAND_ROWS: u32 = 128;
    texels.par_chunks_mut((size.x * BAND_ROWS) as usize).enumerate().for_each(|(band, texels)| {
        let corner = UVec2::new(0, band as u32 * BAND_ROWS);
        work(TexelRect::sized(corner, size.with_y(texels.len() as u32 / size.x)), texels);
    });
}

/// Each channel from 0 to 1.
#[inline(always)]
pub(crate) fn unit(texel: Texel) -> Vec4 {
    Vec4::from_array(texel.map(f32::from)) * (1.0 / 255.0)
}

/// The nearest texel to channels from 0 to 1.
#[inline(always)]
pub(crate) fn rounded(value: Vec4) -> Texel {
    (value * 255.0 + 0.5).to_array().map(|channel| channel as u8)
}

#[inline(always)]
pub(crate) fn premultiplied(value: Vec4) -> Vec4 {
    value * Vec4::splat(value.w).with_w(1.0)
}

pub(crate) fn srgb_to_linear(value: f32) -> f32 {
    if value <= 0.040_45 { value / SRGB_SLOPE } else { ((value + 0.055) / 1.055).powf(2.4) }
}

pub(crate) fn linear_to_srgb(value: f32) -> f32 {
    if value <= SRGB_KNEE { value * SRGB_SLOPE } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}

/// With its colour in linear light.
pub(crate) fn decoded(value: Vec4) -> Vec4 {
    value.map(srgb_to_linear).with_w(value.w)
}

/// The sRGB curve above its straight part, as a polynomial in the square root of the light, from the highest power.
/// It is within a fifth of an 8-bit step up to 1, and takes a vector of values at a time.
pub(crate) const SRGB_CURVE: [f32; 6] =
    [0.337_028_8, -1.138_397_7, 1.558_408_8, -1.201_528_2, 1.482_910_1, -0.038_322_8];
/// The light up to which the sRGB curve is straight, and its slope there.
pub(crate) const SRGB_KNEE: f32 = 0.003_130_8;
pub(crate) const SRGB_SLOPE: f32 = 12.92;

/// A value in linear light from 0 to 1, with its colour in sRGB by [`SRGB_CURVE`].
#[inline(always)]
pub(crate) fn encoded(light: Vec4) -> Vec4 {
    let root = light.abs().map(f32::sqrt);
    let curved = SRGB_CURVE.iter().fold(Vec4::ZERO, |sum, factor| sum * root + *factor);
    Vec4::select(light.cmple(Vec4::splat(SRGB_KNEE)), light * SRGB_SLOPE, curved).with_w(light.w)
}

/// The light of each 8-bit sRGB value.
pub(crate) struct SrgbTable([f32; 256]);

pub(crate) static SRGB: LazyLock<SrgbTable> =
    LazyLock::new(|| SrgbTable(std::array::from_fn(|value| srgb_to_linear(value as f32 / 255.0))));

impl SrgbTable {
    /// Each channel from 0 to 1, with the colour in linear light.
    #[inline(always)]
    pub(crate) fn decoded(&self, [red, green, blue, alpha]: Texel) -> Vec4 {
        let light = |value: u8| self.0[usize::from(value)];
        Vec4::new(light(red), light(green), light(blue), f32::from(alpha) * (1.0 / 255.0))
    }
}
