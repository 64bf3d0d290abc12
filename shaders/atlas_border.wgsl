// A line for each piece of an island's border: its outline, or its reach or bleed as a heatmap.
#import seamscope::colour::mapped
#import seamscope::atlas_view::view

@group(0) @binding(1) var colour_map: texture_2d<f32>;

const LEAST_HEAT = 0.1;
const OUTLINE = vec3f(0.35, 0.75, 1.0);

struct LinePoint {
    @builtin(position) pixel: vec4f,
    // Of the heatmap's range.
    @location(0) @interpolate(flat, either) share: f32,
}

// `ends` are in texels, and `foreign` has reach in x and bleed in y.
@vertex
fn vertex(@builtin(vertex_index) corner: u32, @location(0) ends: vec4f, @location(1) foreign: vec4f) -> LinePoint {
    let share = sqrt(dot(foreign.xy, view.heat_scale));
    let half_width = select(0.5, 1.25, share > LEAST_HEAT) * view.texels_per_pixel;
    let along = normalize(ends.zw - ends.xy + 1e-6) * half_width;
    let end = select(ends.xy, ends.zw, (corner & 1u) != 0u);
    let position = end + vec2f(-along.y, along.x) * select(-1.0, 1.0, (corner & 2u) != 0u);
    let screen = (position - view.centre) / view.half_extent * vec2f(1.0, -1.0);
    return LinePoint(vec4f(screen, 0.0, 1.0), share);
}

@fragment
fn fragment(point: LinePoint) -> @location(0) vec4f {
    let outline = vec4f(OUTLINE, 1.0) * min(3.0 * view.outline_opacity, 1.0);
    return select(outline, vec4f(mapped(colour_map, point.share), 1.0), point.share > LEAST_HEAT);
}
