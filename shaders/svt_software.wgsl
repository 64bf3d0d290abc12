// Trilinear filtering in software. Error views use it on both sides: a real sampler's 8-bit weights
// would light up a healthy volume.
#define_import_path seamscope::svt_software
#import seamscope::svt::{SvtShape, svt_entry, svt_slot}

// The eight fetches that the sampler would make, clamped at the edge. `size` is the level's.
fn filter_in_software(atlas: texture_3d<f32>, size: vec3f, position: vec3f, level: i32) -> vec4f {
    let weight = fract(position - 0.5);
    let low = vec3i(clamp(floor(position - 0.5), vec3f(0.0), size - 1.0));
    let high = vec3i(clamp(floor(position + 0.5), vec3f(0.0), size - 1.0));
    let near = mix(
        mix(textureLoad(atlas, low, level), textureLoad(atlas, vec3i(high.x, low.yz), level), weight.x),
        mix(textureLoad(atlas, vec3i(low.x, high.y, low.z), level), textureLoad(atlas, vec3i(high.xy, low.z), level), weight.x),
        weight.y,
    );
    let far = mix(
        mix(textureLoad(atlas, vec3i(low.xy, high.z), level), textureLoad(atlas, vec3i(high.x, low.y, high.z), level), weight.x),
        mix(textureLoad(atlas, vec3i(low.x, high.yz), level), textureLoad(atlas, high, level), weight.x),
        weight.y,
    );
    return mix(near, far, weight.z);
}

// A sample of the true mip, from a borderless copy in which each tap finds its own page.
fn sample_truth(page_table: texture_3d<u32>, atlas: texture_3d<f32>, shape: SvtShape, position: vec3f, mip: u32) -> vec4f {
    let in_mip = position / f32(1u << mip) - 0.5;
    let low = floor(in_mip);
    var sum = vec4f(0.0);
    for (var tap = 0u; tap < 8u; tap++) {
        let offset = vec3f((vec3u(tap) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
        let weights = abs(1.0 - offset - (in_mip - low));
        let page = floor((low + offset + 0.5) / shape.tile);
        let texel = (svt_slot(svt_entry(page_table, shape, vec3i(page), mip)) - page) * shape.tile + low + offset;
        sum += weights.x * weights.y * weights.z * textureLoad(atlas, vec3i(texel), 0);
    }
    return sum;
}
