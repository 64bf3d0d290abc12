//! A dense array of values as a grid: the background is 0, and every other voxel is active.

pub(super) mod raw;
pub(super) mod texture;

use glam::{IVec3, USizeVec3, UVec3};
use rayon::prelude::*;

use super::Scalar;
use crate::support::{Error, Progress, Result};
use crate::volume::grid::block::transposed;
use crate::volume::grid::bounds::Bounds;
use crate::volume::grid::tree::{LEAF_SIDE, LEAF_VOXELS, Leaf, VoxelTree};
use crate::volume::limits;

/// What a dense file's grid is called, so that it is taken for smoke.
pub(crate) const GRID_NAME: &str = "density";

/// What a lane of a texture is called, as a grid or a channel.
pub(crate) fn lane_name(lane: usize, lanes: usize) -> &'static str {
    if lanes == 1 { GRID_NAME } else { ["red", "green", "blue", "alpha"][lane] }
}

pub(crate) struct Dense<'a> {
    /// Little-endian, with components fastest, then x, y and z.
    pub bytes: &'a [u8],
    pub scalar: Scalar,
    pub size: UVec3,
    /// 1 or 3.
    pub components: usize,
}

/// The bytes of an array of this shape, if that is within the limit.
pub(crate) fn byte_len(size: UVec3, components: usize, scalar: Scalar) -> Result<u64> {
    let mut bytes = (components * scalar.bytes()) as u64;
    for side in size.to_array() {
        bytes = bytes.saturating_mul(side.into());
    }
    limits::DENSE_BYTES.check(bytes)?;
    limits::DENSE_SIDE.check(size.max_element().into())?;
    limits::VOLUME_BRICKS.check(size.as_u64vec3().map(|side| side.div_ceil(LEAF_SIDE.into())).element_product())?;
    Ok(bytes)
}

impl Dense<'_> {
    pub(crate) fn to_tree(&self, progress: &Progress) -> Result<VoxelTree> {
        if (self.bytes.len() as u64) < byte_len(self.size, self.components, self.scalar)? {
            return Err(Error::CutShort);
        }
        // Read twice, which costs less than holding every leaf twice.
        let lattice = Bounds::sized(IVec3::ZERO, self.size).coarser(LEAF_SIDE);
        progress.begin("Finding voxels", 1)?;
        let origins =
            (0..lattice.cell_count() as usize).into_par_iter().map(|index| lattice.cell_at(index) * LEAF_SIDE as i32);
        let has_data =
            |origin: &IVec3| self.rows(*origin).any(|(_, row)| row.iter().fold(0, |any, byte| any | byte) != 0);
        let leaves = origins.filter(has_data).map(|origin| Leaf { origin, active: [0; 8] }).collect();
        let mut tree = VoxelTree::new(self.components, [0.0; 3], leaves, Vec::new())?;
        progress.begin("Reading voxels", tree.leaves.len())?;
        let buffers = || (vec![0; LEAF_VOXELS * self.voxel_bytes()], vec![0.0; LEAF_VOXELS * self.components]);
        let leaves = tree.blocks.par_chunks_mut(self.components).zip(&mut tree.leaves);
        leaves.try_for_each_init(buffers, |(bytes, values), (blocks, leaf)| {
            bytes.fill(0);
            for (voxel, row) in self.rows(leaf.origin) {
                bytes[voxel * self.voxel_bytes()..][..row.len()].copy_from_slice(row);
            }
            self.scalar.convert(bytes, values);
            for (component, block) in blocks.iter_mut().enumerate() {
                *block = match self.components {
                    1 => transposed(values),
                    step => transposed(&values[component..].iter().step_by(step).copied().collect::<Vec<_>>()),
                };
                leaf.include(&Leaf::differing(leaf.origin, block, 0.0));
            }
            progress.advance(1)
        })?;
        Ok(tree)
    }

    fn voxel_bytes(&self) -> usize {
        self.components * self.scalar.bytes()
    }

    /// The rows along x of the leaf at `origin`, each with its first voxel's place among 8³ that have x fastest.
    fn rows(&self, origin: IVec3) -> impl Iterator<Item = (usize, &[u8])> {
        let size = self.size.as_usizevec3();
        let origin = origin.as_usizevec3();
        let voxel_bytes = self.voxel_bytes();
        let part = (size - origin).min(USizeVec3::splat(8));
        (0..part.z).flat_map(move |z| (0..part.y).map(move |y| (z, y))).map(move |(z, y)| {
            let start = ((origin.z + z) * size.y + origin.y + y) * size.x + origin.x;
            (z << 6 | y << 3, &self.bytes[start * voxel_bytes..][..part.x * voxel_bytes])
        })
    }
}
