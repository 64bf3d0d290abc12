//! Streaming: the columns around the camera are loaded and built nearest first, and those far behind
//! leave memory.
//!
//! Blocks are loaded one column farther than they are built. Every column is then built once, with all
//! its neighbours known, where building on arrival would mesh each up to nine times.

use std::sync::Arc;

use glam::Vec3Swizzles;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::chunk::Chunk;
use super::neighbourhood::Neighbourhood;
use super::section::Column;
use super::snapshot::BuiltColumn;
use super::{ColumnPos, Snapshot, World};
use crate::support::{Progress, Result};

/// How far past the render distance columns are kept, so that pacing to and fro reloads nothing.
const KEPT_BEYOND: u32 = 2;
/// Enough to keep every core busy, and few enough for the nearest to show at once.
const COLUMNS_PER_STEP: usize = 48;

pub struct Store {
    world: Arc<World>,
    /// `None` where the world has no column.
    loaded: FxHashMap<ColumnPos, Option<Arc<Column>>>,
    built: Snapshot,
}

impl Store {
    pub fn new(world: Arc<World>) -> Self {
        Self { world, loaded: FxHashMap::default(), built: Snapshot::default() }
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.built
    }

    /// Builds every column within `distance` of `centre`, showing each step's result to `publish`.
    /// What was built before a cancel is kept.
    pub fn stream(
        &mut self,
        centre: ColumnPos,
        distance: u32,
        progress: &Progress,
        mut publish: impl FnMut(&Snapshot),
    ) -> Result<()> {
        self.built.columns.retain(|position, _| position.distance(centre) <= distance + KEPT_BEYOND);
        self.loaded.retain(|position, _| position.distance(centre) <= distance + KEPT_BEYOND + 1);
        let is_settled = |position: &ColumnPos| {
            self.built.columns.contains_key(position) || matches!(self.loaded.get(position), Some(None))
        };
        let mut wanted: Vec<ColumnPos> = centre.square(distance).filter(|position| !is_settled(position)).collect();
        wanted.sort_by_key(|position| position.0.distance_squared(centre.0));
        progress.begin("Streaming the world", wanted.len())?;
        for batch in wanted.chunks(COLUMNS_PER_STEP) {
            let needed = batch.iter().flat_map(|position| position.square(1));
            let missing: FxHashSet<ColumnPos> = needed.filter(|position| !self.loaded.contains_key(position)).collect();
            self.loaded.par_extend(
                missing.into_par_iter().map(|position| (position, self.world.column(position).map(Arc::new))),
            );
            let built: Vec<_> =
                batch.par_iter().filter_map(|position| Some((*position, Arc::new(self.build(*position)?)))).collect();
            self.built.columns.extend(built);
            publish(&self.built);
            progress.advance(batch.len())?;
        }
        Ok(())
    }

    fn build(&self, position: ColumnPos) -> Option<BuiltColumn> {
        let column_at = |position: ColumnPos| self.loaded.get(&position)?.as_ref();
        let blocks = Arc::clone(column_at(position)?);
        let chunks = blocks.sections().filter_map(|(y, section)| {
            let around = Neighbourhood::new(section, |offset| {
                column_at(ColumnPos(position.0 + offset.xz()))?.section(y + offset.y)
            });
            Chunk::build(position.section(y), &around).map(Arc::new)
        });
        Some(BuiltColumn { chunks: chunks.collect(), blocks })
    }
}
