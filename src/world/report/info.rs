//! The report of `world info`.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use crate::support::{Progress, Result};
use crate::world::{Block, BlockPos, World};

/// A world without end is counted this many columns around the origin, where its named views lie.
pub const ENDLESS_DISTANCE: u32 = 8;

#[derive(Debug, Serialize)]
pub struct WorldInfo {
    /// Fully generated ones.
    pub columns: usize,
    /// All but air.
    pub blocks: usize,
    /// Columns that were skipped.
    pub damaged: usize,
    pub probes: Vec<String>,
    /// Those that only its format has.
    #[serde(flatten)]
    pub counts: BTreeMap<&'static str, usize>,
}

impl WorldInfo {
    pub fn of(world: &World, probes: &[BlockPos], progress: &Progress) -> Result<Self> {
        let positions = world.stored().unwrap_or_else(|| world.home.square(ENDLESS_DISTANCE).collect());
        progress.begin("Counting blocks", positions.len())?;
        let count = |position| {
            let blocks = world
                .column(position)
                .map(|column| column.sections().map(|(_, section)| section.filled.count()).sum::<usize>());
            progress.advance(1).map(|()| blocks.map_or((0, 0), |blocks| (1, blocks)))
        };
        let (columns, blocks) =
            positions.into_par_iter().map(count).try_reduce(|| (0, 0), |a, b| Ok((a.0 + b.0, a.1 + b.1)))?;
        let probe =
            |at: &BlockPos| world.column(at.section().column()).map_or(Block::AIR, |column| column.block(at.0)).name();
        Ok(Self {
            columns,
            blocks,
            damaged: world.damaged_columns(),
            probes: probes.iter().map(probe).collect(),
            counts: world.counts.iter().copied().collect(),
        })
    }
}
