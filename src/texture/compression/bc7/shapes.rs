//! Guessing how a block is best split between two lines: into two subsets of texels, or by taking one channel apart.

use fearless_simd::prelude::*;

use super::line::{Scatter, dot, minus};
use super::{Lanes, TEXELS};

/// What is left of the scatter along a line, once it is cut into a few steps.
const LEFT_ALONG_LINE: f32 = 1.0 / 128.0;

/// One of the format's ways to split a block in two.
#[derive(Clone, Copy)]
pub(super) struct Partition {
    /// A bit for each texel of the second subset.
    second: u16,
    /// The texel of the second subset whose index is stored without its top bit.
    pub anchor: usize,
}

impl Partition {
    pub(super) fn subset_of(self, texel: usize) -> usize {
        usize::from(self.second >> texel & 1)
    }
}

pub(super) const PARTITIONS: [Partition; 64] = {
    const SECONDS: [u16; 64] = [
        0xcccc, 0x8888, 0xeeee, 0xecc8, 0xc880, 0xfeec, 0xfec8, 0xec80, 0xc800, 0xffec, 0xfe80, 0xe800, 0xffe8, 0xff00,
        0xfff0, 0xf000, 0xf710, 0x008e, 0x7100, 0x08ce, 0x008c, 0x7310, 0x3100, 0x8cce, 0x088c, 0x3110, 0x6666, 0x366c,
        0x17e8, 0x0ff0, 0x718e, 0x399c, 0xaaaa, 0xf0f0, 0x5a5a, 0x33cc, 0x3c3c, 0x55aa, 0x9696, 0xa55a, 0x73ce, 0x13c8,
        0x324c, 0x3bdc, 0x6996, 0xc33c, 0x9966, 0x0660, 0x0272, 0x04e4, 0x4e40, 0x2720, 0xc936, 0x936c, 0x39c6, 0x639c,
        0x9336, 0x9cc6, 0x817e, 0xe718, 0xccf0, 0x0fcc, 0x7744, 0xee22,
    ];
    const ANCHORS: [usize; 64] = [
        15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 2, 8, 2, 2, 8, 8, 15, 2, 8, 2, 2, 8, 8, 2,
        2, 15, 15, 6, 8, 2, 8, 15, 15, 2, 8, 2, 2, 2, 15, 15, 6, 6, 2, 6, 8, 15, 15, 2, 2, 15, 15, 15, 15, 15, 2, 2,
        15,
    ];
    let mut partitions = [Partition { second: 0, anchor: 0 }; 64];
    let mut index = 0;
    while index < partitions.len() {
        partitions[index] = Partition { second: SECONDS[index], anchor: ANCHORS[index] };
        index += 1;
    }
    partitions
};

/// The sums of x, y, x², y² and xy, for points in a plane.
type Moments<S> = [Lanes<S>; 5];

/// The partition that looks best in the plane in which the texels scatter most.
#[inline(always)]
pub(super) fn likeliest_partition<S: Simd>(
    simd: S,
    texels: &[[Lanes<S>; 4]; TEXELS],
    scatter: &Scatter<S, 4>,
) -> Lanes<S> {
    let zero = Lanes::<S>::splat(simd, 0.0);
    let along = scatter.axis(simd);
    let across = scatter.across(&along).axis(simd);
    let mut moments: [Moments<S>; TEXELS] = [[zero; 5]; TEXELS];
    for (moments, texel) in moments.iter_mut().zip(texels) {
        let offset = minus::<S, 4>(*texel, &scatter.mean);
        let x = dot::<S, 4>(&offset, &along);
        let y = dot::<S, 4>(&offset, &across);
        *moments = [x, y, x * x, y * y, x * y];
    }
    let whole = sum_of::<S>(simd, &moments, u16::MAX);
    let mut best = zero;
    let mut least = Lanes::<S>::splat(simd, f32::MAX);
    for (index, partition) in PARTITIONS.iter().enumerate() {
        let count = partition.second.count_ones() as f32;
        let second = sum_of::<S>(simd, &moments, partition.second);
        let first = minus::<S, 5>(whole, &second);
        let error = error_in_subset::<S>(first, TEXELS as f32 - count) + error_in_subset::<S>(second, count);
        best = error.simd_lt(least).select(Lanes::<S>::splat(simd, index as f32), best);
        least = least.min(error);
    }
    best
}

/// The rotation that takes the most independent colour channel apart: 1 for red, 2 for green and 3 for blue.
#[inline(always)]
pub(super) fn likeliest_rotation<S: Simd>(simd: S, scatter: &Scatter<S, 4>) -> Lanes<S> {
    let products = &scatter.products;
    let mut best = Lanes::<S>::splat(simd, 1.0);
    let mut least = Lanes::<S>::splat(simd, f32::MAX);
    for (apart, [x, y]) in [[1, 2], [0, 2], [0, 1]].into_iter().enumerate() {
        let of_the_others = error_of_line::<S>(products[x][x], products[y][y], products[x][y]);
        let error = of_the_others + products[apart][apart] * LEFT_ALONG_LINE;
        best = error.simd_lt(least).select(Lanes::<S>::splat(simd, apart as f32 + 1.0), best);
        least = least.min(error);
    }
    best
}

/// Over the texels that have a bit in `subset`.
#[inline(always)]
fn sum_of<S: Simd>(simd: S, moments: &[Moments<S>; TEXELS], mut subset: u16) -> Moments<S> {
    let mut sums = [Lanes::<S>::splat(simd, 0.0); 5];
    while subset != 0 {
        for (sum, moment) in sums.iter_mut().zip(&moments[subset.trailing_zeros() as usize]) {
            *sum += *moment;
        }
        subset &= subset - 1;
    }
    sums
}

#[inline(always)]
fn error_in_subset<S: Simd>([x, y, xx, yy, xy]: Moments<S>, count: f32) -> Lanes<S> {
    let mean_x = x * (1.0 / count);
    let mean_y = y * (1.0 / count);
    error_of_line::<S>(xx - x * mean_x, yy - y * mean_y, xy - x * mean_y)
}

/// About the squared error that a line leaves of points in a plane, from the sums of their offsets' products.
#[inline(always)]
fn error_of_line<S: Simd>(xx: Lanes<S>, yy: Lanes<S>, xy: Lanes<S>) -> Lanes<S> {
    let middle = (xx + yy) * 0.5;
    let half_gap = (xx - yy) * 0.5;
    let radius = (half_gap * half_gap + xy * xy).sqrt();
    (middle - radius) + (middle + radius) * LEFT_ALONG_LINE
}
