//! One bit for each block of a section.

use fearless_simd::{Simd, SimdBase, SimdMask, u16x16};
use glam::IVec3;

use super::face::Face;
use crate::support::bits::set_bits;

/// One bit for each block of a section.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BlockMask(
    /// Rows along x, at `y * 16 + z`. Bit 0 of a row is x = 0.
    pub [u16; 256],
);

impl BlockMask {
    /// No block.
    pub const EMPTY: Self = Self([0; 256]);
    /// Every block.
    pub const FULL: Self = Self([u16::MAX; 256]);

    /// Asks about each block, whose coordinates run from 0 to 15.
    pub fn from_fn(is_set: impl Fn(IVec3) -> bool) -> Self {
        Self::from_rows(|y, z| {
            let mut row = 0;
            for x in 0..16 {
                row |= u16::from(is_set(IVec3::new(x, y as i32, z as i32))) << x;
            }
            row
        })
    }

    pub(crate) fn from_rows(mut row: impl FnMut(usize, usize) -> u16) -> Self {
        Self(std::array::from_fn(|index| row(index >> 4, index & 15)))
    }

    pub(crate) fn row(&self, y: usize, z: usize) -> u16 {
        self.0[y << 4 | z]
    }

    pub(crate) fn contains(&self, block: IVec3) -> bool {
        self.row(block.y as usize, block.z as usize) >> block.x & 1 != 0
    }

    /// Whether any block of a box is set, with both of these corners in it.
    pub(crate) fn has_any_between(&self, first: IVec3, last: IVec3) -> bool {
        let along_x = u16::MAX << first.x & u16::MAX >> (15 - last.x);
        let rows = |y: i32| &self.0[(y << 4 | first.z) as usize..=(y << 4 | last.z) as usize];
        (first.y..=last.y).any(|y| rows(y).iter().any(|row| row & along_x != 0))
    }

    pub(crate) fn remove(&mut self, block: IVec3) {
        self.0[(block.y << 4 | block.z) as usize] &= !(1 << block.x);
    }

    pub(crate) fn count(&self) -> usize {
        self.0.iter().map(|row| row.count_ones() as usize).sum()
    }

    #[inline(always)]
    fn zip(&self, other: &Self, combine: impl Fn(u16, u16) -> u16) -> Self {
        let mut combined = Self::EMPTY;
        for index in 0..256 {
            combined.0[index] = combine(self.0[index], other.0[index]);
        }
        combined
    }

    #[inline(always)]
    pub(crate) fn union(&self, other: &Self) -> Self {
        self.zip(other, |own, other| own | other)
    }

    #[inline(always)]
    pub(crate) fn intersection(&self, other: &Self) -> Self {
        self.zip(other, |own, other| own & other)
    }

    #[inline(always)]
    pub(crate) fn differences_from(&self, other: &Self) -> Self {
        self.zip(other, |own, other| own ^ other)
    }

    #[inline(always)]
    pub(crate) fn without(&self, other: &Self) -> Self {
        self.zip(other, |own, other| own & !other)
    }

    /// The places that have one of these blocks against a face. `next` is the section beyond that face.
    #[inline(always)]
    pub(crate) fn touched_on<S: Simd>(&self, simd: S, face: Face, next: &Self) -> Self {
        let mut touched = Self::EMPTY;
        for (y, rows) in touched.0.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            let own = self.layer(simd, y);
            let beside = next.layer(simd, y);
            let shifted = match (face.axis, face.is_positive) {
                (0, true) => own >> 1 | beside << 15,
                (0, false) => own << 1 | beside >> 15,
                (1, true) if y == 15 => next.layer(simd, 0),
                (1, true) => self.layer(simd, y + 1),
                (1, false) if y == 0 => next.layer(simd, 15),
                (1, false) => self.layer(simd, y - 1),
                (_, true) => own.slide::<1>(beside),
                (_, false) => beside.slide::<15>(own),
            };
            *rows = shifted.to_array();
        }
        touched
    }

    /// The rows at one height, with a lane for each z.
    #[inline(always)]
    pub(crate) fn layer<S: Simd>(&self, simd: S, y: usize) -> u16x16<S> {
        u16x16::load_array_ref(simd, &self.0.as_chunks::<16>().0[y])
    }

    pub(crate) fn blocks(&self) -> impl Iterator<Item = IVec3> {
        let rows = self.0.iter().zip(0..);
        rows.flat_map(|(row, index)| set_bits(*row).map(move |x| IVec3::new(x as i32, index >> 4, index & 15)))
    }

    /// The corners of the box around the set blocks, each coordinate from 0 to 16.
    #[inline(always)]
    pub(crate) fn bounds<S: Simd>(&self, simd: S) -> Option<[IVec3; 2]> {
        // For each axis, a bit for every coordinate that a set block has.
        let mut along_y = 0_u16;
        let mut from_above = u16x16::splat(simd, 0);
        for y in 0..16 {
            let rows = self.layer(simd, y);
            along_y |= u16::from(rows.simd_eq(0).any_false()) << y;
            from_above |= rows;
        }
        if along_y == 0 {
            return None;
        }
        let along_x = from_above.to_array().iter().fold(0, |any, row| any | row);
        let along_z = from_above.simd_ne(0).to_bitmask() as u16;
        let axes = [along_x, along_y, along_z];
        let min = axes.map(|axis| axis.trailing_zeros() as i32);
        let max = axes.map(|axis| axis.ilog2() as i32 + 1);
        Some([min.into(), max.into()])
    }
}
