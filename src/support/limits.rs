//! Limits on the size of an input, and those that subjects share. Each subject has its own too.

use super::{Error, Result};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limit {
    pub what: &'static str,
    pub most: u64,
}

impl Limit {
    pub(crate) const fn new(what: &'static str, most: u64) -> Self {
        Self { what, most }
    }

    pub(crate) fn check(self, found: u64) -> Result<()> {
        if found > self.most {
            return Err(Error::PastLimit { what: self.what, found, limit: self.most });
        }
        Ok(())
    }
}

/// The largest 2D texture that desktop GPUs have.
pub(crate) const IMAGE_SIDE: Limit = Limit::new("texels along a side of an image", 16_384);
/// About a kilobyte for each of the most frames that an atlas can have.
pub(crate) const METADATA_BYTES: Limit = Limit::new("bytes in a text file", 1 << 28);
