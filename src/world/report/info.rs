//! The report of `world info`.

use rayon::prelude::*;
use serde::Serialize;

use crate::support::{Progress, Result};
use crate::world::views::home;
use crate::world::views::survey::{Survey, Surveyed};
use crate::world::{Block, BlockPos, ColumnPos, View, VoxCounts, World};

/// A world without end is counted this many columns around the origin, where its named views lie.
const ENDLESS_DISTANCE: u32 = 8;

/// What a world holds. It is the JSON of `world info`.
#[derive(Debug, Serialize)]
pub struct WorldInfo {
    /// Fully generated ones.
    pub columns: usize,
    /// All but air.
    pub blocks: usize,
    /// Columns that were skipped.
    pub damaged: usize,
    /// The name of the block at each position asked for.
    pub probes: Vec<String>,
    /// Where the app opens it.
    pub home: View,
    /// The names that are none of Minecraft's and haven't been declared. These blocks are drawn, and hide nothing.
    pub unknown_blocks: Vec<String>,
    /// Only for a MagicaVoxel file.
    #[serde(flatten)]
    pub vox: Option<VoxCounts>,
}

impl WorldInfo {
    pub(crate) fn count(world: &World, probes: &[BlockPos], progress: &Progress) -> Result<Self> {
        let positions = world.stored().unwrap_or_else(|| world.home.square(ENDLESS_DISTANCE).collect());
        progress.begin("Counting blocks", positions.len())?;
        // Each column is decoded once, for its count and for the search for the home view.
        let visit = |position: ColumnPos| {
            progress.advance(1)?;
            Ok(world.column(position).map(|column| {
                let count: usize = column.sections().map(|(_, section)| section.filled.count()).sum();
                let keeps_blocks = home::needs_blocks(world, position);
                (count, Surveyed::new(world, position, column, keeps_blocks))
            }))
        };
        let visited: Vec<_> = positions.into_par_iter().map(visit).collect::<Result<_>>()?;
        let (counts, surveyed): (Vec<usize>, Vec<_>) = visited.into_iter().flatten().unzip();
        let survey: Survey = surveyed.into_iter().flatten().collect();
        let probe =
            |at: &BlockPos| world.column(at.section().column()).map_or(Block::AIR, |column| column.block(at.0)).name();
        Ok(Self {
            columns: counts.len(),
            blocks: counts.iter().sum(),
            damaged: world.damaged_columns(),
            probes: probes.iter().map(probe).collect(),
            home: home::find_in(world, &survey),
            unknown_blocks: world.unknown_blocks().into_iter().collect(),
            vox: world.vox_counts,
        })
    }
}
