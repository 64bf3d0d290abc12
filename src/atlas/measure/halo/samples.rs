//! The worst halo among a frame's samples in one level of a tile.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::UVec2;

use super::cells::{Cells, Fractions, HaloByLane};
use super::levels::{Base, Mip, Planes, WIDEST};
use crate::atlas::TexelRect;
use crate::atlas::sampling::footprint::Footprint;

/// What is left under this is rounding.
const LEAST_HALO: f32 = 1e-5;
/// How many cells of level 0 are gathered before they are measured.
const CELLS_PER_BATCH: usize = 256;
const LANE_NUMBERS: [f32; WIDEST] =
    [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0, 11.0, 12.0, 13.0, 14.0, 15.0];

/// The worst halo among some samples.
#[derive(Clone, Copy)]
pub(crate) struct Halo {
    pub as_it_is: f32,
    /// What dilation leaves of it.
    pub dilated: f32,
}

impl Halo {
    pub(crate) const ZERO: Self = Self { as_it_is: 0.0, dilated: 0.0 };

    #[inline(always)]
    pub(crate) fn max(self, other: Self) -> Self {
        Self { as_it_is: self.as_it_is.max(other.as_it_is), dilated: self.dilated.max(other.dilated) }
    }

    pub(crate) fn without_rounding(self) -> Self {
        let significant = |halo: f32| if halo > LEAST_HALO { halo } else { 0.0 };
        Self { as_it_is: significant(self.as_it_is), dilated: significant(self.dilated) }
    }

    /// The worst of these lanes.
    #[inline(always)]
    fn among<S: Simd>(simd: S, worst: &HaloByLane<S>, lanes: S::mask32s) -> Self {
        /// From the scale of a byte times a byte to that of 0 to 1.
        const SCALE: f32 = 1.0 / (255.0 * 255.0);
        let zero = S::f32s::splat(simd, 0.0);
        let as_it_is = lanes.select(worst.as_it_is, zero).reduce_max() * SCALE;
        let dilated = lanes.select(worst.dilated, zero).reduce_max() * SCALE;
        Self { as_it_is, dilated }.without_rounding()
    }
}

/// A frame's samples along one axis.
pub(crate) struct Span {
    /// The cells in which the tile has some, by their first texels from the corner of the tile's window.
    cells: Range<usize>,
    /// Where the frame's first sample is, from the first of those cells.
    first: f32,
    last: f32,
    /// How far between two texels the half-texel grid has a sample.
    middle: f32,
}

impl Span {
    /// `tile` and `corner` are in the level's texels.
    pub(crate) fn across_and_down(footprint: &Footprint, tile: TexelRect, corner: UVec2) -> [Self; 2] {
        let first = footprint.first_sample;
        let last = footprint.last_sample;
        let own = TexelRect { min: first.as_uvec2(), max: last.as_uvec2() + 1 }.within(tile);
        [0, 1].map(|axis| Self {
            cells: (own.min[axis] - corner[axis]) as usize..(own.max[axis] - corner[axis]) as usize,
            first: (first[axis] - f64::from(own.min[axis])) as f32,
            last: (last[axis] - f64::from(own.min[axis])) as f32,
            middle: if footprint.is_nearest { 0.0 } else { 0.5 },
        })
    }

    /// The number of this cell among the span's, in every lane.
    #[inline(always)]
    fn number<S: Simd>(&self, simd: S, cell: usize) -> S::f32s {
        S::f32s::splat(simd, (cell - self.cells.start) as f32)
    }

    /// The numbers of a vector of cells from this one on, and which of them are the span's.
    #[inline(always)]
    fn numbers_from<S: Simd>(&self, simd: S, cell: usize) -> (S::f32s, S::mask32s) {
        let numbers = self.number(simd, cell) + S::f32s::from_slice(simd, &LANE_NUMBERS[..S::f32s::LEN]);
        (numbers, numbers.simd_lt(self.cells.len() as f32))
    }

    /// For the cells with these numbers.
    #[inline(always)]
    fn fractions<S: Simd>(&self, simd: S, numbers: S::f32s) -> Fractions<S> {
        let first = (S::f32s::splat(simd, self.first) - numbers).max(0.0);
        let end = S::f32s::splat(simd, self.last) - numbers;
        let middle = end.min(self.middle).max(first);
        Fractions { first, middle, last: end.simd_lt(1.0).select(end.max(middle), middle) }
    }
}

#[inline(always)]
pub(super) fn worst_in_mip<S: Simd, const IS_SRGB: bool>(simd: S, mip: &Mip, [columns, rows]: &[Span; 2]) -> Halo {
    let mut halo = Halo::ZERO;
    for x in columns.cells.clone().step_by(S::f32s::LEN) {
        let (numbers, is_sampled) = columns.numbers_from(simd, x);
        let across = columns.fractions(simd, numbers);
        let mut worst = HaloByLane::zero(simd);
        for top in rows.cells.clone() {
            let [a, b, c, d] = corners_of(mip, x, top);
            let alphas = [mip.alpha(simd, a), mip.alpha(simd, b), mip.alpha(simd, c), mip.alpha(simd, d)];
            // There is no halo among four transparent texels, or four opaque ones.
            let least = alphas[0].min(alphas[1]).min(alphas[2].min(alphas[3]));
            let most = alphas[0].max(alphas[1]).max(alphas[2].max(alphas[3]));
            let is_plain = least.simd_eq(most) & (most.simd_eq(0.0) | most.simd_eq(255.0));
            if (is_plain | !is_sampled).all_true() {
                continue;
            }
            let corners = [mip.forms(simd, a), mip.forms(simd, b), mip.forms(simd, c), mip.forms(simd, d)];
            let down = rows.fractions(simd, rows.number(simd, top));
            worst.raise::<IS_SRGB>(simd, &Cells { corners, across, down, is_filtered: true });
        }
        halo = halo.max(Halo::among(simd, &worst, is_sampled));
    }
    halo
}

/// Level 0 has a halo only in the few cells whose alphas differ, so those are gathered into full vectors.
#[inline(always)]
pub(super) fn worst_in_base<S: Simd, const IS_SRGB: bool>(
    simd: S,
    base: &Base,
    spans: &[Span; 2],
    batch: &mut CellBatch,
) -> Halo {
    let [columns, rows] = spans;
    let mut worst = HaloByLane::zero(simd);
    for x in columns.cells.clone().step_by(S::f32s::LEN) {
        let (numbers, is_sampled) = columns.numbers_from(simd, x);
        for top in rows.cells.clone() {
            let corners = corners_of(base, x, top);
            let first = base.plain(simd, corners[0]);
            let mut differing_bits = S::u32s::splat(simd, 0);
            for corner in &corners[1..] {
                differing_bits |= first ^ base.plain(simd, *corner);
            }
            let is_wanted = is_sampled & !Base::channel::<S>(differing_bits, 3).simd_eq(0);
            if is_wanted.any_true() {
                batch.add(simd, base, corners, [numbers, rows.number(simd, top)], is_wanted);
            }
            if batch.count >= CELLS_PER_BATCH {
                batch.drain_into::<S, IS_SRGB>(simd, spans, &mut worst);
            }
        }
    }
    batch.drain_into::<S, IS_SRGB>(simd, spans, &mut worst);
    Halo::among(simd, &worst, S::mask32s::splat(simd, true))
}

/// Where the corners of a cell are among a level's values, in the order of [`Cells::corners`].
#[inline(always)]
fn corners_of(level: &impl Planes, x: usize, top: usize) -> [usize; 4] {
    let bottom = (top + 1).min(level.size().y as usize - 1);
    [level.index(x, top), level.index(x + 1, top), level.index(x, bottom), level.index(x + 1, bottom)]
}

/// One value of each cell, with room for two vectors past the last.
type BatchColumn<T> = [T; CELLS_PER_BATCH + 2 * WIDEST];

/// Cells of level 0, from anywhere in one frame.
pub(super) struct CellBatch {
    count: usize,
    /// By corner.
    plain: [BatchColumn<u32>; 4],
    dilated: [BatchColumn<u32>; 4],
    /// Across and down.
    numbers: [BatchColumn<f32>; 2],
}

impl CellBatch {
    pub(super) fn empty() -> Self {
        Self { count: 0, plain: [[0; _]; 4], dilated: [[0; _]; 4], numbers: [[0.0; _]; 2] }
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, base: &Base, corners: [usize; 4], numbers: [S::f32s; 2], wanted: S::mask32s) {
        let lanes = self.count..self.count + S::f32s::LEN;
        for (corner, index) in corners.into_iter().enumerate() {
            base.plain(simd, index).compress(wanted).store_slice(&mut self.plain[corner][lanes.clone()]);
            base.dilated(simd, index).compress(wanted).store_slice(&mut self.dilated[corner][lanes.clone()]);
        }
        for (numbers, column) in numbers.into_iter().zip(&mut self.numbers) {
            numbers.compress(wanted).store_slice(&mut column[lanes.clone()]);
        }
        self.count += wanted.to_bitmask().count_ones() as usize;
    }

    #[inline(always)]
    fn drain_into<S: Simd, const IS_SRGB: bool>(&mut self, simd: S, spans: &[Span; 2], worst: &mut HaloByLane<S>) {
        let width = S::f32s::LEN;
        let count = std::mem::take(&mut self.count);
        // The last vector is filled up with transparent cells.
        for column in &mut self.plain {
            column[count..count + width].fill(0);
        }
        for column in &mut self.numbers {
            column[count..count + width].fill(0.0);
        }
        for first in (0..count).step_by(width) {
            let lanes = first..first + width;
            let mut corners = [[S::f32s::splat(simd, 0.0); _]; 4];
            for (corner, forms) in corners.iter_mut().enumerate() {
                let plain = S::u32s::from_slice(simd, &self.plain[corner][lanes.clone()]);
                let dilated = S::u32s::from_slice(simd, &self.dilated[corner][lanes.clone()]);
                *forms = Base::forms_of(simd, plain, dilated, IS_SRGB);
            }
            let across = spans[0].fractions(simd, S::f32s::from_slice(simd, &self.numbers[0][lanes.clone()]));
            let down = spans[1].fractions(simd, S::f32s::from_slice(simd, &self.numbers[1][lanes]));
            worst.raise::<IS_SRGB>(simd, &Cells { corners, across, down, is_filtered: false });
        }
    }
}
