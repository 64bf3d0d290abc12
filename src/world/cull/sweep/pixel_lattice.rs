//! Where the mask's pixels fall on a plane of blocks. It is in fixed point, so that stepping from pixel
//! to pixel is exact and a pixel's block is a shift away.

use std::ops::Range;

use glam::{DVec2, I64Vec2};

use super::open_mask::{HALF, ROUNDING};

/// Bits after the point.
pub(crate) const FRACTION: u32 = 32;
const BLOCK: f64 = (1_u64 << FRACTION) as f64;
/// Covers what a step's rounding adds up to across the mask, when it is cut to 26 bits after the point.
const LEAST_MARGIN: i64 = 1 << (FRACTION - 17);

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
        // Only planes in front of the eye are asked for, and unsigned division is quicker.
        let step = (depth as u64 / HALF as u64) as i64;
        let margin = (step as u64 / ROUNDING.recip() as u64) as i64 + LEAST_MARGIN;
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

    /// The same in bytes of a line that has been halved this often.
    #[inline(always)]
    pub(crate) fn halved(&self, halvings: u32) -> Self {
        Self { origin: self.origin >> halvings, step: self.step >> halvings, margins: self.margins >> halvings }
    }

    /// The bands of eight rows of blocks that some rows of pixels lie over. None may be below the first.
    #[inline(always)]
    pub(crate) fn bands_under(&self, rows: Range<usize>) -> Range<usize> {
        let [lowest, _] = self.edges_of(rows.start);
        let [_, highest] = self.edges_of(rows.end - 1);
        let band_at = |place: i64| (place as u64 >> FRACTION) as usize / 8;
        band_at(lowest)..band_at(highest) + 1
    }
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
