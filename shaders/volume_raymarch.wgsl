// Marches a sparse volume texture. Rays are in voxels of mip 0 from its origin.
//
// Variants: SURFACE (a level set), GLOW (a second channel emits), BLEED (seam error as a heatmap).
#import seamscope::screen::{ScreenPoint, Rays, screen_corner, ray_through, pixel_noise}
#import seamscope::colour::{to_srgb, mapped}
#import seamscope::svt::{SvtShape, svt_entry, svt_in_pages, svt_atlas_position, svt_filter, svt_sample}
#import seamscope::svt_seam::{filter_in_software, sample_truth}

// A channel as a linear function of a texel.
struct Reading {
    lanes: vec4f,
    bias: f32,
}

struct Settings {
    shape: SvtShape,
    truth_shape: SvtShape,
    rays: Rays,
    to_scene: mat3x3f,
    normal_to_scene: mat3x3f,
    // 0 at the background and ±1 farthest from it; for a level set, the distance itself.
    density: Reading,
    glow: Reading,
    eye: vec3f,
    // Negative for automatic.
    forced_mip: i32,
    data_min: vec3f,
    // A pixel's width at a distance of 1.
    pixel_angle: f32,
    data_max: vec3f,
    // In voxels of the mip that is sampled.
    step: f32,
    shadow_scale: vec3f,
    // Per unit of the scene, at a density of 1.
    extinction: f32,
    shadow_offset: vec3f,
    shadow_strength: f32,
    sun: vec3f,
    // Takes a difference in density to its share of the heatmap's range.
    heat_scale: f32,
    skips_empty_pages: u32,
}

@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var page_table: texture_3d<u32>;
@group(0) @binding(2) var tiles: texture_3d<f32>;
@group(0) @binding(3) var glow_tiles: texture_3d<f32>;
@group(0) @binding(4) var shadows: texture_3d<f32>;
@group(0) @binding(5) var truth_table: texture_3d<u32>;
@group(0) @binding(6) var truth_tiles: texture_3d<f32>;
@group(0) @binding(7) var colour_map: texture_2d<f32>;
@group(0) @binding(8) var trilinear: sampler;

const SUN_LIGHT = vec3f(1.25, 1.12, 0.95);
const SKY_LIGHT = vec3f(0.16, 0.21, 0.3);
// A ray stops once this little shows through.
const OPAQUE = 0.01;
// Software drivers stop a shader silently after 65,535 turns of its loops, inner ones included.
const MOST_STEPS = 3400;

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

// One place on a ray, looked up in the page table.
struct Stop {
    position: vec3f,
    mip: u32,
    in_pages: vec3f,
    entry: u32,
    step: f32,
    // The distance to the page's far side.
    to_exit: f32,
}

fn stop_at(ray: Ray, distance: f32) -> Stop {
    // The coarsest mip whose voxels are no larger than a pixel.
    let automatic = firstLeadingBit(u32((ray.from_eye + distance) * settings.pixel_angle) | 1u);
    let mip = min(select(u32(settings.forced_mip), automatic, settings.forced_mip < 0), settings.shape.last_mip);
    let position = ray.start + ray.direction * distance;
    let in_pages = svt_in_pages(settings.shape, position, mip);
    let page = floor(in_pages);
    let voxel = f32(1u << mip);
    let exits = (page + step(vec3f(0.0), ray.direction) - in_pages) * settings.shape.tile * voxel / ray.direction;
    let entry = svt_entry(page_table, settings.shape, vec3i(page), mip);
    return Stop(position, mip, in_pages, entry, settings.step * voxel, min(min(exits.x, exits.y), exits.z));
}

// Past an empty page in whole steps, so that skipping moves no sample.
fn skip(stop: Stop) -> f32 {
    return max(ceil(stop.to_exit / stop.step), 1.0) * stop.step;
}

fn is_skipped(stop: Stop) -> bool {
    return stop.entry == 0u && settings.skips_empty_pages != 0u;
}

fn read(reading: Reading, texel: vec4f) -> f32 {
    return dot(texel, reading.lanes) + reading.bias;
}

fn backdrop(screen: vec2f) -> vec3f {
    return mix(vec3f(0.006, 0.007, 0.01), vec3f(0.017, 0.022, 0.034), screen.y * 0.5 + 0.5);
}

// Light that has scattered many times gets deeper than the direct beam: the second term.
fn light_at(position: vec3f) -> vec3f {
    let coordinates = position * settings.shadow_scale + settings.shadow_offset;
    let depth = textureSampleLevel(shadows, trilinear, coordinates, 0.0).xy * settings.shadow_strength;
    return SUN_LIGHT * (1.3 * exp(-1.5 * depth.x) + 0.13 * exp(-0.35 * depth.x)) + SKY_LIGHT * (0.14 + 0.7 * exp(-0.8 * depth.y));
}

// Dull red through orange to yellow-white, as hot soot glows.
fn fire(heat: f32) -> vec3f {
    return vec3f(9.0 * heat, 4.5 * heat * heat, 1.6 * heat * heat * heat * heat);
}

fn march_smoke(ray: Ray, behind: vec3f) -> vec3f {
    var colour = vec3f(0.0);
    var showing = 1.0;
    var distance = ray.jitter * stop_at(ray, 0.0).step;
    for (var turn = 0; turn < MOST_STEPS * 16 && distance < ray.length && showing > OPAQUE; turn++) {
        let stop = stop_at(ray, distance);
        if is_skipped(stop) {
            distance += skip(stop);
            continue;
        }
        let atlas_position = svt_atlas_position(settings.shape, stop.entry, stop.in_pages, stop.mip);
        var density = abs(read(settings.density, svt_filter(tiles, trilinear, settings.shape, atlas_position)));
        var albedo = 0.85;
        var emitted = vec3f(0.0);
#ifdef GLOW
        let heat = saturate(read(settings.glow, svt_filter(glow_tiles, trilinear, settings.shape, atlas_position)));
        // Flames show even where there is no smoke, and the smoke of a fire is soot.
        density = max(density, 0.25 * heat);
        albedo = 0.06;
        emitted = fire(heat);
#endif
        if density > 0.0 {
            let opacity = 1.0 - exp(-density * settings.extinction * stop.step * ray.scene_per_voxel);
            colour += showing * opacity * (albedo * light_at(stop.position) + emitted);
            showing *= 1.0 - opacity;
        }
        distance += stop.step;
    }
    return 1.0 - exp(-1.25 * colour) + showing * behind;
}

fn distance_to_surface(position: vec3f, mip: u32) -> f32 {
    return read(settings.density, svt_sample(page_table, tiles, trilinear, settings.shape, position, mip));
}

fn shade_surface(ray: Ray, position: vec3f, mip: u32) -> vec3f {
    let reach = f32(1u << mip);
    var gradient = vec3f(0.0);
    for (var axis = 0; axis < 3; axis++) {
        let offset = select(vec3f(0.0), vec3f(0.75 * reach), vec3i(0, 1, 2) == vec3i(axis));
        gradient += offset * (distance_to_surface(position + offset, mip) - distance_to_surface(position - offset, mip));
    }
    let outward = normalize(select(gradient, -ray.direction, all(gradient == vec3f(0.0))));
    let normal = normalize(settings.normal_to_scene * outward);
    let to_eye = -normalize(settings.to_scene * ray.direction);
    let gloss = 0.25 * pow(max(dot(normal, normalize(settings.sun + to_eye)), 0.0), 48.0);
    let sunlit = 0.5 * max(dot(normal, settings.sun), 0.0);
    return vec3f(0.72, 0.76, 0.8) * (SUN_LIGHT * sunlit + SKY_LIGHT * (0.6 + 0.4 * normal.y)) + SUN_LIGHT * gloss;
}

fn march_surface(ray: Ray, behind: vec3f) -> vec3f {
    var distance = 0.0;
    var last = vec2f(0.0, distance_to_surface(ray.start, 0u));
    for (var turn = 0; turn < MOST_STEPS * 16 && distance < ray.length; turn++) {
        let stop = stop_at(ray, distance);
        let atlas_position = svt_atlas_position(settings.shape, stop.entry, stop.in_pages, stop.mip);
        let value = read(settings.density, svt_filter(tiles, trilinear, settings.shape, atlas_position));
        if value < 0.0 {
            let crossing = mix(last.x, distance, saturate(last.y / max(last.y - value, 1e-20)));
            return shade_surface(ray, ray.start + ray.direction * crossing, stop.mip);
        }
        let advance = select(stop.step, skip(stop), is_skipped(stop));
        last = vec2f(distance + advance - stop.step, value);
        distance += advance;
    }
    return behind;
}

// Seam error over a dark ghost of the volume. A ray crosses many tile faces, so it shows the error that
// stands out most: solid where the ray enters the smoke, faint in the air before it, and hidden behind.
fn march_seams(ray: Ray, behind: vec3f) -> vec3f {
    var ghost = 0.0;
    // The error's share of the heatmap's range, and how solid it is shown.
    var heat = vec2f(0.0);
    var showing = 1.0;
    var distance = 0.0;
    for (var turn = 0; turn < MOST_STEPS && distance < ray.length && showing > OPAQUE; turn++) {
        let stop = stop_at(ray, distance);
        // Seams peak on faces, so the ray stops just before and just after each.
        let hair = max(0.004 * stop.step, 2e-7 * distance);
        var advance = select(min(stop.step, stop.to_exit - hair), stop.to_exit + hair, stop.to_exit < 2.0 * hair);
        if stop.entry == 0u && svt_entry(truth_table, settings.truth_shape, vec3i(floor(stop.in_pages)), stop.mip) == 0u {
            distance += stop.to_exit + hair;
            continue;
        }
        // A page that the shaded view skips is plain background, as the first texel is.
        let atlas_position = select(svt_atlas_position(settings.shape, stop.entry, stop.in_pages, stop.mip), vec3f(0.5), is_skipped(stop));
        // A tile that stands in for a finer one is streaming, not bleeding: it is held against its own mip.
        let mip = max(stop.mip, stop.entry >> 24u);
        let stored = read(settings.density, filter_in_software(tiles, settings.shape, atlas_position));
        let truth = read(settings.density, sample_truth(truth_table, truth_tiles, settings.truth_shape, stop.position, mip));
#ifdef SURFACE
        let density = 8.0 * f32(truth < 0.0);
#else
        // Denser than it is, so that seams are lines on a surface and not sheets in a haze.
        let density = 5.0 * abs(truth);
#endif
        let opacity = 1.0 - exp(-density * settings.extinction * advance * ray.scene_per_voxel);
        let share = sqrt(abs(stored - truth) * settings.heat_scale);
        let is_in_smoke = smoothstep(0.15, 0.4, 1.0 - showing * (1.0 - opacity));
        let solidity = mix(0.2, 1.0, is_in_smoke) * smoothstep(0.1, 0.4, showing) * smoothstep(0.01, 0.15, share);
        heat = select(heat, vec2f(share, solidity), share * solidity > heat.x * heat.y);
        ghost += showing * opacity * light_at(stop.position).g;
        showing *= 1.0 - opacity;
        distance += advance;
    }
    let dark = to_srgb(vec3f(0.05, 0.056, 0.07) * ghost + showing * behind);
    return mix(dark, mapped(colour_map, heat.x), heat.y);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> ScreenPoint {
    return screen_corner(index);
}

@fragment
fn fragment(point: ScreenPoint) -> @location(0) vec4f {
    let ray = cast_ray(point);
    let behind = backdrop(point.screen);
#ifdef BLEED
    let colour = march_seams(ray, behind);
#else ifdef SURFACE
    let colour = to_srgb(march_surface(ray, behind));
#else
    let colour = to_srgb(march_smoke(ray, behind));
#endif
    // Dithered, or the backdrop would show bands.
    return vec4f(colour + (ray.jitter - 0.5) / 255.0, 1.0);
}
