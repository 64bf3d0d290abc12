//! Scaling rows of blocks up the mask, once they have been scaled across it.

use fearless_simd::{Simd, SimdBase, SimdMask, u32x16, u64x4};

use super::open_mask::{HALF, Row, is_empty};
use super::pixel_lattice::{FRACTION, PixelLattice};

const BLOCK_ROWS: usize = 64;
/// Bits after the point, of a height above the lowest row of blocks. All the rows just fit in 32 bits.
const HEIGHT_FRACTION: u32 = 32 - BLOCK_ROWS.ilog2();
const WORDS_A_ROW: usize = 4;

/// For some rows of blocks, the pixels whose whole width each covers.
#[repr(align(64))]
pub(crate) struct Covered(
    /// The last is spare, so that a read from any word that a byte can name needs no check.
    [Row; BLOCK_ROWS + 1],
);

impl Covered {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self([Row::default(); BLOCK_ROWS + 1])
    }

    /// How many rows of the mask are sure to lie over no more blocks than it holds, up to this depth.
    #[inline(always)]
    pub(crate) fn pixel_rows(far: f64) -> usize {
        // Their blocks can start and end anywhere in a band of eight.
        ((BLOCK_ROWS - 16) as f64 * HALF / far.max(1.0)) as usize
    }

    /// Room for this many bands.
    #[inline(always)]
    pub(crate) fn bands(&mut self, count: usize) -> &mut [[Row; 8]] {
        &mut self.0.as_chunks_mut().0[..count]
    }

    /// Closes those of `columns` that every row of blocks under them covers. `rows` start at row `first`, which lies
    /// over the first band.
    #[inline(always)]
    pub(crate) fn close<S: Simd>(
        &self,
        simd: S,
        rows: &mut [Row],
        first: usize,
        lattice: &PixelLattice,
        columns: &Row,
    ) {
        let columns = columns.load(simd);
        let [bottom, _] = lattice.edges_of(first);
        let bottom = bottom & ((8 << FRACTION) - 1);
        let highest = bottom + lattice.step * rows.len() as i64 + lattice.margins;
        // What made the plane this high is often out of view, or covers no whole pixel.
        let mut top = (highest >> FRACTION) as usize % BLOCK_ROWS + 1;
        while is_empty(self.0[top - 1].load(simd) & columns) {
            top -= 1;
            if top == 0 {
                return;
            }
        }

        // The lattice's least margin covers what this rounds off.
        let height = |place: i64| (place >> (FRACTION - HEIGHT_FRACTION)) as u32;
        let pixel = height(lattice.step + lattice.margins);
        let mut lows = u32x16::from_fn(simd, |row| row as u32) * height(lattice.step) + height(bottom);
        for rows in rows.chunks_mut(16) {
            let highs = lows + pixel;
            let below_top = (highs >> HEIGHT_FRACTION).simd_lt(top as u32).to_bitmask().trailing_ones() as usize;
            let spans = [first_words(lows), first_words(highs)];
            let count = below_top.min(rows.len());
            let rows = rows[..count].iter_mut().zip(spans[0].iter().copied().zip(spans[1].iter().copied()));
            if pixel < 1 << HEIGHT_FRACTION {
                for (row, (low, high)) in rows {
                    row.close(simd, columns & self.row_at(simd, low) & self.row_at(simd, high));
                }
            } else {
                for (row, (low, high)) in rows {
                    let mut closed = columns;
                    for word in (low..high + 1).step_by(WORDS_A_ROW) {
                        closed &= self.row_at(simd, word);
                    }
                    row.close(simd, closed);
                }
            }
            if below_top < 16 {
                return;
            }
            lows += height(lattice.step).wrapping_mul(16);
        }
    }

    #[inline(always)]
    fn row_at<S: Simd>(&self, simd: S, word: u32) -> u64x4<S> {
        let words: &[u64] = bytemuck::cast_slice(&self.0);
        u64x4::from_slice(simd, &words[usize::from(word as u8)..][..WORDS_A_ROW])
    }
}

/// Where the rows of blocks at these heights start, in words, which a processor can use as they are.
#[inline(always)]
fn first_words<S: Simd>(heights: u32x16<S>) -> [u32; 16] {
    (heights >> HEIGHT_FRACTION << WORDS_A_ROW.ilog2()).to_array()
}
