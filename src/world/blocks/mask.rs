//! One bit for each block of a section.

use glam::IVec3;

use crate::support::bits::set_bits;

/// Rows along x, at `y * 16 + z`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BlockMask(pub [u16; 256]);

impl BlockMask {
    pub const EMPTY: Self = Self([0; 256]);

    pub fn from_rows(mut row: impl FnMut(usize, usize) -> u16) -> Self {
        Self(std::array::from_fn(|index| row(index >> 4, index & 15)))
    }

    pub fn row(&self, y: usize, z: usize) -> u16 {
        self.0[y << 4 | z]
    }

    pub fn contains(&self, block: IVec3) -> bool {
        self.row(block.y as usize, block.z as usize) >> block.x & 1 != 0
    }

    pub fn remove(&mut self, block: IVec3) {
        self.0[(block.y << 4 | block.z) as usize] &= !(1 << block.x);
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|row| row.count_ones() as usize).sum()
    }

    /// Combines two masks row by row.
    pub fn zip(&self, other: &Self, combine: impl Fn(u16, u16) -> u16) -> Self {
        Self(std::array::from_fn(|index| combine(self.0[index], other.0[index])))
    }

    pub fn blocks(&self) -> impl Iterator<Item = IVec3> {
        self.0
            .iter()
            .zip(0..)
            .flat_map(|(row, index)| set_bits(*row).map(move |x| IVec3::new(x as i32, index >> 4, index & 15)))
    }

    /// The corners of the box around the set blocks, each coordinate from 0 to 16.
    pub fn bounds(&self) -> Option<[IVec3; 2]> {
        let mut axes = [0_u16; 3];
        for (index, row) in self.0.iter().enumerate().filter(|(_, row)| **row != 0) {
            axes = [axes[0] | row, axes[1] | 1 << (index >> 4), axes[2] | 1 << (index & 15)];
        }
        let corner = |side: fn(u16) -> u32| IVec3::from(axes.map(|axis| side(axis) as i32));
        (axes[0] != 0).then(|| [corner(u16::trailing_zeros), corner(|axis| axis.ilog2() + 1)])
    }
}
