//! What a path opens as.

use std::path::{Path, PathBuf};

use super::built_in::source_at;
use super::subject::Subject;
use crate::support::{Result, Source};
use crate::volume::{self, SvtSettings};
use crate::world::{self, WorldSource};

/// Something to open in a workspace.
pub enum Asset {
    /// A volume or a sequence, with the settings that a sample is meant to be seen with.
    Volume(Source, Option<SvtSettings>),
    /// An engine's page table and tile atlas, and perhaps its ranges, with no description.
    Bricks(Vec<Source>),
    /// An image, its metadata, or a folder of loose images.
    Atlas(Source),
    /// A saved or generated world.
    World(WorldSource),
    /// A views file, to step through in whichever world is open.
    Recording(Source),
}

impl Asset {
    /// The same, but a raw file of bytes is taken for a grid of blocks whatever values it holds.
    #[cfg(feature = "gpu")]
    pub(crate) fn preferring_world(self) -> Self {
        match self {
            Self::Volume(Source::Disk(path), _) if world::formats::raw::could_hold_blocks(&Source::from(&path)) => {
                Self::World(WorldSource::saved(path))
            }
            other => other,
        }
    }

    /// The subject whose workspace opens it.
    pub fn subject(&self) -> Subject {
        match self {
            Self::Volume(..) | Self::Bricks(_) => Subject::Volume,
            Self::Atlas(_) => Subject::Atlas,
            Self::World(_) | Self::Recording(_) => Subject::World,
        }
    }
}

/// What is at a path, without loading it. Fails if nothing is there, or if no subject opens its kind of file.
pub fn asset_at(path: &Path) -> Result<Asset> {
    let source = source_at(path);
    Ok(match Subject::detect(&source)? {
        Subject::Volume => Asset::Volume(source, None),
        Subject::Atlas => Asset::Atlas(source),
        Subject::World if world::is_views_file(&source) => Asset::Recording(source),
        Subject::World => Asset::World(WorldSource::saved(path)),
    })
}

/// What several paths open as together, if they are the textures of one engine's bricks.
pub fn bricks_at(paths: &[PathBuf]) -> Option<Asset> {
    let textures: Vec<Source> = paths.iter().map(|path| source_at(path)).collect();
    volume::claims_as_bricks(&textures).then_some(Asset::Bricks(textures))
}
