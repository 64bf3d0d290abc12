//! Things that are drawn but aren't blocks. They hide nothing, and make their section a candidate
//! even when it is all air.

use glam::IVec3;

use super::mask::BlockMask;
use crate::world::Block;

/// A hot-air balloon, wholly inside one section.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Entity {
    /// The lowest corner of its box, within the section.
    pub corner: IVec3,
    /// The blocks that lend it their colours.
    pub paint: [Block; 2],
}

/// Each part's lowest corner, its size and which paint it has, from the basket up.
const PARTS: [([i32; 3], [i32; 3], usize); 7] = [
    ([3, 0, 3], [1, 1, 1], 0),
    ([2, 2, 2], [3, 1, 3], 1),
    ([1, 3, 1], [5, 2, 5], 0),
    ([0, 5, 0], [7, 2, 7], 1),
    ([0, 7, 0], [7, 2, 7], 0),
    ([1, 9, 1], [5, 1, 5], 1),
    ([2, 10, 2], [3, 1, 3], 0),
];

impl Entity {
    pub(crate) const SIZE: IVec3 = IVec3::new(7, 11, 7);

    /// The corners of each box that it is drawn as, with its paint.
    pub(crate) fn parts(&self) -> impl Iterator<Item = ([IVec3; 2], Block)> {
        PARTS.iter().map(|(corner, size, paint)| {
            let min = self.corner + IVec3::from(*corner);
            ([min, min + IVec3::from(*size)], self.paint[*paint])
        })
    }

    pub(crate) fn contains(&self, block: IVec3) -> bool {
        self.parts().any(|([min, max], _)| block.cmpge(min).all() && block.cmplt(max).all())
    }

    /// The blocks whose room it takes.
    pub(crate) fn mask(&self) -> BlockMask {
        BlockMask::from_fn(|block| self.contains(block))
    }
}
