//! Making an atlas stop bleeding, and writing the result.

pub(crate) mod assessment;
pub(crate) mod export;
pub(crate) mod pack;
pub(crate) mod remedies;
pub(crate) mod repair;

use std::sync::Arc;

use self::assessment::Assessment;
use self::export::{OutputSettings, Written};
use self::pack::PackSettings;
use self::repair::RepairSettings;
use super::report::checked::Checked;
use super::{ResolvedSettings, Sheet};

/// A repair or a pack, with all that is asked of it.
#[derive(Clone, Debug, PartialEq)]
pub enum FixSettings {
    /// Every rect stays where it is.
    Repair(RepairSettings),
    /// Rects move apart.
    Pack(PackSettings),
}

/// A repaired or packed atlas, which is still only in memory.
#[derive(Clone, Debug)]
pub struct Fixed {
    /// The result. It has the frames of `source`, in their order.
    pub sheet: Arc<Sheet>,
    /// What it was made from.
    pub source: Arc<Sheet>,
    /// The settings that it was made for, and that it is to be checked with.
    pub settings: ResolvedSettings,
    /// Which files it is to be written as.
    pub output: OutputSettings,
}

/// A fix that has been written and checked.
pub struct Delivered {
    /// Its files.
    pub written: Written,
    /// The check of the result.
    pub checked: Checked,
    /// How far it is clean, and what an engine must be told.
    pub assessment: Assessment,
}
