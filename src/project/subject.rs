//! The three subjects, and which of them a path belongs to.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::support::error::invalid;
use crate::support::{InFile, Result, Source, text};
use crate::{atlas, volume, world};

/// What Seamscope looks at. Each has a workspace and a group of commands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display, VariantArray)]
pub enum Subject {
    /// Volumes, and their sparse volume textures.
    #[default]
    Volume,
    /// Texture atlases.
    Atlas,
    /// Block worlds.
    World,
}

impl Subject {
    /// Of the files that it opens, in lower case and without the dot.
    pub fn extensions(self) -> Vec<&'static str> {
        match self {
            Self::Volume => volume::EXTENSIONS.to_vec(),
            Self::Atlas => atlas::extensions(),
            Self::World => world::formats::EXTENSIONS.to_vec(),
        }
    }

    /// Those of every subject.
    pub fn all_extensions() -> Vec<&'static str> {
        Self::VARIANTS.iter().flat_map(|subject| subject.extensions()).collect()
    }

    /// Fails for a path that isn't there, or that no workspace opens.
    pub(super) fn detect(source: &Source) -> Result<Self> {
        // Volumes and atlases have files with the same extensions.
        if world::is_views_file(source) || world::formats::raw::holds_blocks(source) {
            return Ok(Self::World);
        }
        // Its name may be a pattern, which the workspace resolves.
        if volume::claims(source) {
            return Ok(Self::Volume);
        }
        // Only for its error, which says why the path can't be read.
        source.byte_len()?;
        if source.is_folder() {
            return Ok(if atlas::formats::claims_folder(source) { Self::Atlas } else { Self::World });
        }
        let name = source.file_name().to_lowercase();
        for subject in Self::VARIANTS {
            if subject.extensions().iter().any(|extension| name.ends_with(&format!(".{extension}"))) {
                return Ok(*subject);
            }
        }
        let known = text::list(Self::all_extensions().iter().map(|extension| format!(".{extension}")));
        Err(invalid!("this kind of file is not supported; open one of {known}, or a Minecraft save folder"))
            .in_file(source)
    }
}
