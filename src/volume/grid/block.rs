//! Reordering and averaging the 8³ values of a leaf.

use glam::{IVec3, Mat4};

use super::tree::{LEAF_VOXELS, LeafBlock, leaf_offset};

/// A block from 8³ values that have x fastest.
pub(crate) fn transposed(values: &[f32]) -> LeafBlock {
    let mut block = [0.0; LEAF_VOXELS];
    transpose_into(&values[..LEAF_VOXELS], &mut block, [8, 64]);
    block
}

/// Swaps the fastest and the slowest axis of 8³ values, 4x4 at a time in vector registers. `pitches` are the
/// steps in `out` along its middle and its slowest axis.
#[inline]
pub(crate) fn transpose_into(values: &[f32], out: &mut [f32], pitches: [usize; 2]) {
    let fours = values[..LEAF_VOXELS].as_chunks::<4>().0;
    for middle in 0..8 {
        for (slow, fast) in [(0, 0), (0, 4), (4, 0), (4, 4)] {
            let row = |row: usize| fours[(slow + row) * 16 + middle * 2 + fast / 4];
            let rows = [row(0), row(1), row(2), row(3)];
            for (row, turned) in Mat4::from_cols_array_2d(&rows).transpose().to_cols_array_2d().iter().enumerate() {
                out[(fast + row) * pitches[1] + middle * pitches[0] + slow..][..4].copy_from_slice(turned);
            }
        }
    }
}

/// Averages `fine` down to 4³ voxels, into one octant (each coordinate 0 or 1) of `coarse`.
pub(crate) fn halve_into(fine: &LeafBlock, octant: IVec3, coarse: &mut LeafBlock) {
    // Pair by pair, so that the mean of equal values is exactly that value and no sum overflows.
    let mean = |a: f32, b: f32| a * 0.5 + b * 0.5;
    let rows = fine.as_chunks::<8>().0;
    let start = leaf_offset(octant * 4);
    for x in 0..4 {
        for y in 0..4 {
            let [a, b, c, d] = [0, 1, 8, 9].map(|offset| &rows[16 * x + 2 * y + offset]);
            let row: [f32; 8] = std::array::from_fn(|z| mean(mean(a[z], b[z]), mean(c[z], d[z])));
            let halved: [f32; 4] = std::array::from_fn(|z| mean(row[2 * z], row[2 * z + 1]));
            coarse[start + (x << 6) + (y << 3)..][..4].copy_from_slice(&halved);
        }
    }
}
