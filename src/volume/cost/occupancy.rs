//! Which voxels of a mip aren't background in some channel.

use glam::{IVec3, UVec3};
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

    /// How many blocks of BC4 have a voxel. They start two voxels before a tile does.
    pub(crate) fn blocks(&self) -> u64 {
        // For each column of eight blocks along z, a bit for each.
        let mut columns: FxHashMap<IVec3, u8> = FxHashMap::default();
        for (brick, mask) in &self.0 {
            let mut in_brick = [[0; 3]; 3];
            for (x, plane) in mask.active.iter().enumerate() {
                for (y, column) in plane.to_le_bytes().into_iter().enumerate() {
                    in_brick[(x + 2) / 4][(y + 2) / 4] |= column;
                }
            }
            for part in Bounds::sized(IVec3::ZERO, UVec3::new(3, 3, 1)).cells() {
                let place = brick * IVec3::new(2, 2, 1) + part;
                *columns.entry(place).or_default() |= in_brick[part.x as usize][part.y as usize];
            }
        }
        columns.values().map(|column| u64::from(column.count_ones())).sum()
    }

    pub(crate) fn voxels_in(&self, voxels: Bounds) -> u64 {
        let count = |brick: &Leaf| match brick.bounds().intersection(voxels) {
            part if part == brick.bounds() => brick.active_count(),
            part => part.cells().filter(|voxel| brick.is_active(leaf_offset(*voxel))).count() as u64,
        };
        voxels.coarser(LEAF_SIDE).cells().filter_map(|brick| self.0.get(&brick)).map(count).sum()
    }
}
