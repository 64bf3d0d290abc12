//! How abruptly the data ends inside tiles, where no bug of bricks can have cut it off.

use glam::IVec3;
use rayon::prelude::*;

use super::tiles::{Tile, Tiles};

/// Of [`run_on`], wherever data is followed by background.
#[derive(Clone, Copy, Default)]
pub(super) struct Fading {
    sum: f32,
    count: usize,
    most: f32,
}

/// What a line's next voxel would hold if it went on as its last two do, without rising.
pub(super) fn run_on(before_last: f32, last: f32) -> f32 {
    last.min(2.0 * last - before_last).max(0.0)
}

impl Fading {
    pub(super) fn measure(tiles: &Tiles<'_>, all: &[Tile]) -> Self {
        let each: Vec<Self> = all.par_iter().map(|tile| Self::in_tile(tiles, *tile)).collect();
        each.into_iter().fold(Self::default(), Self::merged)
    }

    fn in_tile(tiles: &Tiles<'_>, tile: Tile) -> Self {
        let inside = tiles.inside();
        let values: Vec<f32> = inside.cells().map(|voxel| tiles.stored(tile, voxel)).collect();
        let value_at = |voxel: IVec3| inside.contains(voxel).then(|| values[inside.index_of(voxel)]);
        let mut fading = Self::default();
        for (voxel, &last) in inside.cells().zip(&values).filter(|(_, value)| **value > 0.0) {
            for step in IVec3::AXES {
                if let [Some(before), Some(after)] = [voxel - step, voxel + step].map(value_at)
                    && (before == 0.0 || after == 0.0)
                {
                    let run_on = run_on(before + after, last);
                    fading = fading.merged(Self { sum: run_on, count: 1, most: run_on });
                }
            }
        }
        fading
    }

    fn merged(self, other: Self) -> Self {
        Self { sum: self.sum + other.sum, count: self.count + other.count, most: self.most.max(other.most) }
    }

    /// Whether the data often ends about as abruptly as this.
    pub(super) fn is_usual(self, run_on: f32) -> bool {
        run_on < 2.0 * self.sum / self.count.max(1) as f32
    }

    /// Whether it ends nowhere nearly as abruptly, though it ends in many places.
    pub(super) fn is_unheard_of(self, run_on: f32) -> bool {
        self.count >= 100 && run_on > 1.25 * self.most + 0.004
    }
}
