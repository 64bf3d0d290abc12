//! The sRGB curve both ways, a vector at a time. Values run to 255.

use fearless_simd::prelude::*;

use crate::texture::texels::{SRGB_CURVE, SRGB_KNEE, SRGB_SLOPE};

/// The light of a stored value above the curve's straight part, from the highest power. Encoded again, it is within a
/// sixth of a step.
const LIGHT_CURVE: [f32; 5] = [-0.108_465_9, 0.509_295_2, 0.571_287_2, 0.026_126_6, 0.001_164_9];

#[inline(always)]
pub(super) fn decoded<S: Simd>(simd: S, stored: S::f32s) -> S::f32s {
    let curved = polynomial(simd, &LIGHT_CURVE, stored, 255.0);
    stored.simd_le(SRGB_KNEE * SRGB_SLOPE * 255.0).select(stored * (1.0 / SRGB_SLOPE), curved)
}

#[inline(always)]
pub(super) fn encoded<S: Simd>(simd: S, light: S::f32s) -> S::f32s {
    const ROOT_OF_255: f32 = 15.968_719;
    let curved = polynomial(simd, &SRGB_CURVE, light.sqrt(), ROOT_OF_255);
    light.simd_le(SRGB_KNEE * 255.0).select(light * SRGB_SLOPE, curved)
}

/// 255 times the polynomial's value at `x / unit`. The scales are folded into its factors as it is compiled.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(simd: S, factors: &[f32; N], x: S::f32s, unit: f32) -> S::f32s {
    let mut scaled = *factors;
    let mut scale = 255.0;
    for index in (0..N).rev() {
        scaled[index] *= scale;
        scale /= unit;
    }
    let mut sum = S::f32s::splat(simd, scaled[0]);
    for factor in &scaled[1..] {
        sum = sum.mul_add(x, *factor);
    }
    sum
}
