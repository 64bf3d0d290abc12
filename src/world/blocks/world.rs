//! An open world: it hands out columns of blocks, with the user's edits in them.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use glam::{DVec3, IVec2, IVec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::Block;
use super::edit::BlockEdit;
use super::kinds::rules::BlockRules;
use super::position::ColumnPos;
use super::section::{Column, Section};
use crate::support::{Result, Source, text};
use crate::world::{CullSettings, View, limits};

/// In columns: far enough for varied views, and near enough to have world all round them.
const VIEW_REACH: i32 = 7;
/// In blocks. Under a roof, a lower gap is a crevice and no place to look from.
const LEAST_HEADROOM: i32 = 6;

/// What a format or a generator gives to a [`World`].
pub(crate) trait Columns: Send + Sync {
    /// `None` where there is no finished column.
    fn column(&self, position: ColumnPos) -> Result<Option<Column>>;

    /// Every place that may hold a column, or `None` for a world without end.
    fn stored(&self) -> Option<Vec<ColumnPos>>;

    /// The files that are read.
    fn inputs(&self) -> Vec<Source> {
        Vec::new()
    }
}

/// What a MagicaVoxel file holds, before its scene graph places it.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct VoxCounts {
    /// However often each is placed.
    pub models: usize,
    /// In all those models together.
    pub voxels_in_models: usize,
}

/// A save, a model or a generated world. Its files are only ever read.
pub struct World {
    /// For people: its file's name, or its generator and seed.
    pub name: String,
    /// The middle of what there is to see.
    pub(crate) home: ColumnPos,
    /// How many columns around that the named views keep within.
    pub(crate) view_reach: i32,
    /// Where the camera starts, if the lie of the land isn't to decide that.
    pub(crate) opening: Option<View>,
    /// A save's spawn, where the camera starts if it has no opening.
    pub(crate) spawn: Option<DVec3>,
    /// The height of the Nether's roof of bedrock. Views stay under it.
    pub(crate) roof: Option<i32>,
    /// The corners of the box around a model's blocks.
    pub(crate) extent: Option<[IVec3; 2]>,
    pub(crate) vox_counts: Option<VoxCounts>,
    pub(crate) rules: BlockRules,
    /// Those in the columns asked for so far.
    unknown: Mutex<FxHashSet<Block>>,
    columns: Box<dyn Columns>,
    /// The columns that were skipped, each with the cause.
    damaged: Mutex<FxHashMap<ColumnPos, String>>,
    /// Every block placed or broken, oldest first. They live only here, and never reach a file.
    edits: Arc<Mutex<Vec<BlockEdit>>>,
}

impl World {
    pub(crate) fn new(name: String, columns: impl Columns + 'static) -> Self {
        Self {
            name,
            home: ColumnPos(IVec2::ZERO),
            view_reach: VIEW_REACH,
            opening: None,
            spawn: None,
            roof: None,
            extent: None,
            vox_counts: None,
            rules: BlockRules::default(),
            unknown: Mutex::default(),
            edits: Arc::default(),
            columns: Box::new(columns),
            damaged: Mutex::default(),
        }
    }

    /// A world without end, with `block` at each position. `layers` is the y of its sections; all else is air.
    pub fn from_fn(name: &str, layers: Range<i32>, block: impl Fn(IVec3) -> Block + Send + Sync + 'static) -> Self {
        Self::new(name.to_owned(), FunctionColumns { layers, block })
    }

    /// Reads or generates a column. `None` where there is none; a damaged one is counted, and is as if it weren't there.
    pub fn column(&self, position: ColumnPos) -> Option<Column> {
        let mut column = match self.columns.column(position) {
            Ok(column) => column,
            Err(cause) => {
                self.damaged.lock().unwrap_or_else(PoisonError::into_inner).insert(position, cause.to_string());
                None
            }
        };
        if let Some(column) = &mut column {
            self.rules.apply(column);
            let unknown: FxHashSet<Block> =
                column.sections().flat_map(|(_, section)| section.unknown_blocks()).collect();
            self.unknown.lock().unwrap_or_else(PoisonError::into_inner).extend(unknown);
        }
        for edit in self.edits_from(0) {
            if edit.position.section().column() == position {
                column.get_or_insert_default().set_block(edit.position.0, edit.block);
            }
        }
        column
    }

    /// Places a block, or with air breaks one. A snapshot that exists already shows it once it has
    /// [caught up](crate::world::Snapshot::catch_up).
    ///
    /// Fails more than 8,192 blocks above or below the origin, or beyond [`FARTHEST`](crate::world::FARTHEST).
    pub fn edit(&self, edit: BlockEdit) -> Result<()> {
        limits::check_placed(edit.position.0.as_i64vec3())?;
        self.edits
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(BlockEdit { block: self.rules.applied_to(edit.block), ..edit });
        Ok(())
    }

    /// For a world read again: it has the edits of the old one, those made from now on too.
    pub(crate) fn sharing_edits_of(self, old: &Self) -> Self {
        Self { edits: Arc::clone(&old.edits), ..self }
    }

    /// All but the first `skipped`.
    pub(crate) fn edits_from(&self, skipped: usize) -> Vec<BlockEdit> {
        let edits = self.edits.lock().unwrap_or_else(PoisonError::into_inner);
        edits.get(skipped..).unwrap_or_default().to_vec()
    }

    pub(crate) fn stored(&self) -> Option<Vec<ColumnPos>> {
        self.columns.stored()
    }

    /// The files and folders that it is read from, which no output may replace.
    pub fn inputs(&self) -> Vec<Source> {
        self.columns.inputs()
    }

    /// Makes it a model, which opens with all of it in view if a render distance reaches that far.
    pub(crate) fn set_extent(&mut self, extent @ [min, max]: [IVec3; 2]) {
        self.extent = Some(extent);
        self.view_reach = self.view_reach.min((max - min).xz().max_element() / 32 + 1);
        self.opening = Some(View::framing(extent)).filter(|view| self.distance_to_see_all(view.eye).is_some());
    }

    /// The least render distance that takes in all of a model. `None` if none does, or if it is no model.
    pub fn distance_to_see_all(&self, eye: DVec3) -> Option<u32> {
        Some(columns_across(self.extent?, eye)).filter(|distance| distance <= CullSettings::DISTANCES.end())
    }

    /// The height of the highest wanted block at an x and z, or under a roof that of the floor with most room above.
    pub(crate) fn ground(&self, column: &Column, spot: IVec2, is_wanted: fn(Block) -> bool) -> Option<i32> {
        let Some(roof) = self.roof else { return column.top(spot, is_wanted) };
        let filled =
            (column.heights().start..=roof).filter(|y| is_wanted(column.block(IVec3::new(spot.x, *y, spot.y))));
        let gaps = filled.clone().zip(filled.skip(1));
        let tallest = gaps
            .filter(|(floor, ceiling)| ceiling - floor > LEAST_HEADROOM)
            .max_by_key(|(floor, ceiling)| ceiling - floor);
        Some(tallest.map_or(roof, |(floor, _)| floor))
    }

    /// The names that are none of Minecraft's and haven't been declared, among the columns asked for so far.
    pub fn unknown_blocks(&self) -> BTreeSet<String> {
        let unknown = self.unknown.lock().unwrap_or_else(PoisonError::into_inner);
        unknown.iter().map(|block| block.name()).filter(|name| self.rules.opacity_of(name).is_none()).collect()
    }

    /// Among the columns asked for so far.
    pub(crate) fn damaged_columns(&self) -> usize {
        self.damaged.lock().unwrap_or_else(PoisonError::into_inner).len()
    }

    /// A sentence on the damaged columns among those asked for so far, if there are any.
    pub fn damage(&self) -> Option<String> {
        let damaged = self.damaged.lock().unwrap_or_else(PoisonError::into_inner);
        let (ColumnPos(first), cause) = damaged.iter().min_by_key(|(position, _)| position.0.to_array())?;
        let chunks = text::counted(damaged.len(), "chunk");
        Some(format!("{chunks} can't be read; the first is at {}, {}: {cause}", first.x, first.y))
    }
}

/// How many columns from an eye the farthest corner of a box is.
pub(crate) fn columns_across([min, max]: [IVec3; 2], eye: DVec3) -> u32 {
    let distance = |corner: IVec3| ColumnPos(corner.xz() >> 4).distance(ColumnPos::containing(eye));
    distance(min).max(distance(max - 1))
}

struct FunctionColumns<F> {
    layers: Range<i32>,
    block: F,
}

impl<F: Fn(IVec3) -> Block + Send + Sync> Columns for FunctionColumns<F> {
    fn column(&self, position: ColumnPos) -> Result<Option<Column>> {
        let section = |y: i32| {
            let corner = position.section(y).corner().0;
            (y, Section::from_fn(|within| (self.block)(corner + within)))
        };
        Ok(Some(Column::new(self.layers.clone().map(section))))
    }

    fn stored(&self) -> Option<Vec<ColumnPos>> {
        None
    }
}
