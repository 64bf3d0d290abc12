// Sampling one frame of an atlas, as an engine should. docs/atlas-packing.md gives it in HLSL too.
#define_import_path seamscope::atlas_frame

struct AtlasFrame {
    // The stored rect in UVs, from the top left: offset in xy, scale in zw.
    rect: vec4f,
    // Whether the art was mirrored along x and y, and then by how many quarter turns clockwise.
    flip: vec2<bool>,
    turns: u32,
}

// From the upright frame's own UV to the page's.
fn atlas_uv(frame: AtlasFrame, upright: vec2f) -> vec2f {
    var uv = select(upright, 1.0 - upright, frame.flip);
    for (var turn = 0u; turn < frame.turns; turn++) {
        uv = vec2f(1.0 - uv.y, uv.x);
    }
    return frame.rect.xy + uv * frame.rect.zw;
}

// Never reads a level past `max_lod`. `anisotropy` is the sampler's.
fn atlas_sample(
    page: texture_2d<f32>, page_sampler: sampler, frame: AtlasFrame, upright: vec2f, max_lod: f32, anisotropy: f32,
) -> vec4f {
    let smooth_uv = atlas_uv(frame, upright);
    let across = dpdx(smooth_uv);
    let down = dpdy(smooth_uv);
    let size = vec2f(textureDimensions(page));
    let spans = vec2f(length(across * size), length(down * size));
    let footprint = max(max(spans.x, spans.y) / anisotropy, min(spans.x, spans.y));
    let shrink = min(exp2(max_lod) / max(footprint, 1e-6), 1.0);
    return textureSampleGrad(page, page_sampler, atlas_uv(frame, saturate(upright)), across * shrink, down * shrink);
}
