//! The mean of 2x2 texels, in integers. Nearly every mip is made this way.

use std::sync::LazyLock;

use fearless_simd::{Level, dispatch};

use super::Halving;
use crate::texture::texels::{self, Texel};

/// Added to a mean of floats, so that it rounds a half up as these do.
pub(super) const TIE_BREAK: f32 = 1e-6;

/// Linear light is counted in this many steps, five to the darkest step of sRGB.
const LIGHT_STEPS: usize = 1 << 14;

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
    static TABLES: LazyLock<LightTables> = LazyLock::new(LightTables::new);
    let tables = &*TABLES;
    let mean = |taps: [Texel; 4]| {
        let [a, b, c, d] = taps.map(u32::from_le_bytes);
        // Much of an atlas is empty or flat.
        if (a ^ b) | (a ^ c) | (a ^ d) == 0 { taps[0] } else { tables.mean(taps) }
    };
    halving.in_pairs(fine, coarse, mean);
}

struct LightTables {
    /// For each stored value, its light in quarter steps.
    light: [u32; 256],
    /// For each step of light, the nearest stored value.
    stored: [u8; LIGHT_STEPS],
}

impl LightTables {
    fn new() -> Self {
        let last = (LIGHT_STEPS - 1) as f32;
        Self {
            light: std::array::from_fn(|value| (texels::srgb_to_linear(value as f32 / 255.0) * last * 4.0) as u32),
            stored: std::array::from_fn(|step| (texels::linear_to_srgb(step as f32 / last) * 255.0).round() as u8),
        }
    }

    #[inline(always)]
    fn mean(&self, taps: [Texel; 4]) -> Texel {
        let channel = |channel: usize| {
            let sum: u32 = taps.iter().map(|tap| self.light[usize::from(tap[channel])]).sum();
            self.stored[(sum as usize + 8) / 16 % LIGHT_STEPS]
        };
        let alpha: u32 = taps.iter().map(|tap| u32::from(tap[3])).sum();
        [channel(0), channel(1), channel(2), ((alpha + 2) / 4) as u8]
    }
}
