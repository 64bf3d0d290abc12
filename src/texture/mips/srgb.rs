//! The sRGB curve both ways, a vector at a time. Values run to 255.

use fearless_simd::prelude::*;

use crate::texture::texels::{SRGB_CURVE, SRGB_KNEE, SRGB_SLOPE};

/// The light of a stored value above the curve's straight part, from the highest power. Encoded again, it is within a
/// twentieth of a step.
const LIGHT_CURVE: [f32; 6] = [0.077_368_2, -0.282_313_1, 0.645_080_7, 0.527_434_7, 0.031_612_1, 0.000_963_2];
/// As [`SRGB_CURVE`], but in the fourth root of the light, which brings it within a hundredth of a step.
const FINE_CURVE: [f32; 6] = [-0.063_966, 0.275_305, -0.558_999, 1.244_021, 0.165_325, -0.061_698];
const ROOT_OF_255: f32 = 15.968_719;

#[inline(always)]
pub(crate) fn decoded<S: Simd>(simd: S, stored: S::f32s) -> S::f32s {
    let curved = polynomial(simd, &LIGHT_CURVE, stored, 255.0);
    stored.simd_le(SRGB_KNEE * SRGB_SLOPE * 255.0).select(stored * (1.0 / SRGB_SLOPE), curved)
}

#[inline(always)]
pub(crate) fn encoded<S: Simd>(simd: S, light: S::f32s) -> S::f32s {
    let curved = polynomial(simd, &SRGB_CURVE, light.sqrt(), ROOT_OF_255);
    light.simd_le(SRGB_KNEE * 255.0).select(light * SRGB_SLOPE, curved)
}

/// As [`encoded`], for a value that is to be rounded and stored.
#[inline(always)]
pub(super) fn finely_encoded<S: Simd>(simd: S, light: S::f32s) -> S::f32s {
    let curved = polynomial(simd, &FINE_CURVE, light.sqrt().sqrt(), ROOT_OF_255.sqrt());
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
