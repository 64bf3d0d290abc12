//! The built columns at one moment. Copies share their columns, so a culling thread can work on one
//! while the store goes on streaming.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::chunk::Chunk;
use super::section::Column;
use super::{Block, BlockPos, ColumnPos, SectionPos};

#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub(super) columns: FxHashMap<ColumnPos, Arc<BuiltColumn>>,
}

#[derive(Debug)]
pub struct BuiltColumn {
    pub blocks: Arc<Column>,
    /// From the bottom up.
    pub chunks: Vec<Arc<Chunk>>,
}

impl Snapshot {
    pub fn columns(&self) -> impl Iterator<Item = (ColumnPos, &BuiltColumn)> {
        self.columns.iter().map(|(position, column)| (*position, &**column))
    }

    pub fn columns_within(&self, centre: ColumnPos, distance: u32) -> impl Iterator<Item = (ColumnPos, &BuiltColumn)> {
        self.columns().filter(move |(position, _)| position.distance(centre) <= distance)
    }

    pub fn chunk(&self, position: SectionPos) -> Option<&Arc<Chunk>> {
        self.columns.get(&position.column())?.chunks.iter().find(|chunk| chunk.position == position)
    }

    pub fn top_chunk(&self, position: ColumnPos) -> Option<&Arc<Chunk>> {
        self.columns.get(&position)?.chunks.last()
    }

    /// Unloaded space is air.
    pub fn block(&self, position: BlockPos) -> Block {
        self.columns.get(&position.section().column()).map_or(Block::AIR, |column| column.blocks.block(position.0))
    }
}
