//! The pixels of a mask that patches of blocks touch, sixteen patches at a time.

use fearless_simd::{Bytes, Simd, SimdBase, SimdFloat, SimdMask, f32x16, i32x16, u32x16};

use super::open_mask::{HALF, OpenMask, Pixels, ROUNDING, SIDE};
use crate::support::bits::set_bits;
use crate::world::cull::frustum::MARGIN;

/// Projects patches that lie between two depths onto the part of a mask that is still open.
pub(crate) struct PatchProjector {
    /// Pixels to a block at each.
    scales: [f32; 2],
    open: Pixels,
}

pub(crate) struct Projected {
    /// Each side of [`Pixels`], with a lane for each patch.
    sides: [[i32; 16]; 4],
    /// A bit for each patch that touches any.
    touching: u16,
}

impl PatchProjector {
    #[inline(always)]
    pub(crate) fn new(near: f64, far: f64, open: &OpenMask) -> Self {
        // What reaches the eye's own depth spreads over the whole of its side of the mask.
        let depths = [near - f64::from(MARGIN), far + f64::from(MARGIN)];
        Self { scales: depths.map(|depth| HALF as f32 / (depth as f32).max(1e-9)), open: open.extent() }
    }

    /// `patches` have a patch in the low half of each lane. `u` and `v` are their sections' lowest corners, from the eye.
    #[inline(always)]
    pub(crate) fn project<S: Simd>(&self, simd: S, patches: u32x16<S>, [u, v]: [f32x16<S>; 2]) -> Projected {
        // The far sides are mirrored, so that all four are a least value. A patch ends a block past its last.
        let Pixels(open) = self.open;
        let left = self.cut(simd, blocks(simd, patches, 0, 1.0, u - MARGIN), open[0]);
        let below = self.cut(simd, blocks(simd, patches, 8, 1.0, v - MARGIN), open[1]);
        let right = self.cut(simd, blocks(simd, patches, 4, -1.0, -1.0 - MARGIN - u), open[2]);
        let above = self.cut(simd, blocks(simd, patches, 12, -1.0, -1.0 - MARGIN - v), open[3]);
        Projected {
            sides: [left.to_array(), below.to_array(), right.to_array(), above.to_array()],
            touching: (left + right).max(below + above).simd_lt(SIDE as i32).to_bitmask() as u16,
        }
    }

    /// How many pixels lie wholly before a side, and at least `closed`.
    #[inline(always)]
    fn cut<S: Simd>(&self, simd: S, side: f32x16<S>, closed: i32) -> i32x16<S> {
        let centre = HALF as f32 - ROUNDING;
        let least = side.mul_add(self.scales[0], centre).min(side.mul_add(self.scales[1], centre));
        simd.cvt_i32_f32x16(least.max(closed as f32).min(SIDE as f32))
    }
}

/// The four bits of each patch from `first_bit` on, times `sign`, plus `corner`.
#[inline(always)]
fn blocks<S: Simd>(simd: S, patches: u32x16<S>, first_bit: u32, sign: f32, corner: f32x16<S>) -> f32x16<S> {
    simd.cvt_f32_i32x16((patches & (15 << first_bit)).bitcast()).mul_add(sign / (1 << first_bit) as f32, corner)
}

impl Projected {
    /// Those of the `wanted` lanes that touch any pixels, each with its pixels.
    #[inline(always)]
    pub(crate) fn touching(&self, wanted: u16) -> impl Iterator<Item = (usize, Pixels)> {
        set_bits(self.touching & wanted)
            .map(|lane| (lane, Pixels([0, 1, 2, 3].map(|side| self.sides[side][lane % 16]))))
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::world::store::patch::Patch;

    #[test]
    fn a_patch_touches_a_pixel_that_it_misses_only_by_rounding() {
        // At this depth a block is a pixel, and the patch starts 0.04 into pixels 130 and 131.
        let projector =
            PatchProjector::new(HALF, HALF, &OpenMask { live: 0..SIDE, across: 0..SIDE, ..OpenMask::default() });
        let patch = Patch::new([2, 5], [3, 8]);
        let projected = dispatch!(Level::new(), simd => {
            projector.project(simd, u32x16::splat(simd, patch.0.into()), [f32x16::splat(simd, 0.04); 2])
        });
        let sides: Vec<_> = projected.touching(1).map(|(_, pixels)| pixels.sides()).collect();
        assert_eq!(sides, [[129, 130, 135, 138]]);
    }
}
