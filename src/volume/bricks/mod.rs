//! SVTs as files: `svt.json` and the textures that it names. Ours are exported in this form, and a
//! dump from another engine is described in it.

pub(crate) mod description;
mod dump;
pub(crate) mod earlier;
mod export;
mod import;
mod search;

use std::sync::Arc;

pub(crate) use self::dump::Dump;
pub use self::export::{ExportReport, ExportedVolume};
pub(crate) use self::export::{SvtToExport, export};
pub(crate) use self::import::{import, reference_mips};
pub use self::search::{Confidence, DescribeSettings, DescribedBricks, LayoutReading};
pub(crate) use self::search::{DescriptionFit, LayoutSearch};
use super::svt::{Svt, TrueMips};
use crate::support::{Source, limits};

pub(crate) const FILE_NAME: &str = super::formats::DESCRIPTION_NAME;

#[derive(Clone, Debug)]
pub(crate) struct Bricks {
    pub svt: Arc<Svt>,
    /// What the insides of the tiles hold, which is what their borders are compared with.
    pub mips: Arc<TrueMips>,
    pub dump: Arc<Dump>,
    pub fit: DescriptionFit,
}

/// Tells a description from an atlas's metadata, which is JSON too.
pub(crate) fn is_description(source: &Source) -> bool {
    const SHORT: limits::Limit = limits::Limit { most: 1 << 16, ..limits::METADATA_BYTES };
    if source.extension() != "json" {
        return false;
    }
    let has_our_name = source.file_name().eq_ignore_ascii_case(FILE_NAME);
    has_our_name || source.read_text(SHORT).is_ok_and(|text| text.contains("\"page_table\""))
}
