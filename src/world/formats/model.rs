//! A world that is read whole from one file, block by block.

use glam::{IVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::support::error::invalid;
use crate::support::{Result, Source};
use crate::world::blocks::section::{Blocks, Column, SECTION_BLOCKS, Section, block_index};
use crate::world::blocks::world::Columns;

use crate::world::{Block, BlockPos, ColumnPos, SectionPos, VoxCounts, World, limits};

#[derive(Default)]
pub(crate) struct ModelBuilder {
    sections: FxHashMap<SectionPos, Box<Blocks>>,
    extent: Option<[IVec3; 2]>,
    pub vox_counts: Option<VoxCounts>,
}

impl ModelBuilder {
    pub(crate) fn place(&mut self, at: IVec3, block: Block) -> Result<()> {
        if block.is_air() {
            return Ok(());
        }
        limits::MODEL_HEIGHT.check(at.y.unsigned_abs().into())?;
        limits::MODEL_REACH.check(at.x.unsigned_abs().max(at.z.unsigned_abs()).into())?;
        let section = self.sections.entry(BlockPos(at).section());
        let blocks = section.or_insert_with(|| Box::new([Block::AIR; SECTION_BLOCKS]));
        blocks[block_index(at & 15)] = block;
        self.extent = Some(self.extent.map_or([at, at + 1], |[min, max]| [min.min(at), max.max(at + 1)]));
        limits::MODEL_SECTIONS.check(self.sections.len() as u64)
    }

    pub(crate) fn into_world(self, name: String, source: Source) -> Result<World> {
        let [min, max] = self.extent.ok_or_else(|| invalid!("it holds no blocks"))?;
        let mut stacks: FxHashMap<ColumnPos, Vec<_>> = FxHashMap::default();
        for (position, blocks) in self.sections {
            stacks.entry(position.column()).or_default().push((position.0.y, Section::new(blocks)));
        }
        let columns: FxHashMap<_, _> = stacks.into_iter().map(|(at, stack)| (at, Column::new(stack))).collect();
        let middle = (min + max).xz() >> 5_i32;
        let home = columns.keys().copied().min_by_key(|at| (at.0.distance_squared(middle), at.0.to_array()));
        let mut world = World::new(name, ModelColumns { columns, source });
        world.home = home.unwrap_or(world.home);
        world.vox_counts = self.vox_counts;
        world.set_extent([min, max]);
        Ok(world)
    }
}

struct ModelColumns {
    columns: FxHashMap<ColumnPos, Column>,
    source: Source,
}

impl Columns for ModelColumns {
    fn column(&self, position: ColumnPos) -> Result<Option<Column>> {
        Ok(self.columns.get(&position).cloned())
    }

    fn stored(&self) -> Option<Vec<ColumnPos>> {
        Some(self.columns.keys().copied().collect())
    }

    fn inputs(&self) -> Vec<Source> {
        vec![self.source.clone()]
    }
}
