//! The limits on an atlas. `docs/formats.md` lists them for users.

use crate::support::limits::Limit;

/// A 4096² page cut into 8² cells.
pub const ATLAS_FRAMES: Limit = Limit::new("frames in one atlas", 1 << 18);
