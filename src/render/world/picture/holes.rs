//! The holes that wrong culls leave, as a picture to lay over the camera's.

use glam::{IVec2, Vec2};
use image::{Rgba, RgbaImage};

use crate::render::world::observer::WRONG_COLOUR;
use crate::world::Verification;
use crate::world::report::truth::RAYS;

/// In pixels.
const STRIPE: u32 = 8;
const RING_RADIUS: f32 = 22.0;
/// A hole of fewer pixels is ringed, or it would be missed.
const SMALL_HOLE: usize = 400;

/// Clear wherever the picture is right. Holes are striped, so that they are never taken for blocks.
pub(crate) fn hole_picture(verification: &Verification) -> RgbaImage {
    let [red, green, blue, _] = WRONG_COLOUR;
    let bright = Rgba([red, green, blue, u8::MAX]);
    let dark = Rgba([red / 2, green / 2, blue / 2, u8::MAX]);
    let mut picture = RgbaImage::new(RAYS.x, RAYS.y);
    for section in &verification.wrong {
        let mut area = 0;
        for pixel in verification.visible.pixels(section) {
            let is_bright = ((pixel.x + pixel.y) / STRIPE).is_multiple_of(2);
            picture.put_pixel(pixel.x, pixel.y, if is_bright { bright } else { dark });
            area += 1;
        }
        if let Some(centre) = verification.visible.pixel(section).filter(|_| area < SMALL_HOLE) {
            ring(&mut picture, centre.as_ivec2(), bright);
        }
    }
    picture
}

fn ring(picture: &mut RgbaImage, centre: IVec2, colour: Rgba<u8>) {
    for degrees in 0..360_u16 {
        for outward in 0..4_u8 {
            let offset = Vec2::from_angle(f32::from(degrees).to_radians()) * (RING_RADIUS + f32::from(outward));
            let at = centre + offset.round().as_ivec2();
            // What is left of or above the picture wraps round to far beyond it.
            if let Some(pixel) = picture.get_pixel_mut_checked(at.x as u32, at.y as u32) {
                *pixel = colour;
            }
        }
    }
}
