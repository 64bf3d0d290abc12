//! One channel of the true volume at one mip: a dense index of sparse 8³ bricks.
//!
//! Mip 0 borrows the grid's own leaves wherever they can be rendered as they are, so a large volume
//! is held once. A hash map of bricks was rejected: every tile gathers from dozens of neighbours.

mod build;
mod gather;

use std::borrow::Cow;
use std::sync::Arc;

use glam::IVec3;

use crate::volume::grid::bounds::Bounds;
use crate::volume::grid::tree::{LEAF_SIDE, LEAF_VOXELS, LeafBlock, VoxelTree, leaf_offset};

#[derive(Debug)]
enum Brick {
    Constant(f32),
    /// A block of the tree.
    Borrowed(usize),
    Own(Box<LeafBlock>),
}

/// A brick's values.
#[derive(Clone, Copy)]
pub(crate) enum Voxels<'a> {
    Constant(f32),
    Varied(&'a LeafBlock),
}

impl<'a> Voxels<'a> {
    pub(crate) fn to_block(self) -> Cow<'a, LeafBlock> {
        match self {
            Self::Constant(value) => Cow::Owned([value; LEAF_VOXELS]),
            Self::Varied(block) => Cow::Borrowed(block),
        }
    }
}

/// Voxel coordinates count from the SVT's origin, in voxels of this level.
#[derive(Debug)]
pub(crate) struct Level {
    pub background: f32,
    /// In bricks.
    bounds: Bounds,
    /// For each brick in `bounds`, its place in `bricks`. Place 0 is the background.
    index: Vec<u32>,
    bricks: Vec<Brick>,
    /// What borrowed bricks point into.
    tree: Option<Arc<VoxelTree>>,
}

impl Level {
    /// `brick` is a voxel's coordinates divided by 8.
    #[inline]
    pub(crate) fn voxels(&self, brick: IVec3) -> Voxels<'_> {
        let place = if self.bounds.contains(brick) { self.index[self.bounds.index_of(brick)] } else { 0 };
        match &self.bricks[place as usize] {
            Brick::Constant(value) => Voxels::Constant(*value),
            Brick::Borrowed(block) => match &self.tree {
                Some(tree) => Voxels::Varied(&tree.blocks[*block]),
                None => Voxels::Constant(self.background),
            },
            Brick::Own(block) => Voxels::Varied(block),
        }
    }

    pub(crate) fn voxel(&self, voxel: IVec3) -> f32 {
        match self.voxels(voxel >> 3) {
            Voxels::Constant(value) => value,
            Voxels::Varied(block) => block[leaf_offset(voxel)],
        }
    }

    /// Each brick that isn't all background, with its voxels' coordinates.
    pub(crate) fn occupied_bricks(&self) -> impl Iterator<Item = (Bounds, Voxels<'_>)> {
        self.brick_positions().map(|brick| (Bounds::cube(brick * LEAF_SIDE as i32, LEAF_SIDE), self.voxels(brick)))
    }

    /// Of the bricks that aren't all background, as [`Self::voxels`] takes them.
    pub(crate) fn brick_positions(&self) -> impl Iterator<Item = IVec3> {
        let places = self.index.iter().enumerate().filter(|(_, place)| **place != 0);
        places.map(|(index, _)| self.bounds.cell_at(index))
    }

    /// The one value that all these voxels have, if they do.
    pub(crate) fn constant_over(&self, voxels: Bounds) -> Option<f32> {
        let first = self.voxel(voxels.min);
        let is_same = |brick: IVec3| match self.voxels(brick) {
            Voxels::Constant(value) => value == first,
            Voxels::Varied(block) => {
                part_of_brick(brick, voxels).cells().all(|voxel| block[leaf_offset(voxel)] == first)
            }
        };
        voxels.coarser(LEAF_SIDE).cells().all(is_same).then_some(first)
    }
}

#[inline]
fn part_of_brick(brick: IVec3, voxels: Bounds) -> Bounds {
    Bounds::cube(brick * LEAF_SIDE as i32, LEAF_SIDE).intersection(voxels)
}
