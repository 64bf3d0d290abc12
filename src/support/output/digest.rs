//! Telling whether a file still holds what was written to it.

use std::fs::{self, File};
use std::hash::Hasher;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use serde::{Deserialize, Serialize};
use twox_hash::XxHash64;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Digest {
    bytes: u64,
    /// With seed 0, in hexadecimal.
    xxh64: String,
}

impl Digest {
    pub(crate) fn from_bytes(content: &[u8]) -> Self {
        let mut hasher = XxHash64::with_seed(0);
        hasher.write(content);
        Self::from_hasher(&hasher)
    }

    /// `None` for what we can't have written, such as a link, and for what can't be read.
    pub(crate) fn from_file(path: &Path) -> Option<Self> {
        if !fs::symlink_metadata(path).is_ok_and(|found| found.is_file()) {
            return None;
        }
        File::open(path).and_then(Self::read).ok()
    }

    fn read(file: File) -> io::Result<Self> {
        let mut reader = BufReader::with_capacity(1 << 17, file);
        let mut hasher = XxHash64::with_seed(0);
        loop {
            let chunk = reader.fill_buf()?;
            let length = chunk.len();
            if length == 0 {
                return Ok(Self::from_hasher(&hasher));
            }
            hasher.write(chunk);
            reader.consume(length);
        }
    }

    fn from_hasher(hasher: &XxHash64) -> Self {
        Self { bytes: hasher.total_len(), xxh64: format!("{:016x}", hasher.finish()) }
    }
}
