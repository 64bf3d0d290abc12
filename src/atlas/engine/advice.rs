//! What to set in each engine, in that engine's own words.

use super::Engine;
use crate::texture::mips::Kernel;

/// How to stop an engine from sampling past a LOD.
pub(crate) fn limit_lod(engine: Option<Engine>, lod: u32) -> String {
    if lod == 0 {
        return make_no_mips(engine).to_owned();
    }
    let levels = lod + 1;
    let how = match engine {
        Some(Engine::Unity) => format!(
            "Unity's importer has no such limit, so sample with SampleLevel and min(CalculateLevelOfDetail, {lod}), or \
             copy the page into a Texture2D whose mipCount is {levels}"
        ),
        Some(Engine::Unreal) => format!(
            "set the Texture Sample's MipValueMode to MipLevel, and give it the Min of ComputeMipLevel and {lod}"
        ),
        Some(Engine::Godot) => {
            format!("in a shader, sample with textureLod and min(textureQueryLod(TEXTURE, UV).y, {lod}.0)")
        }
        Some(Engine::Three) => {
            format!("set texture.generateMipmaps to false, and put only levels 0 to {lod} in texture.mipmaps")
        }
        Some(Engine::Pixi) => {
            format!("load a DDS or KTX2 file that has {levels} levels, or on WebGPU set source.lodMaxClamp to {lod}")
        }
        Some(Engine::Libgdx | Engine::Phaser | Engine::Cocos) => {
            format!("bind the texture and set GL's TEXTURE_MAX_LEVEL to {lod}, which needs OpenGL ES 3 or WebGL 2")
        }
        Some(Engine::Starling | Engine::Generic) | None => format!("set the sampler's max LOD to {lod}"),
    };
    format!("Limit sampling to LOD {lod}: {how}.")
}

fn make_no_mips(engine: Option<Engine>) -> &'static str {
    match engine {
        Some(Engine::Unity) => "Make no mips: turn off Generate Mipmaps.",
        Some(Engine::Unreal) => "Make no mips: set Mip Gen Settings to NoMipmaps.",
        Some(Engine::Godot) => "Make no mips: turn off Mipmaps > Generate in the Import dock.",
        Some(Engine::Three) => "Make no mips: set texture.generateMipmaps to false, and minFilter to LinearFilter.",
        Some(Engine::Pixi) => "Make no mips: leave autoGenerateMipmaps off.",
        Some(Engine::Phaser) => "Make no mips: leave mipmapFilter out of the game's config.",
        Some(Engine::Libgdx) => "Make no mips: use no MipMap filter on the atlas's filter line.",
        Some(Engine::Cocos) => "Make no mips: don't call generateMipmap.",
        Some(Engine::Starling) => "Make no mips: leave mipMapping off.",
        Some(Engine::Generic) | None => "Make no mips.",
    }
}

pub(crate) fn limit_anisotropy(engine: Option<Engine>, taps: u32) -> String {
    let setting = match engine {
        Some(Engine::Unity) => "Aniso Level (and Anisotropic Textures in Quality at Per Texture)",
        Some(Engine::Unreal) => "r.MaxAnisotropy",
        Some(Engine::Godot) => "the Anisotropic Filtering Level",
        Some(Engine::Three) => "texture.anisotropy",
        Some(Engine::Pixi) => "source.maxAnisotropy",
        _ => "anisotropy",
    };
    let past_the_limit = " Its taps go on spreading past a sampler's max LOD, so limit the LOD by scaling the \
                          gradients, as Sampling a frame in the manual does.";
    format!("Keep {setting} at {taps}.{}", if taps > 1 { past_the_limit } else { "" })
}

pub(crate) fn keep_size(engine: Option<Engine>, longest: u32) -> String {
    let how = match engine {
        Some(Engine::Unity) => format!("set Max Size to {} and Non-Power of 2 to None", longest.next_power_of_two()),
        Some(Engine::Unreal) => "leave Maximum Texture Size and LOD Bias at 0".to_owned(),
        Some(Engine::Godot) => "leave Process > Size Limit at 0".to_owned(),
        _ => format!("allow a size of {longest}"),
    };
    format!("Don't rescale the pages: {how}.")
}

pub(crate) fn make_mips(engine: Option<Engine>, kernel: Kernel) -> String {
    let how = match (engine, kernel) {
        (Some(Engine::Unity), Kernel::Box) => ": set Mipmap Filtering to Box",
        (Some(Engine::Unity), Kernel::Kaiser) => ": set Mipmap Filtering to Kaiser",
        (Some(Engine::Unreal), Kernel::Box) => ": set Mip Gen Settings to SimpleAverage",
        _ => "",
    };
    format!("Make mips with the {kernel} filter{how}.")
}

pub(crate) fn keep_own_mips(engine: Option<Engine>) -> String {
    let how = if engine == Some(Engine::Unreal) { ": set Mip Gen Settings to LeaveExistingMips" } else { "" };
    format!("Load the DDS or KTX2 file, and keep its own mips{how}.")
}

pub(crate) fn do_not_compress(engine: Option<Engine>) -> String {
    let how = match engine {
        Some(Engine::Unity) => " Set Compression to None.",
        Some(Engine::Unreal) => " Set Compression Settings to UserInterface2D.",
        Some(Engine::Godot) => " Set Compress > Mode to Lossless, and Detect 3D > Compress To to Disabled.",
        _ => "",
    };
    format!("Don't block-compress: frames would share blocks.{how}")
}

pub(crate) fn blend_premultiplied(engine: Option<Engine>) -> String {
    let how = match engine {
        Some(Engine::Unity) => ": turn off Alpha Is Transparency, and blend with One OneMinusSrcAlpha",
        Some(Engine::Unreal) => ": set the material's Blend Mode to AlphaComposite",
        Some(Engine::Godot) => ": turn off Fix Alpha Border, and set the material's Blend Mode to Premultiplied Alpha",
        Some(Engine::Pixi) => ": set alphaMode to 'premultiplied-alpha'",
        Some(Engine::Libgdx) => ": use GL_ONE and GL_ONE_MINUS_SRC_ALPHA",
        _ => "",
    };
    format!("Blend as premultiplied alpha{how}.")
}

pub(crate) fn import_data_as_linear(engine: Option<Engine>) -> String {
    let how = match engine {
        Some(Engine::Unity | Engine::Unreal) => ": turn off sRGB",
        Some(Engine::Three) => ": leave their colorSpace at NoColorSpace",
        _ => "",
    };
    format!("Import normal and data maps as linear{how}.")
}
