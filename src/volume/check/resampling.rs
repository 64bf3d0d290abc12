//! Filtering a whole page at once, which is far quicker than a sample at a time.

use glam::{DVec3, IVec3, Vec3};

use crate::volume::grid::bounds::Bounds;

/// Trilinear samples at every combination of some coordinates, worked out one axis after another.
pub(crate) struct Resampling {
    /// The cells that the samples read.
    pub cells: Bounds,
    /// One for each coordinate.
    blends: Vec<Blend>,
}

/// Where a coordinate falls between two cells, along each axis.
struct Blend {
    /// The lower cell, counted from the first.
    cell: IVec3,
    /// The upper cell's weight.
    weight: Vec3,
}

impl Resampling {
    pub(crate) fn at(positions: impl Iterator<Item = DVec3> + Clone) -> Self {
        let low = |position: DVec3| (position - 0.5).floor();
        let cells = positions
            .clone()
            .map(|position| Bounds::cube(low(position).as_ivec3(), 2))
            .fold(Bounds::EMPTY, Bounds::union);
        let blend = |position: DVec3| Blend {
            cell: low(position).as_ivec3() - cells.min,
            weight: (position - 0.5 - low(position)).as_vec3(),
        };
        Self { cells, blends: positions.map(blend).collect() }
    }

    /// `values` cover [`Self::cells`]. Both they and the samples have x fastest.
    pub(crate) fn apply(&self, mut values: Vec<f32>) -> Vec<f32> {
        let mut run = 1;
        for (axis, side) in self.cells.size().as_usizevec3().to_array().into_iter().enumerate() {
            let mut resampled = Vec::with_capacity(values.len() / side * self.blends.len());
            for line in values.chunks_exact(run * side) {
                if run == 1 {
                    let sample = |Blend { cell, weight }: &Blend| {
                        let low = line[cell.x as usize];
                        let high = line[cell.x as usize + 1];
                        low + (high - low) * weight.x
                    };
                    resampled.extend(self.blends.iter().map(sample));
                    continue;
                }
                for Blend { cell, weight } in &self.blends {
                    let (low, high) = line[cell[axis] as usize * run..][..2 * run].split_at(run);
                    let weight = weight[axis];
                    resampled.extend(low.iter().zip(high).map(|(low, high)| low + (high - low) * weight));
                }
            }
            values = resampled;
            run *= self.blends.len();
        }
        values
    }
}
