//! The software depth buffer as a picture, a pixel to a pixel.

use image::{Rgba, RgbaImage};

use crate::render::colour_map;
use crate::world::cull::outline::DepthBuffer;

/// Where nothing occludes.
pub const OPEN_COLOUR: [u8; 4] = [0x00, 0x00, 0x00, 0xff];

/// Near is bright, on a logarithmic scale.
pub fn depth_picture(buffer: &DepthBuffer, distance: u32) -> RgbaImage {
    let (map, [nearest, farthest]) = (&*colour_map::VALUE, depth_scale(distance).map(f32::log2));
    RgbaImage::from_fn(buffer.size().x, buffer.size().y, |x, y| match buffer.depth(glam::uvec2(x, y)) {
        f32::INFINITY => Rgba(OPEN_COLOUR),
        depth => Rgba(map.at((farthest - depth.log2()) / (farthest - nearest))),
    })
}

/// The depths at the bright and the dark end of the scale, for a render distance.
pub fn depth_scale(distance: u32) -> [f32; 2] {
    [4.0, (distance + 1) as f32 * 16.0 * std::f32::consts::SQRT_2]
}
