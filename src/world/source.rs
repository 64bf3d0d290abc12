//! Where a world's columns come from: a save, or a generator.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use glam::IVec2;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::blocks::section::Column;
use super::generate::{Terrain, Town};
use super::views::View;
use super::{Block, BlockPos, ColumnPos, formats};
use crate::support::{InFile, Progress, Result, Source, text};

/// In columns: far enough for varied views, and near enough to have world all round them.
const VIEW_REACH: i32 = 7;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct WorldSource {
    /// A Minecraft Java save folder, its region folder, or an .mca, .schem or .vox file
    #[cfg_attr(
        feature = "cli",
        arg(value_name = "WORLD", required_unless_present = "generate", conflicts_with = "generate")
    )]
    pub path: Option<PathBuf>,

    /// Generate a world instead of loading one
    #[cfg_attr(feature = "cli", arg(long, value_enum, value_name = "KIND"))]
    pub generate: Option<Generator>,

    /// What the generated world grows from
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", default_value_t = Self::DEFAULT_SEED, allow_negative_numbers = true))]
    pub seed: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "lowercase")]
pub enum Generator {
    /// Hills, cliffs, water, trees and caves, without end
    Terrain,
    /// Streets, and rooms with walls one block thick, without end
    Town,
}

impl WorldSource {
    pub const DEFAULT_SEED: i64 = 16;

    pub fn saved(path: impl Into<PathBuf>) -> Self {
        Self { path: Some(path.into()), generate: None, seed: Self::DEFAULT_SEED }
    }

    pub fn generated(generator: Generator, seed: i64) -> Self {
        Self { path: None, generate: Some(generator), seed }
    }

    pub fn open(&self, progress: &Progress) -> Result<World> {
        match (&self.path, self.generate) {
            (Some(path), _) => formats::open(path, progress).in_file(path.display()),
            (None, Some(Generator::Town)) => Ok(World {
                opening: Some(Town::OPENING),
                ..World::new(format!("Town, seed {}", self.seed), Town::new(self.seed))
            }),
            (None, _) => Ok(World::new(format!("Terrain, seed {}", self.seed), Terrain::new(self.seed))),
        }
    }
}

pub trait Columns: Send + Sync {
    /// `None` where there is no finished column.
    fn column(&self, position: ColumnPos) -> Result<Option<Column>>;

    /// Every place that may hold a column, or `None` for a world without end.
    fn stored(&self) -> Option<Vec<ColumnPos>>;

    /// The files that are read.
    fn inputs(&self) -> Vec<Source> {
        Vec::new()
    }
}

pub struct World {
    pub name: String,
    /// The middle of what there is to see.
    pub home: ColumnPos,
    /// How many columns around that the named views keep within.
    pub view_reach: i32,
    /// Where the camera starts, if the lie of the land isn't to decide that.
    pub opening: Option<View>,
    /// Counts that only its format has, by name.
    pub counts: Vec<(&'static str, usize)>,
    columns: Box<dyn Columns>,
    /// The columns that were skipped, each with the cause.
    damaged: Mutex<FxHashMap<ColumnPos, String>>,
    /// Every block placed or broken, oldest first. They live only here, and never reach a file.
    edits: Arc<Mutex<Vec<(BlockPos, Block)>>>,
}

impl World {
    pub fn new(name: String, columns: impl Columns + 'static) -> Self {
        Self {
            name,
            home: ColumnPos(IVec2::ZERO),
            view_reach: VIEW_REACH,
            opening: None,
            counts: Vec::new(),
            edits: Arc::default(),
            columns: Box::new(columns),
            damaged: Mutex::default(),
        }
    }

    /// A damaged column is counted, and is as if it weren't there.
    pub fn column(&self, position: ColumnPos) -> Option<Column> {
        let mut column = self.columns.column(position).unwrap_or_else(|cause| {
            self.damaged.lock().unwrap_or_else(PoisonError::into_inner).insert(position, cause.to_string());
            None
        });
        for (at, block) in self.edits_from(0).into_iter().filter(|(at, _)| at.section().column() == position) {
            column.get_or_insert_default().set_block(at.0, block);
        }
        column
    }

    /// Places a block, or with air breaks one. [`super::Snapshot::catch_up`] shows it.
    pub fn edit(&self, position: BlockPos, block: Block) {
        self.edits.lock().unwrap_or_else(PoisonError::into_inner).push((position, block));
    }

    /// For a world read again: it has the edits of the old one, those made from now on too.
    pub fn sharing_edits_of(self, old: &Self) -> Self {
        Self { edits: Arc::clone(&old.edits), ..self }
    }

    /// All but the first `skipped`.
    pub fn edits_from(&self, skipped: usize) -> Vec<(BlockPos, Block)> {
        self.edits.lock().unwrap_or_else(PoisonError::into_inner).get(skipped..).unwrap_or_default().to_vec()
    }

    pub fn stored(&self) -> Option<Vec<ColumnPos>> {
        self.columns.stored()
    }

    pub fn inputs(&self) -> Vec<Source> {
        self.columns.inputs()
    }

    /// Among the columns asked for so far.
    pub fn damaged_columns(&self) -> usize {
        self.damaged.lock().unwrap_or_else(PoisonError::into_inner).len()
    }

    /// A sentence on the damaged columns, if there are any.
    pub fn damage(&self) -> Option<String> {
        let damaged = self.damaged.lock().unwrap_or_else(PoisonError::into_inner);
        let (ColumnPos(first), cause) = damaged.iter().min_by_key(|(position, _)| position.0.to_array())?;
        Some(format!(
            "{} can't be read; the first is at {}, {}: {cause}",
            text::counted(damaged.len(), "chunk"),
            first.x,
            first.y
        ))
    }
}
