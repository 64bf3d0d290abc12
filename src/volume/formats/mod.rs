//! Volume files.

mod blosc;
mod vdb;

use super::Volume;
use crate::support::error::invalid;
use crate::support::{InFile, Progress, Result, Source};

pub const EXTENSIONS: &[&str] = &["vdb"];

/// Whether this is a volume, though its extension may be another subject's too.
pub fn claims(source: &Source) -> bool {
    EXTENSIONS.contains(&source.extension().as_str())
}

/// Loads every grid that can be read. Fails if damage leaves none.
pub fn load(source: &Source, progress: &Progress) -> Result<Volume> {
    let volume = vdb::read(source, progress).in_file(source)?;
    if volume.grids.is_empty() {
        damage(&volume).in_file(source)?;
    }
    Ok(volume)
}

/// An error that names the damaged grids, if there are any.
pub fn damage(volume: &Volume) -> Result<()> {
    let damaged = volume.skipped.iter().filter(|grid| grid.damaged);
    let causes: Vec<String> = damaged.map(|grid| format!("grid {:?}: {}", grid.name, grid.reason)).collect();
    if causes.is_empty() { Ok(()) } else { Err(invalid!("{}", causes.join("; "))) }
}
