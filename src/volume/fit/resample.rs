//! Resampling by any factor, one axis after another, and the way back that a GPU's trilinear filter takes.

use fearless_simd::dispatch;
use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::support::Result;
use crate::volume::grid::block::transposed;
use crate::volume::grid::bounds::Bounds;
use crate::volume::grid::tree::{LEAF_SIDE, LEAF_VOXELS, LeafBlock};
use crate::volume::svt::{Level, Voxels};

const SIDE: i32 = LEAF_SIDE as i32;
/// The voxels of a brick that share one coordinate.
const PLANE: usize = LEAF_VOXELS / SIDE as usize;
/// How much of what a plain mean would lose on the way back is put in beforehand. 1 is exact for smooth data, and
/// noisy data does best near 1.6.
const SHARPENING: f64 = 1.2;

/// Where coarse voxels lie along one axis: coarse voxel i has its centre at fine `i * factor + offset`.
#[derive(Clone, Copy)]
struct Spacing {
    factor: f64,
    offset: f64,
}

/// An output voxel as a weighted sum of a run of input voxels. With no weights it is background.
#[derive(Default)]
struct Taps {
    first: i32,
    weights: Vec<f32>,
}

impl Spacing {
    fn to_coarse(self, fine: i32) -> f64 {
        (f64::from(fine) - self.offset) / self.factor
    }

    fn to_fine(self, coarse: i32) -> f64 {
        f64::from(coarse) * self.factor + self.offset
    }

    /// A coarse voxel's share in a linear sample at a fine one.
    fn share(self, coarse: i32, fine: i32) -> f64 {
        (1.0 - (self.to_coarse(fine) - f64::from(coarse)).abs()).max(0.0)
    }

    fn interpolating(self, fine: i32) -> Taps {
        let first = self.to_coarse(fine).floor() as i32;
        Taps { first, weights: vec![self.share(first, fine) as f32, self.share(first + 1, fine) as f32] }
    }

    /// A mean under the shape that interpolation gives the voxel, and one step from there towards least squares.
    /// On real smoke this is within half a decibel of the whole solution, which would ring far into empty space.
    fn reducing(self, coarse: i32) -> Taps {
        let reach = self.to_fine(coarse - 2).floor() as i32 + 1..self.to_fine(coarse + 2).ceil() as i32;
        let mean_at = |coarse: i32| normalised(reach.clone().map(|fine| self.share(coarse, fine)).collect());
        let own = mean_at(coarse);
        let mut weights: Vec<f64> = own.iter().map(|weight| (1.0 + SHARPENING) * weight).collect();
        for neighbour in coarse - 1..=coarse + 1 {
            let overlap: f64 = reach.clone().zip(&own).map(|(fine, weight)| weight * self.share(neighbour, fine)).sum();
            for (weight, of_neighbour) in weights.iter_mut().zip(mean_at(neighbour)) {
                *weight -= SHARPENING * overlap * of_neighbour;
            }
        }
        let distances: Vec<f64> = reach.clone().map(|fine| self.to_coarse(fine) - f64::from(coarse)).collect();
        centre(&mut weights, &distances);
        Taps { first: reach.start, weights: weights.into_iter().map(|weight| weight as f32).collect() }
    }
}

fn normalised(weights: Vec<f64>) -> Vec<f64> {
    let total: f64 = weights.iter().sum();
    weights.into_iter().map(|weight| weight / total).collect()
}

/// Tilts the weights until their centre is at distance 0, so that a slope comes through exactly.
fn centre(weights: &mut [f64], distances: &[f64]) {
    let moment =
        |weights: &[f64]| weights.iter().zip(distances).map(|(weight, distance)| weight * distance).sum::<f64>();
    let window = normalised(distances.iter().map(|distance| (1.0 - distance.abs() / 1.5).max(0.0)).collect());
    let middle = moment(&window);
    let tilt: Vec<f64> = window.iter().zip(distances).map(|(weight, distance)| weight * (distance - middle)).collect();
    let amount = moment(weights) / moment(&tilt);
    for (weight, tilt) in weights.iter_mut().zip(tilt) {
        *weight -= amount * tilt;
    }
}

/// Between a lattice and one whose voxels are `factor` times as large, as `Transform::coarsened` places it.
#[derive(Clone, Copy)]
pub(super) struct Resampler {
    pub factor: f64,
    /// For a component of a staggered vector, the axis along which it lies on the voxels' faces.
    pub staggered_axis: Option<usize>,
}

impl Resampler {
    /// The coarse voxels that overlap these fine ones.
    pub(super) fn coarse_bounds(factor: f64, fine: Bounds) -> Bounds {
        if fine.is_empty() {
            return fine;
        }
        let min = (fine.min.as_dvec3() / factor).floor();
        let max = ((fine.max.as_dvec3() + 1.0) / factor).ceil() - 1.0;
        Bounds { min: min.as_ivec3(), max: max.as_ivec3() }
    }

    fn spacing(self, axis: usize) -> Spacing {
        let offset = if self.staggered_axis == Some(axis) { 0.0 } else { (self.factor - 1.0) / 2.0 };
        Spacing { factor: self.factor, offset }
    }

    /// It is background outside `bounds`, which are coarse voxels. Values may overshoot at an edge.
    pub(super) fn reduce(self, fine: &Level, bounds: Bounds) -> Result<Level> {
        let along = |level: &Level, axis: usize| {
            let spacing = self.spacing(axis);
            let [min, max] = [bounds.min[axis], bounds.max[axis]];
            let reached = |first: i32, last: i32| {
                [
                    (spacing.to_coarse(first).floor() as i32 - 1).max(min),
                    (spacing.to_coarse(last).ceil() as i32 + 1).min(max),
                ]
            };
            let taps =
                |coarse: i32| if (min..=max).contains(&coarse) { spacing.reducing(coarse) } else { Taps::default() };
            filtered(level, axis, reached, taps)
        };
        along(&along(&along(fine, 0)?, 1)?, 2)
    }

    /// A trilinear sample at each fine voxel.
    pub(super) fn restore(self, coarse: &Level) -> Result<Level> {
        let along = |level: &Level, axis: usize| {
            let spacing = self.spacing(axis);
            let reached = |first: i32, last: i32| {
                [spacing.to_fine(first - 1).floor() as i32, spacing.to_fine(last + 1).ceil() as i32]
            };
            filtered(level, axis, reached, |fine| spacing.interpolating(fine))
        };
        along(&along(&along(coarse, 2)?, 1)?, 0)
    }
}

/// `reached` gives the first and the last output that a run of inputs has a share in.
fn filtered(
    level: &Level,
    axis: usize,
    reached: impl Fn(i32, i32) -> [i32; 2],
    taps_of: impl Fn(i32) -> Taps,
) -> Result<Level> {
    let with_coordinate = |mut position: IVec3, coordinate: i32| {
        position[axis] = coordinate;
        position
    };
    let mut positions = FxHashSet::default();
    let mut taps: FxHashMap<i32, [Taps; SIDE as usize]> = FxHashMap::default();
    for position in level.brick_positions() {
        let [first, last] = reached(position[axis] * SIDE, position[axis] * SIDE + SIDE - 1);
        for brick in first.div_euclid(SIDE)..=last.div_euclid(SIDE) {
            positions.insert(with_coordinate(position, brick));
            taps.entry(brick).or_insert_with(|| std::array::from_fn(|voxel| taps_of(brick * SIDE + voxel as i32)));
        }
    }
    Level::computed(level.background, positions, |position, inputs| {
        let taps = &taps[&position[axis]];
        let used = || taps.iter().filter(|taps| !taps.weights.is_empty());
        let first_brick = used().map(|taps| taps.first).min().unwrap_or(0).div_euclid(SIDE);
        let end = used().map(|taps| taps.first + taps.weights.len() as i32).max().unwrap_or(0);
        inputs.clear();
        for brick in first_brick..=(end - 1).div_euclid(SIDE) {
            match level.voxels(with_coordinate(position, brick)) {
                Voxels::Constant(value) => inputs.resize(inputs.len() + LEAF_VOXELS, value),
                Voxels::Varied(block) if axis == 0 => inputs.extend_from_slice(block),
                Voxels::Varied(block) => inputs.extend_from_slice(&exchanged_with_x(block, axis)),
            }
        }

        let mut block = [level.background; LEAF_VOXELS];
        let planes = block.as_chunks_mut().0.iter_mut().zip(taps).filter(|(_, taps)| !taps.weights.is_empty());
        dispatch!(fearless_simd::Level::new(), _simd => for (plane, taps) in planes {
            *plane = weighted_sum(&inputs.as_chunks().0[(taps.first - first_brick * SIDE) as usize..], &taps.weights);
        });
        exchanged_with_x(&block, axis)
    })
}

/// As differences from the middle plane, so that equal values stay exactly as they are.
#[inline(always)]
fn weighted_sum(planes: &[[f32; PLANE]], weights: &[f32]) -> [f32; PLANE] {
    let middle = &planes[weights.len() / 2];
    let mut sum = *middle;
    for (plane, weight) in planes.iter().zip(weights) {
        for voxel in 0..PLANE {
            sum[voxel] += weight * (plane[voxel] - middle[voxel]);
        }
    }
    sum
}

/// A brick has x slowest, so along x a filter works on whole planes at once.
fn exchanged_with_x(block: &LeafBlock, axis: usize) -> LeafBlock {
    const ROW: usize = SIDE as usize;
    match axis {
        0 => *block,
        1 => {
            let rows = block.as_chunks::<ROW>().0;
            bytemuck::cast(std::array::from_fn::<_, PLANE, _>(|row| rows[row % ROW * ROW + row / ROW]))
        }
        _ => transposed(block),
    }
}
