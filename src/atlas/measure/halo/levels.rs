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
/// Alpha, and then for each of red, green and blue what [`Planes::channel`] gives.
const PLANES: usize = 10;

/// A vector may start at any texel or one past a row's last. Its lanes past the row are finite, and mean
/// nothing.
pub(crate) trait Planes {
    /// Whether its texels are means of others. If not, a sample at a texel's centre has no halo.
    const IS_FILTERED: bool;

    fn size(&self) -> UVec2;
    /// To 255.
    fn alpha<S: Simd>(&self, simd: S, x: usize, y: usize) -> S::f32s;
    /// Straight, to 255; premultiplied, to 255²; and straight once dilated. Of an sRGB page, in linear light.
    fn channel<S: Simd>(&self, simd: S, x: usize, y: usize, channel: usize) -> [S::f32s; 3];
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
    #[inline(always)]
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
    fn byte<S: Simd>(&self, simd: S, texels: &[u32], x: usize, y: usize, byte: usize) -> S::f32s {
        let texels = S::u32s::from_slice(simd, &texels[y * self.size.x as usize + x..][..S::u32s::LEN]);
        let shift = 8 * if cfg!(target_endian = "little") { byte } else { 3 - byte };
        (texels >> shift as u32 & 255).bitcast::<S::i32s>().to_float()
    }
}

impl Planes for Base {
    const IS_FILTERED: bool = false;

    fn size(&self) -> UVec2 {
        self.size
    }

    #[inline(always)]
    fn alpha<S: Simd>(&self, simd: S, x: usize, y: usize) -> S::f32s {
        self.byte(simd, &self.plain, x, y, 3)
    }

    #[inline(always)]
    fn channel<S: Simd>(&self, simd: S, x: usize, y: usize, channel: usize) -> [S::f32s; 3] {
        let mut straight = self.byte(simd, &self.plain, x, y, channel);
        let mut dilated = self.byte(simd, &self.dilated, x, y, channel);
        if self.is_srgb {
            straight = srgb::decoded(simd, straight);
            dilated = srgb::decoded(simd, dilated);
        }
        [straight, straight * self.alpha(simd, x, y), dilated]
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
    pub(crate) fn halve<S: Simd>(&mut self, simd: S, fine: &impl Planes, weights: &[f32]) {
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
                    sums[0] = fine.alpha(simd, x, y).mul_add(*weight, sums[0]);
                    for channel in 0..3 {
                        let [straight, premultiplied, dilated] = fine.channel(simd, x, y, channel);
                        sums[1 + 3 * channel] = straight.mul_add(*weight, sums[1 + 3 * channel]);
                        sums[2 + 3 * channel] = premultiplied.mul_add(*weight, sums[2 + 3 * channel]);
                        sums[3 + 3 * channel] = dilated.mul_add(*weight, sums[3 + 3 * channel]);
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
    fn plane<S: Simd>(&self, simd: S, x: usize, y: usize, plane: usize) -> S::f32s {
        S::f32s::from_slice(simd, &self.values[(y * PLANES + plane) * self.stride + x..][..S::f32s::LEN])
    }
}

impl Planes for Mip {
    const IS_FILTERED: bool = true;

    fn size(&self) -> UVec2 {
        self.size
    }

    #[inline(always)]
    fn alpha<S: Simd>(&self, simd: S, x: usize, y: usize) -> S::f32s {
        self.plane(simd, x, y, 0)
    }

    #[inline(always)]
    fn channel<S: Simd>(&self, simd: S, x: usize, y: usize, channel: usize) -> [S::f32s; 3] {
        let first = 1 + 3 * channel;
        [self.plane(simd, x, y, first), self.plane(simd, x, y, first + 1), self.plane(simd, x, y, first + 2)]
    }
}
