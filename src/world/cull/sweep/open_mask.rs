//! One face of the cube around the eye, at one bit a pixel: set where a ray may still pass.
//!
//! Pixel (x, y) looks along `u = x / 128 - 1` and `v = y / 128 - 1` at a depth of 1.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Bytes, Select, Simd, SimdBase, SimdFloat, SimdInt, SimdMask, f32x16, u16x16, u32x8, u64x4};
use glam::Vec4;

use crate::world::blocks::face::Face;
use crate::world::cull::frustum::Frustum;
use crate::world::store::slices::SLICE_AXES;

pub(crate) const SIDE: usize = 256;
pub(crate) const HALF: f64 = SIDE as f64 / 2.0;
/// In pixels. Far more than `f32` loses, and too little to change what is culled.
pub(crate) const ROUNDING: f32 = 0.02;

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Row(pub [u64; 4]);

impl Row {
    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S) -> u64x4<S> {
        u64x4::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub(crate) fn close<S: Simd>(&mut self, simd: S, pixels: u64x4<S>) {
        self.0 = (self.load(simd) & !pixels).to_array();
    }

    pub(crate) fn has(&self, x: usize) -> bool {
        self.0[x / 64] >> (x % 64) & 1 != 0
    }
}

/// A rectangle, by how many pixels it leaves of the mask to its left, below it, to its right and above it.
#[derive(Clone, Copy)]
pub(crate) struct Pixels(pub [i32; 4]);

impl Pixels {
    /// Its least x and y, and then one past the greatest.
    #[inline(always)]
    pub(crate) fn sides(self) -> [usize; 4] {
        let [left, below, right, above] = self.0.map(|cut| cut as u32 as usize);
        [left, below, SIDE - right, SIDE - above]
    }

    #[inline(always)]
    pub(crate) fn columns<S: Simd>(self, simd: S) -> u64x4<S> {
        span(simd, self.0[0], self.0[2])
    }
}

#[repr(C, align(64))]
pub(crate) struct OpenMask {
    pub rows: [Row; SIDE],
    /// No row outside these is open.
    pub live: Range<usize>,
    /// No column outside these is open.
    pub columns: Row,
    /// From the first of those to the last.
    pub across: Range<usize>,
}

impl Default for OpenMask {
    #[inline(always)]
    fn default() -> Self {
        Self { rows: [Row::default(); SIDE], live: 0..0, columns: Row::default(), across: 0..0 }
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
        // A level edge becomes one so nearly level that it keeps or empties whole rows.
        let slopes = -1.0 / normals[u].abs().max(Vec4::splat(1e-20)).copysign(normals[u]);
        let lanes = f32x16::from_fn(simd, |lane| lane as f32);
        let mut first_live = SIDE;
        let mut end_live = 0;
        for (rows, first) in self.rows.as_chunks_mut::<16>().0.iter_mut().zip((0..SIDE).step_by(16)) {
            let mut left = f32x16::splat(simd, 0.0);
            let mut right = f32x16::splat(simd, SIDE as f32);
            for plane in 0..4 {
                let slope = slopes[plane];
                let crossing = ((lanes + first as f32) * normals[v][plane] + c[plane]) * slope;
                if slope < 0.0 {
                    left = left.max(crossing.ceil());
                } else {
                    right = right.min(crossing + 1.0);
                }
            }
            let left = simd.cvt_i32_f32x16(left.min(SIDE as f32));
            let right = simd.cvt_i32_f32x16(right.max(0.0));
            let open_rows = left.simd_lt(right).to_bitmask();
            if open_rows == 0 {
                *rows = [Row::default(); 16];
                continue;
            }
            first_live = first_live.min(first + open_rows.trailing_zeros() as usize);
            end_live = first + open_rows.ilog2() as usize + 1;
            for ((row, left), right) in rows.iter_mut().zip(left.to_array()).zip((-right + SIDE as i32).to_array()) {
                row.0 = span(simd, left, right).to_array();
            }
        }
        self.live = first_live..end_live;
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

    /// Draws [`Self::columns`] and [`Self::across`] in around what is open. Returns whether anything is.
    #[inline(always)]
    pub(crate) fn narrow<S: Simd>(&mut self, simd: S) -> bool {
        let mut any = u64x4::splat(simd, 0);
        for [first, second, third, fourth] in &self.rows.as_chunks().0[self.live.start / 4..self.live.end.div_ceil(4)] {
            any |= first.load(simd) | second.load(simd) | third.load(simd) | fourth.load(simd);
        }
        self.columns.0 = any.to_array();
        let words = self.columns.0;
        let used = any.simd_ne(0).to_bitmask();
        let Some(last) = used.checked_ilog2().map(|word| word as usize % 4) else { return false };
        let first = used.trailing_zeros() as usize % 4;
        self.across =
            first * 64 + words[first].trailing_zeros() as usize..(last + 1) * 64 - words[last].leading_zeros() as usize;
        true
    }

    /// No pixel outside these is open.
    #[inline(always)]
    pub(crate) fn extent(&self) -> Pixels {
        Pixels([self.across.start, self.live.start, SIDE - self.across.end, SIDE - self.live.end].map(|cut| cut as i32))
    }

    /// Whether any of these pixels is open. There must be some.
    #[inline(always)]
    pub(crate) fn meets<S: Simd>(&self, simd: S, pixels: Pixels) -> bool {
        let [_, bottom, _, top] = pixels.sides();
        let columns = pixels.columns(simd);
        let highest = (top - 1) % SIDE;
        // If any is, one is nearly always in the top row, towards the sky.
        if !is_empty(self.rows[highest].load(simd) & columns) {
            return true;
        }
        for row in &self.rows[bottom..highest] {
            if !is_empty(row.load(simd) & columns) {
                return true;
            }
        }
        false
    }
}

#[inline(always)]
pub(crate) fn is_empty<S: Simd>(pixels: u64x4<S>) -> bool {
    pixels.simd_eq(0).all_true()
}

/// A row without this many pixels at its left and at its right. A table of these would be a cache miss for most.
#[inline(always)]
fn span<S: Simd>(simd: S, left: i32, right: i32) -> u64x4<S> {
    let all = u32x8::splat(simd, u32::MAX);
    let none = u32x8::splat(simd, 0);
    let cut_left = beyond(simd, left as u32, u32x8::from_fn(simd, |word| 32 * word as u32));
    let cut_right = beyond(simd, right as u32, u32x8::from_fn(simd, |word| 32 * (7 - word as u32)));
    (cut_left.simd_lt(32).select(all << cut_left, none) & cut_right.simd_lt(32).select(all >> cut_right, none))
        .bitcast()
}

/// By how much a count of pixels is more than each of `starts`, if at all.
#[inline(always)]
fn beyond<S: Simd>(simd: S, count: u32, starts: u32x8<S>) -> u32x8<S> {
    // Only narrow lanes have an instruction for it.
    u32x8::splat(simd, count).bitcast::<u16x16<S>>().saturating_sub(starts.bitcast::<u16x16<S>>()).bitcast()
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
        assert!(dispatch!(Level::new(), simd => mask.narrow(simd)));
        assert_eq!(mask.extent().sides(), [70, 10, 201, 21]);

        mask.rows = [Row::default(); SIDE];
        dispatch!(Level::new(), simd => mask.trim(simd));
        assert_eq!(mask.live.start, mask.live.end);
        assert!(!dispatch!(Level::new(), simd => mask.narrow(simd)));
    }
}
