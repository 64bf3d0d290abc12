//! The pixels of a mask that a patch of blocks touches.

use fearless_simd::{Simd, SimdBase, SimdFloat, f32x4};

use super::open_mask::{HALF, OpenMask, Pixels, ROUNDING, SIDE};
use crate::world::cull::frustum::MARGIN;
use crate::world::store::slices::Patch;

/// A section's lowest corner from the eye, ready to be added to the sides of its patches.
#[derive(Clone, Copy)]
pub(crate) struct Corner([f32; 4]);

/// The far sides of a patch are mirrored, so that all four are a least value.
const MIRROR: [f32; 4] = [1.0, 1.0, -1.0, -1.0];

impl Corner {
    #[inline(always)]
    pub(crate) fn new(u: f32, v: f32) -> Self {
        Self([u, v, -u, -v].map(|side| side - MARGIN))
    }
}

/// Projects patches that lie between two depths onto the live rows of a mask.
pub(crate) struct PatchProjector {
    /// Pixels to a block at each.
    scales: [f32; 2],
    /// How many pixels are cut off each side.
    cuts: [f32; 4],
}

impl PatchProjector {
    #[inline(always)]
    pub(crate) fn new(near: f64, far: f64, open: &OpenMask) -> Self {
        // What reaches the eye's own depth spreads over the whole of its side of the mask.
        let depths = [near - f64::from(MARGIN), far + f64::from(MARGIN)];
        Self {
            scales: depths.map(|depth| HALF as f32 / (depth as f32).max(1e-9)),
            cuts: [0, open.live.start as i32, 0, (SIDE - open.live.end) as i32].map(|cut| cut as f32),
        }
    }

    /// Every pixel that a patch touches.
    #[inline(always)]
    pub(crate) fn pixels<S: Simd>(&self, simd: S, corner: Corner, patch: Patch) -> Pixels {
        let sides = f32x4::load_array(simd, patch.map(f32::from)).mul_add(MIRROR, corner.0);
        let centre = HALF as f32 - ROUNDING;
        let least = sides.mul_add(self.scales[0], centre).min(sides.mul_add(self.scales[1], centre));
        let cut = simd.cvt_i32_f32x4(least.max(self.cuts).min(SIDE as f32));
        let [left, bottom, right, top] = cut.to_array().map(|side| side as u32 as usize);
        [left, bottom, SIDE - right, SIDE - top]
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn a_patch_touches_a_pixel_that_it_misses_only_by_rounding() {
        // At this depth a block is a pixel, and the patch starts 0.04 into pixels 130 and 131.
        let projector = PatchProjector::new(HALF, HALF, &OpenMask { live: 0..SIDE, ..OpenMask::default() });
        let pixels = dispatch!(Level::new(), simd => projector.pixels(simd, Corner::new(0.04, 0.04), [2, 3, 6, 9]));
        assert_eq!(pixels, [129, 130, 135, 138]);
    }
}
