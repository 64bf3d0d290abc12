//! What a path opens as.

use std::path::Path;

use super::built_in::source_at;
use super::subject::Subject;
use crate::support::{Result, Source};
use crate::volume::SvtSettings;
use crate::world::WorldSource;

/// Something to open in a workspace.
pub enum Asset {
    /// A volume or a sequence, with the settings that a sample is meant to be seen with.
    Volume(Source, Option<SvtSettings>),
    /// An image, its metadata, or a folder of loose images.
    Atlas(Source),
    /// A saved or generated world.
    World(WorldSource),
}

impl Asset {
    /// The subject whose workspace opens it.
    pub fn subject(&self) -> Subject {
        match self {
            Self::Volume(..) => Subject::Volume,
            Self::Atlas(_) => Subject::Atlas,
            Self::World(_) => Subject::World,
        }
    }
}

/// What is at a path, without loading it. Fails if nothing is there, or if no subject opens its kind of file.
pub fn asset_at(path: &Path) -> Result<Asset> {
    let source = source_at(path);
    Ok(match Subject::detect(&source)? {
        Subject::Volume => Asset::Volume(source, None),
        Subject::Atlas => Asset::Atlas(source),
        Subject::World => Asset::World(WorldSource::saved(path)),
    })
}
