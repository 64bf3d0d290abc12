//! A culler's buffer as a picture, a pixel to a pixel.

use glam::{DVec2, UVec2};
use image::{Rgba, RgbaImage};

use crate::render::colour_map;
use crate::world::cull::CulledView;
use crate::world::cull::outline::DepthBuffer;
use crate::world::cull::sweep::{FaceTrace, SIDE};
use crate::world::store::slices::SLICE_AXES;

/// Where nothing occludes.
pub(crate) const OPEN_COLOUR: [u8; 4] = [0x00, 0x00, 0x00, 0xff];
/// The pixels of a mask that the frustum never opened.
pub(crate) const UNOPENED_COLOUR: [u8; 4] = [0x30, 0x33, 0x3c, 0xff];
/// In pixels, between masks.
const GAP: u32 = 2;

/// Near is bright, on a logarithmic scale.
pub(super) fn depth_colours(range: [f32; 2]) -> impl Fn(f32) -> [u8; 4] {
    let map = &*colour_map::VALUE;
    let [nearest, farthest] = range.map(f32::log2);
    move |depth| if depth.is_finite() { map.at((farthest - depth.log2()) / (farthest - nearest)) } else { OPEN_COLOUR }
}

pub(crate) fn depth_picture(buffer: &DepthBuffer, range: [f32; 2]) -> RgbaImage {
    let colour = depth_colours(range);
    RgbaImage::from_fn(buffer.size().x, buffer.size().y, |x, y| Rgba(colour(buffer.depth(UVec2::new(x, y)))))
}

/// The depths at the bright and the dark end of the scale, for a render distance.
pub(crate) fn usual_depth_range(distance: u32) -> [f32; 2] {
    [4.0, ((distance + 1) as f32 * 16.0 * std::f32::consts::SQRT_2).round()]
}

/// The sweep's masks side by side, from the camera's left to its right, each as seen from the eye.
pub(crate) struct MaskLayout<'a> {
    culled: &'a CulledView,
    pub masks: Vec<&'a FaceTrace>,
}

impl<'a> MaskLayout<'a> {
    /// `None` unless the frame is a traced sweep.
    pub(crate) fn new(culled: &'a CulledView) -> Option<Self> {
        let mut masks: Vec<&FaceTrace> = culled.trace.as_ref()?.faces.iter().collect();
        let place = |mask: &FaceTrace| match mask.face.normal().as_dvec3() {
            normal if mask.face.axis == 1 => 4.0 + normal.y * 0.1,
            normal => normal.dot(culled.camera.right()).atan2(normal.dot(culled.camera.forward)),
        };
        masks.sort_by(|a, b| place(a).total_cmp(&place(b)));
        (!masks.is_empty()).then_some(Self { culled, masks })
    }

    pub(crate) fn size(&self) -> UVec2 {
        UVec2::new(self.masks.len() as u32 * (SIDE as u32 + GAP) - GAP, SIDE as u32)
    }

    /// Where a point of a mask, in its pixels, is in the picture. Points off the mask go to its edge.
    pub(crate) fn to_picture(&self, index: usize, point: DVec2) -> DVec2 {
        let point = point.clamp(DVec2::ZERO, DVec2::splat(SIDE as f64));
        self.turned(index, point) + DVec2::X * f64::from(index as u32 * (SIDE as u32 + GAP))
    }

    /// The mask and its pixel at a pixel of the picture.
    pub(crate) fn mask_at(&self, pixel: UVec2) -> Option<(&'a FaceTrace, UVec2)> {
        let index = (pixel.x / (SIDE as u32 + GAP)) as usize;
        let x = pixel.x % (SIDE as u32 + GAP);
        let is_in_gap = x >= SIDE as u32;
        if is_in_gap {
            return None;
        }
        let mask = self.masks.get(index)?;
        Some((mask, self.turned(index, pixel.with_x(x).as_dvec2() + 0.5).as_uvec2()))
    }

    /// Mirrors a point so that v is up and u runs as it does for the eye. It is its own inverse.
    fn turned(&self, index: usize, point: DVec2) -> DVec2 {
        let face = self.masks[index].face;
        let [u, v] = SLICE_AXES[face.axis].map(|axis| glam::IVec3::AXES[axis]);
        let x = if face.normal().cross(v) == u { point.x } else { SIDE as f64 - point.x };
        DVec2::new(x, SIDE as f64 - point.y)
    }

    /// Closed pixels have the colour of the distance at which they closed, up to this share of the replay.
    pub(crate) fn picture(&self, replay: f32, range: [f32; 2]) -> RgbaImage {
        let colour = depth_colours(range);
        let reach = self.culled.replayed_reach(replay);
        let mut picture = RgbaImage::new(self.size().x, self.size().y);
        for (index, mask) in self.masks.iter().enumerate() {
            let [first, second] = [0.5, 1.5].map(|at| self.to_picture(index, DVec2::splat(at)).as_ivec2());
            // Neighbours mostly closed together, which spares a logarithm.
            let mut last_closed = None;
            let mut last_colour = UNOPENED_COLOUR;
            for pixel in (0..SIDE as u32).flat_map(|y| (0..SIDE as u32).map(move |x| UVec2::new(x, y))) {
                let closed = mask.closed_at(pixel);
                if closed != last_closed {
                    last_closed = closed;
                    last_colour = match closed {
                        Some(depth) if depth <= reach => colour(depth),
                        Some(_) => OPEN_COLOUR,
                        None => UNOPENED_COLOUR,
                    };
                }
                let at = (first + (second - first) * pixel.as_ivec2()).as_uvec2();
                picture.put_pixel(at.x, at.y, Rgba(last_colour));
            }
        }
        picture
    }
}
