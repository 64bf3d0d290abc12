//! SVTs as files: `svt.json` and the textures that it names. Ours are exported in this form, and a
//! dump from another engine is described in it.

mod description;
pub mod earlier;
mod export;

mod import;
mod texture_file;
mod truth;

use std::sync::Arc;

pub use self::export::{ExportReport, ExportedVolume, SvtToExport, export};

pub use self::import::import;
pub use self::truth::reference_mips;

use super::svt::{Svt, TrueMips};
use crate::support::{Source, limits};

pub const FILE_NAME: &str = "svt.json";

#[derive(Clone, Debug)]
pub struct Bricks {
    pub svt: Arc<Svt>,
    /// What the insides of the tiles hold, which is what their borders are held against.
    pub mips: Arc<TrueMips>,
}

/// Tells a description from an atlas's metadata, which is JSON too.
pub fn is_description(source: &Source) -> bool {
    const LONGEST: u64 = 1 << 16;
    let has_table = || {
        source
            .read_text(limits::Limit { most: LONGEST, ..limits::METADATA_BYTES })
            .is_ok_and(|text| text.contains("\"page_table\""))
    };
    source.extension() == "json" && (source.file_name().eq_ignore_ascii_case(FILE_NAME) || has_table())
}
