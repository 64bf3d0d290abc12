//! The lie of the land around a world's home, for planning where a camera should go.

use glam::{DVec3, IVec2, IVec3, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::support::{Progress, Result};
use crate::world::blocks::section::Column;
use crate::world::{Block, BlockPos, ColumnPos, World};

/// In columns.
const REACH: u32 = 7;

pub(crate) struct Survey(FxHashMap<ColumnPos, Surveyed>);

struct Surveyed {
    column: Column,
    /// At `z * 16 + x`.
    tops: Vec<Option<i32>>,
}

impl Surveyed {
    fn new(world: &World, column: Column) -> Self {
        let top = |index: i32| world.ground(&column, IVec2::new(index % 16, index / 16), Block::is_drawn);
        Self { tops: (0..256).map(top).collect(), column }
    }
}

impl Survey {
    pub(crate) fn new(world: &World, progress: &Progress) -> Result<Self> {
        let positions: Vec<ColumnPos> = world.home.square(REACH).collect();
        progress.begin("Surveying the land", positions.len())?;
        let survey = |position: ColumnPos| {
            let surveyed = world.column(position).map(|column| Surveyed::new(world, column));
            progress.advance(1)?;
            Ok(surveyed.map(|surveyed| (position, surveyed)))
        };
        let columns: Vec<_> = positions.into_par_iter().map(survey).collect::<Result<_>>()?;
        Ok(Self(columns.into_iter().flatten().collect()))
    }

    /// `None` outside what was surveyed.
    pub(crate) fn block(&self, at: IVec3) -> Option<Block> {
        Some(self.0.get(&ColumnPos(at.xz() >> 4))?.column.block(at))
    }

    /// The height of the highest block that is drawn, or under a roof that of the roomiest floor.
    pub(crate) fn top(&self, spot: IVec2) -> Option<i32> {
        self.0.get(&ColumnPos(spot >> 4))?.tops[((spot.y & 15) * 16 + (spot.x & 15)) as usize]
    }

    pub(crate) fn is_opaque(&self, point: DVec3) -> bool {
        self.block(BlockPos::containing(point).0).is_some_and(Block::is_opaque)
    }

    /// Whether the top is rock or soil, under a plant at most, and not a tree or water.
    pub(crate) fn is_bare(&self, spot: IVec2) -> bool {
        let is_opaque = |y: i32| self.block(IVec3::new(spot.x, y, spot.y)).is_some_and(Block::is_opaque);
        self.top(spot).is_some_and(|top| is_opaque(top) || is_opaque(top - 1))
    }

    /// [`Self::top`] over a square that reaches this far each way.
    pub(crate) fn top_around(&self, spot: IVec2, reach: i32) -> Option<i32> {
        let offsets = (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |z| IVec2::new(x, z)));
        offsets.filter_map(|offset| self.top(spot + offset)).max()
    }
}
