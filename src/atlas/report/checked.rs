//! A check with all that it was made from, which pictures and later checks use again.

use std::sync::Arc;

use super::check::Report;
use crate::atlas::measure::Measurement;
use crate::atlas::sampling::levels::{LevelCache, Levels};
use crate::atlas::{Map, Sheet};
use crate::support::{Progress, Result};

/// A report, with the measurement and the mips behind it.
pub struct Checked {
    /// The verdict, the findings and each frame's numbers.
    pub report: Report,
    /// What the report sums up. It may go to further LODs than the report does.
    pub measurement: Arc<Measurement>,
    pub(crate) level_cache: Arc<LevelCache>,
}

impl Checked {
    /// The mips of one map of a page of `sheet`, which is the one that was checked. They are made when first asked
    /// for, which fails if the encoder does or `progress` is cancelled.
    pub fn levels(&self, sheet: &Sheet, page: usize, map: Map, progress: &Progress) -> Result<Arc<Levels>> {
        self.level_cache.get_or_make(sheet, page, map, progress)
    }
}
