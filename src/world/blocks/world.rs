//! An open world: it hands out columns of blocks, with the user's edits in them.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use glam::{IVec2, IVec3};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Block;
use super::edit::BlockEdit;
use super::position::ColumnPos;
use super::section::{Column, Section};
use crate::support::{Result, Source, text};
use crate::world::{View, limits};

/// In columns: far enough for varied views, and near enough to have world all round them.
const VIEW_REACH: i32 = 7;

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
    pub(crate) vox_counts: Option<VoxCounts>,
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
            vox_counts: None,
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
        self.edits.lock().unwrap_or_else(PoisonError::into_inner).push(edit);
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
