//! What is kept of another engine's textures once they are in our form.

use glam::{IVec3, UVec3};

use super::{PageEntry, Slot, Svt, SvtPage};

/// How a dump stored what an [`Svt`] holds.
#[derive(Debug, Default)]
pub(crate) struct DumpForm {
    /// `None` if they are in our form.
    pub entries: Option<StoredEntries>,
    /// For each slot, where the dump has its tile. Empty if every tile is where it was.
    pub stored_slots: Vec<UVec3>,
    /// In texels.
    pub atlas_size: UVec3,
    /// The size of the atlases and of the ranges.
    pub atlas_bytes: u64,
    pub table_bytes: u64,
    /// Over both attributes. A texel of BC4 takes half a byte.
    pub texel_bytes: f64,
    /// The most that a range for each brick lets two copies of a voxel differ by, in texel units.
    pub rounding: f32,
    /// Only for a BC4 atlas.
    pub blocks: Option<BlockSpread>,
    pub interior: InteriorFit,
}

/// A dump's page table, in its own bits.
#[derive(Debug)]
pub(crate) struct StoredEntries {
    pub bits: u32,
    /// By mip, each x fastest and little-endian.
    pub levels: Vec<Vec<u8>>,
}

/// One entry, in the bits that the user knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StoredEntry {
    pub word: u128,
    pub bits: u32,
}

/// How coarsely block compression stored each texel.
#[derive(Debug)]
pub(crate) struct BlockSpread {
    /// For each texel of the atlas, how many codes lie between the least and the greatest of its block.
    pub codes: Vec<u8>,
    /// For each slot, what one code is worth, in texel units.
    pub code_values: Vec<f32>,
}

/// What must be undone inside the tiles for neighbours to join up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum InteriorFit {
    #[default]
    AsStored,
    /// For each axis of the page table, the axis of a tile that runs along it.
    Transposed([usize; 3]),
    /// Each tile has a scale and bias of its own.
    Scaled,
}

impl StoredEntry {
    pub(crate) fn from_bytes(bytes: &[u8]) -> Self {
        let word = bytes.iter().rev().fold(0, |word, byte| word << 8 | u128::from(*byte));
        Self { word, bits: 8 * bytes.len() as u32 }
    }

    /// With a digit for every four bits, and no prefix.
    pub(crate) fn hex(self) -> String {
        format!("{:01$x}", self.word, self.bits as usize / 4)
    }
}

impl From<PageEntry> for StoredEntry {
    fn from(entry: PageEntry) -> Self {
        Self { word: entry.0.into(), bits: u32::BITS }
    }
}

impl Svt {
    /// `None` for an entry in our own form, and outside the table.
    pub(super) fn dumped_entry(&self, page: SvtPage) -> Option<StoredEntry> {
        let entries = self.dump.as_ref()?.entries.as_ref()?;
        let pages = self.layout.pages_at(page.mip);
        let bytes = entries.bits as usize / 8;
        let level = entries.levels.get(page.mip as usize).filter(|_| pages.contains(page.index))?;
        Some(StoredEntry::from_bytes(&level[pages.index_of(page.index) * bytes..][..bytes]))
    }

    /// A slot as the user knows it. Those of a 2D atlas may have been stacked to fit a 3D texture.
    pub(crate) fn stored_slot(&self, slot: Slot) -> Slot {
        let stored = || self.dump.as_ref()?.stored_slots.get(self.slot_index(slot)?);
        stored().map_or(slot, |stored| Slot(*stored))
    }

    /// Bytes of the texels that are held here, as those of the dump's own formats.
    pub(crate) fn in_stored_format(&self, bytes: u64) -> u64 {
        let share = |dump: &DumpForm| 8.0 * dump.texel_bytes / self.texel_bits() as f64;
        self.dump.as_ref().map_or(bytes, |dump| (bytes as f64 * share(dump)) as u64)
    }

    pub(crate) fn is_compressed(&self) -> bool {
        self.has_own_blocks() || self.dump.as_ref().is_some_and(|dump| dump.blocks.is_some())
    }

    /// Whether two copies of a voxel may differ with no bug behind it.
    pub(crate) fn is_inexact(&self) -> bool {
        self.is_compressed() || self.dump.as_ref().is_some_and(|dump| dump.rounding > 0.0)
    }

    /// How far the format typically leaves a texel from its voxel, in texel units. 0 if copies are exact.
    pub(crate) fn noise_at(&self, texel: IVec3) -> f32 {
        // Eight levels span a block, so a texel is off by a 28th of its spread on average.
        let in_codes = |spread: u8| f32::from(spread) / 24.0 + 0.3;
        if self.has_own_blocks() {
            return in_codes(self.own_block_spread(texel)) / 255.0;
        }
        let Some(dump) = &self.dump else { return 0.0 };
        let Some(blocks) = &dump.blocks else { return dump.rounding / 4.0 };
        let slot = self.slot_index(Slot(texel.as_uvec3() / self.slot_side()));
        let Some(slot) = slot else { return 0.0 };
        in_codes(blocks.codes[self.atlas_bounds_at(0).index_of(texel)]) * blocks.code_values[slot]
    }

    /// The most that the dump's own format leaves a texel from its voxel, in texel units, beyond what ours does.
    pub(crate) fn most_noise(&self) -> f32 {
        let Some(dump) = &self.dump else { return 0.0 };
        let in_blocks = |blocks: &BlockSpread| {
            let spread = blocks.codes.iter().copied().max().unwrap_or(0);
            (f32::from(spread) / 5.0 + 2.0) * blocks.code_values.iter().copied().fold(0.0, f32::max)
        };
        dump.blocks.as_ref().map_or(dump.rounding, in_blocks)
    }
}
