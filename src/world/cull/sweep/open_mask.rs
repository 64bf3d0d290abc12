//! One face of the cube around the eye, at one bit a pixel: set where a ray may still pass.
//!
//! Pixel (x, y) looks along `u = x / 128 - 1` and `v = y / 128 - 1` at a depth of 1.

use std::ops::Range;

use fearless_simd::{Simd, SimdBase, SimdFloat, SimdMask, f32x4, f32x16, u64x4};

use crate::world::cull::frustum::{Frustum, MARGIN};
use crate::world::neighbourhood::Face;
use crate::world::slices::{Patch, SLICE_AXES};

pub const SIDE: usize = 256;
pub const HALF: f64 = SIDE as f64 / 2.0;
/// In pixels. Far more than `f32` loses, and too little to change what is culled.
pub const ROUNDING: f32 = 0.02;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(32))]
pub struct Row(pub [u64; 4]);

/// For each x, the row with every pixel from there on.
static FROM: [Row; SIDE + 1] = {
    let (mut rows, mut bit) = ([Row([0; 4]); SIDE + 1], SIDE);
    while bit > 0 {
        bit -= 1;
        rows[bit] = rows[bit + 1];
        rows[bit].0[bit / 64] |= 1 << (bit % 64);
    }
    rows
};

impl Row {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u64x4<S> {
        u64x4::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.0[0] | self.0[1] | self.0[2] | self.0[3] == 0
    }

    pub fn has(&self, x: usize) -> bool {
        self.0[x / 64] >> (x % 64) & 1 != 0
    }
}

/// The least x and y of a rectangle of pixels, and then one past the greatest.
pub type Pixels = [usize; 4];

pub struct OpenMask {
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
    pub fn open_to<S: Simd>(&mut self, simd: S, face: Face, frustum: &Frustum) -> bool {
        let (normals, [u, v]) = (frustum.normals, SLICE_AXES[face.axis]);
        let at_centre = normals[face.axis] * if face.is_positive { HALF as f32 } else { -HALF as f32 };
        let leaning = normals[u].abs() + normals[v].abs();
        if (at_centre + leaning * (HALF as f32 + 1.0)).min_element() < 0.0 {
            return false;
        }
        // Pixel (x, y) touches a plane's inner side if `ax + by + c >= 0`.
        let c = at_centre + (normals[u] + normals[v]) * (0.5 - HALF as f32) + leaning * (0.5 + ROUNDING);
        let lanes = f32x16::from_fn(simd, |lane| lane as f32);
        for (rows, first) in self.rows.as_chunks_mut::<16>().0.iter_mut().zip((0..).step_by(16)) {
            let (mut left, mut right) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, SIDE as f32));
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
        self.trim();
        !self.live.is_empty()
    }

    /// Drops closed rows from both ends of [`Self::live`].
    #[inline(always)]
    pub fn trim(&mut self) {
        while !self.live.is_empty() && self.rows[self.live.start].is_empty() {
            self.live.start += 1;
        }
        while !self.live.is_empty() && self.rows[self.live.end - 1].is_empty() {
            self.live.end -= 1;
        }
    }

    /// The columns and rows around all that is open, if anything is.
    #[inline(always)]
    pub fn bounds<S: Simd>(&mut self, simd: S) -> Option<[Range<usize>; 2]> {
        self.columns.0 = self.union(simd, self.live.clone()).to_array();
        let words = self.columns.0;
        let [first, last] = [words.iter().position(|word| *word != 0)?, words.iter().rposition(|word| *word != 0)?];
        let columns = first * 64 + words[first].trailing_zeros() as usize..last * 64 + words[last].ilog2() as usize + 1;
        Some([columns, self.live.clone()])
    }

    /// Whether any of these pixels is open.
    #[inline(always)]
    pub fn meets<S: Simd>(&self, simd: S, [left, bottom, right, top]: Pixels) -> bool {
        let rows = self.union(simd, bottom.max(self.live.start)..top.min(self.live.end));
        !(rows & span(simd, left, right)).simd_eq(0).all_true()
    }

    #[inline(always)]
    fn union<S: Simd>(&self, simd: S, rows: Range<usize>) -> u64x4<S> {
        let mut any = u64x4::splat(simd, 0);
        for row in self.rows.get(rows).unwrap_or_default() {
            any |= row.load(simd);
        }
        any
    }
}

#[inline(always)]
fn span<S: Simd>(simd: S, left: usize, right: usize) -> u64x4<S> {
    FROM[left].load(simd) & !FROM[right].load(simd)
}

/// Projects patches that lie between two depths.
pub struct Window {
    /// Pixels to a block at each.
    scales: [f32; 2],
}

impl Window {
    #[inline(always)]
    pub fn new(near: f64, far: f64) -> Self {
        // What reaches the eye's own depth spreads over the whole of its side of the mask.
        let depths = [near - f64::from(MARGIN), far + f64::from(MARGIN)];
        Self { scales: depths.map(|depth| (HALF / depth.max(1e-9)) as f32) }
    }

    /// Every pixel that a patch touches. `corner` is its section's, from the eye.
    #[inline(always)]
    pub fn pixels<S: Simd>(&self, simd: S, [u, v]: [f32; 2], patch: Patch) -> Pixels {
        // The far sides are mirrored, so that all four are a least value.
        let sides = f32x4::load_array(simd, patch.map(f32::from)) + f32x4::load_array(simd, [u, v, u, v]);
        let sides = sides * f32x4::load_array(simd, [1.0, 1.0, -1.0, -1.0]) - MARGIN;
        let least = (sides * self.scales[0]).min(sides * self.scales[1]) + (HALF as f32 - ROUNDING);
        let [left, bottom, right, top] = simd.cvt_i32_f32x4(least.max(0.0).min(SIDE as f32)).to_array();
        [left as usize, bottom as usize, SIDE - right as usize, SIDE - top as usize]
    }
}
