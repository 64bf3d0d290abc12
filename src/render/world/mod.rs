//! A culled frame, from its own camera or from outside.
//!
//! All quads lie in one buffer and are pulled by the vertex shader, so a frame takes one indirect draw
//! for solid faces and one for blended ones. A buffer and a draw for each section was rejected: there
//! are thousands.

pub(crate) mod depth_picture;
mod meshes;
pub(crate) mod observer;
pub(crate) mod picture;

use std::time::{Duration, Instant};

use bytemuck::{Pod, Zeroable};
use glam::{DMat3, IVec3, Vec2, Vec3};
use wgpu::{BlendState, BufferUsages, CompareFunction};

pub use self::meshes::{MeshBuffer, Meshes};
use self::observer::{Marks, Observed};
use super::pass::{Binding, DepthTest, Pass, PassDescriptor};
use super::shaders::{Matrix3, ScreenRays, files, matrix3};
use super::target::Start;
use super::{Gpu, Target};
use crate::support::Result;
use crate::support::camera::Camera;
use crate::world::BlockPos;
use crate::world::cull::CulledView;

/// Each mark is one strip of triangles.
const BOX_VERTICES: u32 = 14;
const LINE_VERTICES: u32 = 4;
/// In blocks. A fog that is complete this far away shows nowhere.
const NO_FOG: f32 = 1e12;

/// Draws the sections that a cull passed.
pub struct WorldRenderer {
    gpu: Gpu,
    sky: Pass,
    solid: Pass,
    blended: Pass,
    boxes: Pass,
    /// Boxes that show through the blocks.
    flagged: Pass,
    lines: Pass,
}

/// `View` of `world_view.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct WorldUniforms {
    rays: ScreenRays,
    to_clip: Matrix3,
    eye_section: IVec3,
    fog_distance: f32,
    eye_in_section: Vec3,
    pixel_angle: f32,
    pixels: Vec2,
    padding: [f32; 2],
}

impl WorldRenderer {
    /// Starts to compile its passes, and returns at once.
    pub fn new(gpu: &Gpu) -> Self {
        let view_bindings = [Binding::uniform::<WorldUniforms>()];
        let block_bindings = [Binding::uniform::<WorldUniforms>(), Binding::Storage(wgpu::ShaderStages::VERTEX)];
        let own_depth: &[_] = if gpu.adapter.backend == wgpu::Backend::Gl { &["OWN_DEPTH"] } else { &[] };
        let blocks = |blend, cull_mode, writes_depth| {
            let primitive = wgpu::PrimitiveState { cull_mode, ..Default::default() };
            let depth = Some(DepthTest { compare: CompareFunction::Greater, writes: writes_depth });
            Pass::new(
                gpu,
                &PassDescriptor {
                    switches: own_depth,
                    primitive,
                    blend,
                    depth,
                    ..PassDescriptor::new(files::WORLD_BLOCKS, &block_bindings)
                },
            )
        };
        let marks = |switches, cull_mode, compare| {
            let descriptor = PassDescriptor {
                switches,
                instance_vectors: 3,
                primitive: wgpu::PrimitiveState { topology: Pass::STRIP, cull_mode, ..Default::default() },
                blend: Some(BlendState::ALPHA_BLENDING),
                depth: Some(DepthTest { compare, writes: false }),
                ..PassDescriptor::new(files::WORLD_MARKS, &view_bindings)
            };
            Pass::new(gpu, &descriptor)
        };
        // It lies at the farthest depth, 0, so it shows only where no block was drawn.
        let sky = PassDescriptor {
            depth: Some(DepthTest { compare: CompareFunction::GreaterEqual, writes: false }),
            ..PassDescriptor::new(files::WORLD_SKY, &view_bindings)
        };
        Self {
            gpu: gpu.clone(),
            sky: Pass::new(gpu, &sky),
            solid: blocks(None, Some(wgpu::Face::Back), true),
            // Water is seen from below too.
            blended: blocks(Some(BlendState::ALPHA_BLENDING), None, false),
            boxes: marks(own_depth, Some(wgpu::Face::Back), CompareFunction::Greater),
            flagged: marks(&[], Some(wgpu::Face::Back), CompareFunction::Always),
            lines: marks(&["LINES"], None, CompareFunction::Always),
        }
    }

    /// What the culling camera sees, drawing only what the culler passed.
    pub fn draw_camera(&self, culled: &CulledView, meshes: &Meshes, target: &Target) {
        // Fog hides where the drawn world ends, and a model that is drawn whole has no such edge.
        let fog_distance = if culled.is_whole { NO_FOG } else { (culled.settings.distance * 16) as f32 };
        self.draw(meshes, &culled.camera, fog_distance, &Marks::default(), target)
    }

    /// The same frame from `observer`, with what was culled marked.
    pub(crate) fn draw_observer(&self, observed: &Observed<'_>, meshes: &Meshes, observer: &Camera, target: &Target) {
        self.draw(meshes, observer, 0.0, &Marks::new(observed, observer.eye), target)
    }

    /// The least time that the camera's picture takes until the GPU is done.
    pub fn time_camera(&self, culled: &CulledView, meshes: &Meshes, target: &Target) -> Result<Duration> {
        const DRAWINGS: usize = 5;
        let mut least = Duration::MAX;
        for _ in 0..DRAWINGS {
            // The window draws on the same queue, and its frames must not be counted.
            self.gpu.wait()?;
            let start = Instant::now();
            self.draw_camera(culled, meshes, target);
            self.gpu.wait()?;
            least = least.min(start.elapsed());
        }
        Ok(least)
    }

    fn draw(&self, meshes: &Meshes, camera: &Camera, fog_distance: f32, marks: &Marks, target: &Target) {
        let gpu = &self.gpu;
        let eye_section = BlockPos::containing(camera.eye).section();
        let uniforms = gpu.uniform(
            "world view",
            WorldUniforms {
                rays: ScreenRays::from_camera(camera, DMat3::IDENTITY),
                to_clip: matrix3(camera.offset_to_clip()),
                eye_section: eye_section.0,
                fog_distance,
                eye_in_section: (camera.eye - eye_section.corner().0.as_dvec3()).as_vec3(),
                pixel_angle: (2.0 * camera.half_extent().y / f64::from(target.size.y)) as f32,
                pixels: target.size.as_vec2(),
                padding: [0.0; 2],
            },
        );
        target.draw(gpu, "world", Start::ClearedWithDepth, |recording| {
            meshes.draw(gpu, recording, &self.solid, &uniforms, &meshes.solid);
            self.sky.bind(gpu, recording, &[&uniforms]);
            recording.draw(0..3, 0..1);
            meshes.draw(gpu, recording, &self.blended, &uniforms, &meshes.blended);
            for (pass, marks, vertices) in [
                (&self.boxes, &marks.boxes, BOX_VERTICES),
                (&self.flagged, &marks.flagged, BOX_VERTICES),
                (&self.lines, &marks.lines, LINE_VERTICES),
            ] {
                if !marks.is_empty() {
                    pass.bind(gpu, recording, &[&uniforms]);
                    recording.set_vertex_buffer(0, gpu.buffer("observer marks", BufferUsages::VERTEX, marks).slice(..));
                    recording.draw(0..vertices, 0..marks.len() as u32);
                }
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shaders_structs_are_as_large_as_ours() {
        for shader in [files::WORLD_SKY, files::WORLD_BLOCKS, files::WORLD_MARKS] {
            assert_eq!(shader.bytes_at(0), size_of::<WorldUniforms>(), "{}", shader.file);
        }
        assert_eq!(files::WORLD_BLOCKS.bytes_at(1) as u64, meshes::QUAD_BYTES);
    }
}
