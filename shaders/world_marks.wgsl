// The observer's marks: translucent boxes with bright edges, or with LINES, lines of a fixed width.
#import seamscope::world_view::{view, to_clip, depth_of}

// A box's corners, or a line's ends.
struct Mark {
    @location(0) start: vec4f,
    @location(1) end: vec4f,
    @location(2) colour: vec4f,
}

struct MarkPoint {
    @builtin(position) pixel: vec4f,
    // From 0 to 1 across the box.
    @location(0) in_box: vec3f,
    @location(1) colour: vec4f,
}

struct Shaded {
    @location(0) colour: vec4f,
#ifdef OWN_DEPTH
    @builtin(frag_depth) depth: f32,
#endif
}

#ifdef LINES
const LINE_PIXELS = 2.0;
// Lines are cut at this depth, so that both ends can be projected.
const NEAREST = 0.1;

fn in_front(end: vec4f, other: vec4f) -> vec4f {
    return mix(end, other, select(0.0, (NEAREST - end.w) / (other.w - end.w), end.w < NEAREST && other.w > NEAREST));
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, mark: Mark) -> MarkPoint {
    let start = in_front(to_clip(mark.start.xyz), to_clip(mark.end.xyz));
    let end = in_front(to_clip(mark.end.xyz), to_clip(mark.start.xyz));
    let along = normalize((end.xy / end.w - start.xy / start.w) * view.pixels);
    let across = vec2f(-along.y, along.x) * LINE_PIXELS / view.pixels * (f32(corner & 1u) * 2.0 - 1.0);
    let point = select(start, end, corner > 1u);
    return MarkPoint(vec4f(point.xy + across * point.w, point.zw), vec3f(0.0), mark.colour);
}

fn colour_at(point: MarkPoint) -> vec4f {
    return point.colour;
}
#else
@vertex
fn vertex(@builtin(vertex_index) index: u32, mark: Mark) -> MarkPoint {
    // A cube as one strip of 14 vertices, a bit for each in every coordinate.
    let in_box = vec3f((vec3u(0x287au, 0x02afu, 0x31e3u) >> vec3u(index)) & vec3u(1u));
    return MarkPoint(to_clip(mix(mark.start.xyz, mark.end.xyz, in_box)), in_box, mark.colour);
}

fn colour_at(point: MarkPoint) -> vec4f {
    let pixels_from_side = min(point.in_box, 1.0 - point.in_box) / max(fwidth(point.in_box), vec3f(1e-9));
    // The axis that the face lies across doesn't change over it.
    let is_across = fwidth(point.in_box) < vec3f(1e-5);
    let from_edge = select(pixels_from_side, vec3f(1e9), is_across);
    let edge = 1.0 - saturate(min(min(from_edge.x, from_edge.y), from_edge.z) - 0.25);
    let light = select(select(0.62, 0.78, is_across.x), 1.0, is_across.y);
    return vec4f(point.colour.rgb * mix(light, 1.25, edge), saturate(point.colour.a * (1.0 + 1.5 * edge)));
}
#endif

@fragment
fn fragment(point: MarkPoint) -> Shaded {
#ifdef OWN_DEPTH
    return Shaded(colour_at(point), depth_of(point.pixel));
#else
    return Shaded(colour_at(point));
#endif
}
