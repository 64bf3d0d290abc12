//! Which workspace a path belongs to.

pub mod samples;

use std::path::Path;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::support::error::invalid;
use crate::support::source::BUILT_IN_PREFIX;
use crate::support::{InFile, Result, Source, text};
use crate::{atlas, volume, world};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display, VariantArray)]
pub enum Subject {
    #[default]
    Volume,
    Atlas,
    World,
}

impl Subject {
    pub fn extensions(self) -> Vec<&'static str> {
        match self {
            Self::Volume => volume::formats::EXTENSIONS.to_vec(),
            Self::Atlas => atlas::formats::extensions(),
            Self::World => world::formats::EXTENSIONS.to_vec(),
        }
    }

    pub fn all_extensions() -> Vec<&'static str> {
        Self::VARIANTS.iter().flat_map(|subject| subject.extensions()).collect()
    }

    /// Fails for a path that isn't there, or that no workspace opens.
    fn of(source: &Source) -> Result<Self> {
        // Its name may be a pattern, which the workspace resolves.
        if volume::formats::claims(source) {
            return Ok(Self::Volume);
        }
        source.byte_len()?;
        if source.is_folder() {
            return Ok(if atlas::formats::claims_folder(source) { Self::Atlas } else { Self::World });
        }
        let extension = source.extension();
        let subject = Self::VARIANTS.iter().find(|subject| subject.extensions().contains(&extension.as_str()));
        let known = || text::list(Self::all_extensions().iter().map(|extension| format!(".{extension}")));
        subject
            .copied()
            .ok_or_else(|| {
                invalid!("this kind of file is not supported; open one of {}, or a Minecraft save folder", known())
            })
            .in_file(source)
    }
}

/// Something to open in a workspace.
pub enum Asset {
    /// With the settings that a sample is meant to be seen with.
    Volume(Source, Option<volume::SvtSettings>),
    Atlas(Source),
    World(world::WorldSource),
}

impl Asset {
    pub fn subject(&self) -> Subject {
        match self {
            Self::Volume(..) => Subject::Volume,
            Self::Atlas(_) => Subject::Atlas,
            Self::World(_) => Subject::World,
        }
    }
}

pub fn asset_at(path: &Path) -> Result<Asset> {
    let source = source_at(path);
    Ok(match Subject::of(&source)? {
        Subject::Volume => Asset::Volume(source, None),
        Subject::Atlas => Asset::Atlas(source),
        Subject::World => Asset::World(world::WorldSource::saved(path)),
    })
}

/// The file at a path, or the built-in sample for a path such as `sample:decals.json`.
pub fn source_at(path: &Path) -> Source {
    let sample = path.to_str().and_then(|path| path.strip_prefix(BUILT_IN_PREFIX));
    sample
        .and_then(|name| samples::BUNDLES.iter().find_map(|bundle| Source::built_in(bundle, name)))
        .unwrap_or_else(|| path.into())
}
