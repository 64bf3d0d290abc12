//! The limits on an atlas. `docs/formats.md` lists them for users.

use glam::UVec2;

use super::sheet::encoding::Depth;
use crate::support::Result;
use crate::support::error::invalid;
use crate::support::limits::{IMAGE_SIDE, Limit};

/// A 4096² page cut into 8² cells.
pub(crate) const ATLAS_FRAMES: Limit = Limit::new("frames in one atlas", 1 << 18);
/// Four of the largest pages: 4 GB once decoded.
pub(crate) const ATLAS_TEXELS: Limit = Limit::new("texels in all the images of one atlas", 1 << 30);
/// What Direct3D and most Vulkan drivers allow.
pub(crate) const ARRAY_LAYERS: Limit = Limit::new("layers in a texture array", 2048);
/// Each page's JSON file names all the others, so the output grows with the square of this.
pub(crate) const PACKED_PAGES: Limit = Limit::new("pages that a pack spreads frames over", 2048);
/// The largest page, uncompressed and with all its mips.
pub(crate) const IMAGE_BYTES: Limit = Limit::new("bytes in an image file", 3 << 29);
/// A texel of more than 8 bits is held as four floats and as four bytes, so it counts as five.
pub(crate) const DEEP_TEXEL_WEIGHT: u64 = 5;

/// As far as a GLB file's header can count, less room for what a repair adds.
pub(crate) const MODEL_BYTES: Limit = Limit::new("bytes in a model's file, or in all its buffers", 1 << 31);
/// About 2 GB while its islands are traced.
pub(crate) const MODEL_TRIANGLES: Limit = Limit::new("triangles in one model", 1 << 23);
/// A position, a normal and two UVs for each corner of the most triangles.
pub(crate) const MODEL_ATTRIBUTES: Limit = Limit::new("positions, normals and UVs in one model", 12 << 23);
/// A triangle counts once for each different way in which its material's maps lie on it.
pub(crate) const MODEL_MAPPED_TRIANGLES: Limit = Limit::new("mapped triangles in one model", 1 << 24);
pub(crate) const MODEL_IMAGES: Limit = Limit::new("images in one model", 4096);
/// A border round every texel of a 2048² texture. Islands with the same UVs count once.
pub(crate) const MODEL_BORDER: Limit = Limit::new("texels along the islands' borders on one texture", 1 << 24);

/// What a texel of this depth counts for towards [`ATLAS_TEXELS`].
pub(crate) fn texel_weight(depth: Depth) -> u64 {
    if depth == Depth::Byte { 1 } else { DEEP_TEXEL_WEIGHT }
}

/// Before an image is decoded. Each of its texels counts for `weight`.
pub(crate) fn check_image(size: UVec2, weight: u64) -> Result<()> {
    IMAGE_SIDE.check(size.max_element().into())?;
    if size.min_element() == 0 {
        return Err(invalid!("the image is empty"));
    }
    ATLAS_TEXELS.check(size.as_u64vec2().element_product().saturating_mul(weight))
}
