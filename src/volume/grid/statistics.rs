//! Count, bounds, range and sum of a tree's active voxels.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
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
        let quick = dispatch!(Level::new(), simd => Self::from_finite_block(simd, leaf, block));
        if quick.sum.is_finite() {
            return quick;
        }
        let active = block.iter().enumerate().filter(|(offset, _)| leaf.is_active(*offset));
        active.fold(Self::NONE, |spread, (_, value)| spread.merge(Self::from_repeated(*value, 1)))
    }

    /// If an active value isn't finite, then neither is the sum.
    #[inline(always)]
    fn from_finite_block<S: Simd>(simd: S, leaf: &Leaf, block: &LeafBlock) -> Self {
        let zero = f32x16::splat(simd, 0.0);
        let mut min = f32x16::splat(simd, f32::INFINITY);
        let mut max = f32x16::splat(simd, f32::NEG_INFINITY);
        let mut sums = [0.0; 16];
        for (index, values) in block.chunks_exact(16).enumerate() {
            let values = f32x16::from_slice(simd, values);
            let is_active = leaf.active_lanes(simd, index);
            min = is_active.select(min.min(values), min);
            max = is_active.select(max.max(values), max);
            for (sum, value) in sums.iter_mut().zip(is_active.select(values, zero).as_slice()) {
                *sum += f64::from(*value);
            }
        }
        Self { min: min.reduce_min(), max: max.reduce_max(), sum: sums.iter().sum(), non_finite: 0 }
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
