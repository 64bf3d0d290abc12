// A page at a forced LOD, through the GPU's own sampler, over a checkerboard.
#import seamscope::screen::{ScreenPoint, screen_corner}
#import seamscope::atlas_view::view

@group(0) @binding(1) var page: texture_2d<f32>;
@group(0) @binding(2) var trilinear: sampler;

const BACKDROP = vec3f(0.075, 0.082, 0.1);

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> ScreenPoint {
    return screen_corner(index);
}

fn shown(position: vec2f, checker: vec3f) -> vec3f {
    let texel = textureSampleLevel(page, trilinear, position / view.page_size, view.lod);
    if any(view.solo != vec4f(0.0)) {
        return vec3f(dot(texel, view.solo));
    }
    if view.is_neighbour_test != 0u {
        return texel.rgb;
    }
    let premultiplied = texel.rgb * select(texel.a, 1.0, view.is_premultiplied != 0u);
    if any(view.heat_scale != vec2f(0.0)) {
        // Dim and grey, so that all colour is heat.
        return vec3f(0.1 + 0.1 * texel.a + 0.22 * dot(premultiplied, vec3f(0.3, 0.59, 0.11)));
    }
    return premultiplied + checker * (1.0 - texel.a);
}

@fragment
fn fragment(point: ScreenPoint) -> @location(0) vec4f {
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
        sum += shown(position + offset * view.texels_per_pixel, checker);
    }
    return vec4f(sum / f32(taps * taps), 1.0);
}
