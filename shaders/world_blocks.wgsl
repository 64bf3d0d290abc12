// Block faces, pulled from one buffer of the quads that `src/world/store/mesh.rs` packs.
#import seamscope::world_view::{view, to_clip, depth_of, sky, SUN}

struct Quad {
    geometry: u32,
    section: u32,
    colour: u32,
}

@group(0) @binding(1) var<storage> quads: array<Quad>;

struct Shaded {
    @location(0) colour: vec4f,
#ifdef OWN_DEPTH
    @builtin(frag_depth) depth: f32,
#endif
}

struct FacePoint {
    @builtin(position) pixel: vec4f,
    @location(0) from_eye: vec3f,
    // In blocks, a little inside the face; repeats every 64 sections.
    @location(1) in_world: vec3f,
    @location(2) colour: vec4f,
}

fn unit(axis: u32) -> vec3f {
    return vec3f(vec3u(0u, 1u, 2u) == vec3u(axis % 3u));
}

// Shrinks a point of the unit cube into a small part of a block, whose corners are in eighths.
fn into_part(point: vec3f, quad: Quad) -> vec3f {
    let corners = ((quad.geometry >> 12u) & 255u) | (((quad.geometry >> 23u) & 255u) << 8u) | ((quad.section >> 30u) << 16u);
    let low = vec3f((vec3u(corners) >> vec3u(0u, 3u, 6u)) & vec3u(7u));
    let high = vec3f((vec3u(corners) >> vec3u(9u, 12u, 15u)) & vec3u(7u)) + 1.0;
    return mix(low, high, point) / 8.0;
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> FacePoint {
    let quad = quads[index >> 2u];
    let face = (quad.geometry >> 20u) & 7u;
    let is_positive = (face & 1u) != 0u;
    let is_part = (quad.geometry >> 31u) != 0u;
    let lights = select((vec4u(quad.geometry) >> vec4u(23u, 25u, 27u, 29u)) & vec4u(3u), vec4u(3u), is_part);
    // Corners go round the quad, backwards for a face that looks the negative way. They start where
    // the diagonal then joins the two brighter corners, or occlusion would smear along it.
    let turn = select(4u - (index & 3u), index & 3u, is_positive) + u32(lights.x + lights.w < lights.y + lights.z);
    let corner = vec2u(((turn + 1u) >> 1u) & 1u, (turn >> 1u) & 1u);

    let axis = face >> 1u;
    let normal = unit(axis) * select(-1.0, 1.0, is_positive);
    let size = select(vec2f((vec2u(quad.geometry) >> vec2u(12u, 16u)) & vec2u(15u)) + 1.0, vec2f(1.0), is_part);
    let along = vec2f(corner) * size;
    let in_block = max(normal, vec3f(0.0)) + unit(axis + 1u) * along.x + unit(axis + 2u) * along.y;
    let shaped = select(in_block, into_part(in_block, quad), is_part);
    let in_section = vec3f((vec3u(quad.geometry) >> vec3u(0u, 4u, 8u)) & vec3u(15u)) + shaped;
    let section = vec3i((vec3u(quad.section) >> vec3u(0u, 10u, 20u)) & vec3u(1023u));
    let sections_away = ((section - view.eye_section + 512) & vec3i(1023)) - 512;
    var from_eye = vec3f(sections_away * 16) + in_section - view.eye_in_section;

    let colour = unpack4x8unorm(quad.colour);
    if colour.a == 1.0 {
        // Merged quads meet in T-junctions, whose cracks would show what was culled. Each grows by a
        // sliver of a pixel, more where it is seen edge-on, and always less than the culler's margin.
        let foreshortening = dot(from_eye, from_eye) / max(abs(dot(from_eye, normal)), 1e-6);
        let outward = unit(axis + 1u) * (f32(corner.x) * 2.0 - 1.0) + unit(axis + 2u) * (f32(corner.y) * 2.0 - 1.0);
        from_eye += outward * min(0.02 * view.pixel_angle * foreshortening, 1.0 / 64.0);
    }
    let openness = 0.61 + 0.13 * f32(lights[corner.x + 2u * corner.y]);
    let light = vec3f(0.64, 0.68, 0.75) + 0.06 * normal.y + vec3f(0.46, 0.4, 0.28) * max(dot(normal, SUN), 0.0);
    let in_world = vec3f((section & vec3i(63)) * 16) + in_section - 0.05 * normal;
    return FacePoint(to_clip(from_eye), from_eye, in_world, vec4f(colour.rgb * light * openness, colour.a));
}

fn colour_at(point: FacePoint) -> vec4f {
    // Each block has a shade of its own, so that a merged face still reads as blocks.
    let hash = dot(vec3u(vec3i(floor(point.in_world))), vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du));
    let shade = f32(((hash ^ (hash >> 15u)) * 0x2c1b3c6du) >> 24u) / 255.0 - 0.5;
    let distance = length(point.from_eye);
    let colour = point.colour.rgb * (1.0 + 0.09 * shade * point.colour.a * saturate(1.5 - distance * view.pixel_angle * 3.0));
    if view.fog_distance == 0.0 {
        return vec4f(colour, point.colour.a);
    }
    // By level distance, as the render distance goes, so that the ground stays clear from high up.
    let share = length(point.from_eye.xz) / view.fog_distance;
    let fog = saturate(0.36 * share + 0.64 * smoothstep(0.7, 1.0, share));
    return vec4f(mix(colour, sky(point.from_eye / distance), fog), point.colour.a);
}

@fragment
fn fragment(point: FacePoint) -> Shaded {
#ifdef OWN_DEPTH
    return Shaded(colour_at(point), depth_of(point.pixel));
#else
    return Shaded(colour_at(point));
#endif
}
