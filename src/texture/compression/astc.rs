//! Compressing to ASTC with Arm's astcenc, in builds that have the `astc` feature.

use glam::UVec2;

/// Compresses RGBA8 `texels` to square blocks of this side. The colour under transparent texels is kept.
#[cfg(feature = "astc")]
pub(crate) fn encode(texels: &mut [u8], size: UVec2, block_side: u32) -> Result<Vec<u8>, String> {
    use ctt_astcenc::{Context, Flags, Preset, Profile, Swizzle, bindings, config_init};

    const BLOCK_BYTES: usize = 16;
    /// Halfway between the encoder's "fast" and "medium".
    const EFFORT: Preset = Preset::Custom(35.0);

    let mut depth_slices = [texels.as_mut_ptr().cast()];
    let mut image = bindings::astcenc_image {
        dim_x: size.x,
        dim_y: size.y,
        dim_z: 1,
        data_type: bindings::astcenc_type_ASTCENC_TYPE_U8,
        data: depth_slices.as_mut_ptr(),
    };
    let block_count = size.map(|side| side.div_ceil(block_side)).element_product();
    let mut blocks = vec![0; block_count as usize * BLOCK_BYTES];
    config_init(Profile::Ldr, block_side, block_side, 1, EFFORT, Flags::SELF_DECOMPRESS_ONLY)
        .and_then(|config| Context::new(&config))
        .and_then(|mut encoder| encoder.compress(&mut image, Swizzle::IDENTITY, &mut blocks))
        .map_err(|error| error.to_string())?;
    Ok(blocks)
}

#[cfg(not(feature = "astc"))]
pub(crate) fn encode(_texels: &mut [u8], _size: UVec2, _block_side: u32) -> Result<Vec<u8>, String> {
    Err("this build has none; build with the `astc` feature".to_owned())
}
