//! Where each setting that holds came from.

use super::Engine;
use crate::atlas::Sheet;

/// Where one setting came from, from the highest rank to the lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// The user set it.
    Flag,
    /// One of Seamscope's own fields in the atlas's metadata.
    Metadata,
    /// The header of the pages' DDS or KTX2 files.
    Container,
    /// The sheet's [`Statement`](super::Statement) with this index.
    File(usize),
    /// This engine's default.
    Engine(Engine),
    /// Nothing says, so it is Seamscope's default.
    #[default]
    Assumed,
}

impl Origin {
    /// As a report names it: `set`, a file's name, such as `PixiJS's default`, or `assumed`.
    pub fn name(self, sheet: &Sheet) -> String {
        match self {
            Self::Flag => "set".to_owned(),
            Self::Metadata => sheet.originals.first().map_or("the metadata".to_owned(), |file| file.source.file_name()),
            Self::Container => sheet.pages[0].colour().file.clone(),
            Self::File(index) => sheet.engine_files.statements[index].file.clone(),
            Self::Engine(engine) => format!("{engine}'s default"),
            Self::Assumed => "assumed".to_owned(),
        }
    }
}

/// The [`Origin`] of each of the [`ResolvedSettings`](super::ResolvedSettings), under the setting's own name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is documented where the setting is")]
pub struct Origins {
    pub max_lod: Origin,
    pub pin_lod: Origin,
    pub compress: Origin,
    pub uv_shrink: Origin,
    pub kernel: Origin,
    pub odd_sizes: Origin,
    pub srgb: Origin,
    pub alpha: Origin,
    pub on_import: Origin,
    pub alpha_test: Origin,
    pub filter: Origin,
    pub anisotropy: Origin,
    pub addressing: Origin,
    pub clamp_frames: Origin,
}
