//! A 5-4-3 tree: first its shape, then the leaves' values, unpacked on all cores as they stream in.

use byteorder::{LE, ReadBytesExt};
use glam::IVec3;
use half::f16;
use rayon::prelude::*;

use super::values::{PackedValues, Scratch, ValueEncoding};
use crate::support::error::invalid;
use crate::support::{Progress, Result};
use crate::volume::formats::input::FileStream;
use crate::volume::formats::scalar::Scalar;
use crate::volume::grid::metadata::StoredPrecision;
use crate::volume::grid::tree::{LEAF_SIDE, Leaf, LeafBlock, Tile, Value, VoxelTree, entry_in_node};
use crate::volume::limits;

pub(super) const ROOT_CHILD_SIDE: u32 = 4096;
pub(super) const LOWER_NODE_SIDE: u32 = 128;
const LEAF_MASK_BYTES: u64 = 64;
/// Few enough that a batch is still in cache when it is unpacked.
const LEAVES_PER_BATCH: usize = 64;

pub(crate) fn read(input: &mut FileStream, encoding: ValueEncoding, progress: &Progress) -> Result<VoxelTree> {
    let _buffer_count = input.read_u32::<LE>()?;
    let mut background = encoding.read_value(input)?;
    if encoding.precision() == StoredPrecision::Half {
        // OpenVDB rounds it to a half, which makes a large one infinite.
        background = background.map(|value| value.clamp(f16::MIN.into(), f16::MAX.into()));
    }
    if !background.iter().all(|value| value.is_finite()) {
        return Err(invalid!("its background is not a finite number"));
    }
    let mut shape =
        TreeShape { encoding, background, leaves: Vec::new(), tiles: Vec::new(), scratch: Scratch::default() };
    shape.read_root(input, progress)?;
    input.expect(shape.leaves.len() as u64 * LEAF_MASK_BYTES)?;

    let mut tree = VoxelTree::new(encoding.components, background, shape.leaves, shape.tiles)?;
    progress.begin("Reading voxels", tree.leaves.len())?;
    match encoding.scalar {
        Scalar::Bool | Scalar::Mask => read_bit_leaves(input, encoding.scalar, &mut tree.blocks)?,
        _ => read_leaves(input, encoding, &mut tree, progress)?,
    }
    Ok(tree)
}

struct TreeShape {
    encoding: ValueEncoding,
    background: Value,
    leaves: Vec<Leaf>,
    tiles: Vec<Tile>,
    scratch: Scratch,
}

impl TreeShape {
    fn read_root(&mut self, input: &mut FileStream, progress: &Progress) -> Result<()> {
        let tiles = input.read_u32::<LE>()?;
        let children = input.read_u32::<LE>()?;
        for _ in 0..tiles {
            let origin = read_root_origin(input)?;
            let value = self.encoding.read_value(input)?;
            self.tiles.push(Tile { origin, side: ROOT_CHILD_SIDE, value, active: input.read_u8()? != 0 });
        }
        progress.begin("Reading the tree", children as usize)?;
        for _ in 0..children {
            let origin = read_root_origin(input)?;
            for lower in self.read_node::<512>(input, origin, LOWER_NODE_SIDE)? {
                for origin in self.read_node::<64>(input, lower, LEAF_SIDE)? {
                    self.leaves.push(Leaf { origin, active: input.read_mask()? });
                }
            }
            progress.advance(1)?;
        }
        Ok(())
    }

    /// Reads an inner node of `64 * WORDS` entries, keeps its tiles, and returns its children's origins.
    fn read_node<const WORDS: usize>(
        &mut self,
        input: &mut FileStream,
        origin: IVec3,
        entry_side: u32,
    ) -> Result<Vec<IVec3>> {
        let is_child = input.read_mask::<WORDS>()?;
        let is_active = input.read_mask::<WORDS>()?;
        let entries = 64 * WORDS;
        let mut buffer = Vec::new();
        let mut values = vec![0.0; entries * self.encoding.components];
        let packed = PackedValues::read(input, self.encoding, self.background, &is_active, &mut buffer)?;
        packed.unpack(self.encoding, &buffer, &mut values, &mut self.scratch)?;

        let bits = entries.ilog2() / 3;
        let mut children = Vec::new();
        for entry in 0..entries {
            let has = |mask: &[u64; WORDS]| mask[entry >> 6] >> (entry & 63) & 1 != 0;
            let origin = || origin + entry_in_node(entry, bits) * entry_side as i32;
            let value =
                std::array::from_fn(|component| values.get(component * entries + entry).copied().unwrap_or(0.0));
            if has(&is_child) {
                children.push(origin());
            } else if has(&is_active) || value != self.background {
                self.tiles.push(Tile { origin: origin(), side: entry_side, value, active: has(&is_active) });
            }
        }
        limits::GRID_TILES.check(self.tiles.len() as u64)?;
        Ok(children)
    }
}

fn read_root_origin(input: &mut FileStream) -> Result<IVec3> {
    let mut origin = [0; 3];
    input.read_i32_into::<LE>(&mut origin)?;
    if origin.iter().any(|coordinate| coordinate % ROOT_CHILD_SIDE as i32 != 0) {
        return Err(invalid!("the tree is damaged (a node lies off its lattice)"));
    }
    Ok(origin.into())
}

fn read_leaves(
    input: &mut FileStream,
    encoding: ValueEncoding,
    tree: &mut VoxelTree,
    progress: &Progress,
) -> Result<()> {
    let background = tree.background;
    let mut read_batch = |leaves: &[Leaf]| -> Result<(Vec<PackedValues<8>>, Vec<u8>)> {
        let mut buffer = Vec::with_capacity(leaves.len() * (size_of::<LeafBlock>() + 64));
        let read_leaf = |leaf: &Leaf| {
            if input.read_mask()? != leaf.active {
                return Err(invalid!("a leaf is damaged (its two masks differ)"));
            }
            PackedValues::read(input, encoding, background, &leaf.active, &mut buffer)
        };
        Ok((leaves.iter().map(read_leaf).collect::<Result<_>>()?, buffer))
    };
    // After a failed batch the stream's position means nothing, so no more are read.
    let mut failed = false;
    let batches = tree.leaves.chunks(LEAVES_PER_BATCH).map_while(|leaves| {
        if failed {
            return None;
        }
        let batch = read_batch(leaves);
        failed = batch.is_err();
        Some(batch)
    });
    let outputs = tree.blocks.chunks_mut(LEAVES_PER_BATCH * encoding.components);
    batches.zip(outputs).par_bridge().try_for_each_init(Scratch::default, |scratch, (batch, blocks)| {
        let (leaves, buffer) = batch?;
        for (packed, blocks) in leaves.iter().zip(blocks.chunks_mut(encoding.components)) {
            packed.unpack(encoding, &buffer, blocks.as_flattened_mut(), scratch)?;
        }
        progress.advance(leaves.len())
    })
}

fn read_bit_leaves(input: &mut FileStream, scalar: Scalar, blocks: &mut [LeafBlock]) -> Result<()> {
    const ORIGIN_BYTES: u64 = 12;
    for block in blocks {
        let active = input.read_mask::<8>()?;
        input.skip(ORIGIN_BYTES)?;
        let bits = if scalar == Scalar::Bool { input.read_mask()? } else { active };
        *block = std::array::from_fn(|offset| (bits[offset >> 6] >> (offset & 63) & 1) as f32);
    }
    Ok(())
}
