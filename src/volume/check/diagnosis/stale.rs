//! Borders that were copied from another frame.

use glam::IVec3;
use rayon::prelude::*;

use super::Diagnosis;
use super::patch::Patch;
use super::tiles::Regression;
use crate::volume::grid::bounds::Bounds;

impl Diagnosis<'_> {
    /// Whether the open patches have the shape of their voxels, where those are now or a little way off.
    pub(super) fn looks_stale(&self) -> bool {
        let left = self.open_patches();
        let mut likeness = Regression::default();
        left.clone().for_each(|patch| likeness.merge(&patch.likeness));
        let [stored, truth] = [0, 1].map(|index| left.clone().map(|patch| patch.roughness[index]).sum::<f32>());
        let noise: f32 = left.map(|patch| patch.noise).sum();
        // Where the volume is even, there is no shape to go by.
        let is_near = f64::from(self.open_weight()) < 0.15 * likeness.sums()[1];
        is_near || (likeness.correlation() > 0.6 && stored < 1.5 * truth + noise) || self.likeness_once_moved() > 0.85
    }

    /// The best correlation of the worst faces with the volume, if all of it has moved by a few voxels.
    fn likeness_once_moved(&self) -> f64 {
        const MOST_FACES: usize = 8;
        const FARTHEST_MOVE: i32 = 3;
        let mut faces: Vec<&Patch> = self.open_patches().filter(|patch| patch.is_face()).collect();
        faces.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        faces.truncate(MOST_FACES);
        let likeness_after = |motion: IVec3| {
            let mut likeness = Regression::default();
            for face in &faces {
                let tiles = self.tiles(face.channel);
                let Some(tile) = tiles.tile_of(face.page) else { continue };
                for voxel in tiles.inside().layer_towards(face.side).cells().map(|voxel| voxel + face.side) {
                    if let Some(moved) = tiles.true_value(face.page, voxel + motion) {
                        likeness.add(tiles.stored(tile, voxel), moved);
                    }
                }
            }
            likeness.correlation()
        };
        let motions: Vec<IVec3> = Bounds::cube(IVec3::ZERO, 1).grown(FARTHEST_MOVE).cells().collect();
        motions.into_par_iter().map(likeness_after).reduce(|| 0.0, f64::max)
    }
}
