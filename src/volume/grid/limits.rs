//! The limits on a volume. `docs/formats.md` lists them for users.

use crate::support::limits::Limit;

/// 16 GiB of floats: twice the largest public cloud.
pub(crate) const GRID_VALUES: Limit = Limit::new("values in one grid", 1 << 32);
/// A tile costs two bits in the file and 32 bytes here.
pub(crate) const GRID_TILES: Limit = Limit::new("constant tiles in one grid", 1 << 25);
/// 64 MiB of entries, which cover 4,064³ voxels and their margin with tiles of 16.
pub(crate) const PAGE_TABLE_ENTRIES: Limit = Limit::new("page table entries", 1 << 24);
/// The largest 3D texture that every Direct3D 12, Metal and desktop Vulkan device has.
pub(crate) const TEXTURE_SIDE_3D: Limit = Limit::new("texels along a side of a 3D texture", 2048);
/// The index of 8³ bricks over a volume's bounds is dense.
pub(crate) const VOLUME_BRICKS: Limit = Limit::new("8x8x8 bricks in the volume's bounds", 1 << 27);
/// Two thousand million voxels. A constant tile counts by its size, since each of its pages is checked.
pub(crate) const OCCUPIED_BRICKS: Limit = Limit::new("8x8x8 bricks with data", 1 << 22);
/// Drivers commonly refuse a larger texture.
pub(crate) const TILE_ATLAS_BYTES: Limit = Limit::new("bytes in one tile atlas", 1 << 31);
/// An entry has eight bits for each of a slot's coordinates.
pub(crate) const ATLAS_SLOTS: Limit = Limit::new("tiles in one tile atlas", 1 << 23);
/// It leaves room for sums of coordinates.
pub(crate) const DISTANCE_FROM_ORIGIN: Limit = Limit::new("voxels from the index origin", 1 << 30);
/// A 1024³ volume of floats.
pub(crate) const DENSE_BYTES: Limit = Limit::new("bytes in a dense volume or a NanoVDB grid", 1 << 32);
/// The longest that any page table covers. A longer line would take 256 bytes a voxel here, only to be refused.
pub(crate) const DENSE_SIDE: Limit = Limit::new("voxels along a side of a dense volume", 1 << 19);
/// A tile's texels are gathered whole, on every thread.
pub(crate) const TILE_SIDE: Limit = Limit::new("texels along a tile's side", 256);
/// Numbering may have gaps; the timeline draws them all.
pub(crate) const SEQUENCE_FRAMES: Limit = Limit::new("frames in a sequence", 1_000_000);
