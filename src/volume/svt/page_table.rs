//! The page table and its 32-bit entries.

use bytemuck::{Pod, Zeroable};
use glam::UVec3;
use serde::Serialize;

use super::{SvtLayout, SvtPage};

/// A place for one bordered tile in the atlas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Slot(
    /// Counted in slots along each axis.
    pub UVec3,
);

impl Slot {
    /// An entry has eight bits for each coordinate.
    pub(crate) const PER_AXIS: u32 = 256;
}

/// `x | y << 8 | z << 16 | mip << 24`: a slot, and the mip that the tile there belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct PageEntry(pub u32);

impl PageEntry {
    /// Empty space. It points at the background tile, so sampling needs no branch.
    pub(crate) const EMPTY: Self = Self(0);

    pub(crate) fn new(Slot(slot): Slot, mip: u32) -> Self {
        Self(slot.x | slot.y << 8 | slot.z << 16 | mip << 24)
    }

    /// As [`Self::new`], but never [`Self::EMPTY`]: another engine may keep a real tile in slot 0.
    pub(crate) fn occupied(slot: Slot, mip: u32) -> Self {
        const UNUSED_BIT: u32 = 1 << 31;
        let entry = Self::new(slot, mip);
        if entry == Self::EMPTY { Self(UNUSED_BIT) } else { entry }
    }

    pub(crate) fn slot(self) -> Slot {
        Slot(UVec3::new(self.0, self.0 >> 8, self.0 >> 16) & 0xff)
    }

    pub(crate) fn mip(self) -> u32 {
        self.0 >> 24 & 31
    }
}

#[derive(Clone, Debug)]
pub(crate) struct PageTable {
    layout: SvtLayout,
    levels: Vec<Vec<PageEntry>>,
}

impl PageTable {
    pub(crate) fn empty(layout: SvtLayout) -> Self {
        let level = |mip| bytemuck::zeroed_vec(layout.pages_at(mip).cell_count() as usize);
        Self { layout, levels: (0..layout.mips).map(level).collect() }
    }

    pub(crate) fn layout(&self) -> &SvtLayout {
        &self.layout
    }

    /// A mip's entries, x fastest.
    pub(crate) fn level(&self, mip: u32) -> &[PageEntry] {
        &self.levels[mip as usize]
    }

    /// Pages outside the table are empty.
    pub(crate) fn entry(&self, page: SvtPage) -> PageEntry {
        let pages = self.layout.pages_at(page.mip);
        if pages.contains(page.index) { self.level(page.mip)[pages.index_of(page.index)] } else { PageEntry::EMPTY }
    }

    pub(crate) fn set(&mut self, page: SvtPage, entry: PageEntry) {
        self.levels[page.mip as usize][self.layout.pages_at(page.mip).index_of(page.index)] = entry;
    }

    /// The pages of a mip that aren't empty.
    pub(crate) fn occupied(&self, mip: u32) -> impl Iterator<Item = (SvtPage, PageEntry)> {
        let pages = self.layout.pages_at(mip);
        let entries = self.level(mip).iter().enumerate().filter(|(_, entry)| **entry != PageEntry::EMPTY);
        entries.map(move |(index, entry)| (SvtPage { mip, index: pages.cell_at(index) }, *entry))
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.levels.iter().map(|level| size_of_val(level.as_slice()) as u64).sum()
    }
}
