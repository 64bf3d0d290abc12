//! One face of the cube around the eye, at one bit a pixel: set where a ray may still pass.
//!
//! Pixel (x, y) looks along `u = x / 128 - 1` and `v = y / 128 - 1` at a depth of 1.

use std::ops::Range;

use fearless_simd::{Simd, SimdBase, SimdFloat, SimdMask, f32x16, u64x4, u64x8};

use crate::world::blocks::face::Face;
use crate::world::cull::frustum::Frustum;
use crate::world::store::slices::SLICE_AXES;

pub(crate) const SIDE: usize = 256;
pub(crate) const HALF: f64 = SIDE as f64 / 2.0;
/// In pixels. Far more than `f32` loses, and too little to change what is culled.
pub(crate) const ROUNDING: f32 = 0.02;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(32))]
pub(crate) struct Row(pub [u64; 4]);

/// For each x, the row with every pixel from there on.
static FROM: [Row; SIDE + 1] = {
    let mut rows = [Row([0; 4]); SIDE + 1];
    let mut bit = SIDE;
    while bit > 0 {
        bit -= 1;
        rows[bit] = rows[bit + 1];
        rows[bit].0[bit / 64] |= 1 << (bit % 64);
    }
    rows
};

impl Row {
    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S) -> u64x4<S> {
        u64x4::load_array_ref(simd, &self.0)
    }

    pub(crate) fn has(&self, x: usize) -> bool {
        self.0[x / 64] >> (x % 64) & 1 != 0
    }
}

/// The least x and y of a rectangle of pixels, and then one past the greatest.
pub(crate) type Pixels = [usize; 4];

pub(crate) struct OpenMask {
    pub rows: [Row; SIDE],
    /// No row outside these is open.
    pub live: Range<usize>,
    /// No column outside these is open.
    pub columns: Row,
}

impl Default for OpenMask {
    fn default() -> Self {
        Self { rows: [Row::default(); SIDE], live: 0..0, columns: Row::default() }
    }
}

impl OpenMask {
    /// Opens the pixels of a face that the frustum touches. Returns whether there are any.
    #[inline(always)]
    pub(crate) fn open_to<S: Simd>(&mut self, simd: S, face: Face, frustum: &Frustum) -> bool {
        let normals = frustum.normals;
        let [u, v] = SLICE_AXES[face.axis];
        let at_centre = normals[face.axis] * if face.is_positive { HALF as f32 } else { -HALF as f32 };
        let leaning = normals[u].abs() + normals[v].abs();
        if (at_centre + leaning * (HALF as f32 + 1.0)).min_element() < 0.0 {
            return false;
        }
        // Pixel (x, y) touches a plane's inner side if `ax + by + c >= 0`.
        let c = at_centre + (normals[u] + normals[v]) * (0.5 - HALF as f32) + leaning * (0.5 + ROUNDING);
        let lanes = f32x16::from_fn(simd, |lane| lane as f32);
        for (rows, first) in self.rows.as_chunks_mut::<16>().0.iter_mut().zip((0..).step_by(16)) {
            let mut left = f32x16::splat(simd, 0.0);
            let mut right = f32x16::splat(simd, SIDE as f32);
            for plane in 0..4 {
                // A level edge becomes one so nearly level that it keeps or empties whole rows.
                let slope = -1.0 / normals[u][plane].abs().max(1e-20).copysign(normals[u][plane]);
                let crossing = ((lanes + first as f32) * normals[v][plane] + c[plane]) * slope;
                if slope < 0.0 {
                    left = left.max(crossing.ceil());
                } else {
                    right = right.min(crossing + 1.0);
                }
            }
            let left = simd.cvt_i32_f32x16(left.min(SIDE as f32)).to_array();
            let right = simd.cvt_i32_f32x16(right.max(0.0)).to_array();
            for lane in 0..16 {
                rows[lane].0 = span(simd, left[lane] as usize, right[lane] as usize).to_array();
            }
        }
        self.live = 0..SIDE;
        self.trim(simd);
        !self.live.is_empty()
    }

    /// Drops closed rows from both ends of [`Self::live`].
    #[inline(always)]
    pub(crate) fn trim<S: Simd>(&mut self, simd: S) {
        let Range { mut start, mut end } = self.live;
        while start < end && is_empty(self.rows[start % SIDE].load(simd)) {
            start += 1;
        }
        while start < end && is_empty(self.rows[(end - 1) % SIDE].load(simd)) {
            end -= 1;
        }
        self.live = start..end;
    }

    /// The columns and rows around all that is open, if anything is.
    #[inline(always)]
    pub(crate) fn bounds<S: Simd>(&mut self, simd: S) -> Option<[Range<usize>; 2]> {
        let mut any = u64x8::splat(simd, 0);
        for rows in &self.rows.as_chunks::<4>().0[self.live.start / 4..self.live.end.div_ceil(4)] {
            any |= simd.combine_u64x4(rows[0].load(simd), rows[1].load(simd))
                | simd.combine_u64x4(rows[2].load(simd), rows[3].load(simd));
        }
        let (even, odd) = simd.split_u64x8(any);
        self.columns.0 = (even | odd).to_array();
        let words = self.columns.0;
        let first = words.iter().position(|word| *word != 0)?;
        let last = words.iter().rposition(|word| *word != 0)?;
        let left = first * 64 + words[first].trailing_zeros() as usize;
        let right = last * 64 + words[last].ilog2() as usize + 1;
        Some([left..right, self.live.clone()])
    }

    /// Those of these pixels' columns that may be open.
    #[inline(always)]
    pub(crate) fn columns_of<S: Simd>(&self, simd: S, [left, _, right, _]: Pixels) -> u64x4<S> {
        self.columns.load(simd) & span(simd, left, right)
    }

    /// Whether any of these pixels is open. It looks from the top, where the sky is.
    #[inline(always)]
    pub(crate) fn meets<S: Simd>(&self, simd: S, pixels: Pixels) -> bool {
        let [_, bottom, _, mut top] = pixels;
        let columns = self.columns_of(simd, pixels);
        if is_empty(columns) {
            return false;
        }
        while top > bottom {
            let mut any = u64x4::splat(simd, 0);
            for down in 1..=4 {
                any |= self.rows[((top as isize - down).max(bottom as isize)) as usize % SIDE].load(simd);
            }
            if !is_empty(any & columns) {
                return true;
            }
            top = top.saturating_sub(4);
        }
        false
    }
}

#[inline(always)]
pub(crate) fn is_empty<S: Simd>(pixels: u64x4<S>) -> bool {
    pixels.simd_eq(0).all_true()
}

#[inline(always)]
fn span<S: Simd>(simd: S, left: usize, right: usize) -> u64x4<S> {
    FROM[left].load(simd) & !FROM[right].load(simd)
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn the_bounds_close_in_on_the_open_pixels() {
        let mut mask = OpenMask { live: 0..SIDE, ..OpenMask::default() };
        mask.rows[10].0[1] = 1 << 6;
        mask.rows[20].0[3] = 1 << 8;
        assert!(mask.rows[10].has(70) && !mask.rows[10].has(71));

        dispatch!(Level::new(), simd => mask.trim(simd));
        assert_eq!(dispatch!(Level::new(), simd => mask.bounds(simd)), Some([70..201, 10..21]));

        mask.rows = [Row::default(); SIDE];
        dispatch!(Level::new(), simd => mask.trim(simd));
        assert_eq!(mask.live.start, mask.live.end);
    }
}
