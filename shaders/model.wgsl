// A model through the GPU's own sampler, plainly lit. Each instance is one triangle.
#import seamscope::colour::{mapped, to_srgb}

struct Shot {
    // Takes an offset from the eye to (x, y, depth).
    to_clip: mat3x3f,
    eye: vec3f,
    near: f32,
    // Shows one channel as grey; all 0 for colour.
    solo: vec4f,
    // The way to the light.
    light: vec3f,
    // Negative for the LOD that the GPU picks.
    forced_lod: f32,
    // Only pixels whose alpha is from x up to y are drawn.
    alphas: vec2f,
    // 1 over the top of the heatmap's range; 0 for no heatmap.
    heat_scale: f32,
    // The frame that is marked; negative for none.
    selection: f32,
    // Whether the sampler decodes the page to linear light.
    is_srgb: u32,
    is_blended: u32,
    is_tinted: u32,
    is_lit: u32,
}

@group(0) @binding(0) var<uniform> shot: Shot;
@group(0) @binding(1) var page: texture_2d<f32>;
@group(0) @binding(2) var heat: texture_2d<f32>;
@group(0) @binding(3) var page_sampler: sampler;
@group(0) @binding(4) var colour_map: texture_2d<f32>;

const MARK = vec3f(0.35, 0.75, 1.0);

struct SurfacePoint {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
    @location(1) normal: vec3f,
    // The tint, and the frame's index.
    @location(2) @interpolate(flat, either) traits: vec4f,
}

// Each place has its corner's u in w, and each normal its v.
@vertex
fn vertex(
    @builtin(vertex_index) corner: u32,
    @location(0) place0: vec4f, @location(1) normal0: vec4f,
    @location(2) place1: vec4f, @location(3) normal1: vec4f,
    @location(4) place2: vec4f, @location(5) normal2: vec4f,
    @location(6) traits: vec4f,
) -> SurfacePoint {
    let place = select(select(place2, place1, corner == 1u), place0, corner == 0u);
    let normal = select(select(normal2, normal1, corner == 1u), normal0, corner == 0u);
    let clip = shot.to_clip * (place.xyz - shot.eye);
    return SurfacePoint(vec4f(clip.xy, shot.near, clip.z), vec2f(place.w, normal.w), normal.xyz, traits);
}

fn sampled(image: texture_2d<f32>, uv: vec2f, across: vec2f, down: vec2f) -> vec4f {
    if shot.forced_lod >= 0.0 {
        return textureSampleLevel(image, page_sampler, uv, shot.forced_lod);
    }
    return textureSampleGrad(image, page_sampler, uv, across, down);
}

// A seam may be thinner than a pixel, so the greatest heat round the pixel is shown.
fn heat_near(uv: vec2f, across: vec2f, down: vec2f) -> f32 {
    var greatest = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let offset = across * f32(tap % 3 - 1) + down * f32(tap / 3 - 1);
        greatest = max(greatest, sampled(heat, uv + 0.6 * offset, across, down).r);
    }
    return greatest;
}

@fragment
fn fragment(point: SurfacePoint) -> @location(0) vec4f {
    let across = dpdx(point.uv);
    let down = dpdy(point.uv);
    let texel = sampled(page, point.uv, across, down);
    let stored = select(texel, vec4f(to_srgb(texel.rgb), texel.a), shot.is_srgb != 0u);
    var colour = stored.rgb * select(vec3f(1.0), to_srgb(point.traits.rgb), shot.is_tinted != 0u);
    var alpha = texel.a;
    if any(shot.solo != vec4f(0.0)) {
        colour = vec3f(dot(stored, shot.solo));
    }
    if shot.is_lit != 0u {
        colour *= 0.55 + 0.45 * abs(dot(normalize(point.normal), shot.light));
    }
    if shot.heat_scale > 0.0 {
        // Dim and grey, so that all colour is heat.
        let grey = vec3f(0.16 + 0.3 * dot(colour, vec3f(0.3, 0.59, 0.11)));
        let share = sqrt(heat_near(point.uv, across, down) * shot.heat_scale);
        let shows = smoothstep(0.02, 0.2, share);
        colour = mix(grey, mapped(colour_map, share), shows);
        alpha = mix(alpha, 1.0, shows);
    }
    if alpha < shot.alphas.x || alpha >= shot.alphas.y {
        discard;
    }
    // Dots, which no seam looks like.
    if point.traits.w == shot.selection && all(vec2u(point.pixel.xy) % 6u < vec2u(2u)) {
        colour = mix(colour, MARK, 0.55);
    }
    alpha = select(1.0, alpha, shot.is_blended != 0u);
    return vec4f(colour * alpha, alpha);
}
