//! Which voxels of a mip aren't background in some channel.

use glam::IVec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::volume::grid::bounds::Bounds;
use crate::volume::grid::tree::{LEAF_SIDE, Leaf, leaf_offset};
use crate::volume::svt::TrueMips;

/// A mask for each 8³ brick with any, by the brick's coordinates.
pub(crate) struct Occupancy(pub FxHashMap<IVec3, Leaf>);

impl Occupancy {
    pub(crate) fn measure(truth: &TrueMips, mip: u32) -> Self {
        let mut bricks: FxHashMap<IVec3, Leaf> = FxHashMap::default();
        for level in truth.levels_at(mip) {
            let occupied: Vec<_> = level.occupied_bricks().collect();
            let masks = occupied
                .par_iter()
                .map(|(voxels, values)| Leaf::differing(voxels.min, &values.to_block(), level.background));
            for mask in masks.collect::<Vec<_>>() {
                bricks.entry(mask.origin >> 3).or_insert(mask).include(&mask);
            }
        }
        Self(bricks)
    }

    pub(crate) fn voxels(&self) -> u64 {
        self.0.values().map(Leaf::active_count).sum()
    }

    pub(crate) fn voxels_in(&self, voxels: Bounds) -> u64 {
        let count = |brick: &Leaf| match brick.bounds().intersection(voxels) {
            part if part == brick.bounds() => brick.active_count(),
            part => part.cells().filter(|voxel| brick.is_active(leaf_offset(*voxel))).count() as u64,
        };
        voxels.coarser(LEAF_SIDE).cells().filter_map(|brick| self.0.get(&brick)).map(count).sum()
    }
}
