//! Sections of 16³ blocks, and the columns that they stack into.

use std::sync::Arc;

use glam::IVec3;

use super::Block;
use super::mask::Mask;

pub const SECTION_BLOCKS: usize = 4096;

/// In the order of [`block_index`].
pub type Blocks = [Block; SECTION_BLOCKS];

/// x fastest, then z, then y, as Minecraft stores blocks.
pub fn block_index(in_section: IVec3) -> usize {
    (in_section.y << 8 | in_section.z << 4 | in_section.x) as usize % SECTION_BLOCKS
}

#[derive(Clone, Debug)]
pub struct Section {
    blocks: Storage,
    pub opaque: Mask,
    /// Everything but air.
    pub filled: Mask,
}

#[derive(Clone, Debug)]
enum Storage {
    Uniform(Block),
    Mixed(Box<Blocks>),
}

impl Section {
    pub fn uniform(block: Block) -> Self {
        let mask = |is_set: bool| Mask([if is_set { u16::MAX } else { 0 }; 256]);
        Self { blocks: Storage::Uniform(block), opaque: mask(block.is_opaque()), filled: mask(!block.is_air()) }
    }

    pub fn new(blocks: Box<Blocks>) -> Self {
        if blocks.iter().all(|block| *block == blocks[0]) {
            return Self::uniform(blocks[0]);
        }
        fn mask(blocks: &Blocks, is_set: impl Fn(Block) -> bool) -> Mask {
            let rows = blocks.as_chunks::<16>().0;
            Mask(std::array::from_fn(|row| (0..16).fold(0, |bits, x| bits | u16::from(is_set(rows[row][x])) << x)))
        }
        Self {
            opaque: mask(&blocks, Block::is_opaque),
            filled: mask(&blocks, |block| !block.is_air()),
            blocks: Storage::Mixed(blocks),
        }
    }

    pub fn from_fn(mut block: impl FnMut(IVec3) -> Block) -> Self {
        Self::new(Box::new(std::array::from_fn(|index| {
            block(IVec3::new(index as i32, index as i32 >> 8, index as i32 >> 4) & 15)
        })))
    }

    pub fn block(&self, in_section: IVec3) -> Block {
        match &self.blocks {
            Storage::Uniform(block) => *block,
            Storage::Mixed(blocks) => blocks[block_index(in_section)],
        }
    }
}

/// Sections that aren't stored are air.
#[derive(Clone, Debug, Default)]
pub struct Column {
    lowest: i32,
    sections: Vec<Option<Arc<Section>>>,
}

impl Column {
    /// Takes each section with its y.
    pub fn new(sections: impl IntoIterator<Item = (i32, Section)>) -> Self {
        let stored: Vec<_> = sections
            .into_iter()
            .filter(|(_, section)| !matches!(section.blocks, Storage::Uniform(Block::AIR)))
            .collect();
        let lowest = stored.iter().map(|(y, _)| *y).min().unwrap_or(0);
        let mut sections = vec![None; stored.iter().map(|(y, _)| (y - lowest + 1) as usize).max().unwrap_or(0)];
        for (y, section) in stored {
            sections[(y - lowest) as usize] = Some(Arc::new(section));
        }
        Self { lowest, sections }
    }

    pub fn section(&self, y: i32) -> Option<&Section> {
        self.sections.get(usize::try_from(y - self.lowest).ok()?)?.as_deref()
    }

    /// From the bottom up, each with its y.
    pub fn sections(&self) -> impl Iterator<Item = (i32, &Section)> {
        self.sections.iter().zip(self.lowest..).filter_map(|(section, y)| Some((y, section.as_deref()?)))
    }

    /// The heights, in blocks, outside which all is air.
    pub fn heights(&self) -> std::ops::Range<i32> {
        self.lowest * 16..(self.lowest + self.sections.len() as i32) * 16
    }

    /// Only the low four bits of x and z count.
    pub fn block(&self, position: IVec3) -> Block {
        self.section(position.y >> 4).map_or(Block::AIR, |section| section.block(position & 15))
    }
}
