//! A volume file's contents: named grids, each a tree placed in the world.

pub(crate) mod block;
pub(crate) mod bounds;
pub(crate) mod crop;
pub(crate) mod info;
pub(crate) mod limits;
pub(crate) mod metadata;
pub(crate) mod reduce;
pub(crate) mod statistics;
mod transform;
pub(crate) mod tree;

use std::sync::Arc;

use glam::DAffine3;
use serde::Serialize;

use self::bounds::Bounds;
use self::metadata::{Metadata, StoredPrecision};
pub(crate) use self::transform::{Frustum, Transform};
use self::tree::{Leaf, LeafBlock, Tile, VoxelTree};
use crate::support::Source;

#[derive(Clone, Debug, Default)]
pub(crate) struct VolumeContents {
    /// In file order.
    pub grids: Vec<Grid>,
    pub skipped: Vec<SkippedGrid>,
    /// Sentences on how it was read.
    pub notes: Vec<String>,
    /// Whether the program that wrote the file has z up.
    pub z_up: bool,
    /// Every file that was read.
    pub inputs: Vec<Source>,
    /// The file's own. Each grid has more.
    pub metadata: Arc<Metadata>,
}

impl VolumeContents {
    pub(crate) fn new(grids: Vec<Grid>) -> Self {
        Self { grids, ..Self::default() }
    }
}

/// A grid of the file that wasn't read.
#[derive(Clone, Debug, Serialize)]
pub struct SkippedGrid {
    /// As the file has it.
    pub name: String,
    /// Why it wasn't read, for the user.
    pub reason: String,
    /// False for a sound grid of a kind that isn't a volume.
    #[serde(skip)]
    pub damaged: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub name: String,
    /// A signed distance to a surface, negative inside.
    pub is_level_set: bool,
    pub transform: Transform,
    /// Instanced grids share one.
    pub tree: Arc<VoxelTree>,
    /// For a frame of a sequence, what the grid spans over all frames.
    pub held: Option<Extent>,
    /// Whether it stands in, with no voxels, for a grid that this frame of a sequence lacks.
    pub is_missing: bool,
    pub metadata: Arc<Metadata>,
    pub precision: StoredPrecision,
}

/// Where a grid has data, and which values each component takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Extent {
    pub bounds: Bounds,
    pub ranges: [[f32; 2]; 3],
}

impl Extent {
    pub(crate) fn union(self, other: Self) -> Self {
        let range = |[a, b]: [[f32; 2]; 2]| [a[0].min(b[0]), a[1].max(b[1])];
        Self {
            bounds: self.bounds.union(other.bounds),
            ranges: std::array::from_fn(|component| range([self.ranges[component], other.ranges[component]])),
        }
    }
}

impl Grid {
    /// A fog grid with voxels of size 1.
    pub(crate) fn new(name: &str, tree: impl Into<Arc<VoxelTree>>) -> Self {
        Self {
            name: name.to_owned(),
            is_level_set: false,
            transform: Transform::Affine(DAffine3::IDENTITY),
            tree: tree.into(),
            held: None,
            is_missing: false,
            metadata: Arc::default(),
            precision: StoredPrecision::Float,
        }
    }

    /// What a renderer takes a stored value for: inactive and non-finite voxels are background,
    /// except that a level set keeps their sign.
    fn rendered(&self, component: usize, stored: f32, active: bool) -> f32 {
        let background = self.tree.background[component];
        if active && stored.is_finite() {
            stored
        } else if self.is_level_set && stored < 0.0 {
            -background.abs()
        } else {
            background
        }
    }

    pub(crate) fn rendered_tile(&self, tile: &Tile, component: usize) -> f32 {
        self.rendered(component, tile.value[component], tile.active)
    }

    pub(crate) fn rendered_block(&self, leaf: usize, component: usize) -> LeafBlock {
        let mut block = *self.tree.block(leaf, component);
        let leaf = &self.tree.leaves[leaf];
        let all_finite = block.iter().fold(true, |finite, value| finite & value.is_finite());
        if all_finite && leaf.active == Leaf::ALL_ACTIVE {
            return block;
        }
        if all_finite && !self.is_level_set {
            leaf.fill_inactive(&mut block, self.tree.background[component]);
            return block;
        }
        for (offset, value) in block.iter_mut().enumerate() {
            *value = self.rendered(component, *value, leaf.is_active(offset));
        }
        block
    }

    /// The voxels outside which a renderer sees only background.
    pub(crate) fn rendered_bounds(&self) -> Bounds {
        let active = self.tree.statistics().bounds;
        if !self.is_level_set {
            return active;
        }
        // A level set that was clipped has inside voxels that no active band encloses.
        let tiles = self.tree.tiles.iter().filter(|tile| tile.value[0] < 0.0).map(Tile::bounds);
        tiles.chain(self.tree.leaves.iter().map(Leaf::bounds)).fold(active, Bounds::union)
    }

    pub(crate) fn extent(&self) -> Extent {
        Extent { bounds: self.rendered_bounds(), ranges: [0, 1, 2].map(|component| self.own_range(component)) }
    }

    pub(crate) fn held_bounds(&self) -> Bounds {
        self.held.map_or_else(|| self.rendered_bounds(), |held| held.bounds)
    }

    /// The least and greatest value that a renderer sees, background included, in any frame.
    pub(crate) fn rendered_range(&self, component: usize) -> [f32; 2] {
        self.held.map_or_else(|| self.own_range(component), |held| held.ranges[component])
    }

    fn own_range(&self, component: usize) -> [f32; 2] {
        let spread = self.tree.statistics().components[component];
        let inactive = [-1.0, 1.0].map(|sign| self.rendered(component, sign, false));
        [spread.min.min(inactive[0]).min(inactive[1]), spread.max.max(inactive[0]).max(inactive[1])]
    }
}
