//! The limits on a world. `docs/formats.md` lists them for users.

use crate::support::limits::Limit;

/// Real chunks stay under 2 MiB; the rest is room for chests full of books.
pub const CHUNK_BYTES: Limit = Limit::new("bytes in one unpacked chunk", 1 << 25);
