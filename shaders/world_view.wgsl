// What the passes of a world view share. Positions are offsets from the eye, in blocks.
#define_import_path seamscope::world_view
#import seamscope::screen::Rays

struct View {
    rays: Rays,
    // To (x, y, depth), where x and y over depth are on the screen.
    to_clip: mat3x3f,
    eye_section: vec3i,
    // Where the fog is complete; 0 for the observer, who has neither fog nor sky.
    fog_distance: f32,
    eye_in_section: vec3f,
    // A pixel's width at a distance of 1.
    pixel_angle: f32,
    pixels: vec2f,
}

@group(0) @binding(0) var<uniform> view: View;

const SUN = vec3f(-0.42, 0.74, 0.525);
// Nearer than the culler lets an eye come to a block that hides anything.
const NEAR_PLANE = 0.0001;

// Depth is reversed and has no far plane, which makes it precise at every distance.
fn to_clip(position: vec3f) -> vec4f {
    let clip = view.to_clip * position;
    return vec4f(clip.xy, NEAR_PLANE, clip.z);
}

// The same depth, for a fragment to write itself. OpenGL takes clip depths from -1 to 1 and back, which rounds ours
// to a few steps, so there the passes are compiled with OWN_DEPTH.
fn depth_of(pixel: vec4f) -> f32 {
    return NEAR_PLANE * pixel.w;
}

// In sRGB, like the blocks' colours.
fn sky(direction: vec3f) -> vec3f {
    if view.fog_distance == 0.0 {
        return vec3f(0.075, 0.082, 0.1);
    }
    let height = saturate(direction.y);
    let towards_sun = saturate(dot(direction, SUN));
    let glow = towards_sun * towards_sun * towards_sun * towards_sun;
    return mix(vec3f(0.76, 0.85, 0.94), vec3f(0.3, 0.52, 0.86), sqrt(height) * (1.0 - 0.5 * glow)) + vec3f(0.1, 0.07, 0.0) * glow;
}
