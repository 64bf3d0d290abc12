//! Writing a 5-4-3 tree: its shape, and then its leaves' values in the same order.

use glam::IVec3;
use half::f16;
use half::slice::HalfFloatSliceExt;

use super::write_count;
use crate::support::bits::set_bits;
use crate::volume::formats::vdb::tree::{LOWER_NODE_SIDE, ROOT_CHILD_SIDE};
use crate::volume::grid::tree::{LEAF_SIDE, Tile, VoxelTree};

// How a node says what its inactive values are.
const ALL_BACKGROUND: u8 = 0;
const BACKGROUND_OR_ITS_NEGATIVE: u8 = 3;

/// What fills an entry of a lower node.
#[derive(Clone, Copy)]
enum Content<'a> {
    /// By its index in the tree.
    Leaf(usize),
    Tile(&'a Tile),
}

/// The way down to an entry of a lower node. Files are in the order of these fields.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Address {
    upper_origin: [i32; 3],
    in_upper: usize,
    in_lower: usize,
}

impl Address {
    fn new(origin: IVec3) -> Self {
        let entry = |node_side: u32, entry_side: u32| {
            let per_side = (node_side / entry_side) as i32;
            let cell = (origin & (node_side as i32 - 1)) / entry_side as i32;
            ((cell.x * per_side + cell.y) * per_side + cell.z) as usize
        };
        Self {
            upper_origin: (origin & !(ROOT_CHILD_SIDE as i32 - 1)).to_array(),
            in_upper: entry(ROOT_CHILD_SIDE, LOWER_NODE_SIDE),
            in_lower: entry(LOWER_NODE_SIDE, LEAF_SIDE),
        }
    }
}

/// An inactive value is written as the background or, if it differs, as its negative: the inside of a level set.
pub(super) struct TreeWriter<'a> {
    tree: &'a VoxelTree,
    is_half: bool,
    /// In file order.
    entries: Vec<(Address, Content<'a>)>,
}

impl<'a> TreeWriter<'a> {
    pub(super) fn new(tree: &'a VoxelTree, is_half: bool) -> Self {
        debug_assert!(tree.tiles.iter().all(|tile| tile.side == LEAF_SIDE));
        let leaves = tree.leaves.iter().enumerate().map(|(index, leaf)| (leaf.origin, Content::Leaf(index)));
        let tiles = tree.tiles.iter().map(|tile| (tile.origin, Content::Tile(tile)));
        let mut entries: Vec<_> =
            leaves.chain(tiles).map(|(origin, content)| (Address::new(origin), content)).collect();
        entries.sort_unstable_by_key(|(address, _)| *address);
        Self { tree, is_half, entries }
    }

    pub(super) fn write_shape(&self, out: &mut Vec<u8>) {
        let uppers = || self.entries.chunk_by(|(a, _), (b, _)| a.upper_origin == b.upper_origin);
        let buffers = 1;
        let root_tiles = 0;
        write_count(out, buffers);
        out.extend(self.tree.background[..self.tree.components].iter().flat_map(|value| value.to_le_bytes()));
        write_count(out, root_tiles);
        write_count(out, uppers().count());
        for upper in uppers() {
            out.extend(upper[0].0.upper_origin.iter().flat_map(|coordinate| coordinate.to_le_bytes()));
            write_mask(out, &mask_of::<512>(upper.iter().map(|(address, _)| address.in_upper)));
            write_mask(out, &[0; 512]);
            out.push(ALL_BACKGROUND);
            for lower in upper.chunk_by(|(a, _), (b, _)| a.in_upper == b.in_upper) {
                self.write_lower_node(out, lower);
            }
        }
    }

    fn write_lower_node(&self, out: &mut Vec<u8>, entries: &[(Address, Content<'_>)]) {
        let mut leaves = Vec::new();
        let mut active_tiles = Vec::new();
        let mut inside = Vec::new();
        let mut values = Vec::new();
        for (address, content) in entries {
            match content {
                Content::Leaf(leaf) => leaves.push((address.in_lower, &self.tree.leaves[*leaf])),
                Content::Tile(tile) if tile.active => {
                    active_tiles.push(address.in_lower);
                    values.extend_from_slice(&tile.value[..self.tree.components]);
                }
                Content::Tile(tile) if tile.value != self.tree.background => inside.push(address.in_lower),
                Content::Tile(_) => {}
            }
        }
        write_mask(out, &mask_of::<64>(leaves.iter().map(|(entry, _)| *entry)));
        write_mask(out, &mask_of::<64>(active_tiles));
        self.write_values(out, &mask_of::<64>(inside), &values);
        for (_, leaf) in leaves {
            write_mask(out, &leaf.active);
        }
    }

    pub(super) fn write_leaves(&self, out: &mut Vec<u8>) {
        let tree = self.tree;
        let mut values = Vec::new();
        for (_, content) in &self.entries {
            let Content::Leaf(index) = *content else { continue };
            let active = tree.leaves[index].active;
            let blocks = &tree.blocks[index * tree.components..][..tree.components];
            values.clear();
            for offset in offsets_in(active) {
                values.extend(blocks.iter().map(|block| block[offset]));
            }
            let inactive = offsets_in(active.map(|word| !word));
            let inside = mask_of::<8>(inactive.filter(|offset| blocks[0][*offset] != tree.background[0]));
            write_mask(out, &active);
            self.write_values(out, &inside, &values);
        }
    }

    /// `inside` has a bit for each inactive value that is the background's negative.
    fn write_values<const WORDS: usize>(&self, out: &mut Vec<u8>, inside: &[u64; WORDS], active_values: &[f32]) {
        if *inside == [0; WORDS] {
            out.push(ALL_BACKGROUND);
        } else {
            out.push(BACKGROUND_OR_ITS_NEGATIVE);
            write_mask(out, &inside.map(|word| !word));
        }
        if self.is_half {
            let mut halves = vec![f16::ZERO; active_values.len()];
            halves.convert_from_f32_slice(active_values);
            out.extend_from_slice(bytemuck::cast_slice(&halves));
        } else {
            out.extend_from_slice(bytemuck::cast_slice(active_values));
        }
    }
}

fn offsets_in(mask: [u64; 8]) -> impl Iterator<Item = usize> {
    (0..8).flat_map(move |word| set_bits(mask[word]).map(move |bit| 64 * word + bit))
}

fn mask_of<const WORDS: usize>(entries: impl IntoIterator<Item = usize>) -> [u64; WORDS] {
    let mut mask = [0; WORDS];
    for entry in entries {
        mask[entry >> 6] |= 1 << (entry & 63);
    }
    mask
}

fn write_mask(out: &mut Vec<u8>, mask: &[u64]) {
    out.extend(mask.iter().flat_map(|word| word.to_le_bytes()));
}
