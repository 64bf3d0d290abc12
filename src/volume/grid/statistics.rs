//! Count, bounds, range and sum of a tree's active voxels.

use glam::IVec3;
use rayon::prelude::*;

use super::bounds::Bounds;
use super::tree::{Leaf, LeafBlock, Tile, VoxelTree};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Statistics {
    pub active_voxels: u64,
    pub bounds: Bounds,
    pub components: [Spread; 3],
}

/// One component's finite values. With none, `min` is above `max`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spread {
    pub min: f32,
    pub max: f32,
    pub sum: f64,
    /// NaN and infinite values, which the other fields leave out.
    pub non_finite: u64,
}

impl Spread {
    const NONE: Self = Self { min: f32::INFINITY, max: f32::NEG_INFINITY, sum: 0.0, non_finite: 0 };

    fn from_repeated(value: f32, count: u64) -> Self {
        if value.is_finite() {
            Self { min: value, max: value, sum: f64::from(value) * count as f64, non_finite: 0 }
        } else {
            Self { non_finite: count, ..Self::NONE }
        }
    }

    fn from_block(leaf: &Leaf, block: &LeafBlock) -> Self {
        if leaf.active == Leaf::ALL_ACTIVE {
            let quick = Self::from_full_block(block);
            if quick.sum.is_finite() {
                return quick;
            }
        }
        let active = block.iter().enumerate().filter(|(offset, _)| leaf.is_active(*offset));
        active.fold(Self::NONE, |spread, (_, value)| spread.merge(Self::from_repeated(*value, 1)))
    }

    /// In independent lanes, which the compiler turns into vector instructions.
    fn from_full_block(block: &LeafBlock) -> Self {
        const LANES: usize = 8;
        let mut min = [f32::INFINITY; LANES];
        let mut max = [f32::NEG_INFINITY; LANES];
        let mut sum = [0.0; LANES];
        for values in block.as_chunks::<LANES>().0 {
            for (lane, &value) in values.iter().enumerate() {
                min[lane] = if value < min[lane] { value } else { min[lane] };
                max[lane] = if value > max[lane] { value } else { max[lane] };
                sum[lane] += f64::from(value);
            }
        }
        (0..LANES)
            .map(|lane| Self { min: min[lane], max: max[lane], sum: sum[lane], non_finite: 0 })
            .fold(Self::NONE, Self::merge)
    }

    fn merge(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
            sum: self.sum + other.sum,
            non_finite: self.non_finite.saturating_add(other.non_finite),
        }
    }
}

impl Statistics {
    const NONE: Self = Self { active_voxels: 0, bounds: Bounds::EMPTY, components: [Spread::NONE; 3] };

    pub(crate) fn measure(tree: &VoxelTree) -> Self {
        // Fixed batches, merged in order, give the same sum on any number of threads.
        let batches = (0..tree.leaves.len()).into_par_iter().fold_chunks(
            256,
            || Self::NONE,
            |sum, leaf| sum.merge(Self::from_leaf(tree, leaf)),
        );
        let tiles = tree.tiles.iter().filter(|tile| tile.active).map(Self::from_tile);
        batches.collect::<Vec<_>>().into_iter().chain(tiles).fold(Self::NONE, Self::merge)
    }

    pub(crate) fn non_finite(&self) -> u64 {
        self.components.iter().fold(0, |count, spread| count.saturating_add(spread.non_finite))
    }

    fn from_tile(tile: &Tile) -> Self {
        let bounds = tile.bounds();
        let active_voxels = bounds.cell_count();
        Self { active_voxels, bounds, components: tile.value.map(|value| Spread::from_repeated(value, active_voxels)) }
    }

    fn from_leaf(tree: &VoxelTree, index: usize) -> Self {
        let leaf = &tree.leaves[index];
        let mut components = [Spread::NONE; 3];
        for (component, spread) in components.iter_mut().enumerate().take(tree.components) {
            *spread = Spread::from_block(leaf, tree.block(index, component));
        }
        Self { active_voxels: leaf.active_count(), bounds: active_bounds(leaf), components }
    }

    fn merge(self, other: Self) -> Self {
        Self {
            active_voxels: self.active_voxels.saturating_add(other.active_voxels),
            bounds: self.bounds.union(other.bounds),
            components: std::array::from_fn(|component| self.components[component].merge(other.components[component])),
        }
    }
}

fn active_bounds(leaf: &Leaf) -> Bounds {
    // A word is a slab at one x, its bytes are rows at one y, and their bits run along z.
    let occupied = |parts: [bool; 8]| parts.iter().rev().fold(0_u8, |bits, &part| bits << 1 | u8::from(part));
    let rows = leaf.active.iter().fold(0, |rows, word| rows | word).to_le_bytes();
    let axes = [
        occupied(leaf.active.map(|word| word != 0)),
        occupied(rows.map(|row| row != 0)),
        rows.iter().fold(0, |bits, row| bits | row),
    ];
    if axes[0] == 0 {
        return Bounds::EMPTY;
    }
    let corner = |bit: fn(u8) -> u32| leaf.origin + IVec3::from(axes.map(|axis| bit(axis) as i32));
    Bounds { min: corner(u8::trailing_zeros), max: corner(u8::ilog2) }
}
