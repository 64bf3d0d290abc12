//! The hidden file that lists an output's files. It stays in users' folders, so version 1 must stay readable.
//!
//! Each output has its own, so that commands can write to one folder at the same time.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::digest::Digest;
use crate::support::Source;
use crate::support::limits::METADATA_BYTES;

const VERSION: u32 = 1;
const PREFIX: &str = ".seamscope-";
const SUFFIX: &str = ".json";

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct OutputRecord {
    version: u32,
    /// By path from the record's folder, with `/` between folders. Anyone may have written these.
    pub files: BTreeMap<String, Digest>,
}

impl Default for OutputRecord {
    fn default() -> Self {
        Self { version: VERSION, files: BTreeMap::new() }
    }
}

impl OutputRecord {
    pub(crate) fn file_name(output: &str) -> String {
        format!("{PREFIX}{output}{SUFFIX}")
    }

    /// The paths of every output's record.
    pub(crate) fn all_in(folder: &Path) -> Vec<PathBuf> {
        let is_record = |name: &str| name.starts_with(PREFIX) && name.ends_with(SUFFIX);
        let entries = folder.read_dir().into_iter().flatten().flatten();
        entries.filter(|entry| entry.file_name().to_str().is_some_and(is_record)).map(|entry| entry.path()).collect()
    }

    /// `None` for one that is missing, damaged or of a later version.
    pub(crate) fn read(path: &Path) -> Option<Self> {
        if !path.is_file() {
            return None;
        }
        let text = Source::from(path).read_text(METADATA_BYTES).ok()?;
        serde_json::from_str::<Self>(&text).ok().filter(|record| record.version == VERSION)
    }

    pub(crate) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer_pretty(&mut *out, self)?;
        writeln!(out)
    }
}

/// The files of each output that was written to this folder.
pub(crate) fn recorded_outputs(folder: &Path) -> Vec<Vec<PathBuf>> {
    let records = OutputRecord::all_in(folder).into_iter().filter_map(|path| OutputRecord::read(&path));
    records.map(|record| record.files.keys().map(|name| folder.join(name)).collect()).collect()
}
