//! Which files a pack or a repair writes.

use serde::{Deserialize, Serialize};

use crate::atlas::formats::images::Container;
use crate::atlas::sheet::Format;
use crate::atlas::{Compression, Sheet};

/// Which files a pack or a repair writes, and what they are called.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "cli", command(next_help_heading = "File options"))]
pub struct OutputSettings {
    /// The metadata to write [default: that of the input, or TexturePacker JSON]
    #[cfg_attr(feature = "cli", arg(long, value_enum, value_name = "FORMAT"))]
    pub metadata: Option<Metadata>,

    /// Also write each page in this kind of file, with all its mips [default: KTX2 with --compress]
    #[cfg_attr(feature = "cli", arg(long, value_enum, value_name = "FORMAT"))]
    pub container: Option<Container>,

    /// What the files are called, without an extension [default: as the input, or atlas]
    #[cfg_attr(feature = "cli", arg(long))]
    pub name: Option<String>,
}

/// The kinds of metadata that can be written anew.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Metadata {
    /// TexturePacker JSON, for PixiJS, Phaser, Godot and most others
    Json,
    /// The .atlas of libGDX and Spine
    Gdx,
    /// Starling and Sparrow XML
    Xml,
}

impl OutputSettings {
    /// The format that a sheet made from `source` is written in. A dialect of the one asked for is kept.
    pub fn format_for(&self, source: &Sheet) -> Format {
        use Format::{Gdx, Godot, Grid, JsonArray, JsonHash, JsonPages, Ldtk, Loose, OldGdx, Plain, Starling};
        match (self.metadata, source.format) {
            (None | Some(Metadata::Json), Plain | Grid | Loose | Ldtk | Godot) => JsonHash,
            (None, same) => same,
            (Some(Metadata::Json), same @ (JsonArray | JsonPages)) | (Some(Metadata::Gdx), same @ OldGdx) => same,
            (Some(Metadata::Json), _) => JsonHash,
            (Some(Metadata::Gdx), _) => Gdx,
            (Some(Metadata::Xml), _) => Starling,
        }
    }

    /// The kind of file that is to hold the mips of a page that isn't in one already.
    pub fn asked_container(&self, compress: Compression) -> Option<Container> {
        self.container.or((compress != Compression::None).then_some(Container::Ktx2))
    }
}
