// Marches a sparse volume texture.
//
// Variants: SURFACE (a level set or a scan), GLOW (a second channel emits), ERROR (a heatmap against the true
// volume), TINT (coloured by mip, fallback or tile, or the steps counted), WIPE (the true volume on the
// right), BOXES (the edges of tiles), and those of volume_sample.wgsl.
#import seamscope::screen::{ScreenPoint, screen_corner}
#import seamscope::colour::{to_srgb, mapped}
#import seamscope::svt::svt_mip
#import seamscope::volume_sample::{
    settings, glow_tiles, truth_glow_tiles, colour_map, Place, place_at, read, stored, true_texel,
    stored_lanes, true_lanes, in_window, comparable_truth, sample_error, is_skipped, is_near_truth,
}
#import seamscope::volume_ray::{Ray, Stop, cast_ray, stop_at, skip, advanced, light_at, page_edges, SUN_LIGHT, SKY_LIGHT}

// The views of TINT.
const BY_MIP = 0u;
const BY_FALLBACK = 1u;
const BY_TILE = 2u;
const STEPS = 3u;

// A ray stops once this little shows through.
const OPAQUE = 0.01;
// Software drivers stop a shader silently after 65,535 turns of its loops, inner ones included.
const MOST_STEPS = 3400;
const EDGE_LIGHT = vec3f(0.1, 0.32, 0.55);

// Set on the right of the wipe.
var<private> shows_truth: bool;
var<private> steps_taken: i32;
// The light of the tile edges met so far, and where the last page with edges ends.
var<private> edge_light: f32;
var<private> edges_done_to: f32;

fn lanes_at(place: Place) -> vec3f {
#ifdef WIPE
    if shows_truth {
        return true_lanes(place.position, place.mip);
    }
#endif
    return stored_lanes(place);
}

fn value_at(place: Place) -> f32 {
    return in_window(lanes_at(place));
}

fn smoke_density(value: f32) -> f32 {
    return saturate(max(value, -value * settings.below_window));
}

// As in a normal map, and linear.
fn direction_colour(lanes: vec3f) -> vec3f {
    let direction = lanes / max(length(lanes), 1e-20) * select(-1.0, 1.0, settings.window_rises != 0u);
    return pow(saturate(0.5 + 0.5 * direction) + 1e-4, vec3f(2.2));
}

fn glow_at(place: Place) -> f32 {
#ifdef WIPE
    if shows_truth {
        return read(settings.true_glow, true_texel(truth_glow_tiles, place.position, place.mip));
    }
#endif
    return stored(settings.glow, glow_tiles, place);
}

fn is_empty(place: Place) -> bool {
#ifdef WIPE
    if shows_truth {
        return !is_near_truth(place) && settings.skips_empty_pages != 0u;
    }
#endif
    return is_skipped(place);
}

// Past a stop that is empty. A reference with voxels of its own has other pages too, so its rays go step by step.
fn past_empty(stop: Stop) -> f32 {
#ifdef OTHER_LATTICE
    return select(skip(stop), stop.step, shows_truth);
#else
    return skip(stop);
#endif
}

fn albedo_at(place: Place, plain: vec3f) -> vec3f {
#ifdef TINT
    let mip = max(place.mip, svt_mip(place.entry));
    let tile = ((place.entry * 0x9e3779b1u) >> 16u) % 10u;
    let category = select(select(mip, mip - place.mip, settings.view == BY_FALLBACK), tile, settings.view == BY_TILE);
    let colour = mapped(colour_map, f32(category) / 255.0);
    return colour * colour * 1.3;
#else
    return plain;
#endif
}

fn visit(ray: Ray, stop: Stop, distance: f32, showing: f32) {
    steps_taken++;
#ifdef BOXES
    if stop.place.entry != 0u && distance >= edges_done_to {
        edge_light += showing * page_edges(ray, stop, distance);
        edges_done_to = distance + stop.to_exit;
    }
#endif
}

// Dull red through orange to yellow-white, as hot soot glows.
fn fire(heat: f32) -> vec3f {
    return vec3f(9.0 * heat, 4.5 * heat * heat, 1.6 * heat * heat * heat * heat);
}

fn march_smoke(ray: Ray, behind: vec3f) -> vec3f {
    var colour = vec3f(0.0);
    var showing = 1.0;
    var distance = ray.jitter * stop_at(ray, 0.0).step;
    while steps_taken < MOST_STEPS * 16 && distance < ray.length && showing > OPAQUE {
        let stop = stop_at(ray, distance);
        visit(ray, stop, distance, showing);
        if is_empty(stop.place) {
            distance += advanced(stop, past_empty(stop));
            continue;
        }
        let lanes = lanes_at(stop.place);
        var density = smoke_density(in_window(lanes));
#ifdef VECTOR
        var albedo = 1.3 * direction_colour(lanes);
#else
        var albedo = vec3f(0.85);
#endif
        var emitted = vec3f(0.0);
#ifdef GLOW
        let heat = saturate(glow_at(stop.place));
        // Flames show even where there is no smoke, and the smoke of a fire is soot.
        density = max(density, 0.25 * heat);
        albedo = vec3f(0.12);
#ifndef TINT
        emitted = fire(heat);
#endif
#endif
        if density > 0.0 {
            let opacity = 1.0 - exp(-density * settings.extinction * stop.step * ray.scene_per_voxel);
            var light = light_at(stop.place.position);
            // A colour that means something must be legible in the shade too.
#ifdef TINT
            light = vec3f(0.45 + 0.6 * light.g);
#else ifdef VECTOR
            light = vec3f(0.45 + 0.6 * light.g);
#endif
            colour += showing * opacity * (albedo_at(stop.place, albedo) * light + emitted);
            showing *= 1.0 - opacity;
        }
        distance += advanced(stop, stop.step);
    }
    return 1.0 - exp(-1.25 * settings.exposure * colour) + showing * behind;
}

fn shade_surface(ray: Ray, position: vec3f, mip: u32) -> vec3f {
    var gradient = vec3f(0.0);
    for (var side = 0; side < 6; side++) {
        let offset = select(vec3f(0.0), vec3f(f32(side % 2) * 2.0 - 1.0), vec3i(0, 1, 2) == vec3i(side / 2));
        gradient += offset * value_at(place_at(position + offset * 0.75 * f32(1u << mip), mip));
    }
    let outward = normalize(select(gradient, -ray.direction, all(gradient == vec3f(0.0))));
    let normal = normalize(settings.normal_to_scene * outward);
    let to_eye = -normalize(settings.to_scene * ray.direction);
    let gloss = 0.2 * pow(max(dot(normal, normalize(settings.sun + to_eye)), 0.0), 48.0);
    let lit = 0.5 * max(dot(normal, settings.sun), 0.0) + 0.12 * max(dot(normal, to_eye), 0.0);
    let place = place_at(position, mip);
#ifdef VECTOR
    let albedo = albedo_at(place, direction_colour(lanes_at(place)));
#else
    let albedo = albedo_at(place, vec3f(0.72, 0.76, 0.8));
#endif
    return settings.exposure * (albedo * (SUN_LIGHT * lit + SKY_LIGHT * (0.35 + 0.25 * normal.y)) + SUN_LIGHT * gloss);
}

fn march_surface(ray: Ray, behind: vec3f) -> vec3f {
    var distance = 0.0;
    var last = vec2f(0.0, 0.0);
    while steps_taken < MOST_STEPS * 16 && distance < ray.length {
        let stop = stop_at(ray, distance);
        visit(ray, stop, distance, 1.0);
        let value = value_at(stop.place);
        if value < 0.0 {
            let crossing = mix(last.x, distance, saturate(last.y / max(last.y - value, 1e-20)));
            return shade_surface(ray, ray.start + ray.direction * crossing, stop.place.mip);
        }
        let advance = select(stop.step, past_empty(stop), is_empty(stop.place));
        last = vec2f(distance + advance - stop.step, value);
        distance += advance;
    }
    return behind;
}

// The error over a dark ghost of the volume. A ray crosses many tile faces, so it shows the error that
// stands out most: solid where the ray enters the smoke, faint in the air before it, and hidden behind.
fn march_errors(ray: Ray, behind: vec3f) -> vec3f {
    var ghost = 0.0;
    // The error's place on the heatmap, and how solid it is shown.
    var heat = vec2f(0.0);
    var showing = 1.0;
    var distance = 0.0;
    while steps_taken < MOST_STEPS && distance < ray.length && showing > OPAQUE {
        let stop = stop_at(ray, distance);
        visit(ray, stop, distance, showing);
        // Seams peak on faces, so the ray stops just before and just after each.
        let hair = max(0.004 * stop.step, 2e-7 * distance);
        let advance = select(min(stop.step, stop.to_exit - hair), stop.to_exit + hair, stop.to_exit < 2.0 * hair);
        if stop.place.entry == 0u && !is_near_truth(stop.place) {
#ifdef OTHER_LATTICE
            distance += advance;
#else
            distance += stop.to_exit + hair;
#endif
            continue;
        }
        let expected = comparable_truth(stop.place);
#ifdef OTHER_LATTICE
        // What only one of the two has is part of the ghost too.
        let values = vec2f(in_window(expected), in_window(stored_lanes(stop.place)));
#else
        let values = vec2f(in_window(expected));
#endif
#ifdef SURFACE
        let density = 8.0 * f32(min(values.x, values.y) < 0.0);
#else
        // Denser than it is, so that seams are lines on a surface and not sheets in a haze.
        let density = 5.0 * max(smoke_density(values.x), smoke_density(values.y));
#endif
        let opacity = 1.0 - exp(-density * settings.extinction * advance * ray.scene_per_voxel);
        let share = sqrt(sample_error(stop.place, expected) * settings.heat_scale);
        let is_in_smoke = smoothstep(0.15, 0.4, 1.0 - showing * (1.0 - opacity));
        let solidity = mix(0.12, 1.0, is_in_smoke) * smoothstep(0.1, 0.4, showing) * smoothstep(0.02, 0.15, share);
        heat = select(heat, vec2f(share, solidity), share * solidity > heat.x * heat.y);
        ghost += showing * opacity * light_at(stop.place.position).g;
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
    let behind = mix(vec3f(0.006, 0.007, 0.01), vec3f(0.017, 0.022, 0.034), point.screen.y * 0.5 + 0.5);
    shows_truth = point.screen.x > settings.wipe;
#ifdef ERROR
    var colour = march_errors(ray, behind);
#else ifdef SURFACE
    var colour = to_srgb(march_surface(ray, behind));
#else
    var colour = to_srgb(march_smoke(ray, behind));
#endif
#ifdef TINT
    if settings.view == STEPS {
        colour = mapped(colour_map, sqrt(f32(steps_taken) / settings.most_steps_shown));
    }
#endif
#ifdef BOXES
    colour = mix(colour, to_srgb(EDGE_LIGHT), 0.75 * (1.0 - exp(-0.6 * edge_light)));
#endif
    // Dithered, or the backdrop would show bands.
    return vec4f(colour + (ray.jitter - 0.5) / 255.0, 1.0);
}
