// Decals on a ground and a wall, each a quad that the GPU's own sampler textures.
#import seamscope::colour::to_srgb
#import seamscope::atlas_frame::{AtlasFrame, atlas_sample, atlas_uv}

struct Scene {
    // Takes an offset from the eye to (x, y, depth).
    to_clip: mat3x3f,
    eye: vec3f,
    // Negative for the LOD that the GPU picks.
    forced_lod: f32,
    max_lod: f32,
    anisotropy: f32,
    is_premultiplied: u32,
    is_srgb: u32,
    // 0 for none.
    alpha_test: f32,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var page: texture_2d<f32>;
@group(0) @binding(2) var page_sampler: sampler;

const DECAL = 0.0;
const MARK = 2.0;
const NEAR = 0.02;

struct QuadPoint {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) rect: vec4f,
    // The quad's kind, its quarter turns and its flip bits.
    @location(2) @interpolate(flat, either) traits: vec3f,
}

// Each of the first three has one of the traits in w.
@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    @location(0) corner: vec4f,
    @location(1) right: vec4f,
    @location(2) down: vec4f,
    @location(3) rect: vec4f,
) -> QuadPoint {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u));
    let clip = scene.to_clip * (corner.xyz + right.xyz * uv.x + down.xyz * uv.y - scene.eye);
    return QuadPoint(vec4f(clip.xy, NEAR, clip.z), uv, rect, vec3f(corner.w, right.w, down.w));
}

@fragment
fn fragment(point: QuadPoint) -> @location(0) vec4f {
    let flips = u32(point.traits.z);
    let frame = AtlasFrame(point.rect, vec2((flips & 1u) != 0u, (flips & 2u) != 0u), u32(point.traits.y));
    var texel = atlas_sample(page, page_sampler, frame, point.uv, scene.max_lod, scene.anisotropy);
    let pixel = fwidth(point.uv);
    if point.traits.x == MARK {
        return vec4f(f32(any(min(point.uv, 1.0 - point.uv) < 1.5 * pixel)));
    }
    if point.traits.x != DECAL {
        // A surface has its colour where a decal has its rect, and gets lighter towards its far edge.
        return vec4f(point.rect.rgb * (1.08 - 0.2 * point.uv.y), 1.0);
    }
    if scene.forced_lod >= 0.0 {
        texel = textureSampleLevel(page, page_sampler, atlas_uv(frame, point.uv), scene.forced_lod);
    }
    if texel.a < scene.alpha_test {
        discard;
    }
    let colour = select(texel.rgb, to_srgb(texel.rgb), scene.is_srgb != 0u);
    return vec4f(colour * select(texel.a, 1.0, scene.is_premultiplied != 0u), texel.a);
}
