// Seam error on the GPU. Both sides are filtered in software: a real sampler's 8-bit weights would
// light up a healthy volume.
#define_import_path seamscope::svt_seam
#import seamscope::svt::{SvtShape, svt_entry, svt_slot}

fn tap_offset(tap: u32) -> vec3f {
    return vec3f((vec3u(tap) >> vec3u(0u, 1u, 2u)) & vec3u(1u));
}

fn tap_weight(tap: u32, fraction: vec3f) -> f32 {
    let weights = abs(1.0 - tap_offset(tap) - fraction);
    return weights.x * weights.y * weights.z;
}

// The eight fetches that the sampler would make.
fn filter_in_software(atlas: texture_3d<f32>, shape: SvtShape, atlas_position: vec3f) -> vec4f {
    let low = floor(atlas_position - 0.5);
    var sum = vec4f(0.0);
    for (var tap = 0u; tap < 8u; tap++) {
        let texel = clamp(low + tap_offset(tap), vec3f(0.0), shape.atlas_size - 1.0);
        sum += tap_weight(tap, atlas_position - 0.5 - low) * textureLoad(atlas, vec3i(texel), 0);
    }
    return sum;
}

// A sample of the true mip, from a borderless copy in which each tap finds its own page.
fn sample_truth(page_table: texture_3d<u32>, atlas: texture_3d<f32>, shape: SvtShape, position: vec3f, mip: u32) -> vec4f {
    let in_mip = position / f32(1u << mip) - 0.5;
    let low = floor(in_mip);
    var sum = vec4f(0.0);
    for (var tap = 0u; tap < 8u; tap++) {
        let voxel = low + tap_offset(tap);
        let page = floor(voxel / shape.tile);
        let texel = (svt_slot(svt_entry(page_table, shape, vec3i(page), mip)) - page) * shape.tile + voxel;
        sum += tap_weight(tap, in_mip - low) * textureLoad(atlas, vec3i(texel), 0);
    }
    return sum;
}
