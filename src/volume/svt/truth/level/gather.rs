//! Copying a box of voxels out of a level. Building and checking spend most of their time here.

use glam::{IVec3, USizeVec3};

use super::{Level, Voxels, part_of_brick};
use crate::volume::grid::block::transpose_into;
use crate::volume::grid::bounds::Bounds;
use crate::volume::grid::tree::{LEAF_SIDE, LEAF_VOXELS, LeafBlock, leaf_offset};

impl Level {
    /// Copies a box of voxels into `out`, x fastest.
    pub(crate) fn gather(&self, voxels: Bounds, out: &mut Vec<f32>) {
        out.resize(voxels.cell_count() as usize, 0.0);
        let size = voxels.size().as_usizevec3();
        let part_in = |brick: IVec3| (part_of_brick(brick, voxels), self.voxels(brick));
        let parts: Vec<(Bounds, Voxels<'_>)> = voxels.coarser(LEAF_SIDE).cells().map(part_in).collect();
        warm(&parts);
        for (part, source) in parts {
            let start = voxels.index_of(part.min);
            let from = leaf_offset(part.min);
            let count = part.size().as_usizevec3();
            let out = &mut out[start..];
            let pitches = [size.x, size.x * size.y];
            match (source, count.x) {
                (Voxels::Constant(value), _) => each_row(out, count, pitches, |row, _| row.fill(value)),
                (Voxels::Varied(block), _) if count == USizeVec3::splat(8) => transpose_into(block, out, pitches),
                // Nearly all the rest is borders of one voxel, and a known width unrolls.
                (Voxels::Varied(block), 8) => {
                    each_row(out, count.with_x(8), pitches, |row, at| copy_row(block, from + at, row))
                }
                (Voxels::Varied(block), 1) => {
                    each_row(out, count.with_x(1), pitches, |row, at| copy_row(block, from + at, row))
                }
                (Voxels::Varied(block), _) => each_row(out, count, pitches, |row, at| copy_row(block, from + at, row)),
            }
        }
    }
}

/// Reads from each cache line that these parts of bricks lie in. The misses then overlap, where the strided
/// copies would wait for them one by one.
fn warm(parts: &[(Bounds, Voxels<'_>)]) {
    const LINE: usize = 16;
    const LINES_PER_SLAB: usize = 4;
    let mut bits = 0;
    for (part, source) in parts {
        let Voxels::Varied(block) = source else { continue };
        let first = (part.min & 7).as_usizevec3();
        let last = (part.max & 7).as_usizevec3();
        for slab in &block.as_chunks::<{ LINE * LINES_PER_SLAB }>().0[first.x..last.x + 1] {
            // A line holds two rows along z.
            for line in first.y / 2..last.y / 2 + 1 {
                bits |= slab[line % LINES_PER_SLAB * LINE].to_bits();
            }
        }
    }
    std::hint::black_box(bits);
}

/// Visits the rows of a box in an array, each with its offset in a block.
#[inline(always)]
fn each_row(out: &mut [f32], count: USizeVec3, pitches: [usize; 2], visit: impl Fn(&mut [f32], usize)) {
    for y in 0..count.y {
        for z in 0..count.z {
            visit(&mut out[y * pitches[0] + z * pitches[1]..][..count.x], (y << 3) + z);
        }
    }
}

#[inline(always)]
fn copy_row(block: &LeafBlock, from: usize, row: &mut [f32]) {
    for (x, value) in row.iter_mut().enumerate() {
        *value = block[(from + (x << 6)) % LEAF_VOXELS];
    }
}
