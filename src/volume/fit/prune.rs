//! Dropping the voxels that are faint in every channel. One channel that stays keeps its voxel's bytes, so the
//! others stay with it.

use std::sync::Arc;

use glam::IVec3;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::reduced::{ChannelValues, ReducedGrid};
use crate::support::Result;
use crate::volume::grid::Grid;
use crate::volume::grid::tree::{LEAF_SIDE, LEAF_VOXELS, Leaf, LeafBlock, Tile, VoxelTree, leaf_offset};
use crate::volume::svt::{Channel, Level, TexelFormat, Voxels};

/// Grids, with how much each of their voxels matters.
pub(super) struct Prunable {
    grids: Vec<ReducedGrid>,
    /// One for each lattice: the length of a voxel's distances from the background, as shares of their ranges.
    strengths: Vec<Level>,
    /// For each grid, an index into `strengths`. A level set has none, since no distance is faint.
    strength_of: Vec<Option<usize>>,
}

/// A threshold, and the share of the voxels that are stronger.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub threshold: f32,
    pub kept: f64,
}

impl Prunable {
    pub(super) fn new(grids: Vec<ReducedGrid>) -> Result<Self> {
        let mut lattices: Vec<Vec<&ReducedGrid>> = Vec::new();
        let mut strength_of = Vec::new();
        for reduced in &grids {
            if reduced.grid.is_level_set {
                strength_of.push(None);
                continue;
            }
            let is_shared = |others: &Vec<&ReducedGrid>| others[0].grid.transform.matches(&reduced.grid.transform);
            let index = lattices.iter().position(is_shared).unwrap_or(lattices.len());
            lattices.resize_with(lattices.len().max(index + 1), Vec::new);
            lattices[index].push(reduced);
            strength_of.push(Some(index));
        }
        let strengths = lattices.iter().map(|grids| strength_over(grids)).collect::<Result<_>>()?;
        Ok(Self { grids, strengths, strength_of })
    }

    /// The thresholds worth trying above `least`, rising, from a sample of the voxels. Each keeps some.
    pub(super) fn cuts_above(&self, least: f32) -> Vec<Cut> {
        const SAMPLED_BRICKS: usize = 64;
        let bricks: Vec<Voxels<'_>> =
            self.strengths.iter().flat_map(Level::occupied_bricks).map(|(_, voxels)| voxels).collect();
        // Odd, so that every place in a brick has its turn.
        let stride = (bricks.len() / SAMPLED_BRICKS) | 1;
        let strength_at = |voxel: usize| match bricks[voxel / LEAF_VOXELS] {
            Voxels::Constant(strength) => strength,
            Voxels::Varied(block) => block[voxel % LEAF_VOXELS],
        };
        let sampled = (0..bricks.len() * LEAF_VOXELS).step_by(stride).map(strength_at);
        let mut strengths: Vec<f32> = sampled.filter(|strength| *strength > least).collect();
        // Positive floats order as their bits do.
        strengths.sort_unstable_by_key(|strength| strength.to_bits());

        let mut stronger = strengths.len();
        let mut cuts = Vec::new();
        for equal in strengths.chunk_by(|a, b| a == b) {
            stronger -= equal.len();
            cuts.push(Cut { threshold: equal[0], kept: stronger as f64 / strengths.len() as f64 });
        }
        cuts.pop();
        cuts
    }

    /// With only the voxels that are stronger than `threshold`.
    pub(super) fn pruned(&self, threshold: f32) -> Result<Vec<Grid>> {
        let prune = |(reduced, strength): (&ReducedGrid, &Option<usize>)| {
            let strength = strength.map(|index| &self.strengths[index]);
            let tree = Pruning { reduced, strength, threshold }.tree()?;
            Ok(Grid { tree: Arc::new(tree), ..reduced.grid.clone() })
        };
        self.grids.iter().zip(&self.strength_of).map(prune).collect()
    }
}

fn strength_over(grids: &[&ReducedGrid]) -> Result<Level> {
    let with_span = |values: &'_ ChannelValues| Channel::fitted(&values.source, TexelFormat::F32).span();
    let channels: Vec<(&Level, f32)> =
        grids.iter().flat_map(|grid| &grid.components).map(|values| (&values.level, with_span(values))).collect();
    let positions = channels.iter().flat_map(|(level, _)| level.brick_positions()).collect();
    Level::computed(0.0, positions, |position, _| {
        let mut squares = [0.0_f32; LEAF_VOXELS];
        for (level, span) in &channels {
            let per_span = span.recip();
            for (sum, value) in squares.iter_mut().zip(level.voxels(position).to_block().iter()) {
                let share = (value - level.background) * per_span;
                *sum += share * share;
            }
        }
        squares.map(f32::sqrt)
    })
}

struct Pruning<'a> {
    reduced: &'a ReducedGrid,
    strength: Option<&'a Level>,
    threshold: f32,
}

/// What a brick becomes in the tree.
enum Node {
    Leaf(Leaf),
    Tile(Tile),
}

impl Pruning<'_> {
    fn tree(&self) -> Result<VoxelTree> {
        let ReducedGrid { grid, components, .. } = self.reduced;
        let with_data = components.iter().flat_map(|values| values.level.brick_positions());
        let positions: FxHashSet<IVec3> = with_data.chain(self.corners().map(|corner| corner >> 3)).collect();
        let positions: Vec<IVec3> = positions.into_iter().collect();
        let mut leaves = Vec::new();
        let mut tiles = Vec::new();
        for node in positions.par_iter().filter_map(|position| self.node_at(*position)).collect::<Vec<_>>() {
            match node {
                Node::Leaf(leaf) => leaves.push(leaf),
                Node::Tile(tile) => tiles.push(tile),
            }
        }
        let mut tree = VoxelTree::new(components.len(), grid.tree.background, leaves, tiles)?;
        tree.blocks.par_chunks_mut(components.len()).zip(&tree.leaves).for_each(|(blocks, leaf)| {
            for (block, values) in blocks.iter_mut().zip(components) {
                *block = self.kept(&values.level, leaf.origin >> 3);
            }
        });
        Ok(tree)
    }

    /// The two that hold the source's bounding box. Pruning then moves neither the volume in an engine that places it
    /// by its bounds, nor the pages on which every frame's size depends.
    fn corners(&self) -> impl Iterator<Item = IVec3> {
        let bounds = self.reduced.bounds;
        [bounds.min, bounds.max].into_iter().filter(move |_| !bounds.is_empty())
    }

    fn kept(&self, level: &Level, position: IVec3) -> LeafBlock {
        let mut block = *level.voxels(position).to_block();
        if let Some(strength) = self.strength.filter(|_| self.threshold > 0.0) {
            // Copies, or the loop would load them for each voxel and not be vectorised.
            let threshold = self.threshold;
            let background = level.background;
            for (value, strength) in block.iter_mut().zip(strength.voxels(position).to_block().iter()) {
                *value = if *strength > threshold { *value } else { background };
            }
        }
        block
    }

    fn node_at(&self, position: IVec3) -> Option<Node> {
        let ReducedGrid { grid, components, .. } = self.reduced;
        let origin = position * LEAF_SIDE as i32;
        let mut leaf = Leaf { origin, active: [0; 8] };
        let mut first_value = [0.0; 3];
        let mut is_constant = true;
        for (values, first) in components.iter().zip(&mut first_value) {
            let block = self.kept(&values.level, position);
            leaf.include(&Leaf::differing(origin, &block, values.level.background));
            *first = block[0];
            is_constant &= block.iter().all(|value| *value == block[0]);
        }
        let has_data = leaf.active_count() > 0;
        let mut corners = self.corners().filter(|corner| corner >> 3 == position).peekable();
        if !has_data && corners.peek().is_none() {
            return None;
        }
        if grid.is_level_set {
            let level = &components[0].level;
            let not_inside = Leaf::differing(origin, &level.voxels(position).to_block(), -level.background.abs());
            leaf.active = std::array::from_fn(|word| leaf.active[word] & not_inside.active[word]);
        } else {
            for offset in corners.map(leaf_offset) {
                leaf.active[offset >> 6] |= 1 << (offset & 63);
            }
        }
        let tile = Tile { origin, side: LEAF_SIDE, value: first_value, active: leaf.active_count() > 0 };
        Some(if has_data && is_constant { Node::Tile(tile) } else { Node::Leaf(leaf) })
    }
}
