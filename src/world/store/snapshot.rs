//! The world around the camera at one moment.

use std::sync::Arc;

use glam::{IVec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

use super::built_columns::{BuiltColumns, Cullable, SectionState};
use super::built_section::BuiltSection;
use super::neighbourhood::Neighbourhood;
use crate::support::camera::box_corners;
use crate::world::{Block, BlockEdit, BlockPos, Column, ColumnPos, SectionPos, World};

/// The blocks and meshes that a [`Store`](super::Store) had at one moment.
///
/// Copies share their columns, so a culling thread can work on one while the store goes on streaming and the user
/// edits.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// The built columns and their neighbours. `None` where the world has no column.
    pub(super) loaded: FxHashMap<ColumnPos, Option<Arc<Column>>>,
    pub(crate) built: BuiltColumns,
    /// The corners of the box around a model's blocks.
    pub(crate) extent: Option<[IVec3; 2]>,
    /// How many of the world's edits it has.
    edit_count: usize,
}

impl Cullable for Snapshot {
    fn built_columns(&self) -> &BuiltColumns {
        &self.built
    }

    fn is_opaque(&self, block: BlockPos) -> bool {
        self.block(block).is_opaque()
    }
}

impl Snapshot {
    pub(crate) fn built_section(&self, position: SectionPos) -> Option<&Arc<BuiltSection>> {
        self.built.column(position.column())?.state(position.0.y).built_section()
    }

    pub(crate) fn blocks(&self, position: ColumnPos) -> Option<&Column> {
        self.loaded.get(&position)?.as_deref()
    }

    /// The block at a position. Unloaded space is air.
    pub fn block(&self, position: BlockPos) -> Block {
        self.blocks(position.section().column()).map_or(Block::AIR, |column| column.block(position.0))
    }

    pub(crate) fn has_edits_of(&self, world: &World) -> bool {
        world.edits_from(self.edit_count).is_empty()
    }

    /// Those of its world's edits that it has, oldest first.
    pub(crate) fn edits(&self, world: &World) -> Vec<BlockEdit> {
        let mut edits = world.edits_from(0);
        edits.truncate(self.edit_count);
        edits
    }

    /// Takes on the edits that its world has had since, rebuilding only the sections that they touch.
    pub fn catch_up(&mut self, world: &World) {
        let mut touched: FxHashMap<ColumnPos, FxHashSet<i32>> = FxHashMap::default();
        for BlockEdit { position, block } in world.edits_from(self.edit_count) {
            self.edit_count += 1;
            let home = position.section().column();
            // A column that isn't loaded gets its edits when it is.
            let Some(column) = self.loaded.get_mut(&home) else { continue };
            let is_new = column.is_none();
            Arc::make_mut(column.get_or_insert_default()).set_block(position.0, block);
            if is_new {
                self.built.update(home, 0..0, []);
            }
            // Ambient occlusion reaches the diagonal neighbours too.
            for corner in box_corners((position.0 - 1).as_dvec3(), (position.0 + 1).as_dvec3()) {
                let section = BlockPos::containing(corner).section();
                touched.entry(section.column()).or_default().insert(section.0.y);
            }
        }
        for (position, touched_layers) in touched {
            if self.built.column(position).is_some()
                && let Some(layers) = self.blocks(position).map(Column::layers)
            {
                let states = self.build(position, touched_layers);
                self.built.update(position, layers, states);
            }
        }
    }

    /// Builds the sections of a loaded column at these heights.
    pub(super) fn build(&self, position: ColumnPos, layers: impl IntoIterator<Item = i32>) -> Vec<(i32, SectionState)> {
        let blocks = self.blocks(position);
        let build = |y: i32| {
            let Some(section) = blocks.and_then(|blocks| blocks.section(y)) else { return SectionState::Clear };
            let around = Neighbourhood::new(section, |offset| {
                self.blocks(ColumnPos(position.0 + offset.xz()))?.section(y + offset.y)
            });
            SectionState::new(BuiltSection::new(position.section(y), &around).map(Arc::new), &section.opaque)
        };
        layers.into_iter().map(|y| (y, build(y))).collect()
    }
}
