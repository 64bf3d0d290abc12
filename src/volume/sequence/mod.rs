//! Numbered files as a sequence. Frames are read one at a time, so any length takes the same memory.

mod export;
mod files;
mod plan;
mod report;
mod set;

pub use self::export::ExportNotice;
pub(crate) use self::export::{build_for_export, export_to_subfolders};
pub(crate) use self::files::{FileGroup, around, exports_around, files_at, group_files, made_of, paths_for};
pub(crate) use self::plan::{FrameCost, SequencePlan};
pub use self::report::{SequenceReport, SequenceSettings, SequenceTally, WorstFrame};
pub use self::set::{VolumeSet, VolumeWarning};
