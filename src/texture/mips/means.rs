//! The mean of 2x2 texels, a vector at a time. Nearly every mip is made this way.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::{Halving, srgb};
use crate::texture::texels::Texel;

/// Added to a mean of floats, so that it rounds a half up as these do.
pub(super) const TIE_BREAK: f32 = 1e-6;

/// The most lanes that a vector has.
const WIDEST: usize = 16;

pub(super) fn as_stored(halving: &Halving, fine: &[Texel], coarse: &mut [Texel]) {
    // Two channels at a time, each with a byte to carry into.
    let mean = |taps: [Texel; 4]| {
        let alternate = |shift: u32| {
            let sum: u32 = taps.iter().map(|tap| u32::from_le_bytes(*tap) >> shift & 0x00ff_00ff).sum();
            ((sum + 0x0002_0002) >> 2 & 0x00ff_00ff) << shift
        };
        (alternate(0) | alternate(8)).to_le_bytes()
    };
    dispatch!(Level::new(), _simd => halving.in_pairs(fine, coarse, mean));
}

pub(super) fn in_linear_light(halving: &Halving, fine: &[Texel], coarse: &mut [Texel]) {
    dispatch!(Level::new(), simd => rows_in_linear_light(simd, halving, fine, coarse));
}

#[inline(always)]
fn rows_in_linear_light<S: Simd>(simd: S, halving: &Halving, fine: &[Texel], coarse: &mut [Texel]) {
    let lanes = S::u32s::LEN;
    let mut above = [0_u32; 2 * WIDEST];
    let mut below = [0_u32; 2 * WIDEST];
    let mut means = [0_u32; WIDEST];
    for (y, row) in coarse.chunks_exact_mut(halving.coarse.width()).enumerate() {
        let [upper, lower] = halving.rows_under(fine, y);
        // A row is taken a whole vector at a time, and the last may overlap the one before.
        let count = lanes.min(row.len());
        for start in (0..row.len()).step_by(lanes) {
            let start = start.min(row.len() - count);
            if count == lanes {
                load(&mut above[..2 * lanes], &upper[2 * start..]);
                load(&mut below[..2 * lanes], &lower[2 * start..]);
            } else {
                load(&mut above[..2 * count], upper);
                load(&mut below[..2 * count], lower);
            }
            mean_light(simd, &above, &below).store_slice(&mut means[..lanes]);
            if count == lanes {
                store(&mut row[start..][..lanes], &means);
            } else {
                store(row, &means);
            }
        }
    }
}

#[inline(always)]
fn load(lanes: &mut [u32], texels: &[Texel]) {
    let texels = &texels[..lanes.len()];
    for (lane, texel) in lanes.iter_mut().zip(texels) {
        *lane = u32::from_le_bytes(*texel);
    }
}

#[inline(always)]
fn store(texels: &mut [Texel], lanes: &[u32]) {
    for (texel, lane) in texels.iter_mut().zip(lanes) {
        *texel = lane.to_le_bytes();
    }
}

/// Each row has two vectors of texels.
#[inline(always)]
fn mean_light<S: Simd>(simd: S, above: &[u32], below: &[u32]) -> S::u32s {
    /// Adding this to a float leaves its nearest whole number in the lowest bits.
    const ROUNDER: f32 = 8_388_608.0;
    let lanes = S::u32s::LEN;
    let (a, b) =
        S::u32s::from_slice(simd, &above[..lanes]).deinterleave(S::u32s::from_slice(simd, &above[lanes..][..lanes]));
    let (c, d) =
        S::u32s::from_slice(simd, &below[..lanes]).deinterleave(S::u32s::from_slice(simd, &below[lanes..][..lanes]));
    // Much of an atlas is empty or flat.
    if ((a ^ b) | (a ^ c) | (a ^ d)).simd_eq(0).all_true() {
        return a;
    }
    let mut mean = ((a >> 24) + (b >> 24) + (c >> 24) + (d >> 24) + 2) >> 2 << 24;
    for shift in [0_u32, 8, 16] {
        let mut light = S::f32s::splat(simd, 0.0);
        for tap in [a, b, c, d] {
            light += srgb::decoded(simd, (tap >> shift & 255).bitcast::<S::i32s>().to_float());
        }
        let stored = srgb::finely_encoded(simd, light * 0.25) + TIE_BREAK * 255.0 + ROUNDER;
        mean |= (stored.bitcast::<S::u32s>() & 255) << shift;
    }
    mean
}
