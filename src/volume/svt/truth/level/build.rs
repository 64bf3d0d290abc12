//! Making a level from a grid, from a finer level or from tiles, and a grid's tree from a level.

use std::sync::Arc;

use glam::IVec3;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Brick, Level, Voxels};
use crate::support::Result;
use crate::volume::grid::block::{halve_into, transposed};
use crate::volume::grid::bounds::Bounds;
use crate::volume::grid::tree::{LEAF_SIDE, LEAF_VOXELS, Leaf, LeafBlock, Tile, VoxelTree};
use crate::volume::limits;
use crate::volume::svt::ChannelSource;

impl Level {
    fn empty(bounds: Bounds, background: f32) -> Result<Self> {
        limits::VOLUME_BRICKS.check(bounds.cell_count())?;
        let index = vec![0; bounds.cell_count() as usize];
        Ok(Self { background, bounds, index, bricks: vec![Brick::Constant(background)], tree: None })
    }

    /// A level that is background outside `regions`. `gather` fills a box of voxels, x fastest.
    pub(crate) fn gathered(
        background: f32,
        regions: &[Bounds],
        gather: impl Fn(Bounds, &mut Vec<f32>) + Sync,
    ) -> Result<Self> {
        let positions: FxHashSet<IVec3> = regions.iter().flat_map(|region| region.coarser(LEAF_SIDE).cells()).collect();
        Self::computed(background, positions, |position, values| {
            gather(Bounds::cube(position * LEAF_SIDE as i32, LEAF_SIDE), values);
            transposed(values)
        })
    }

    /// A level that is background outside the bricks at `positions`. `block_at` is lent a buffer of its thread's.
    pub(crate) fn computed(
        background: f32,
        positions: FxHashSet<IVec3>,
        block_at: impl Fn(IVec3, &mut Vec<f32>) -> LeafBlock + Sync,
    ) -> Result<Self> {
        let bounds = positions.iter().map(|position| Bounds::cube(*position, 1)).fold(Bounds::EMPTY, Bounds::union);
        let mut level = Self::empty(bounds, background)?;
        let positions: Vec<IVec3> = positions.into_iter().collect();
        let brick_at = |buffer: &mut Vec<f32>, position: &IVec3| {
            let block = block_at(*position, buffer);
            constant_of(&block).map_or_else(|| Brick::Own(Box::new(block)), Brick::Constant)
        };
        let bricks: Vec<Brick> = positions.par_iter().map_init(Vec::new, brick_at).collect();
        for (position, brick) in positions.into_iter().zip(bricks) {
            level.insert(Bounds::cube(position, 1), brick);
        }
        Ok(level)
    }

    /// The same values, with `offset` added to their coordinates.
    pub(crate) fn shifted(&self, offset: IVec3) -> Result<Self> {
        let regions: Vec<Bounds> =
            self.occupied_bricks().map(|(voxels, _)| voxels.map(|voxel| voxel + offset)).collect();
        Self::gathered(self.background, &regions, |voxels, out| self.gather(voxels.map(|voxel| voxel - offset), out))
    }

    /// As a grid's values, active where they aren't background, with `offset` added to their coordinates.
    pub(crate) fn to_tree(&self, offset: IVec3) -> Result<VoxelTree> {
        if offset & 7 != IVec3::ZERO {
            return self.shifted(offset)?.to_tree(IVec3::ZERO);
        }
        let mut varied = Vec::new();
        let mut tiles = Vec::new();
        for (origin, voxels) in self.occupied_bricks().map(|(bounds, voxels)| (bounds.min + offset, voxels)) {
            match voxels {
                Voxels::Constant(value) => {
                    tiles.push(Tile { origin, side: LEAF_SIDE, value: [value, 0.0, 0.0], active: true })
                }
                Voxels::Varied(block) => varied.push((origin, block)),
            }
        }
        let leaves =
            varied.par_iter().map(|(origin, block)| Leaf::differing(*origin, block, self.background)).collect();
        let mut tree = VoxelTree::new(1, [self.background, 0.0, 0.0], leaves, tiles)?;
        tree.blocks.par_iter_mut().zip(varied).for_each(|(to, (_, from))| *to = *from);
        Ok(tree)
    }

    /// Mip 0.
    pub(crate) fn finest(source: &ChannelSource, origin: IVec3) -> Result<Self> {
        if origin & 7 != IVec3::ZERO {
            return Self::finest(source, origin & !7)?.shifted(-(origin & 7));
        }
        let ChannelSource { grid, component, .. } = source;
        let tree = &grid.tree;
        let data = grid.rendered_bounds();
        let bricks_of = |voxels: Bounds| voxels.intersection(data).map(|voxel| voxel - origin).coarser(LEAF_SIDE);
        let mut level = Self { tree: Some(Arc::clone(tree)), ..Self::empty(bricks_of(data), source.background())? };
        let bricks_in_tiles = tree.tiles.iter().map(|tile| bricks_of(tile.bounds()).cell_count());
        limits::OCCUPIED_BRICKS.check(bricks_in_tiles.fold(tree.leaves.len() as u64, u64::saturating_add))?;
        for tile in &tree.tiles {
            level.insert(bricks_of(tile.bounds()), Brick::Constant(grid.rendered_tile(tile, *component)));
        }
        let leaf_brick = |leaf: usize| {
            let rendered = grid.rendered_block(leaf, *component);
            let is_as_stored = bytemuck::bytes_of(&rendered) == bytemuck::bytes_of(tree.block(leaf, *component));
            match constant_of(&rendered) {
                Some(value) => Brick::Constant(value),
                None if is_as_stored => Brick::Borrowed(leaf * tree.components + component),
                None => Brick::Own(Box::new(rendered)),
            }
        };
        let bricks: Vec<Brick> = (0..tree.leaves.len()).into_par_iter().map(leaf_brick).collect();
        for (leaf, brick) in tree.leaves.iter().zip(bricks) {
            level.insert(bricks_of(leaf.bounds()), brick);
        }
        Ok(level)
    }

    /// The next mip: each voxel the mean of 2x2x2 of these.
    pub(crate) fn halved(&self) -> Result<Self> {
        let mut coarse = Self::empty(self.bounds.coarser(2), self.background)?;
        let bounds = coarse.bounds;
        let halve = |index: usize| {
            let position = bounds.cell_at(index);
            let children = Bounds::cube(position * 2, 2);
            let brick = match self.constant_over_bricks(children) {
                Some(value) => Brick::Constant(value),
                None => {
                    let mut block = Box::new([0.0; LEAF_VOXELS]);
                    for child in children.cells() {
                        halve_into(&self.voxels(child).to_block(), child & 1, &mut block);
                    }
                    constant_of(&block).map_or(Brick::Own(block), Brick::Constant)
                }
            };
            if self.is_background(&brick) { None } else { Some((position, brick)) }
        };
        let bricks: Vec<(IVec3, Brick)> = (0..coarse.index.len()).into_par_iter().filter_map(halve).collect();
        for (position, brick) in bricks {
            coarse.insert(Bounds::cube(position, 1), brick);
        }
        Ok(coarse)
    }

    fn is_background(&self, brick: &Brick) -> bool {
        matches!(brick, Brick::Constant(value) if *value == self.background)
    }

    fn insert(&mut self, positions: Bounds, brick: Brick) {
        if !self.is_background(&brick) {
            for position in positions.cells() {
                self.index[self.bounds.index_of(position)] = self.bricks.len() as u32;
            }
            self.bricks.push(brick);
        }
    }

    fn constant_over_bricks(&self, bricks: Bounds) -> Option<f32> {
        let Voxels::Constant(first) = self.voxels(bricks.min) else { return None };
        let is_same = |brick: IVec3| matches!(self.voxels(brick), Voxels::Constant(value) if value == first);
        bricks.cells().all(is_same).then_some(first)
    }
}

fn constant_of(block: &LeafBlock) -> Option<f32> {
    block.iter().all(|value| *value == block[0]).then_some(block[0])
}
