//! What is recorded of a mask while it is being looked at: the distance at which each pixel closed.

use std::ops::Range;

use glam::{DVec2, DVec3, UVec2};

use super::open_mask::{HALF, OpenMask, Pixels, Row, SIDE};
use crate::support::bits::set_bits;
use crate::support::camera::Camera;
use crate::world::SectionPos;
use crate::world::blocks::face::Face;
use crate::world::cull::outline::DepthBuffer;
use crate::world::cull::{CullStage, CullTrace, Witness};
use crate::world::store::slices::SLICE_AXES;

/// Of the depth buffer that the masks are shown as: about as fine as they are.
const REPROJECTED: UVec2 = UVec2::new(256, 128);

#[derive(Debug)]
pub(crate) struct FaceTrace {
    pub face: Face,
    /// Row by row: 0 outside the frustum, and infinite while open.
    closed_at: Vec<f32>,
    open: Vec<Row>,
}

impl FaceTrace {
    fn new(face: Face, mask: &OpenMask) -> Self {
        let mut closed_at = vec![0.0; SIDE * SIDE];
        for (depths, row) in closed_at.chunks_mut(SIDE).zip(&mask.rows) {
            set_depths(depths, row.0, f32::INFINITY);
        }
        Self { face, closed_at, open: mask.rows.to_vec() }
    }

    fn record(&mut self, mask: &OpenMask, rows: Range<usize>, depth: f64) {
        for y in rows {
            let before = std::mem::replace(&mut self.open[y], mask.rows[y]);
            let closed = std::array::from_fn(|word| before.0[word] & !mask.rows[y].0[word]);
            set_depths(&mut self.closed_at[y * SIDE..][..SIDE], closed, depth as f32);
        }
    }

    /// How far along the face's axis a pixel closed: infinite if it never did, `None` outside the frustum.
    pub(crate) fn closed_at(&self, pixel: UVec2) -> Option<f32> {
        Some(self.closed_at[pixel.y as usize * SIDE + pixel.x as usize]).filter(|depth| *depth > 0.0)
    }

    /// Where an offset from the eye falls on the mask, in pixels. What is behind the eye falls far off it.
    pub(crate) fn project(&self, offset: DVec3) -> DVec2 {
        let [u, v] = SLICE_AXES[self.face.axis];
        (DVec2::new(offset[u], offset[v]) / offset.dot(self.face.normal().as_dvec3()).max(1e-9) + 1.0) * HALF
    }
}

fn set_depths(depths: &mut [f32], pixels: [u64; 4], depth: f32) {
    for (depths, word) in depths.chunks_mut(64).zip(pixels) {
        if word == u64::MAX {
            depths.fill(depth);
        } else {
            for x in set_bits(word) {
                depths[x] = depth;
            }
        }
    }
}

/// Starts on a mask that the frustum has just opened.
#[cold]
pub(super) fn begin(trace: &mut CullTrace, face: Face, mask: &OpenMask) {
    trace.faces.push(FaceTrace::new(face, mask));
    trace.skip();
}

/// Notes which pixels of these rows have just closed.
#[cold]
pub(super) fn record(trace: &mut CullTrace, mask: &OpenMask, rows: Range<usize>, depth: f64) {
    trace.count_lap(CullStage::Occluders);
    if let Some(face) = trace.faces.last_mut() {
        face.record(mask, rows, depth);
    }
    trace.skip();
}

/// Notes one of `pixels` that is open, as the one through which a section shows.
#[cold]
pub(super) fn witness(trace: &mut CullTrace, section: SectionPos, face: Face, mask: &OpenMask, pixels: Pixels) {
    let [left, bottom, right, top] = pixels.sides();
    let mut from_the_top = (bottom..top).rev().flat_map(|y| (left..right).map(move |x| (x, y)));
    if let Some((x, y)) = from_the_top.find(|(x, y)| mask.rows[*y].has(*x)) {
        let pixel = UVec2::new(x as u32, y as u32);
        trace.witnesses.insert(section, Witness { face: Some(face), pixel, direction: direction(face, pixel) });
    }
}

/// From the eye through a pixel's centre, to a depth of 1 along the face's axis.
pub(crate) fn direction(face: Face, pixel: UVec2) -> DVec3 {
    let across = (pixel.as_dvec2() + 0.5) / HALF - 1.0;
    let [u, v] = SLICE_AXES[face.axis];
    face.normal().as_dvec3() + DVec3::AXES[u] * across.x + DVec3::AXES[v] * across.y
}

/// The masks as linear view depth from the camera, counting only what closed within `reach` blocks.
pub(crate) fn reproject(faces: &[FaceTrace], camera: &Camera, reach: f32) -> DepthBuffer {
    let right = camera.ray(DVec2::X) - camera.forward;
    let up = camera.ray(DVec2::Y) - camera.forward;
    DepthBuffer::from_fn(REPROJECTED, |pixel| {
        let screen = DepthBuffer::screen_point(REPROJECTED, pixel);
        let ray = camera.forward + right * screen.x + up * screen.y;
        let axis = ray.abs().max_position();
        let face = faces.iter().find(|trace| trace.face == Face { axis, is_positive: ray[axis] > 0.0 });
        let closed =
            face.and_then(|face| face.closed_at(face.project(ray).as_uvec2().min(UVec2::splat(SIDE as u32 - 1))));
        closed.filter(|depth| *depth <= reach).map_or(f32::INFINITY, |depth| depth / ray[axis].abs() as f32)
    })
}
