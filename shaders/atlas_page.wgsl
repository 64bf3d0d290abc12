// A page at a forced LOD, through the GPU's own sampler, over a checkerboard.
#import seamscope::screen::{ScreenPoint, screen_corner}
#import seamscope::colour::{mapped, to_srgb}
#import seamscope::atlas_view::View

// It is no uniform, because Mesa 22's software driver would then compile this shader again for each
// drawing, and never free the last.
@group(0) @binding(0) var<storage, read> stored_view: View;
@group(0) @binding(1) var page: texture_2d<f32>;
// What the page is held against: itself before compression, or premultiplied for the halo.
@group(0) @binding(2) var reference: texture_2d<f32>;
@group(0) @binding(3) var page_sampler: sampler;
@group(0) @binding(4) var colour_map: texture_2d<f32>;

var<private> view: View;

const BACKDROP = vec3f(0.075, 0.082, 0.1);
const BLOCK_LINE = vec3f(0.3, 0.8, 1.0);

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> ScreenPoint {
    return screen_corner(index);
}

fn shown(position: vec2f, checker: vec3f, is_before: bool) -> vec3f {
    let uv = position / view.page_size;
    var filtered = textureSampleLevel(page, page_sampler, uv, view.lod);
    if is_before {
        filtered = textureSampleLevel(reference, page_sampler, uv, view.lod);
    }
    var texel = filtered;
    if view.is_srgb != 0u {
        texel = vec4f(to_srgb(filtered.rgb), filtered.a);
    }
    if any(view.solo != vec4f(0.0)) {
        return vec3f(dot(texel, view.solo));
    }
    let alpha = select(texel.a, 1.0, view.is_opaque != 0u);
    let weight = select(alpha, 1.0, view.is_premultiplied != 0u);
    if all(view.heat_scale == vec2f(0.0)) && view.halo_scale == 0.0 {
        return texel.rgb * weight + checker * (1.0 - alpha);
    }
    // Dim and grey, so that all colour is heat.
    let grey = vec3f(0.1 + 0.1 * alpha + 0.22 * dot(texel.rgb * weight, vec3f(0.3, 0.59, 0.11)));
    if view.halo_scale == 0.0 || view.is_premultiplied != 0u || view.is_opaque != 0u {
        return grey;
    }
    var ideal = textureSampleLevel(reference, page_sampler, uv, view.lod).rgb;
    if view.is_srgb != 0u {
        ideal = to_srgb(min(ideal / max(filtered.a, 1e-6), vec3f(1.0))) * filtered.a;
    }
    let fringe = abs(texel.rgb * texel.a - ideal);
    // Both textures are rounded to 8 bits, which alone makes up to one step of difference.
    let share = sqrt(max(max(fringe.r, max(fringe.g, fringe.b)) - 1.0 / 255.0, 0.0) * view.halo_scale);
    return mix(grey, mapped(colour_map, share), smoothstep(0.02, 0.2, share));
}

@fragment
fn fragment(point: ScreenPoint) -> @location(0) vec4f {
    view = stored_view;
    let position = view.centre + point.screen * vec2f(1.0, -1.0) * view.half_extent;
    if any(position < vec2f(0.0)) || any(position > view.page_size) {
        return vec4f(BACKDROP, 1.0);
    }
    let square = vec2u(point.pixel.xy) / 8u;
    let checker = vec3f(select(0.17, 0.215, ((square.x ^ square.y) & 1u) == 0u));
    // The LOD is forced, so a pixel that spans several of its texels has to average them itself.
    let taps = u32(clamp(ceil(view.texels_per_pixel / exp2(floor(view.lod)) - 0.01), 1.0, 4.0));
    var sum = vec3f(0.0);
    for (var tap = 0u; tap < taps * taps; tap++) {
        let offset = (vec2f(vec2u(tap % taps, tap / taps)) + 0.5) / f32(taps) - 0.5;
        sum += shown(position + offset * view.texels_per_pixel, checker, point.pixel.x < view.wipe);
    }
    let has_grid = view.block_pitch.x >= 4.0 * view.texels_per_pixel;
    let is_on_line = has_grid && any(position % view.block_pitch < vec2f(view.texels_per_pixel));
    return vec4f(mix(sum / f32(taps * taps), BLOCK_LINE, 0.4 * f32(is_on_line)), 1.0);
}
