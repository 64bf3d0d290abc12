//! Sections of 16³ blocks, and the columns that they stack into.

use std::ops::Range;
use std::sync::Arc;

use glam::{IVec2, IVec3};

use super::Block;
use super::entity::Entity;
use super::mask::BlockMask;

pub(crate) const SECTION_BLOCKS: usize = 4096;

/// In the order of [`block_index`].
pub(crate) type Blocks = [Block; SECTION_BLOCKS];

/// x fastest, then z, then y, as Minecraft stores blocks.
pub(crate) fn block_index(in_section: IVec3) -> usize {
    (in_section.y << 8 | in_section.z << 4 | in_section.x) as usize % SECTION_BLOCKS
}

#[derive(Clone, Debug)]
pub(crate) struct Section {
    blocks: BlockStorage,
    pub opaque: BlockMask,
    /// Everything but air.
    pub filled: BlockMask,
    pub entities: Vec<Entity>,
}

#[derive(Clone, Debug)]
enum BlockStorage {
    Uniform(Block),
    Mixed(Box<Blocks>),
}

impl Section {
    pub(crate) fn uniform(block: Block) -> Self {
        let mask = |is_set: bool| if is_set { BlockMask::FULL } else { BlockMask::EMPTY };
        Self {
            blocks: BlockStorage::Uniform(block),
            opaque: mask(block.is_opaque()),
            filled: mask(!block.is_air()),
            entities: Vec::new(),
        }
    }

    pub(crate) fn new(blocks: Box<Blocks>) -> Self {
        if blocks.iter().all(|block| *block == blocks[0]) {
            return Self::uniform(blocks[0]);
        }
        let [opaque, filled] = Block::masks(&blocks);
        Self { blocks: BlockStorage::Mixed(blocks), opaque, filled, entities: Vec::new() }
    }

    pub(crate) fn from_fn(mut block: impl FnMut(IVec3) -> Block) -> Self {
        Self::new(Box::new(std::array::from_fn(|index| {
            block(IVec3::new(index as i32, index as i32 >> 8, index as i32 >> 4) & 15)
        })))
    }

    pub(crate) fn block(&self, in_section: IVec3) -> Block {
        match &self.blocks {
            BlockStorage::Uniform(block) => *block,
            BlockStorage::Mixed(blocks) => blocks[block_index(in_section)],
        }
    }

    /// Its blocks whose names are none of Minecraft's, each as often as it is there.
    pub(crate) fn unknown_blocks(&self) -> impl Iterator<Item = Block> {
        let has_any = match &self.blocks {
            BlockStorage::Uniform(block) => block.is_unknown(),
            BlockStorage::Mixed(blocks) => blocks.iter().fold(false, |any, block| any | block.is_unknown()),
        };
        let places = has_any.then(|| self.filled.blocks()).into_iter().flatten();
        places.map(|at| self.block(at)).filter(|block| block.is_unknown())
    }

    /// The one kind of block that it is made of, if there is nothing else in it.
    pub(crate) fn only_block(&self) -> Option<Block> {
        match self.blocks {
            BlockStorage::Uniform(block) if self.entities.is_empty() => Some(block),
            _ => None,
        }
    }
}

/// The blocks of 16x16 places, at every height. Sections that aren't stored are air.
#[derive(Clone, Debug, Default)]
pub struct Column {
    lowest: i32,
    sections: Vec<Option<Arc<Section>>>,
}

impl Column {
    /// Takes each section with its y.
    pub(crate) fn new(sections: impl IntoIterator<Item = (i32, Section)>) -> Self {
        let stored: Vec<_> =
            sections.into_iter().filter(|(_, section)| section.only_block() != Some(Block::AIR)).collect();
        let lowest = stored.iter().map(|(y, _)| *y).min().unwrap_or(0);
        let end = stored.iter().map(|(y, _)| y + 1).max().unwrap_or(0);
        let mut sections = vec![None; (end - lowest) as usize];
        for (y, section) in stored {
            sections[(y - lowest) as usize] = Some(Arc::new(section));
        }
        Self { lowest, sections }
    }

    pub(crate) fn section(&self, y: i32) -> Option<&Section> {
        self.sections.get(usize::try_from(y - self.lowest).ok()?)?.as_deref()
    }

    /// From the bottom up, each with its y.
    pub(crate) fn sections(&self) -> impl Iterator<Item = (i32, &Section)> {
        self.sections.iter().zip(self.lowest..).filter_map(|(section, y)| Some((y, section.as_deref()?)))
    }

    /// The y of the sections outside which all is air.
    pub(crate) fn layers(&self) -> Range<i32> {
        self.lowest..self.lowest + self.sections.len() as i32
    }

    /// The same in blocks.
    pub(crate) fn heights(&self) -> Range<i32> {
        self.layers().start * 16..self.layers().end * 16
    }

    /// The block at a position in the world. Only the low four bits of x and z count.
    pub fn block(&self, position: IVec3) -> Block {
        self.section(position.y >> 4).map_or(Block::AIR, |section| section.block(position & 15))
    }

    /// The height of the highest wanted block at an x and z.
    pub fn top(&self, spot: IVec2, is_wanted: impl Fn(Block) -> bool) -> Option<i32> {
        self.heights().rev().find(|y| is_wanted(self.block(IVec3::new(spot.x, *y, spot.y))))
    }

    pub(crate) fn replace_blocks(&mut self, mut replacement: impl FnMut(Block) -> Block) {
        for section in self.sections.iter_mut().flatten() {
            let replaced = Section::from_fn(|at| replacement(section.block(at)));
            *section = Arc::new(Section { entities: section.entities.clone(), ..replaced });
        }
    }

    pub(crate) fn set_block(&mut self, position: IVec3, block: Block) {
        let y = position.y >> 4;
        let corner = IVec3::new(0, 16 * y, 0);
        let mut changed = Section::from_fn(|at| if at == position & 15 { block } else { self.block(corner + at) });
        if let Some(old) = self.section(y) {
            changed.entities = old.entities.clone();
        }
        if self.sections.is_empty() {
            self.lowest = y;
        }
        if y < self.lowest {
            self.sections.splice(..0, (y..self.lowest).map(|_| None));
            self.lowest = y;
        }
        let index = (y - self.lowest) as usize;
        if index >= self.sections.len() {
            self.sections.resize(index + 1, None);
        }
        self.sections[index] = Some(Arc::new(changed));
    }
}
