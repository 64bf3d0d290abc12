//! Where a world's columns come from: a save, or a generator.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::generate::{Terrain, Town};
use super::{BlockRules, Dimension, World, formats};
use crate::support::{InFile, Progress, Result};

/// A file or folder to read, or else a generator with its seed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct WorldSource {
    /// A Minecraft Java save folder, its region folder, or an .mca, .schem, .litematic, .vox or NAME_XxYxZ.raw file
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

    /// Which part of a Minecraft save to open
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value_t, conflicts_with = "generate"))]
    pub dimension: Dimension,

    /// What the user declares about its blocks.
    #[cfg_attr(feature = "cli", command(flatten))]
    pub rules: BlockRules,
}

/// The kinds of generated world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "lowercase")]
pub enum Generator {
    /// Hills, cliffs, water, trees and caves, without end
    Terrain,
    /// Streets, and rooms with walls one block thick, without end
    Town,
}

/// The terrain of the built-in sample.
impl Default for WorldSource {
    fn default() -> Self {
        Self {
            path: None,
            generate: Some(Generator::Terrain),
            seed: Self::DEFAULT_SEED,
            dimension: Dimension::default(),
            rules: BlockRules::default(),
        }
    }
}

impl WorldSource {
    /// That of the built-in samples.
    pub const DEFAULT_SEED: i64 = 16;

    /// A save, a region folder or a model file.
    pub fn saved(path: impl Into<PathBuf>) -> Self {
        Self { path: Some(path.into()), generate: None, ..Self::default() }
    }

    /// The same generator and seed always give the same world.
    pub fn generated(generator: Generator, seed: i64) -> Self {
        Self { path: None, generate: Some(generator), seed, ..Self::default() }
    }

    /// Whether both give the same blocks, whatever is declared about them.
    pub(crate) fn is_same_place(&self, other: &Self) -> bool {
        Self { rules: other.rules.clone(), ..self.clone() } == *other
    }

    pub(super) fn open(&self, progress: &Progress) -> Result<World> {
        let mut world = self.open_blocks(progress)?;
        world.rules = self.rules.clone();
        Ok(world)
    }

    fn open_blocks(&self, progress: &Progress) -> Result<World> {
        if let Some(path) = &self.path {
            return formats::open(path, self.dimension, progress).in_file(path.display());
        }
        let seed = self.seed;
        match self.generate {
            Some(Generator::Town) => {
                let mut town = World::new(format!("Town, seed {seed}"), Town::new(seed));
                town.opening = Some(Town::OPENING);
                Ok(town)
            }
            Some(Generator::Terrain) | None => Ok(World::new(format!("Terrain, seed {seed}"), Terrain::new(seed))),
        }
    }
}
