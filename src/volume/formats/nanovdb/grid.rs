//! One NanoVDB grid: a 5-4-3 tree laid out in a buffer as the GPU reads it, linked by byte offsets.

use bytemuck::Pod;
use glam::{DAffine3, DMat3, DVec3, IVec3};
use rayon::prelude::*;

use crate::support::error::invalid;
use crate::support::{Error, Progress, Result};
use crate::volume::formats::Scalar;
use crate::volume::formats::grid_name::GridName;
use crate::volume::grid::Grid;
use crate::volume::grid::Transform;
use crate::volume::grid::tree::{LEAF_SIDE, LEAF_VOXELS, Leaf, LeafBlock, Tile, Value, VoxelTree, entry_in_node};
use crate::volume::limits;

// Places in the grid's header.
const VERSION: usize = 16;
const INDEX_AND_COUNT: usize = 24;
const SIZE: usize = 32;
const NAME: usize = 40;
pub(crate) const NAME_END: usize = 296;
const MATRIX: usize = 384;
const TRANSLATION: usize = 528;
const CLASS_AND_TYPE: usize = 632;
const TREE: usize = 672;

/// Every node, and every table in one, starts on a multiple of this.
const ALIGNMENT: usize = 32;
/// After a leaf's bounds, flags and mask.
const LEAF_HEADER: usize = 80;

#[derive(Clone, Copy, PartialEq)]
enum Leaves {
    /// As the rest of the tree stores values.
    Plain,
    /// `code * quantum + minimum`, with codes of this many bits, or of as many as each leaf says.
    Quantised(Option<usize>),
}

struct Walk<'a> {
    buffer: &'a [u8],
    scalar: Scalar,
    components: usize,
    kind: Leaves,
    background: Value,
    /// Each with its place in the buffer.
    leaves: Vec<(Leaf, usize)>,
    tiles: Vec<Tile>,
    /// The nodes visited can't take more room than there is, which stops offsets that point back.
    unvisited_bytes: usize,
}

fn damaged() -> Error {
    invalid!("its tree is damaged")
}

fn field<T: Pod>(buffer: &[u8], at: usize) -> Result<T> {
    buffer.get(at..).and_then(|rest| rest.get(..size_of::<T>())).map(bytemuck::pod_read_unaligned).ok_or_else(damaged)
}

pub(crate) fn until_nul(bytes: &[u8]) -> GridName {
    GridName::decode(bytes.split(|byte| *byte == 0).next().unwrap_or_default())
}

/// A grid says which of how many it is. A segment has a grid's size there, which within the limit reads as one of none.
pub(crate) fn is_grid_header(header: &[u8]) -> bool {
    field::<[u32; 2]>(header, INDEX_AND_COUNT).is_ok_and(|[index, count]| index < count)
}

/// What a buffer says of itself.
pub(crate) struct Header {
    pub version: u32,
    pub bytes: u64,
    pub name: GridName,
}

impl Header {
    /// From the first [`NAME_END`] bytes.
    pub(crate) fn read(header: &[u8]) -> Result<Self> {
        let bytes = field::<u64>(header, SIZE)?.max(NAME_END as u64);
        Ok(Self { version: field(header, VERSION)?, bytes, name: until_nul(&header[NAME..]) })
    }
}

pub(crate) enum GridContent {
    Volume(Box<Grid>),
    /// A sound grid of another kind.
    Other {
        reason: String,
    },
}

pub(crate) fn read(buffer: &[u8], name: &str, progress: &Progress) -> Result<GridContent> {
    let [class, value_type] = field::<[u32; 2]>(buffer, CLASS_AND_TYPE)?;
    let (scalar, components, kind) = match value_type {
        _ if matches!(class, 4 | 5) => return Ok(GridContent::Other { reason: "point grid".to_owned() }),
        1 => (Scalar::F32, 1, Leaves::Plain),
        2 => (Scalar::F64, 1, Leaves::Plain),
        3 => (Scalar::I16, 1, Leaves::Plain),
        4 => (Scalar::I32, 1, Leaves::Plain),
        5 => (Scalar::I64, 1, Leaves::Plain),
        6 => (Scalar::F32, 3, Leaves::Plain),
        7 => (Scalar::F64, 3, Leaves::Plain),
        8 => (Scalar::Mask, 1, Leaves::Plain),
        10 => (Scalar::U32, 1, Leaves::Plain),
        11 => (Scalar::Bool, 1, Leaves::Plain),
        13..=15 => (Scalar::F32, 1, Leaves::Quantised(Some(4 << (value_type - 13)))),
        16 => (Scalar::F32, 1, Leaves::Quantised(None)),
        _ => return Ok(GridContent::Other { reason: format!("unsupported grid type {value_type}") }),
    };
    let axes = DMat3::from_cols_array(&field(buffer, MATRIX)?).transpose();
    let translation = DVec3::from(field::<[f64; 3]>(buffer, TRANSLATION)?);
    let transform = Transform::check(DAffine3::from_mat3_translation(axes, translation))?;

    let mut walk = Walk {
        buffer,
        scalar,
        components,
        kind,
        background: [0.0; 3],
        leaves: Vec::new(),
        tiles: Vec::new(),
        unvisited_bytes: buffer.len(),
    };
    walk.root(child_at(TREE, field(buffer, TREE + 24)?)?)?;
    let mut tree = VoxelTree::new(
        components,
        walk.background,
        walk.leaves.iter().map(|(leaf, _)| *leaf).collect(),
        std::mem::take(&mut walk.tiles),
    )?;
    progress.begin("Reading voxels", tree.leaves.len())?;
    tree.blocks.par_chunks_mut(components).zip(&walk.leaves).try_for_each(|(blocks, (leaf, at))| {
        walk.values(leaf, *at, blocks)?;
        progress.advance(1)
    })?;
    let is_level_set = class == 1 && components == 1;
    let grid = Grid { is_level_set, transform: Transform::Affine(transform), ..Grid::new(name, tree) };
    Ok(GridContent::Volume(Box::new(grid)))
}

fn child_at(parent: usize, offset: i64) -> Result<usize> {
    parent.checked_add_signed(offset as isize).filter(|at| *at < isize::MAX as usize / 2).ok_or_else(damaged)
}

impl Walk<'_> {
    fn value_bytes(&self) -> usize {
        self.components * self.scalar.bytes()
    }

    /// Where a table starts that follows `values` values (such as a minimum and a maximum) from `at`,
    /// and then a mean and a deviation.
    fn after_statistics(&self, at: usize, values: usize) -> usize {
        let statistic = if self.scalar.bytes() == 8 { 8 } else { self.scalar.bytes().pow(2).min(4) };
        ((at + values * self.value_bytes()).next_multiple_of(statistic) + 2 * statistic).next_multiple_of(ALIGNMENT)
    }

    fn value(&self, at: usize) -> Result<Value> {
        let mut value = Value::default();
        let bytes = self.buffer.get(at..at + self.value_bytes()).ok_or_else(damaged)?;
        self.scalar.convert(bytes, &mut value[..self.components]);
        Ok(value)
    }

    fn visit(&mut self, bytes: usize) -> Result<()> {
        self.unvisited_bytes = self.unvisited_bytes.checked_sub(bytes).ok_or_else(damaged)?;
        limits::GRID_TILES.check(self.tiles.len() as u64)
    }

    fn add_tile(&mut self, tile: Tile) {
        if tile.active || tile.value != self.background {
            self.tiles.push(tile);
        }
    }

    fn root(&mut self, root: usize) -> Result<()> {
        let aligned = |at: usize| at.next_multiple_of(self.scalar.bytes());
        let background_at = aligned(28);
        let value_at = aligned(20);
        self.background = self.value(root + background_at)?;
        if !self.background.iter().all(|part| part.is_finite()) {
            return Err(damaged());
        }
        let table = root + self.after_statistics(background_at, 3);
        let entry_bytes = (value_at + self.value_bytes()).next_multiple_of(ALIGNMENT);
        for entry in (0..field::<u32>(self.buffer, root + 24)? as usize).map(|index| table + index * entry_bytes) {
            self.visit(entry_bytes)?;
            let key: u64 = field(self.buffer, entry)?;
            let origin = IVec3::from([42, 21, 0].map(|shift| (((key >> shift) as u32) << 12) as i32));
            match field::<i64>(self.buffer, entry + 8)? {
                0 => self.add_tile(Tile {
                    origin,
                    side: 4096,
                    value: self.value(entry + value_at)?,
                    active: field::<u32>(self.buffer, entry + 16)? != 0,
                }),
                offset => self.node(child_at(root, offset)?, origin, 5)?,
            }
        }
        Ok(())
    }

    /// An inner node with 2^`bits` entries along each side.
    fn node(&mut self, node: usize, origin: IVec3, bits: u32) -> Result<()> {
        let entries = 1_usize << (3 * bits);
        let side = if bits == 5 { 128 } else { LEAF_SIDE };
        let table = self.after_statistics(32 + entries / 4, 2);
        let entry_bytes = self.value_bytes().next_multiple_of(8);
        self.visit(table + entries * entry_bytes)?;
        let buffer = self.buffer;
        let (is_active, is_child) =
            buffer.get(node + 32..node + 32 + entries / 4).ok_or_else(damaged)?.split_at(entries / 8);
        for entry in 0..entries {
            let has = |mask: &[u8]| mask[entry / 8] >> (entry % 8) & 1 != 0;
            let at = node + table + entry * entry_bytes;
            let origin = origin + entry_in_node(entry, bits) * side as i32;
            if !has(is_child) {
                self.add_tile(Tile { origin, side, value: self.value(at)?, active: has(is_active) });
            } else if bits == 5 {
                self.node(child_at(node, field(buffer, at)?)?, origin, 4)?;
            } else {
                self.visit(LEAF_HEADER)?;
                let leaf = child_at(node, field(buffer, at)?)?;
                self.leaves.push((Leaf { origin, active: field(buffer, leaf + 16)? }, leaf));
            }
        }
        Ok(())
    }

    fn values(&self, leaf: &Leaf, at: usize, blocks: &mut [LeafBlock]) -> Result<()> {
        let bytes = |start: usize, len: usize| self.buffer.get(at + start..at + start + len).ok_or_else(damaged);
        let code = |codes: &[u8], bits: usize, offset: usize| {
            let pair = [codes[offset * bits / 8], codes[(offset * bits + bits - 1) / 8]];
            f32::from(u16::from_le_bytes(pair) >> (offset * bits % 8) & u16::MAX >> (16 - bits))
        };
        match (self.kind, self.scalar) {
            (Leaves::Quantised(bits), _) => {
                let bits = bits.unwrap_or(1 << (field::<u8>(self.buffer, at + 15)? >> 5).min(4));
                let [minimum, quantum] = field::<[f32; 2]>(self.buffer, at + LEAF_HEADER)?;
                let codes = bytes(96, 64 * bits)?;
                blocks[0] = std::array::from_fn(|offset| code(codes, bits, offset) * quantum + minimum);
            }
            (Leaves::Plain, Scalar::Mask) => blocks[0] = std::array::from_fn(|offset| leaf.is_active(offset).into()),
            (Leaves::Plain, Scalar::Bool) => {
                let codes = bytes(LEAF_HEADER, 64)?;
                blocks[0] = std::array::from_fn(|offset| code(codes, 1, offset));
            }
            (Leaves::Plain, scalar) => {
                let mut values = [0.0; 3 * LEAF_VOXELS];
                scalar.convert(
                    bytes(self.after_statistics(LEAF_HEADER, 2), LEAF_VOXELS * self.value_bytes())?,
                    &mut values[..self.components * LEAF_VOXELS],
                );
                for (component, block) in blocks.iter_mut().enumerate() {
                    *block = std::array::from_fn(|offset| values[offset * self.components + component]);
                }
            }
        }
        Ok(())
    }
}
