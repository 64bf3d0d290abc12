//! The world around the camera at one moment. Copies share their columns, so a culling thread can
//! work on one while the store goes on streaming and the user edits.

use std::ops::Range;
use std::sync::Arc;

use glam::{IVec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

use super::built_section::BuiltSection;
use super::neighbourhood::Neighbourhood;
use crate::support::camera::box_corners;
use crate::world::blocks::section::Column;
use crate::world::{Block, BlockPos, ColumnPos, SectionPos, World};

#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// The built columns and their neighbours. `None` where the world has no column.
    pub loaded: FxHashMap<ColumnPos, Option<Arc<Column>>>,
    pub built: FxHashMap<ColumnPos, BuiltColumn>,
    extent: [IVec3; 2],
    /// How many of the world's edits it has.
    edits: usize,
}

#[derive(Clone, Debug)]
pub struct BuiltColumn {
    lowest: i32,
    /// From the bottom up.
    cells: Arc<[SectionState]>,
}

/// A section as the cullers see it. One that shows nothing is opaque throughout or nowhere.
#[derive(Clone, Debug)]
pub enum SectionState {
    Clear,
    Solid,
    Shown(Arc<BuiltSection>),
}

impl SectionState {
    pub fn built_section(&self) -> Option<&Arc<BuiltSection>> {
        if let Self::Shown(chunk) = self { Some(chunk) } else { None }
    }
}

impl BuiltColumn {
    /// The y of the sections outside which all is air.
    pub fn layers(&self) -> Range<i32> {
        self.lowest..self.lowest + self.cells.len() as i32
    }

    #[inline]
    pub fn cell(&self, y: i32) -> &SectionState {
        self.cells.get(y.wrapping_sub(self.lowest) as usize).unwrap_or(&SectionState::Clear)
    }

    /// From the bottom up.
    pub fn built_sections(&self) -> impl DoubleEndedIterator<Item = &Arc<BuiltSection>> {
        self.cells.iter().filter_map(SectionState::built_section)
    }
}

impl Snapshot {
    #[inline]
    pub fn column(&self, position: ColumnPos) -> Option<&BuiltColumn> {
        self.built.get(&position)
    }

    pub fn columns(&self) -> impl Iterator<Item = (ColumnPos, &BuiltColumn)> {
        self.built.iter().map(|(position, column)| (*position, column))
    }

    pub fn columns_within(&self, centre: ColumnPos, distance: u32) -> impl Iterator<Item = (ColumnPos, &BuiltColumn)> {
        self.columns().filter(move |(position, _)| position.distance(centre) <= distance)
    }

    /// The y of the sections outside which all is air.
    pub fn layers(&self) -> Range<i32> {
        self.extent[0].y..self.extent[1].y
    }

    /// The lowest section, and one past the highest, of a box around all that has been built.
    pub fn extent(&self) -> [IVec3; 2] {
        self.extent
    }

    pub fn built_section(&self, position: SectionPos) -> Option<&Arc<BuiltSection>> {
        self.column(position.column())?.cell(position.0.y).built_section()
    }

    pub fn blocks(&self, position: ColumnPos) -> Option<&Column> {
        self.loaded.get(&position)?.as_deref()
    }

    /// Unloaded space is air.
    pub fn block(&self, position: BlockPos) -> Block {
        self.blocks(position.section().column()).map_or(Block::AIR, |column| column.block(position.0))
    }

    pub fn has_edits_of(&self, world: &World) -> bool {
        world.edits_from(self.edits).is_empty()
    }

    /// Takes on the edits that the world has had since, rebuilding only the sections that they touch.
    pub fn catch_up(&mut self, world: &World) {
        let mut touched: FxHashMap<ColumnPos, FxHashSet<i32>> = FxHashMap::default();
        for (position, block) in world.edits_from(self.edits) {
            self.edits += 1;
            let home = position.section().column();
            // A column that isn't loaded gets its edits when it is.
            let Some(column) = self.loaded.get_mut(&home) else { continue };
            let is_new = column.is_none();
            Arc::make_mut(column.get_or_insert_default()).set_block(position.0, block);
            if is_new {
                self.insert(home, BuiltColumn { lowest: position.section().0.y, cells: Arc::new([]) });
            }
            // Ambient occlusion reaches the diagonal neighbours too.
            for corner in box_corners((position.0 - 1).as_dvec3(), (position.0 + 1).as_dvec3()) {
                let section = BlockPos::containing(corner).section();
                touched.entry(section.column()).or_default().insert(section.0.y);
            }
        }
        for (position, layers) in touched {
            let rebuild =
                |old: &BuiltColumn| self.build(position, |y| (!layers.contains(&y)).then(|| old.cell(y).clone()));
            if let Some(rebuilt) = self.built.get(&position).and_then(rebuild) {
                self.insert(position, rebuilt);
            }
        }
    }

    pub fn insert(&mut self, position: ColumnPos, column: BuiltColumn) {
        let layers = column.layers();
        if !layers.is_empty() {
            let [first, end] = [position.section(layers.start).0, position.section(layers.end - 1).0 + 1];
            let [all_first, all_end] = if self.layers().is_empty() { [first, end] } else { self.extent };
            self.extent = [all_first.min(first), all_end.max(end)];
        }
        self.built.insert(position, column);
    }

    /// Builds a loaded column, but for the sections that `kept` has a cell for.
    pub fn build(&self, position: ColumnPos, kept: impl Fn(i32) -> Option<SectionState>) -> Option<BuiltColumn> {
        let blocks = self.blocks(position)?;
        let build = |y: i32| {
            let Some(section) = blocks.section(y) else { return SectionState::Clear };
            let around = Neighbourhood::new(section, |offset| {
                self.blocks(ColumnPos(position.0 + offset.xz()))?.section(y + offset.y)
            });
            match BuiltSection::build(position.section(y), &around) {
                Some(chunk) => SectionState::Shown(Arc::new(chunk)),
                None if section.opaque.row(0, 0) != 0 => SectionState::Solid,
                None => SectionState::Clear,
            }
        };
        let cells = blocks.layers().map(|y| kept(y).unwrap_or_else(|| build(y))).collect();
        Some(BuiltColumn { lowest: blocks.layers().start, cells })
    }
}
