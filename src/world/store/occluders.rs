//! A section's occluder cubes: those of side 1, 2, 4, 8 and 16 that are wholly opaque and have a
//! visible face.

use glam::U8Vec3;

use crate::world::blocks::mask::BlockMask;

/// Level n has cubes of side 2^n.
pub(crate) const LEVELS: usize = 5;

#[derive(Debug, Default)]
pub(crate) struct Occluders {
    /// The lowest block of each cube, level after level.
    corners: Box<[U8Vec3]>,
    starts: [u16; LEVELS + 1],
}

impl Occluders {
    pub(crate) fn new(opaque: &BlockMask, exposed: &BlockMask) -> Self {
        let mut solid = opaque.clone();
        let mut shown = exposed.clone();
        let mut corners = Vec::new();
        let mut starts = [0; LEVELS + 1];
        for level in 0..LEVELS {
            if level > 0 {
                solid = fold_cubes(&solid, level, |a, b| a & b);
                shown = fold_cubes(&shown, level, |a, b| a | b);
            }
            corners.extend(solid.intersection(&shown).blocks().map(|block| block.as_u8vec3()));
            starts[level + 1] = corners.len() as u16;
        }
        Self { corners: corners.into(), starts }
    }

    pub(crate) fn level(&self, level: usize) -> &[U8Vec3] {
        &self.corners[usize::from(self.starts[level])..usize::from(self.starts[level + 1])]
    }
}

/// Combines the eight cubes of the level below into each cube of `level`. A cube's bit is that of
/// its lowest block.
fn fold_cubes(finer: &BlockMask, level: usize, combine: impl Fn(u16, u16) -> u16) -> BlockMask {
    let side = 1 << level;
    let half = 1 << (level - 1);
    let aligned = [0xffff, 0x5555, 0x1111, 0x0101, 0x0001][level];
    BlockMask::from_rows(|y, z| {
        if (y | z) % side != 0 {
            return 0;
        }
        let pair = |y: usize| combine(finer.row(y, z), finer.row(y, z + half));
        let row = combine(pair(y), pair(y + half));
        combine(row, row >> half) & aligned
    })
}
