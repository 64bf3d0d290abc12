//! The limits on a world. `docs/formats.md` lists them for users.

use glam::I64Vec3;

use super::FARTHEST;
use crate::support::Result;
use crate::support::limits::Limit;

/// Real chunks stay under 2 MiB; the rest is room for chests full of books.
pub(crate) const CHUNK_BYTES: Limit = Limit::new("bytes in one unpacked chunk", 1 << 25);
/// Minecraft's own.
pub(crate) const NBT_DEPTH: Limit = Limit::new("levels of nesting in NBT", 512);
/// Of a .vox, or an unpacked schematic: a byte for each block of a build of 1024x256x1024.
pub(crate) const MODEL_BYTES: Limit = Limit::new("bytes in a model", 1 << 28);
/// A raw grid is held whole: 2048x256x2048 blocks.
pub(crate) const GRID_BYTES: Limit = Limit::new("bytes in a raw grid", 1 << 30);
/// Half an hour at 60 frames a second, which takes hours to verify.
pub(crate) const VIEWS: Limit = Limit::new("views", 100_000);
/// A model is held whole, and these take 600 MB.
pub(crate) const MODEL_SECTIONS: Limit = Limit::new("sections of 16x16x16 in a model", 1 << 16);
/// Twice what Minecraft's and MagicaVoxel's worlds allow.
pub(crate) const MODEL_HEIGHT: Limit = Limit::new("blocks above or below the origin in a model", 4096);
/// The longest side that a .schem can state.
pub(crate) const MODEL_REACH: Limit = Limit::new("blocks to the side of the origin in a model", 65_535);
/// Instances multiply, so a small file could otherwise ask for work without end.
pub(crate) const PLACED_VOXELS: Limit = Limit::new("voxels placed by a scene graph or a .litematic", 1 << 28);
/// Counting a node once for each way to reach it, which also ends a cycle.
pub(crate) const SCENE_NODES: Limit = Limit::new("nodes visited in a scene graph", 1 << 20);
/// Of an edit, or of a section of an opacity grid. A column has an entry for every section between its ends.
const PLACED_HEIGHT: Limit = Limit::new("blocks above or below the origin", 8192);
const PLACED_REACH: Limit = Limit::new("blocks to the side of the origin", FARTHEST as u64);

/// Fails if a block that the caller places is too far out.
pub(crate) fn check_placed(block: I64Vec3) -> Result<()> {
    PLACED_HEIGHT.check(block.y.unsigned_abs())?;
    PLACED_REACH.check(block.x.unsigned_abs().max(block.z.unsigned_abs()))
}
