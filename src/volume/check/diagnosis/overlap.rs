//! Comparing all that two neighbouring tiles share, in both directions at once.

use glam::IVec3;

use super::patch::ROUNDING;
use super::tiles::{Regression, Tiles, beside, in_order};
use crate::volume::svt::SvtPage;

/// The voxels that two tiles on either side of a face both hold.
pub(super) struct Overlap {
    regression: Regression,
    /// The mean difference, and the mean that the dump's format would give.
    difference: f32,
    noise: f32,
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
            let in_own = in_order(voxel, axes);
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

    /// How much more the two differ than their format explains.
    pub(super) fn excess(&self) -> f32 {
        (self.difference - self.noise).max(0.0)
    }

    /// Whether the two agree in detail, where the same face read in another way is clearly wrong.
    pub(super) fn agrees_unlike(&self, rival: &Self) -> bool {
        self.regression.correlation() > 0.9 && self.excess() < 0.05 * rival.excess() && rival.excess() > rival.noise
    }

    /// Whether a scale and bias take one to the other as exactly as their format allows.
    pub(super) fn is_affine(&self, code_step: f32) -> bool {
        let [own, other] = self.regression.spreads();
        let is_even = own.max(other) <= self.rounding(code_step);
        is_even || (self.regression.correlation() > 0.0 && self.residual() <= self.rounding(code_step))
    }

    /// Whether both have detail, and none of it in common.
    pub(super) fn is_unrelated(&self, code_step: f32) -> bool {
        let [own, other] = self.regression.spreads();
        own.min(other) > self.rounding(code_step) && self.regression.correlation() < 0.3
    }

    /// The factor between the two, if it explains most of their difference.
    pub(super) fn scale(&self, code_step: f32) -> Option<f64> {
        let [own, other] = self.regression.spreads();
        let is_exact =
            self.residual() <= self.rounding(code_step) && self.residual() < 0.3 * f64::from(self.difference);
        (self.regression.correlation() > 0.0 && is_exact).then_some(own / other)
    }

    /// What the best scale and bias leave, in the units of the tile that was scaled down, since it has the coarser codes.
    fn residual(&self) -> f64 {
        let [own, other] = self.regression.spreads();
        own.min(other) * (1.0 - self.regression.correlation().powi(2)).sqrt()
    }

    fn rounding(&self, code_step: f32) -> f64 {
        f64::from(0.6 * code_step + self.noise + ROUNDING)
    }
}
