//! A section with the blocks that touch it: what is needed to tell which of its faces show.
//!
//! Block coordinates are those of the middle section, and run from -1 to 16.

use std::array::from_fn;

use fearless_simd::{Level, dispatch};
use glam::IVec3;

use crate::world::blocks::face::Face;
use crate::world::blocks::section::Section;
use crate::world::{Block, BlockMask};

/// Something of a section and of its 26 neighbours, at `[y][z][x]`. Missing sections are air.
type Around<'a, T> = [[[Option<&'a T>; 3]; 3]; 3];

/// `at` takes an offset from the middle section.
fn gather<'a, T>(at: impl Fn(IVec3) -> Option<&'a T>) -> Around<'a, T> {
    from_fn(|y| from_fn(|z| from_fn(|x| at(IVec3::new(x as i32, y as i32, z as i32) - 1))))
}

/// Which blocks are opaque, in a section and one block beyond it.
pub(crate) struct PaddedOpacity {
    /// Rows of 18 bits at `[y + 1][z + 1]`.
    rows: [[u32; 18]; 18],
}

impl PaddedOpacity {
    /// `opaque_at` gives the opaque blocks of the section at an offset from the middle one.
    fn new<'a>(opaque_at: impl Fn(IVec3) -> Option<&'a BlockMask>) -> Self {
        let masks = gather(opaque_at);
        let padded_row = |y: usize, z: usize| {
            let row = |mask: Option<&BlockMask>| mask.map_or(0, |mask| u32::from(mask.row(y % 16, z % 16)));
            let [before, own, after] = masks[y / 16][z / 16].map(row);
            before >> 15 | own << 1 | (after & 1) << 17
        };
        Self { rows: from_fn(|y| from_fn(|z| padded_row(y + 15, z + 15))) }
    }

    pub(crate) fn contains(&self, block: IVec3) -> bool {
        self.rows[(block.y + 1) as usize][(block.z + 1) as usize] >> (block.x + 1) & 1 != 0
    }
}

pub(crate) struct Neighbourhood<'a> {
    pub middle: &'a Section,
    pub opaque: PaddedOpacity,
    sections: Around<'a, Section>,
}

impl<'a> Neighbourhood<'a> {
    /// `section_at` gives the section at an offset from the middle one.
    pub(crate) fn new(middle: &'a Section, section_at: impl Fn(IVec3) -> Option<&'a Section>) -> Self {
        let sections = gather(section_at);
        let opaque = PaddedOpacity::new(|offset| Some(&neighbour(&sections, offset)?.opaque));
        Self { middle, opaque, sections }
    }

    fn block(&self, block: IVec3) -> Block {
        neighbour(&self.sections, block >> 4).map_or(Block::AIR, |section| section.block(block & 15))
    }

    /// The blocks that draw this face.
    pub(crate) fn visible_faces(&self, face: Face) -> BlockMask {
        let next = neighbour(&self.sections, face.normal()).map_or(&BlockMask::EMPTY, |next| &next.opaque);
        let covered = dispatch!(Level::new(), simd => self.middle.opaque.touched_on(simd, face, next));
        let mut visible = self.middle.filled.without(&covered);
        // Bits settle it for opaque blocks. The others also hide faces within a body of their own kind.
        for block in visible.without(&self.middle.opaque).blocks() {
            if !self.middle.block(block).shows_face_to(self.block(block + face.normal())) {
                visible.remove(block);
            }
        }
        visible
    }
}

fn neighbour<'a>(sections: &Around<'a, Section>, offset: IVec3) -> Option<&'a Section> {
    let index = (offset + 1).as_usizevec3();
    sections[index.y][index.z][index.x]
}
