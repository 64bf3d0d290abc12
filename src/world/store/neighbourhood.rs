//! A section with the blocks that touch it: what is needed to tell which of its faces show.

use glam::IVec3;

use crate::world::Block;
use crate::world::blocks::mask::BlockMask;
use crate::world::blocks::section::Section;

/// One of a block's six sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Face {
    pub axis: usize,
    pub is_positive: bool,
}

impl Face {
    pub const TOP: Self = Self { axis: 1, is_positive: true };

    pub fn from_index(index: usize) -> Self {
        Self { axis: index / 2, is_positive: index % 2 == 1 }
    }

    pub fn index(self) -> usize {
        self.axis * 2 + usize::from(self.is_positive)
    }

    pub fn normal(self) -> IVec3 {
        IVec3::AXES[self.axis] * if self.is_positive { 1 } else { -1 }
    }

    /// Such as `+x`.
    pub fn name(self) -> &'static str {
        ["-x", "+x", "-y", "+y", "-z", "+z"][self.index()]
    }

    /// The axes along the face, right-handed with its own.
    pub fn tangent_axes(self) -> [usize; 2] {
        [(self.axis + 1) % 3, (self.axis + 2) % 3]
    }
}

/// Block coordinates are those of the middle section, and run from -1 to 16.
pub struct Neighbourhood<'a> {
    pub middle: &'a Section,
    /// At `[y][z][x]`, each from 0 to 2. Missing sections are air.
    sections: [[[Option<&'a Section>; 3]; 3]; 3],
    /// Rows of 18 bits at `[y + 1][z + 1]`.
    opaque: [[u32; 18]; 18],
}

impl<'a> Neighbourhood<'a> {
    /// `around` gives the section at an offset from the middle one.
    pub fn new(middle: &'a Section, around: impl Fn(IVec3) -> Option<&'a Section>) -> Self {
        use std::array::from_fn;
        let sections: [[[_; 3]; 3]; 3] =
            from_fn(|y| from_fn(|z| from_fn(|x| around(IVec3::new(x as i32, y as i32, z as i32) - 1))));
        let padded_row = |y: usize, z: usize| {
            let row =
                |section: Option<&Section>| section.map_or(0, |section| u32::from(section.opaque.row(y % 16, z % 16)));
            let [before, own, after] = sections[y / 16][z / 16].map(row);
            before >> 15 | own << 1 | (after & 1) << 17
        };
        Self { middle, sections, opaque: from_fn(|y| from_fn(|z| padded_row(y + 15, z + 15))) }
    }

    pub fn is_opaque(&self, block: IVec3) -> bool {
        self.opaque[(block.y + 1) as usize][(block.z + 1) as usize] >> (block.x + 1) & 1 != 0
    }

    fn block(&self, block: IVec3) -> Block {
        let section = ((block >> 4_i32) + 1_i32).as_usizevec3();
        self.sections[section.y][section.z][section.x].map_or(Block::AIR, |section| section.block(block & 15))
    }

    /// The blocks that draw this face.
    pub fn visible_faces(&self, face: Face) -> BlockMask {
        let beyond = (face.normal() + 1).as_usizevec3();
        let mut visible = BlockMask::from_rows(|y, z| {
            self.middle.filled.row(y, z) & !(self.opaque[y + beyond.y][z + beyond.z] >> beyond.x) as u16
        });
        // Bits settle it for opaque blocks. The others also hide faces within a body of their own kind.
        for block in visible.zip(&self.middle.opaque, |visible, opaque| visible & !opaque).blocks() {
            if !self.middle.block(block).shows_face_to(self.block(block + face.normal())) {
                visible.remove(block);
            }
        }
        visible
    }
}
