//! One bit for each block of a section.

use glam::IVec3;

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

    fn zip(&self, other: &Self, combine: impl Fn(u16, u16) -> u16) -> Self {
        Self(std::array::from_fn(|index| combine(self.0[index], other.0[index])))
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        self.zip(other, |own, other| own | other)
    }

    pub(crate) fn intersection(&self, other: &Self) -> Self {
        self.zip(other, |own, other| own & other)
    }

    pub(crate) fn differences_from(&self, other: &Self) -> Self {
        self.zip(other, |own, other| own ^ other)
    }

    pub(crate) fn without(&self, other: &Self) -> Self {
        self.zip(other, |own, other| own & !other)
    }

    pub(crate) fn blocks(&self) -> impl Iterator<Item = IVec3> {
        let rows = self.0.iter().zip(0..);
        rows.flat_map(|(row, index)| set_bits(*row).map(move |x| IVec3::new(x as i32, index >> 4, index & 15)))
    }

    /// The corners of the box around the set blocks, each coordinate from 0 to 16.
    pub(crate) fn bounds(&self) -> Option<[IVec3; 2]> {
        // For each axis, a bit for every coordinate that a set block has.
        let mut axes = [0_u16; 3];
        for (index, row) in self.0.iter().enumerate().filter(|(_, row)| **row != 0) {
            axes = [axes[0] | row, axes[1] | 1 << (index >> 4), axes[2] | 1 << (index & 15)];
        }
        if axes[0] == 0 {
            return None;
        }
        let min = axes.map(|axis| axis.trailing_zeros() as i32);
        let max = axes.map(|axis| axis.ilog2() as i32 + 1);
        Some([min.into(), max.into()])
    }
}
