// What every full-screen pass shares.
#define_import_path seamscope::screen

struct ScreenPoint {
    @builtin(position) pixel: vec4f,
    // From -1 to 1, y up.
    @location(0) screen: vec2f,
}

// A corner of the one triangle that covers the screen.
fn screen_corner(index: u32) -> ScreenPoint {
    let screen = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return ScreenPoint(vec4f(screen, 0.0, 1.0), screen);
}

// The rays of a perspective camera, each of depth 1.
struct Rays {
    forward: vec3f,
    right: vec3f,
    up: vec3f,
}

fn ray_through(rays: Rays, screen: vec2f) -> vec3f {
    return rays.forward + rays.right * screen.x + rays.up * screen.y;
}

// From 0 to 1, and unlike that of the pixels around (interleaved gradient noise; Jimenez, 2014).
fn pixel_noise(pixel: vec2f) -> f32 {
    return fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))));
}
