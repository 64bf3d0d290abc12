//! Comparing all that two neighbouring tiles share, in both directions at once.

use glam::IVec3;

use super::tiles::{Regression, Tiles, beside};
use crate::volume::svt::SvtPage;

/// The voxels that two tiles on either side of a face both hold.
pub(super) struct Overlap {
    regression: Regression,
    /// The mean difference, and the mean that the dump's format would give.
    pub difference: f32,
    pub noise: f32,
}

impl Overlap {
    /// `axes` are those of the page's tile that run along the table's. `None` unless both pages have tiles.
    pub(super) fn measure(tiles: &Tiles<'_>, page: SvtPage, face: IVec3, axes: [usize; 3]) -> Option<Self> {
        let own = tiles.tile_of(page)?;
        let other = tiles.tile_of(beside(page, face))?;
        let to_other = face * tiles.tile_side();
        let held = tiles.svt.voxels_read();
        let both = held.intersection(held.map(|corner| corner + to_other));
        let is_beside_face = |voxel: &IVec3| tiles.inside().contains(*voxel * (1 - face.abs()));
        let mut overlap = Self { regression: Regression::default(), difference: 0.0, noise: 0.0 };
        let mut count = 0.0;
        for voxel in both.cells().filter(is_beside_face) {
            let mut in_own = IVec3::ZERO;
            (0..3).for_each(|axis| in_own[axes[axis]] = voxel[axis]);
            let values = [tiles.stored(own, in_own), tiles.stored(other, voxel - to_other)];
            overlap.regression.add(values[0], values[1]);
            overlap.difference += (values[0] - values[1]).abs();
            overlap.noise += tiles.noise(own, in_own) + tiles.noise(other, voxel - to_other);
            count += 1.0;
        }
        overlap.difference /= count;
        overlap.noise /= count;
        Some(overlap)
    }

    /// The factor between the two, if a scale and bias take one to the other as exactly as their format allows.
    pub(super) fn scale(&self, code_step: f32) -> Option<f64> {
        let [own, other] = self.regression.spreads();
        let correlation = self.regression.correlation();
        // In the units of the tile that was scaled down, since it has the coarser codes.
        let residual = own.min(other) * (1.0 - correlation * correlation).sqrt();
        let is_exact =
            residual <= f64::from(0.6 * code_step + self.noise) && residual < 0.3 * f64::from(self.difference);
        (correlation > 0.0 && is_exact).then_some(own / other)
    }
}
