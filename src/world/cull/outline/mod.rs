//! The method published for Block Game (enikofox.com): opaque cubes are not rasterised but filled row
//! by row within their outlines, at their farthest depth, into a small depth buffer. A section is
//! visible if its nearest depth isn't behind the buffer at some pixel that it touches.
//!
//! Sections go front to back, each tested and then drawn. Whatever can hide a section comes before it,
//! and a hidden section's cubes, which are most of them, are never projected.

mod depth_buffer;
mod projection;

use fearless_simd::{Level, dispatch};
use glam::Vec3;

pub use self::depth_buffer::DepthBuffer;
use self::projection::{Coverage, Projection};
use super::frustum::{self, Frustum, MARGIN};
use super::{Culler, Outcome, OutlineSettings, Scene, Shrink};
use crate::world::BlockPos;
use crate::world::chunk::Chunk;
use crate::world::occluders::LEVELS;

pub struct OutlineCuller(pub OutlineSettings);

impl Culler for OutlineCuller {
    fn cull(&self, scene: &Scene<'_>) -> Outcome {
        let mut pass = Pass {
            settings: self.0,
            scene,
            frustum: Frustum::of(scene.camera),
            projection: Projection::new(scene.camera, self.0.buffer),
            buffer: DepthBuffer::new(self.0.buffer),
            occluders: [0; LEVELS],
        };
        let (mut drawn, simd) = (Vec::new(), Level::new());
        for chunk in frustum::candidates(scene) {
            if dispatch!(simd, _simd => pass.visit(chunk)) {
                drawn.push(chunk.position);
            }
        }
        Outcome { drawn, depth: Some(pass.buffer), occluders: pass.occluders }
    }
}

struct Pass<'a> {
    settings: OutlineSettings,
    scene: &'a Scene<'a>,
    frustum: Frustum,
    projection: Projection,
    buffer: DepthBuffer,
    occluders: [usize; LEVELS],
}

impl Pass<'_> {
    /// Tests a section and, if it is visible, draws its occluders.
    #[inline(always)]
    fn visit(&mut self, chunk: &Chunk) -> bool {
        let is_visible = self.is_visible(chunk);
        if is_visible {
            self.draw_occluders(chunk);
        }
        is_visible
    }

    #[inline(always)]
    fn is_visible(&self, chunk: &Chunk) -> bool {
        let [min, max] = chunk.bounds_from(self.scene.camera.eye);
        let outline = self.projection.outline([min - MARGIN, max + MARGIN], Coverage::Touched);
        outline.crosses_near_plane() || outline.any_span(|row, span| self.buffer.any_beyond(row, span, outline.nearest))
    }

    #[inline(always)]
    fn draw_occluders(&mut self, chunk: &Chunk) {
        let (eye, settings) = (self.scene.camera.eye, self.settings);
        let coverage = match settings.shrink {
            Shrink::Exact => Coverage::Whole,
            Shrink::Published => Coverage::CentreLessOnePixel,
            Shrink::None => Coverage::Centre,
        };
        let corner = chunk.corner_from(eye);
        let sections_away = chunk.position.0.chebyshev_distance(BlockPos::containing(eye).section().0);
        let radii = [settings.radius_1.div_ceil(16), settings.radius_2, settings.radius_4, u32::MAX, u32::MAX];
        for level in (0..LEVELS).filter(|level| sections_away <= radii[*level]) {
            let side = Vec3::splat((1 << level) as f32);
            for cube in chunk.occluders.level(level) {
                let min = corner + cube.as_vec3();
                let is_in_range = level > 0 || (min + 0.5).length_squared() <= settings.radius_1.pow(2) as f32;
                if is_in_range && self.frustum.touches([min, min + side]) {
                    let outline = self.projection.outline([min, min + side], coverage);
                    outline.any_span(|row, span| {
                        self.buffer.fill(row, span, outline.farthest);
                        false
                    });
                    self.occluders[level] += 1;
                }
            }
        }
    }
}
