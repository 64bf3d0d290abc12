//! A page at a forced LOD, sampled by the GPU itself, with each frame's reach or bleed over it.
//!
//! The heatmap filters the measurement's own values. Working bleed out in the shader was rejected: a
//! pixel would read a thousand base texels at LOD 4.

mod settings;
pub mod shaders;
mod textures;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
pub use settings::{AtlasView, AtlasViewSettings};
pub use textures::{FrameBuffers, PageTexture};

use super::pass::{Binding, Pass, PassDescriptor};
use super::target::Start;
use super::{Gpu, Target, colour_map};
use crate::support::camera::FlatView;

pub struct AtlasRenderer {
    gpu: Gpu,
    page_pass: Pass,
    heat_pass: Pass,
    colour_map: wgpu::TextureView,
    sampler: wgpu::Sampler,
}

/// `View` of `atlas_view.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Uniforms {
    centre: Vec2,
    half_extent: Vec2,
    page_size: Vec2,
    texels_per_pixel: f32,
    lod: f32,
    solo: [f32; 4],
    heat_scale: Vec2,
    last_measured_lod: u32,
    is_premultiplied: u32,
    is_neighbour_test: u32,
    outline_opacity: f32,
    padding: [f32; 2],
}

impl AtlasRenderer {
    pub fn new(gpu: &Gpu) -> Self {
        let storage = Binding::Storage(wgpu::ShaderStages::FRAGMENT);
        let heat_bindings = [Binding::Uniform, Binding::Texture2d, storage, storage];
        let heat = PassDescriptor {
            instance_vectors: 1,
            primitive: wgpu::PrimitiveState { topology: Pass::STRIP, ..Default::default() },
            blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            ..PassDescriptor::new(shaders::HEAT, &heat_bindings)
        };
        Self {
            gpu: gpu.clone(),
            page_pass: Pass::new(
                gpu,
                &PassDescriptor::new(shaders::PAGE, &[Binding::Uniform, Binding::Texture2d, Binding::Sampler]),
            ),
            heat_pass: Pass::new(gpu, &heat),
            colour_map: colour_map::HEAT.upload(gpu),
            sampler: gpu.trilinear_sampler(),
        }
    }

    /// For the neighbour test, `page` is the test image.
    pub fn draw(
        &self,
        page: &PageTexture,
        frames: &FrameBuffers,
        settings: &AtlasViewSettings,
        view: FlatView,
        target: &Target,
    ) {
        let gpu = &self.gpu;
        let is = |wanted: AtlasView| f32::from(settings.view == wanted);
        let uniforms = gpu.uniform(Uniforms {
            centre: view.centre.as_vec2(),
            half_extent: (target.size.as_dvec2() / 2.0 / view.zoom).as_vec2(),
            page_size: page.size.as_vec2(),
            texels_per_pixel: view.zoom.recip() as f32,
            lod: settings.lod,
            solo: [AtlasView::Red, AtlasView::Green, AtlasView::Blue, AtlasView::Alpha].map(is),
            heat_scale: Vec2::new(is(AtlasView::Reach), is(AtlasView::Bleed)) / settings.range,
            last_measured_lod: frames.last_lod,
            is_premultiplied: page.is_premultiplied.into(),
            is_neighbour_test: (settings.view == AtlasView::Neighbours).into(),
            outline_opacity: if settings.outlines { 0.22 } else { 0.0 },
            padding: [0.0; 2],
        });
        target.draw(gpu, Start::Cleared, |recording| {
            self.page_pass.bind(gpu, recording, &[&uniforms, &page.view, &self.sampler]);
            recording.draw(0..3, 0..1);
            self.heat_pass.bind(gpu, recording, &[&uniforms, &self.colour_map, &frames.rings, &frames.values]);
            recording.set_vertex_buffer(0, frames.rects.slice(..));
            recording.draw(0..4, 0..frames.count);
        });
    }
}
