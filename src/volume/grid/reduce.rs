//! Halving a grid's resolution, for volumes too large to show as they are.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::block::halve_into;
use super::tree::{LEAF_SIDE, LEAF_VOXELS, Leaf, Tile, VoxelTree};
use super::{Extent, Grid};
use crate::support::Result;

/// The same grid in the same place, each voxel the mean of 2x2x2 rendered ones.
pub(crate) fn halved(grid: &Grid) -> Result<Grid> {
    let fine = &grid.tree;
    // A leaf or a tile of a leaf's size becomes an octant of a leaf; larger tiles stay tiles.
    let (small_tiles, large_tiles): (Vec<&Tile>, Vec<&Tile>) =
        fine.tiles.iter().partition(|tile| tile.side == LEAF_SIDE);
    let parent = |origin: IVec3| origin >> 4 << 3;
    let mut leaves = Vec::new();
    let mut leaf_at = FxHashMap::default();
    let fine_origins = fine.leaves.iter().map(|leaf| leaf.origin).chain(small_tiles.iter().map(|tile| tile.origin));
    for origin in fine_origins.map(parent) {
        if let Entry::Vacant(vacant) = leaf_at.entry(origin) {
            vacant.insert(leaves.len());
            leaves.push(Leaf { origin, active: [0; 8] });
        }
    }
    let halve_tile = |tile: &&Tile| Tile { origin: tile.origin >> 1, side: tile.side / 2, ..**tile };
    let mut tree =
        VoxelTree::new(fine.components, fine.background, leaves, large_tiles.iter().map(halve_tile).collect())?;

    for component in 0..fine.components {
        let background = fine.background[component];
        for block in tree.blocks.iter_mut().skip(component).step_by(fine.components) {
            block.fill(background);
        }
        let leaf_blocks =
            fine.leaves.iter().enumerate().map(|(index, leaf)| (leaf.origin, grid.rendered_block(index, component)));
        let tile_blocks =
            small_tiles.iter().map(|tile| (tile.origin, [grid.rendered_tile(tile, component); LEAF_VOXELS]));
        for (origin, block) in leaf_blocks.chain(tile_blocks) {
            let octant = origin >> 3 & 1;
            let leaf = leaf_at[&parent(origin)];
            halve_into(&block, octant, &mut tree.blocks[leaf * fine.components + component]);
        }
        for (leaf, block) in tree.leaves.iter_mut().zip(tree.blocks.iter().skip(component).step_by(fine.components)) {
            leaf.include(&Leaf::differing(leaf.origin, block, background));
        }
    }

    let transform = grid.transform.coarsened(2.0);
    let held = grid.held.map(|held| Extent { bounds: held.bounds.coarser(2), ..held });
    Ok(Grid { transform, held, tree: Arc::new(tree), ..grid.clone() })
}
