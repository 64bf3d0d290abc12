// The sky, behind everything.
#import seamscope::screen::{ScreenPoint, screen_corner, ray_through, pixel_noise}
#import seamscope::world_view::{view, sky}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> ScreenPoint {
    return screen_corner(index);
}

@fragment
fn fragment(point: ScreenPoint) -> @location(0) vec4f {
    let dither = (pixel_noise(point.pixel.xy) - 0.5) / 255.0;
    return vec4f(sky(normalize(ray_through(view.rays, point.screen))) + dither, 1.0);
}
