// A plane through the volume in its own space, sampled through the page table: its values, or with
// ERROR, their difference from the true volume.
#import seamscope::screen::{ScreenPoint, screen_corner, ray_through}
#import seamscope::colour::mapped
#import seamscope::volume_sample::{settings, colour_map, place_at, stored_lanes, in_window, comparable_truth, sample_error}

const BACKDROP = vec3f(0.075, 0.082, 0.1);

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> ScreenPoint {
    return screen_corner(index);
}

@fragment
fn fragment(point: ScreenPoint) -> @location(0) vec4f {
    var position = ray_through(settings.rays, point.screen);
    if any(position < settings.data_min) || any(position > settings.data_max) {
        return vec4f(BACKDROP, 1.0);
    }
    let mip = u32(settings.forced_mip);
#ifdef ERROR
    // A seam can be thinner than a pixel, so the pixels beside a tile face show the face itself.
    let side = settings.shape.tile * f32(1u << mip);
    let from_first_face = position - settings.faults.page_shift * f32(1u << mip);
    let from_face = from_first_face - round(from_first_face / side) * side;
    let is_in_plane = abs(settings.rays.right + settings.rays.up) > vec3f(0.0);
    position -= select(vec3f(0.0), 0.99 * from_face, is_in_plane & (abs(from_face) < vec3f(settings.pixel_angle)));
    let place = place_at(position, mip);
    let expected = comparable_truth(place);
    let share = sqrt(sample_error(place, expected) * settings.heat_scale);
    let ghost = vec3f(0.12 + 0.25 * sqrt(saturate(in_window(expected))));
    return vec4f(mix(ghost, mapped(colour_map, share), smoothstep(0.02, 0.15, share)), 1.0);
#else
    return vec4f(mapped(colour_map, sqrt(saturate(in_window(stored_lanes(place_at(position, mip)))))), 1.0);
#endif
}
