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

/// One column.
pub(crate) struct Surveyed {
    position: ColumnPos,
    /// `None` where only its surface is needed.
    blocks: Option<Column>,
    /// At `z * 16 + x`.
    tops: Vec<Option<Top>>,
}

#[derive(Clone, Copy)]
struct Top {
    height: i32,
    is_bare: bool,
}

impl Surveyed {
    /// `None` for a column that is too far from the world's home.
    pub(crate) fn new(world: &World, position: ColumnPos, column: Column, keeps_blocks: bool) -> Option<Self> {
        if position.distance(world.home) > REACH {
            return None;
        }
        let top = |index: i32| {
            let spot = IVec2::new(index % 16, index / 16);
            let height = world.ground(&column, spot, Block::is_drawn)?;
            let is_opaque = |y: i32| column.block(IVec3::new(spot.x, y, spot.y)).is_opaque();
            Some(Top { height, is_bare: is_opaque(height) || is_opaque(height - 1) })
        };
        Some(Self { position, tops: (0..256).map(top).collect(), blocks: keeps_blocks.then_some(column) })
    }
}

impl FromIterator<Surveyed> for Survey {
    fn from_iter<I: IntoIterator<Item = Surveyed>>(columns: I) -> Self {
        Self(columns.into_iter().map(|column| (column.position, column)).collect())
    }
}

impl Survey {
    /// `keeps_blocks` says of which columns more than the surface is needed.
    pub(crate) fn new(
        world: &World,
        keeps_blocks: impl Fn(ColumnPos) -> bool + Sync,
        progress: &Progress,
    ) -> Result<Self> {
        let positions: Vec<ColumnPos> = world.home.square(REACH).collect();
        progress.begin("Surveying the land", positions.len())?;
        let survey = |position: ColumnPos| {
            let column = world.column(position);
            progress.advance(1)?;
            Ok(column.and_then(|column| Surveyed::new(world, position, column, keeps_blocks(position))))
        };
        let columns: Vec<_> = positions.into_par_iter().map(survey).collect::<Result<_>>()?;
        Ok(columns.into_iter().flatten().collect())
    }

    /// `None` outside the columns whose blocks were kept.
    pub(crate) fn block(&self, at: IVec3) -> Option<Block> {
        Some(self.0.get(&ColumnPos(at.xz() >> 4))?.blocks.as_ref()?.block(at))
    }

    fn top_at(&self, spot: IVec2) -> Option<Top> {
        self.0.get(&ColumnPos(spot >> 4))?.tops[((spot.y & 15) * 16 + (spot.x & 15)) as usize]
    }

    /// The height of the highest block that is drawn, or under a roof that of the roomiest floor.
    pub(crate) fn top(&self, spot: IVec2) -> Option<i32> {
        self.top_at(spot).map(|top| top.height)
    }

    pub(crate) fn is_opaque(&self, point: DVec3) -> bool {
        self.block(BlockPos::containing(point).0).is_some_and(Block::is_opaque)
    }

    /// Whether the top is rock or soil, under a plant at most, and not a tree or water.
    pub(crate) fn is_bare(&self, spot: IVec2) -> bool {
        self.top_at(spot).is_some_and(|top| top.is_bare)
    }

    /// [`Self::top`] over a square that reaches this far each way.
    pub(crate) fn top_around(&self, spot: IVec2, reach: i32) -> Option<i32> {
        let offsets = (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |z| IVec2::new(x, z)));
        offsets.filter_map(|offset| self.top(spot + offset)).max()
    }
}
