//! The same voxels as trees, counted from their real nodes.

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::occupancy::Occupancy;
use crate::volume::grid::tree::{Leaf, VoxelTree};

/// A pointer, or an octree node's child mask with the place of its first child.
const WORD: u64 = 4;

pub(crate) struct OctreeBytes {
    pub svo: u64,
    pub svdag: u64,
}

/// The bytes of a sparse voxel octree and of a sparse voxel DAG.
///
/// The octree has a word and a texel for each inner node, and a texel for each voxel. The DAG (Kämpe,
/// Sintorn and Assarsson, 2013) stores equal subtrees of the shape once: 4³ voxels are 64 bits, and a node
/// above is a word and a pointer for each child. Values don't repeat, so they stay a texel for each voxel.
pub(crate) fn octree_bytes(occupancy: &Occupancy, texel_bytes: u64) -> OctreeBytes {
    let mut inner_nodes = 0;
    let mut dag_bytes = 0;
    // Each node of the current level, with a number that equal subtrees share.
    let mut level: Vec<(IVec3, usize)> = Vec::new();
    let mut cubes: FxHashMap<u64, usize> = FxHashMap::default();
    for (brick, mask) in &occupancy.0 {
        for (octant, cube) in cubes_of(mask).filter(|(_, cube)| *cube != 0) {
            inner_nodes += 1 + occupied_eighths(cube);
            let next = cubes.len() + 1;
            level.push((brick * 2 + octant, *cubes.entry(cube).or_insert(next)));
        }
    }
    dag_bytes += 8 * cubes.len() as u64;

    while level.len() > 1 {
        // From the lowest corner, or nodes either side of zero would never meet.
        let lowest = level.iter().map(|(position, _)| *position).fold(IVec3::MAX, IVec3::min).min(IVec3::ZERO);
        let mut parents: FxHashMap<IVec3, [usize; 8]> = FxHashMap::default();
        for (position, number) in level.iter().map(|(position, number)| (position - lowest, *number)) {
            let octant = (position & 1_i32).dot(IVec3::new(1, 2, 4)) as usize;
            let children = parents.entry(position >> 1).or_default();
            children[octant] = number;
        }
        let mut distinct: FxHashMap<[usize; 8], usize> = FxHashMap::default();
        level.clear();
        for (position, children) in parents {
            let next = distinct.len() + 1;
            level.push((position, *distinct.entry(children).or_insert(next)));
        }
        inner_nodes += level.len() as u64;
        for children in distinct.keys() {
            let pointers = children.iter().filter(|child| **child != 0).count() as u64;
            dag_bytes += WORD * (1 + pointers);
        }
    }
    let values = occupancy.voxels() * texel_bytes;
    OctreeBytes { svo: inner_nodes * (WORD + texel_bytes) + values, svdag: dag_bytes + values }
}

/// A brick's eight 4³ cubes, each with the bit of (x, y, z) at `16x + 4y + z`.
fn cubes_of(mask: &Leaf) -> impl Iterator<Item = (IVec3, u64)> {
    (0..8).map(|octant| {
        let [x, y, z] = [0, 1, 2].map(|axis| (octant >> axis & 1) * 4);
        let row = |row: usize| (mask.active[x + row / 4] >> (8 * (y + row % 4) + z) & 15) << (4 * row);
        (glam::usizevec3(x, y, z).as_ivec3() / 4, (0..16).map(row).sum())
    })
}

/// How many of a cube's 2³ cubes have a voxel.
fn occupied_eighths(cube: u64) -> u64 {
    const FIRST_EIGHTH: u64 = 0x0033_0033;
    [0, 2, 8, 10, 32, 34, 40, 42].iter().filter(|shift| cube >> **shift & FIRST_EIGHTH != 0).count() as u64
}

/// The size of an uncompressed NanoVDB grid of floats, which has no mips.
pub(crate) fn nanovdb_bytes(tree: &VoxelTree) -> u64 {
    const GRID_AND_TREE: u64 = 672 + 64;
    let [root, leaf, lower, upper] =
        if tree.components == 1 { [64, 2144, 33_856, 270_400] } else { [96, 6272, 66_624, 532_544] };
    let parents = |side: u32| {
        let tiles = tree.tiles.iter().filter(|tile| tile.side < side).map(|tile| tile.origin);
        let children = tree.leaves.iter().map(|leaf| leaf.origin).chain(tiles);
        let parents: FxHashSet<IVec3> = children.map(|origin| origin >> side.ilog2()).collect();
        parents.len() as u64
    };
    let root_entries = parents(4096) + tree.tiles.iter().filter(|tile| tile.side == 4096).count() as u64;
    GRID_AND_TREE
        + root
        + 32 * root_entries
        + upper * parents(4096)
        + lower * parents(128)
        + leaf * tree.leaves.len() as u64
}
