// A ray through the volume: where it stops, what it skips, and the light along it.
#define_import_path seamscope::volume_ray
#import seamscope::screen::{ScreenPoint, ray_through, pixel_noise}
#import seamscope::volume_sample::{settings, shadows, trilinear, Place, place_at}

const SUN_LIGHT = vec3f(1.25, 1.12, 0.95);
const SKY_LIGHT = vec3f(0.16, 0.21, 0.3);

struct Ray {
    // Where it enters the data's box. Distances count from here, which keeps them precise.
    start: vec3f,
    direction: vec3f,
    from_eye: f32,
    length: f32,
    // Units of the scene to one voxel along the ray.
    scene_per_voxel: f32,
    // Which part of its first step is skipped, so that the steps of neighbours don't line up in bands.
    jitter: f32,
}

fn cast_ray(point: ScreenPoint) -> Ray {
    let wanted = normalize(ray_through(settings.rays, point.screen));
    let direction = select(wanted, vec3f(1e-8), abs(wanted) < vec3f(1e-8));
    let to_min = (settings.data_min - settings.eye) / direction;
    let to_max = (settings.data_max - settings.eye) / direction;
    let entries = min(to_min, to_max);
    let exits = max(to_min, to_max);
    let near = max(max(entries.x, entries.y), max(entries.z, 0.0));
    let far = min(min(exits.x, exits.y), exits.z);
    let scene_per_voxel = length(settings.to_scene * direction);
    return Ray(settings.eye + direction * near, direction, near, far - near, scene_per_voxel, pixel_noise(point.pixel.xy));
}

struct Stop {
    place: Place,
    step: f32,
    // The distance to the page's far side.
    to_exit: f32,
    // The page's side, in voxels of mip 0.
    page_side: f32,
}

fn stop_at(ray: Ray, distance: f32) -> Stop {
    // The coarsest mip whose voxels are no larger than a pixel.
    let automatic = firstLeadingBit(u32((ray.from_eye + distance) * settings.pixel_angle) | 1u);
    let position = ray.start + ray.direction * distance;
    let place = place_at(position, select(u32(settings.forced_mip), automatic, settings.forced_mip < 0));
#ifdef FAULTS
    // A table that repeats can be narrower than a coarse page, so the ray then goes by the finest.
    let page_side = settings.shape.tile * f32(1u << select(place.table_mip, 0u, settings.faults.addressing != 0u));
    let in_pages = position / page_side - settings.faults.page_shift / settings.shape.tile;
#else
    let page_side = settings.shape.tile * f32(1u << place.mip);
    let in_pages = place.in_pages;
#endif
    let exits = (floor(in_pages) + step(vec3f(0.0), ray.direction) - in_pages) * page_side / ray.direction;
    return Stop(place, settings.step * f32(1u << place.mip), min(min(exits.x, exits.y), exits.z), page_side);
}

// Past an empty page in whole steps, so that skipping moves no sample.
fn skip(stop: Stop) -> f32 {
    return max(ceil(stop.to_exit / stop.step), 1.0) * stop.step;
}

// How far the ray really goes for a step. With steps that restart in each brick, it is no farther than the next face.
fn advanced(stop: Stop, step: f32) -> f32 {
#ifdef FAULTS
    if settings.faults.restarts_steps != 0u {
        return min(step, stop.to_exit + 0.004 * stop.step);
    }
#endif
    return step;
}

// Light that has scattered many times gets deeper than the direct beam: the second term.
fn light_at(position: vec3f) -> vec3f {
    let coordinates = position * settings.shadow_scale + settings.shadow_offset;
    let depth = textureSampleLevel(shadows, trilinear, coordinates, 0.0).xy * settings.shadow_strength;
    return SUN_LIGHT * (1.3 * exp(-1.5 * depth.x) + 0.13 * exp(-0.35 * depth.x)) + SKY_LIGHT * (0.14 + 0.7 * exp(-0.8 * depth.y));
}

// How much of a pixel the edges of the stop's page cover, where the ray enters and leaves it.
fn page_edges(ray: Ray, stop: Stop, distance: f32) -> f32 {
    let shift = settings.faults.page_shift / settings.shape.tile;
    let corner = (floor((ray.start + ray.direction * distance) / stop.page_side - shift) + shift) * stop.page_side;
    let entries = (corner + step(ray.direction, vec3f(0.0)) * stop.page_side - ray.start) / ray.direction;
    let ends = vec2f(max(max(entries.x, entries.y), entries.z), distance + stop.to_exit);
    var covered = 0.0;
    for (var end = 0; end < 2; end++) {
        let inside = ray.start + ray.direction * ends[end] - corner;
        let gaps = min(inside, stop.page_side - inside);
        // One gap is nil, on the face itself; the next smallest is the way to an edge.
        let to_edge = max(min(gaps.x, gaps.y), min(max(gaps.x, gaps.y), gaps.z));
        covered = max(covered, 1.0 - saturate(to_edge / ((ray.from_eye + ends[end]) * settings.pixel_angle)));
    }
    return covered;
}
