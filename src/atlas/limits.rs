//! The limits on an atlas. `docs/formats.md` lists them for users.

use crate::support::limits::Limit;

/// A 4096² page cut into 8² cells.
pub const ATLAS_FRAMES: Limit = Limit::new("frames in one atlas", 1 << 18);
/// Four of the largest pages: 4 GB once decoded.
pub const ATLAS_TEXELS: Limit = Limit::new("texels in all the images of one atlas", 1 << 30);
/// What Direct3D and most Vulkan drivers allow.
pub const ARRAY_LAYERS: Limit = Limit::new("layers in a texture array", 2048);
/// The largest page, uncompressed and with all its mips.
pub const CONTAINER_BYTES: Limit = Limit::new("bytes in a DDS or KTX2 file", 3 << 29);
