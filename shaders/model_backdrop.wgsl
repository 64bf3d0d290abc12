// What a model is seen against: light enough for a dark model, and for a dark seam at its outline.
#import seamscope::screen::{ScreenPoint, screen_corner}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> ScreenPoint {
    return screen_corner(index);
}

@fragment
fn fragment(point: ScreenPoint) -> @location(0) vec4f {
    return vec4f(mix(vec3f(0.075, 0.082, 0.1), vec3f(0.15, 0.165, 0.2), 0.5 + 0.5 * point.screen.y), 1.0);
}
