//! Keeping one region of a grid, so that part of a volume too large to show can be seen as it is.

use std::sync::Arc;

use super::Grid;
use super::bounds::Bounds;
use super::tree::{LEAF_SIDE, Tile, VoxelTree};
use crate::support::Result;
use crate::volume::limits;

/// The leaves and tiles that `region` touches, larger tiles cut down to leaf-sized ones at its edge.
pub(crate) fn cropped(grid: &Grid, region: Bounds) -> Result<Grid> {
    let whole = &grid.tree;
    let mut tiles = Vec::new();
    let mut undecided = whole.tiles.clone();
    while let Some(tile) = undecided.pop() {
        let inside = tile.bounds().intersection(region);
        if inside.is_empty() {
            continue;
        }
        if inside == tile.bounds() || tile.side == LEAF_SIDE {
            tiles.push(tile);
            limits::GRID_TILES.check(tiles.len() as u64)?;
        } else {
            let side = tile.side / 2;
            let octants = Bounds::cube(glam::IVec3::ZERO, 2).cells();
            undecided.extend(octants.map(|octant| Tile { origin: tile.origin + octant * side as i32, side, ..tile }));
        }
    }
    let touched = || whole.leaves.iter().enumerate().filter(|(_, leaf)| !leaf.bounds().intersection(region).is_empty());
    let mut tree =
        VoxelTree::new(whole.components, whole.background, touched().map(|(_, leaf)| *leaf).collect(), tiles)?;
    for (blocks, (index, _)) in tree.blocks.chunks_mut(whole.components).zip(touched()) {
        blocks.copy_from_slice(&whole.blocks[index * whole.components..][..whole.components]);
    }
    Ok(Grid { tree: Arc::new(tree), ..grid.clone() })
}
