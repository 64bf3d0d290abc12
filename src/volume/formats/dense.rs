//! A dense array of values as a grid: the background is 0, and every other voxel is active.

use glam::{IVec3, USizeVec3, UVec3};
use rayon::prelude::*;

use super::Scalar;
use crate::support::{Error, Progress, Result};
use crate::volume::bounds::Bounds;
use crate::volume::limits;
use crate::volume::tree::{Block, LEAF_SIDE, LEAF_VOXELS, Leaf, Tree};

/// What a dense file's grid is called, so that it is taken for smoke.
pub const GRID_NAME: &str = "density";

pub struct Dense<'a> {
    /// Little-endian, with components fastest, then x, y and z.
    pub bytes: &'a [u8],
    pub scalar: Scalar,
    pub size: UVec3,
    /// 1 or 3.
    pub components: usize,
}

/// The bytes of an array of this shape, if that is within the limit.
pub fn byte_len(size: UVec3, components: usize, scalar: Scalar) -> Result<u64> {
    let bytes = size
        .to_array()
        .into_iter()
        .fold((components * scalar.bytes()) as u64, |bytes, side| bytes.saturating_mul(side.into()));
    limits::DENSE_BYTES.check(bytes)?;
    limits::VOLUME_BRICKS.check(size.as_u64vec3().map(|side| side.div_ceil(LEAF_SIDE.into())).element_product())?;
    Ok(bytes)
}

impl Dense<'_> {
    pub fn to_tree(&self, progress: &Progress) -> Result<Tree> {
        if (self.bytes.len() as u64) < byte_len(self.size, self.components, self.scalar)? {
            return Err(Error::CutShort);
        }
        // Read twice, which costs less than holding every leaf twice.
        let lattice = Bounds::sized(IVec3::ZERO, self.size).coarser(LEAF_SIDE);
        progress.begin("Finding voxels", 1)?;
        let leaf_at = |index: usize| {
            let origin = lattice.cell_at(index) * LEAF_SIDE as i32;
            let masks = self.blocks(origin).map(|block| Leaf::differing(origin, &block, 0.0).active);
            Some(Leaf {
                origin,
                active: std::array::from_fn(|word| masks.iter().fold(0, |any, mask| any | mask[word])),
            })
            .filter(|leaf| leaf.active_count() > 0)
        };
        let leaves = (0..lattice.cell_count() as usize).into_par_iter().filter_map(leaf_at).collect();
        let mut tree = Tree::new(self.components, [0.0; 3], leaves, Vec::new())?;
        progress.begin("Reading voxels", tree.leaves.len())?;
        tree.blocks.par_chunks_mut(self.components).zip(&tree.leaves).try_for_each(|(blocks, leaf)| {
            blocks.copy_from_slice(&self.blocks(leaf.origin)[..self.components]);
            progress.advance(1)
        })?;
        Ok(tree)
    }

    fn blocks(&self, origin: IVec3) -> [Block; 3] {
        let (size, origin) = (self.size.as_usizevec3(), origin.as_usizevec3());
        let (part, voxel_bytes) = ((size - origin).min(USizeVec3::splat(8)), self.components * self.scalar.bytes());
        let (mut blocks, mut row) = ([[0.0; LEAF_VOXELS]; 3], [0.0; 24]);
        for (z, y) in (0..part.z).flat_map(|z| (0..part.y).map(move |y| (z, y))) {
            let start = ((origin.z + z) * size.y + origin.y + y) * size.x + origin.x;
            let row = &mut row[..part.x * self.components];
            self.scalar.convert(&self.bytes[start * voxel_bytes..][..part.x * voxel_bytes], row);
            for (x, voxel) in row.chunks_exact(self.components).enumerate() {
                blocks.iter_mut().zip(voxel).for_each(|(block, value)| block[x << 6 | y << 3 | z] = *value);
            }
        }
        blocks
    }
}
