//! What an engine's own files say of how it uses an atlas.

use super::{Engine, SamplingChoices};
use crate::atlas::Usage;

/// What the files round an atlas say of the engine that uses it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EngineFiles {
    /// The engine that they belong to, if only one reads them.
    pub engine: Option<Engine>,
    /// What each file says. Where two disagree, the earlier holds.
    pub statements: Vec<Statement>,
    /// For each setting that couldn't be read, a sentence with the file and the cause. The atlas is then not checked.
    pub unreadable: Vec<String>,
    /// The file by which the engine moves the frames to pages of its own. The atlas is then not checked.
    pub packed_again_by: Option<String>,
}

/// What one file says of how an atlas is used.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    /// The file's name, as the report gives it.
    pub file: String,
    /// The settings that it states.
    pub stated: StatedUse,
}

/// Some of the settings that an atlas is used with. The default states none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StatedUse {
    /// Whether the engine samples any level but the first. A max LOD in `usage` says more, and holds over this.
    pub has_mips: Option<bool>,
    /// How far it is sampled, and what it is compressed to.
    pub usage: Usage,
    /// How its mips are made and sampled.
    pub sampling: SamplingChoices,
}
