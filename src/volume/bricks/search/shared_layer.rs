//! Whose border a shared layer is.
//!
//! A border after each tile and one before it are the same layout moved by a voxel. Only a bug tells them apart: where
//! the two copies of the layer differ, the spoiled one is the border.

use glam::UVec3;

use super::candidates::Addressing;
use super::joins::Joins;
use super::layers::{AtlasLines, Layer};
use crate::volume::bricks::dump::DumpTextures;

/// Whether it is the layer before each tile that is spoiled. `measured` has the joins under each border.
pub(super) fn is_before(textures: &DumpTextures, addressing: &Addressing<'_>, measured: &[Joins]) -> bool {
    const DECISIVE: f32 = 4.0;
    let with_before =
        |width: u32| measured.iter().find(|joins| joins.border.overlap() == 1 && joins.border.before == width);
    let Some((before, after)) = with_before(1).zip(with_before(0)) else { return false };
    let [at_start, at_end] = spoiled_rims(textures, addressing);
    at_start > DECISIVE * at_end
        || (at_end <= DECISIVE * at_start && before.spoiled_signs.outweigh(after.spoiled_signs))
}

/// A spoiled face or edge crosses other shared layers in a line, at their start if the border is before the tile.
/// These are the sums of the squares by which such lines differ more than the next, at the start and at the end.
fn spoiled_rims(textures: &DumpTextures, addressing: &Addressing<'_>) -> [f32; 2] {
    /// As a share of the greatest value. Less may be the rounding of a format.
    const LEAST_ERROR: f32 = 0.1;
    let lines = AtlasLines::new(&textures.atlases[0], addressing.grid, addressing.flip_y);
    let last = addressing.grid.side - 1;
    let mut sums = [0.0; 2];
    let mut greatest: f32 = 0.0;
    for pair in &addressing.survey.pairs {
        let Some([(lower, lower_range), (upper, upper_range)]) = addressing.tiles_of(pair) else { continue };
        let [normal, first, second] = [0, 1, 2].map(|turn| UVec3::AXES[(pair.axis + turn) % 3]);
        for (across, along) in [(first, second), (second, first)] {
            let copies_on = |line: u32| {
                let texels = (1..last).map(move |place| across * line + along * place);
                texels.map(|texel| {
                    [lines.texel(lower, lower_range, texel + normal * last), lines.texel(upper, upper_range, texel)]
                })
            };
            let difference_on = |line: u32| copies_on(line).map(|[own, other]| (own - other).abs()).sum::<f32>();
            for (sum, (rim, next)) in sums.iter_mut().zip([(0, 1), (last, last - 1)]) {
                let excess = difference_on(rim) - 2.0 * difference_on(next);
                *sum += excess.max(0.0).powi(2);
                greatest = copies_on(rim).flatten().map(f32::abs).fold(greatest, f32::max);
            }
        }
    }
    sums.map(|sum| sum + (LEAST_ERROR * greatest).powi(2))
}

/// What speaks for one of the two copies being the spoiled one, summed over the pairs of tiles in which they differ.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SpoiledSigns {
    /// From the copy to what the best-fitting bug would leave there.
    from_bug: f32,
    /// From the copy to the mean of the layers on either side of it.
    bump: f32,
}

impl SpoiledSigns {
    pub(super) fn add(&mut self, copy: &Layer, either_side: [&Layer; 2], from_bug: f32) {
        self.from_bug += from_bug;
        self.bump += copy.minus(either_side[0]).distance(&either_side[1].minus(copy)) / 2.0;
    }

    pub(super) fn merged(self, other: Self) -> Self {
        Self { from_bug: self.from_bug + other.from_bug, bump: self.bump + other.bump }
    }

    fn outweigh(self, other: Self) -> bool {
        let fits_bug_better = |first: Self, second: Self| first.from_bug < 0.2 * second.from_bug;
        fits_bug_better(self, other) || (!fits_bug_better(other, self) && self.bump > 1.5 * other.bump)
    }
}
