//! One tile's levels, read a vector of texels at a time.
//!
//! Closures are kept out of the vector loops: one that isn't inlined loses the CPU's features.

use fearless_simd::prelude::*;
use glam::UVec2;

use super::HaloImage;
use crate::atlas::TexelRect;
use crate::atlas::sampling::gutters::Claim;
use crate::texture::mips::{self, srgb};
use crate::texture::texels::{Texel, Texels};

/// The most lanes that a vector has.
pub(crate) const WIDEST: usize = 16;
pub(super) const PLANES: usize = 10;

/// A vector of texels or samples. First comes alpha, to 255. Then each of red, green and blue has three forms: straight,
/// to 255; premultiplied, to 255²; and straight once dilated. Those of an sRGB page are in linear light.
pub(super) type Forms<S> = [<S as Simd>::f32s; PLANES];

/// A vector may start at any texel or one past a row's last. Its lanes past the row are finite, and mean
/// nothing.
pub(super) trait Planes {
    fn size(&self) -> UVec2;
    /// Where a texel is among its values.
    fn index(&self, x: usize, y: usize) -> usize;
    /// Of the texels from this index on.
    fn forms<S: Simd>(&self, simd: S, index: usize) -> Forms<S>;
}

/// The image's own texels, as they are and dilated.
#[derive(Default)]
pub(crate) struct Base {
    size: UVec2,
    plain: Vec<u32>,
    dilated: Vec<u32>,
    is_srgb: bool,
}

impl Base {
    #[inline(never)]
    pub(super) fn load(&mut self, source: &HaloImage<'_>, window: TexelRect, claims: &[Claim]) {
        self.is_srgb = source.is_srgb();
        self.size = window.size();
        self.plain.resize(window.area() + WIDEST, 0);
        let plain: &mut [Texel] = bytemuck::cast_slice_mut(&mut self.plain);
        for (row, y) in plain.chunks_exact_mut(self.size.x as usize).zip(window.rows()) {
            row.copy_from_slice(&source.image.row(y)[window.columns()]);
        }
        self.dilated.clone_from(&self.plain);
        source.dilation.apply(claims.iter(), window, bytemuck::cast_slice_mut(&mut self.dilated));
    }

    #[inline(always)]
    pub(super) fn plain<S: Simd>(&self, simd: S, index: usize) -> S::u32s {
        S::u32s::from_slice(simd, &self.plain[index..][..S::u32s::LEN])
    }

    #[inline(always)]
    pub(super) fn dilated<S: Simd>(&self, simd: S, index: usize) -> S::u32s {
        S::u32s::from_slice(simd, &self.dilated[index..][..S::u32s::LEN])
    }

    #[inline(always)]
    pub(super) fn channel<S: Simd>(texels: S::u32s, channel: u32) -> S::i32s {
        let byte = if cfg!(target_endian = "little") { channel } else { 3 - channel };
        (texels >> (8 * byte) & 255).bitcast()
    }

    #[inline(always)]
    pub(super) fn forms_of<S: Simd>(simd: S, plain: S::u32s, dilated: S::u32s, is_srgb: bool) -> Forms<S> {
        let alpha: S::f32s = Self::channel::<S>(plain, 3).to_float();
        let mut forms = [alpha; PLANES];
        for (channel, forms) in (0..).zip(forms[1..].as_chunks_mut().0) {
            let mut straight: S::f32s = Self::channel::<S>(plain, channel).to_float();
            let mut dilated: S::f32s = Self::channel::<S>(dilated, channel).to_float();
            if is_srgb {
                straight = srgb::decoded(simd, straight);
                dilated = srgb::decoded(simd, dilated);
            }
            *forms = [straight, straight * alpha, dilated];
        }
        forms
    }
}

impl Planes for Base {
    fn size(&self) -> UVec2 {
        self.size
    }

    #[inline(always)]
    fn index(&self, x: usize, y: usize) -> usize {
        y * self.size.x as usize + x
    }

    #[inline(always)]
    fn forms<S: Simd>(&self, simd: S, index: usize) -> Forms<S> {
        Self::forms_of(simd, self.plain(simd, index), self.dilated(simd, index), self.is_srgb)
    }
}

#[derive(Default)]
pub(crate) struct Mip {
    size: UVec2,
    /// The values in one row of one plane.
    stride: usize,
    /// By row, and then by plane.
    values: Vec<f32>,
}

impl Mip {
    /// Becomes the next level after `fine`, by a kernel with these weights that clamps at the edges.
    #[inline(always)]
    pub(super) fn halve<S: Simd>(&mut self, simd: S, fine: &impl Planes, weights: &[f32]) {
        let lanes = S::f32s::LEN;
        let overhang = weights.len() / 2 - 1;
        let width = fine.size().x as usize;
        let height = fine.size().y as usize;
        self.size = mips::halved_size(fine.size());
        self.stride = (self.size.x as usize).next_multiple_of(lanes);
        self.values.resize(self.size.y as usize * PLANES * self.stride + WIDEST, 0.0);
        // One row of each plane, filtered down the columns, with its edges repeated on both sides.
        let padded = 2 * (self.stride + overhang) + lanes;
        let mut rows = vec![0.0; PLANES * padded];
        for (y, coarse) in self.values.chunks_exact_mut(PLANES * self.stride).take(self.size.y as usize).enumerate() {
            for x in (0..width).step_by(lanes) {
                let mut sums = [S::f32s::splat(simd, 0.0); PLANES];
                for (tap, weight) in weights.iter().enumerate() {
                    let y = (2 * y + tap).saturating_sub(overhang).min(height - 1);
                    let forms = fine.forms(simd, fine.index(x, y));
                    for plane in 0..PLANES {
                        sums[plane] = forms[plane].mul_add(*weight, sums[plane]);
                    }
                }
                for (plane, sum) in sums.iter().enumerate() {
                    sum.store_slice(&mut rows[plane * padded + overhang + x..][..lanes]);
                }
            }
            for (row, coarse) in rows.chunks_exact_mut(padded).zip(coarse.chunks_exact_mut(self.stride)) {
                let first = row[overhang];
                let last = row[overhang + width - 1];
                row[..overhang].fill(first);
                row[overhang + width..].fill(last);
                for (index, out) in coarse.chunks_exact_mut(lanes).enumerate() {
                    let mut sum = S::f32s::splat(simd, 0.0);
                    for (pair, [even_weight, odd_weight]) in weights.as_chunks().0.iter().enumerate() {
                        let (low, high) = row[2 * (index * lanes + pair)..][..2 * lanes].split_at(lanes);
                        let (even, odd) = S::f32s::from_slice(simd, low).deinterleave(S::f32s::from_slice(simd, high));
                        sum = even.mul_add(*even_weight, odd.mul_add(*odd_weight, sum));
                    }
                    sum.store_slice(out);
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn alpha<S: Simd>(&self, simd: S, index: usize) -> S::f32s {
        S::f32s::from_slice(simd, &self.values[index..][..S::f32s::LEN])
    }
}

impl Planes for Mip {
    fn size(&self) -> UVec2 {
        self.size
    }

    #[inline(always)]
    fn index(&self, x: usize, y: usize) -> usize {
        y * PLANES * self.stride + x
    }

    #[inline(always)]
    fn forms<S: Simd>(&self, simd: S, index: usize) -> Forms<S> {
        let mut forms = [self.alpha(simd, index); PLANES];
        for (plane, form) in forms.iter_mut().enumerate() {
            *form = S::f32s::from_slice(simd, &self.values[index + plane * self.stride..][..S::f32s::LEN]);
        }
        forms
    }
}
