// Targets are not sRGB textures, so every pass encodes its own colours.
#define_import_path seamscope::colour

fn to_srgb(linear: vec3f) -> vec3f {
    let light = saturate(linear);
    return select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, light * 12.92, light < vec3f(0.0031308));
}

// A colour from a map of 256 entries, for a share from 0 to 1.
fn mapped(colour_map: texture_2d<f32>, share: f32) -> vec3f {
    return textureLoad(colour_map, vec2u(u32(saturate(share) * 255.0 + 0.5), 0u), 0).rgb;
}
