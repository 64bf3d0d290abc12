// A quad for each frame: its outline, and its reach or bleed as a heatmap. The values are the
// measurement's own rings (`src/atlas/measure/ring.rs`), blended here between their samples.
#import seamscope::colour::mapped
#import seamscope::atlas_view::view

// Rects are min in xy and max in zw, in texels of the ring's level.
struct Ring {
    outer: vec4u,
    hole: vec4u,
    // The first sample and the last. A texel's value is that of the sample nearest to its centre.
    samples: vec4f,
    level_size: vec2f,
    first_value: u32,
    shift: f32,
}

@group(0) @binding(1) var colour_map: texture_2d<f32>;
@group(0) @binding(2) var<storage> rings: array<Ring>;
@group(0) @binding(3) var<storage> values: array<vec2f>;

struct FramePoint {
    @builtin(position) pixel: vec4f,
    @location(0) position: vec2f,
    @location(1) @interpolate(flat, either) rect: vec4f,
    @location(2) @interpolate(flat, either) frame: u32,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) frame: u32, @location(0) rect: vec4f) -> FramePoint {
    let position = select(rect.xy, rect.zw, vec2((corner & 1u) != 0u, (corner & 2u) != 0u));
    let screen = (position - view.centre) / view.half_extent * vec2f(1.0, -1.0);
    return FramePoint(vec4f(screen, 0.0, 1.0), position, rect, frame);
}

fn ring_texel(ring: Ring, wanted: vec2f) -> vec2f {
    let texel = vec2u(clamp(wanted, vec2f(ring.outer.xy), vec2f(ring.outer.zw - 1u)));
    let is_beside_hole = texel.y >= ring.hole.y && texel.y < ring.hole.w;
    if is_beside_hole && texel.x >= ring.hole.x && texel.x < ring.hole.z {
        return vec2f(0.0);
    }
    let hole_rows = clamp(texel.y, ring.hole.y, ring.hole.w) - ring.hole.y + u32(is_beside_hole && texel.x >= ring.hole.z);
    let offset = texel - ring.outer.xy;
    return values[ring.first_value + offset.y * (ring.outer.z - ring.outer.x) + offset.x - hole_rows * (ring.hole.z - ring.hole.x)];
}

fn ring_sample(frame: u32, lod: u32, position: vec2f) -> vec2f {
    let ring = rings[frame * (view.last_measured_lod + 1u) + min(lod, view.last_measured_lod)];
    let exact = position * ring.level_size / view.page_size - 0.5 + ring.shift;
    let at = clamp(select(exact, floor(exact + 0.5), view.is_nearest != 0u), ring.samples.xy, ring.samples.zw);
    let low = floor(at);
    let start = max(low, ring.samples.xy);
    let share = (at - start) / max(min(low + 1.0, ring.samples.zw) - start, vec2f(1e-6));
    let above = mix(ring_texel(ring, low), ring_texel(ring, low + vec2f(1.0, 0.0)), share.x);
    let below = mix(ring_texel(ring, low + vec2f(0.0, 1.0)), ring_texel(ring, low + 1.0), share.x);
    return mix(above, below, share.y);
}

@fragment
fn fragment(point: FramePoint) -> @location(0) vec4f {
    let from_min = (point.position - point.rect.xy) / view.texels_per_pixel;
    let to_max = (point.rect.zw - point.position) / view.texels_per_pixel;
    let from_edge = min(from_min, to_max);
    let is_on_edge = min(from_edge.x, from_edge.y) < 1.0;
    let outline = vec4f(1.0) * f32(is_on_edge) * view.outline_opacity;
    if all(view.heat_scale == vec2f(0.0)) {
        return outline;
    }
    // The worst lies on the edge, and may be thinner than a pixel: the outermost pixels show the edge itself.
    let position = select(select(point.position, point.rect.xy, from_min < vec2f(1.0)), point.rect.zw, to_max < vec2f(1.0));
    let lod = u32(view.lod);
    let foreign = mix(ring_sample(point.frame, lod, position), ring_sample(point.frame, lod + 1u, position), fract(view.lod));
    let share = sqrt(dot(foreign, view.heat_scale));
    return mix(outline, vec4f(mapped(colour_map, share), 1.0), smoothstep(0.02, 0.2, share));
}
