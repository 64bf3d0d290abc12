//! A grid's values: 8³ leaves in one allocation, and constant tiles that are never expanded.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, mask32x16};
use glam::IVec3;

use super::bounds::Bounds;
use super::statistics::Statistics;
use crate::support::Result;
use crate::support::slab::Slab;
use crate::volume::limits;

pub(crate) const LEAF_SIDE: u32 = 8;
pub(crate) const LEAF_VOXELS: usize = 512;

/// A voxel's components. A scalar uses the first.
pub(crate) type Value = [f32; 3];

/// One component of a leaf, in the order of [`leaf_offset`].
pub(crate) type LeafBlock = [f32; LEAF_VOXELS];

/// Where a voxel lies in its leaf: z fastest, as VDB files have it.
pub(crate) fn leaf_offset(voxel: IVec3) -> usize {
    ((voxel.x & 7) << 6 | (voxel.y & 7) << 3 | voxel.z & 7) as usize
}

/// Where an entry lies in a VDB node that has 2^`bits` of them along each side, z fastest.
#[inline]
pub(crate) fn entry_in_node(entry: usize, bits: u32) -> IVec3 {
    let shifted = IVec3::splat(entry as i32) >> glam::uvec3(2 * bits, bits, 0);
    shifted & ((1 << bits) - 1)
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Leaf {
    /// A multiple of [`LEAF_SIDE`].
    pub origin: IVec3,
    /// A bit per voxel, in the order of [`leaf_offset`].
    pub active: [u64; 8],
}

impl Leaf {
    pub(crate) const ALL_ACTIVE: [u64; 8] = [u64::MAX; 8];

    /// A leaf that is active where `block` isn't the background.
    pub(crate) fn differing(origin: IVec3, block: &LeafBlock, background: f32) -> Self {
        let mut active = [0; 8];
        dispatch!(Level::new(), simd => for (word, slab) in active.iter_mut().zip(block.as_chunks::<64>().0) {
            for (values, shift) in slab.chunks_exact(16).zip([0, 16, 32, 48]) {
                *word |= (!f32x16::from_slice(simd, values).simd_eq(background)).to_bitmask() << shift;
            }
        });
        Self { origin, active }
    }

    /// Also active wherever `other` is.
    pub(crate) fn include(&mut self, other: &Self) {
        self.active = std::array::from_fn(|word| self.active[word] | other.active[word]);
    }

    pub(crate) fn active_count(&self) -> u64 {
        self.active.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    pub(crate) fn is_active(&self, offset: usize) -> bool {
        self.active[offset >> 6] >> (offset & 63) & 1 != 0
    }

    /// Puts `value` in place of each voxel of its block that isn't active.
    pub(super) fn fill_inactive(&self, block: &mut LeafBlock, value: f32) {
        dispatch!(Level::new(), simd => for (index, values) in block.chunks_exact_mut(16).enumerate() {
            let stored = f32x16::from_slice(simd, values);
            self.active_lanes(simd, index).select(stored, f32x16::splat(simd, value)).store_slice(values);
        });
    }

    /// Which are active of the sixteen voxels from offset `16 * index` on.
    #[inline(always)]
    pub(super) fn active_lanes<S: Simd>(&self, simd: S, index: usize) -> mask32x16<S> {
        mask32x16::from_bitmask(simd, self.active[index / 4] >> (index % 4 * 16) & 0xffff)
    }

    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::cube(self.origin, LEAF_SIDE)
    }
}

/// A cube of one value. Its side is a power of two, at least a leaf's, and divides its origin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tile {
    pub origin: IVec3,
    pub side: u32,
    pub value: Value,
    pub active: bool,
}

impl Tile {
    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::cube(self.origin, self.side)
    }
}

/// Leaves and tiles don't overlap; everywhere else is background.
#[derive(Debug)]
pub(crate) struct VoxelTree {
    /// 1 or 3.
    pub components: usize,
    pub background: Value,
    pub leaves: Vec<Leaf>,
    /// `components` blocks for each leaf.
    pub blocks: Slab<LeafBlock>,
    pub tiles: Vec<Tile>,
    statistics: OnceLock<Statistics>,
}

impl VoxelTree {
    /// A tree of this shape, with the leaves' blocks zeroed for the caller to fill.
    pub(crate) fn new(components: usize, background: Value, leaves: Vec<Leaf>, tiles: Vec<Tile>) -> Result<Self> {
        limits::GRID_VALUES.check((leaves.len() * components * LEAF_VOXELS) as u64)?;
        let blocks = Slab::zeroed(leaves.len() * components)?;
        Ok(Self { components, background, leaves, blocks, tiles, statistics: OnceLock::new() })
    }

    /// A scalar tree in which the given voxels are active.
    pub(crate) fn from_voxels(background: f32, voxels: impl IntoIterator<Item = (IVec3, f32)>) -> Result<Self> {
        let mut by_origin = BTreeMap::new();
        for (voxel, value) in voxels {
            let origin = voxel & !7;
            let empty = || (Leaf { origin, active: [0; 8] }, [background; LEAF_VOXELS]);
            let (leaf, block) = by_origin.entry(origin.to_array()).or_insert_with(empty);
            let offset = leaf_offset(voxel);
            leaf.active[offset >> 6] |= 1 << (offset & 63);
            block[offset] = value;
        }
        let (leaves, blocks): (Vec<Leaf>, Vec<LeafBlock>) = by_origin.into_values().unzip();
        let mut tree = Self::new(1, [background, 0.0, 0.0], leaves, Vec::new())?;
        tree.blocks.copy_from_slice(&blocks);
        Ok(tree)
    }

    pub(crate) fn block(&self, leaf: usize, component: usize) -> &LeafBlock {
        &self.blocks[leaf * self.components + component]
    }

    /// The stored value, active or not. This searches, so it is for a few probes only.
    pub(crate) fn probe(&self, voxel: IVec3) -> Value {
        if let Some(leaf) = self.leaves.iter().position(|leaf| leaf.origin == voxel & !7) {
            return std::array::from_fn(|component| {
                self.block(leaf, component.min(self.components - 1))[leaf_offset(voxel)]
            });
        }
        self.tiles.iter().find(|tile| tile.bounds().contains(voxel)).map_or(self.background, |tile| tile.value)
    }

    pub(crate) fn statistics(&self) -> &Statistics {
        // Measured outside the lock: a rayon worker that waits inside it could be handed this very call.
        if let Some(statistics) = self.statistics.get() {
            return statistics;
        }
        let measured = Statistics::measure(self);
        self.statistics.get_or_init(|| measured)
    }
}
