//! One channel of the true volume at one mip: a dense index of sparse 8³ bricks.
//!
//! Mip 0 borrows the grid's own leaves wherever they can be rendered as they are, so a large volume
//! is held once. A hash map of bricks was rejected: every tile gathers from dozens of neighbours.

use std::borrow::Cow;
use std::sync::Arc;

use glam::{IVec3, USizeVec3};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::support::Result;
use crate::volume::grid::bounds::Bounds;
use crate::volume::grid::tree::{
    LEAF_SIDE, LEAF_VOXELS, Leaf, LeafBlock, Tile, VoxelTree, leaf_offset, transpose_into, transposed,
};
use crate::volume::limits;
use crate::volume::svt::ChannelSource;

#[derive(Debug)]
enum Brick {
    Constant(f32),
    /// A block of the tree.
    Borrowed(usize),
    Own(Box<LeafBlock>),
}

/// A brick's values.
#[derive(Clone, Copy)]
pub enum Voxels<'a> {
    Constant(f32),
    Varied(&'a LeafBlock),
}

impl<'a> Voxels<'a> {
    pub fn to_block(self) -> Cow<'a, LeafBlock> {
        match self {
            Self::Constant(value) => Cow::Owned([value; LEAF_VOXELS]),
            Self::Varied(block) => Cow::Borrowed(block),
        }
    }
}

/// Voxel coordinates count from the SVT's origin, in voxels of this level.
#[derive(Debug)]
pub struct Level {
    pub background: f32,
    /// In bricks.
    bounds: Bounds,
    /// For each brick in `bounds`, its place in `bricks`. Place 0 is the background.
    index: Vec<u32>,
    bricks: Vec<Brick>,
    /// What borrowed bricks point into.
    tree: Option<Arc<VoxelTree>>,
}

impl Level {
    fn empty(bounds: Bounds, background: f32) -> Result<Self> {
        limits::VOLUME_BRICKS.check(bounds.cell_count())?;
        let index = vec![0; bounds.cell_count() as usize];
        Ok(Self { background, bounds, index, bricks: vec![Brick::Constant(background)], tree: None })
    }

    /// A level that is background outside `regions`. `gather` fills a box of voxels, x fastest.
    pub fn gathered(
        background: f32,
        regions: &[Bounds],
        gather: impl Fn(Bounds, &mut Vec<f32>) + Sync,
    ) -> Result<Self> {
        let mut level =
            Self::empty(regions.iter().copied().fold(Bounds::EMPTY, Bounds::union).coarser(LEAF_SIDE), background)?;
        let positions: FxHashSet<IVec3> = regions.iter().flat_map(|region| region.coarser(LEAF_SIDE).cells()).collect();
        let brick_at = |values: &mut Vec<f32>, position: IVec3| {
            gather(Bounds::cube(position * LEAF_SIDE as i32, LEAF_SIDE), values);
            let block = transposed(values);
            (position, constant_of(&block).map_or_else(|| Brick::Own(Box::new(block)), Brick::Constant))
        };
        for (position, brick) in positions.into_par_iter().map_init(Vec::new, brick_at).collect::<Vec<_>>() {
            level.insert(Bounds::cube(position, 1), brick);
        }
        Ok(level)
    }

    /// The same values, with `offset` added to their coordinates.
    fn shifted(&self, offset: IVec3) -> Result<Self> {
        let regions: Vec<Bounds> =
            self.occupied_bricks().map(|(voxels, _)| voxels.map(|voxel| voxel + offset)).collect();
        Self::gathered(self.background, &regions, |voxels, out| self.gather(voxels.map(|voxel| voxel - offset), out))
    }

    /// As a grid's values, active where they aren't background, with `offset` added to their coordinates.
    pub fn to_tree(&self, offset: IVec3) -> Result<VoxelTree> {
        if offset & 7 != IVec3::ZERO {
            return self.shifted(offset)?.to_tree(IVec3::ZERO);
        }
        let mut varied = Vec::new();
        let mut tiles = Vec::new();
        for (origin, voxels) in self.occupied_bricks().map(|(bounds, voxels)| (bounds.min + offset, voxels)) {
            match voxels {
                Voxels::Constant(value) => {
                    tiles.push(Tile { origin, side: LEAF_SIDE, value: [value, 0.0, 0.0], active: true })
                }
                Voxels::Varied(block) => varied.push((origin, block)),
            }
        }
        let leaves =
            varied.par_iter().map(|(origin, block)| Leaf::differing(*origin, block, self.background)).collect();
        let mut tree = VoxelTree::new(1, [self.background, 0.0, 0.0], leaves, tiles)?;
        tree.blocks.par_iter_mut().zip(varied).for_each(|(to, (_, from))| *to = *from);
        Ok(tree)
    }

    /// Mip 0.
    pub fn finest(source: &ChannelSource, origin: IVec3) -> Result<Self> {
        if origin & 7 != IVec3::ZERO {
            return Self::finest(source, origin & !7)?.shifted(-(origin & 7));
        }
        let ChannelSource { grid, component, .. } = source;
        let tree = &grid.tree;
        let data = grid.rendered_bounds();
        let bricks_of = |voxels: Bounds| voxels.intersection(data).map(|voxel| voxel - origin).coarser(LEAF_SIDE);
        let mut level = Self { tree: Some(Arc::clone(tree)), ..Self::empty(bricks_of(data), source.background())? };
        limits::OCCUPIED_BRICKS.check(
            tree.tiles
                .iter()
                .map(|tile| bricks_of(tile.bounds()).cell_count())
                .fold(tree.leaves.len() as u64, u64::saturating_add),
        )?;
        for tile in &tree.tiles {
            level.insert(bricks_of(tile.bounds()), Brick::Constant(grid.rendered_tile(tile, *component)));
        }
        let leaf_brick = |leaf: usize| {
            let rendered = grid.rendered_block(leaf, *component);
            let is_as_stored = bytemuck::bytes_of(&rendered) == bytemuck::bytes_of(tree.block(leaf, *component));
            match constant_of(&rendered) {
                Some(value) => Brick::Constant(value),
                None if is_as_stored => Brick::Borrowed(leaf * tree.components + component),
                None => Brick::Own(Box::new(rendered)),
            }
        };
        let bricks: Vec<Brick> = (0..tree.leaves.len()).into_par_iter().map(leaf_brick).collect();
        for (leaf, brick) in tree.leaves.iter().zip(bricks) {
            level.insert(bricks_of(leaf.bounds()), brick);
        }
        Ok(level)
    }

    /// The next mip: each voxel the mean of 2x2x2 of these.
    pub fn halved(&self) -> Result<Self> {
        let mut coarse = Self::empty(self.bounds.coarser(2), self.background)?;
        let bounds = coarse.bounds;
        let halve = |index: usize| {
            let position = bounds.cell_at(index);
            let children = Bounds::cube(position * 2, 2);
            let brick = match self.constant_over_bricks(children) {
                Some(value) => Brick::Constant(value),
                None => {
                    let mut block = Box::new([0.0; LEAF_VOXELS]);
                    for child in children.cells() {
                        halve_into(&self.voxels(child).to_block(), child & 1, &mut block);
                    }
                    constant_of(&block).map_or(Brick::Own(block), Brick::Constant)
                }
            };
            (!self.is_background(&brick)).then_some((position, brick))
        };
        let bricks: Vec<(IVec3, Brick)> = (0..coarse.index.len()).into_par_iter().filter_map(halve).collect();
        for (position, brick) in bricks {
            coarse.insert(Bounds::cube(position, 1), brick);
        }
        Ok(coarse)
    }

    fn is_background(&self, brick: &Brick) -> bool {
        matches!(brick, Brick::Constant(value) if *value == self.background)
    }

    fn insert(&mut self, positions: Bounds, brick: Brick) {
        if !self.is_background(&brick) {
            for position in positions.cells() {
                self.index[self.bounds.index_of(position)] = self.bricks.len() as u32;
            }
            self.bricks.push(brick);
        }
    }

    /// `brick` is a voxel's coordinates divided by 8.
    pub fn voxels(&self, brick: IVec3) -> Voxels<'_> {
        let place = if self.bounds.contains(brick) { self.index[self.bounds.index_of(brick)] } else { 0 };
        match &self.bricks[place as usize] {
            Brick::Constant(value) => Voxels::Constant(*value),
            Brick::Borrowed(block) => self
                .tree
                .as_ref()
                .map_or(Voxels::Constant(self.background), |tree| Voxels::Varied(&tree.blocks[*block])),
            Brick::Own(block) => Voxels::Varied(block),
        }
    }

    pub fn voxel(&self, voxel: IVec3) -> f32 {
        match self.voxels(voxel >> 3) {
            Voxels::Constant(value) => value,
            Voxels::Varied(block) => block[leaf_offset(voxel)],
        }
    }

    /// Each brick that isn't all background, with its voxels' coordinates.
    pub fn occupied_bricks(&self) -> impl Iterator<Item = (Bounds, Voxels<'_>)> {
        let occupied = self
            .index
            .iter()
            .enumerate()
            .filter(|(_, place)| **place != 0)
            .map(|(index, _)| self.bounds.cell_at(index));
        occupied.map(|brick| (Bounds::cube(brick * LEAF_SIDE as i32, LEAF_SIDE), self.voxels(brick)))
    }

    fn constant_over_bricks(&self, bricks: Bounds) -> Option<f32> {
        let Voxels::Constant(first) = self.voxels(bricks.min) else { return None };
        bricks
            .cells()
            .all(|brick| matches!(self.voxels(brick), Voxels::Constant(value) if value == first))
            .then_some(first)
    }

    /// The one value that all these voxels have, if they do.
    pub fn constant_over(&self, voxels: Bounds) -> Option<f32> {
        let first = self.voxel(voxels.min);
        let is_same = |brick: IVec3| match self.voxels(brick) {
            Voxels::Constant(value) => value == first,
            Voxels::Varied(block) => {
                part_of_brick(brick, voxels).cells().all(|voxel| block[leaf_offset(voxel)] == first)
            }
        };
        voxels.coarser(LEAF_SIDE).cells().all(is_same).then_some(first)
    }

    /// Copies a box of voxels into `out`, x fastest.
    pub fn gather(&self, voxels: Bounds, out: &mut Vec<f32>) {
        out.resize(voxels.cell_count() as usize, 0.0);
        let size = voxels.size().as_usizevec3();
        for brick in voxels.coarser(LEAF_SIDE).cells() {
            let part = part_of_brick(brick, voxels);
            let source = self.voxels(brick);
            if let Voxels::Varied(block) = source {
                warm(block, part);
            }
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

/// Reads from each cache line that a part of a block lies in. The misses then overlap, where the strided
/// copy would wait for them one by one.
#[inline(always)]
fn warm(block: &LeafBlock, part: Bounds) {
    const LINE: usize = 16;
    let first = leaf_offset(part.min);
    let last = leaf_offset(part.max);
    if part.size().y > 1 {
        std::hint::black_box(block[first..=last].iter().step_by(LINE).fold(0, |bits, value| bits | value.to_bits()));
    }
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

fn part_of_brick(brick: IVec3, voxels: Bounds) -> Bounds {
    Bounds::cube(brick * LEAF_SIDE as i32, LEAF_SIDE).intersection(voxels)
}

fn constant_of(block: &LeafBlock) -> Option<f32> {
    block.iter().all(|value| *value == block[0]).then_some(block[0])
}

/// Averages `fine` down to 4³ voxels, into one octant (each coordinate 0 or 1) of `coarse`.
pub fn halve_into(fine: &LeafBlock, octant: IVec3, coarse: &mut LeafBlock) {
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
