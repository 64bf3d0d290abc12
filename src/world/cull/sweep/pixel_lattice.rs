//! Where the mask's pixels fall on a plane of blocks. It is in fixed point, so that stepping from pixel
//! to pixel is exact and a pixel's block is a shift away.

use glam::{DVec2, I64Vec2};

use super::open_mask::{HALF, ROUNDING};

/// Bits after the point.
pub(crate) const FRACTION: u32 = 32;
const BLOCK: f64 = (1_u64 << FRACTION) as f64;
/// A millionth of a block, which covers what a step's rounding adds up to across the mask.
const LEAST_MARGIN: i64 = 1 << (FRACTION - 20);

/// The eye as a layer of sections sees it.
#[derive(Clone, Copy, Default)]
pub(crate) struct LayerEye {
    /// From the lowest corner of the first section.
    eye: I64Vec2,
    /// The depth of the first plane.
    near: i64,
}

pub(crate) struct PixelLattice {
    /// The lowest corner of the first pixel, margin included.
    pub origin: I64Vec2,
    /// From one pixel to the next.
    pub step: i64,
    /// Those on both sides of a pixel, together.
    pub margins: i64,
}

impl LayerEye {
    #[inline(always)]
    pub(crate) fn new(eye: DVec2, near: f64) -> Self {
        Self { eye: (eye * BLOCK).as_i64vec2(), near: (near * BLOCK) as i64 }
    }

    #[inline(always)]
    pub(crate) fn lattice(self, plane: usize) -> PixelLattice {
        let depth = self.near + ((plane as i64) << FRACTION);
        let step = depth / HALF as i64;
        let margin = step / ROUNDING.recip() as i64 + LEAST_MARGIN;
        PixelLattice { origin: self.eye - depth - margin, step, margins: 2 * margin }
    }
}

impl PixelLattice {
    /// The lower and the upper edge of a row of pixels, margins included.
    #[inline(always)]
    pub(crate) fn edges_of(&self, row: usize) -> [i64; 2] {
        let low = self.origin.y + self.step * row as i64;
        [low, low + self.step + self.margins]
    }
}

/// The block that a place is in, which must not be negative.
#[inline(always)]
pub(crate) fn block_at(place: i64) -> usize {
    (place as u64 >> FRACTION) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rows_edges_have_a_margin_on_both_sides() {
        let lattice = LayerEye::new(DVec2::new(100.3, 200.7), 37.25).lattice(3);
        let pixel = 40.25 / 128.0;
        for row in [0, 127, 255] {
            let exact_low = 200.7 + (row as f64 - 128.0) * pixel;
            let [low, high] = lattice.edges_of(row).map(|edge| edge as f64 / BLOCK);
            for margin in [exact_low - low, high - (exact_low + pixel)] {
                assert!((0.01..0.03).contains(&(margin / pixel)), "{margin} in row {row}");
            }
        }
    }
}
