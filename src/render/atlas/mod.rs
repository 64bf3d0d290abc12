//! A page at a forced LOD, sampled by the GPU itself, with each frame's reach or bleed over it.
//!
//! The heatmap filters the measurement's own values. Working bleed out in the shader was rejected: a
//! pixel would read a thousand base texels at LOD 4.

mod borders;
pub mod scene;
mod settings;
mod textures;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
pub use settings::{AtlasView, AtlasViewSettings};
pub use textures::{HeatBuffers, PageTexture};

use super::pass::{Binding, Pass, PassDescriptor};
use super::shaders::files;
use super::target::Start;
use super::{Gpu, Target, colour_map};
use crate::atlas::TexelRect;
use crate::atlas::sampling::footprint::Footprint;
use crate::atlas::sampling::settings::{Filter, Sampling};
use crate::support::camera::FlatView;

/// Draws a page flat, with its heatmaps.
pub struct AtlasRenderer {
    gpu: Gpu,
    page_pass: Pass,
    heat_pass: Pass,
    border_pass: Pass,
    colour_map: wgpu::TextureView,
}

/// `View` of `atlas_view.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ViewUniforms {
    centre: Vec2,
    half_extent: Vec2,
    page_size: Vec2,
    texels_per_pixel: f32,
    lod: f32,
    solo: [f32; 4],
    heat_scale: Vec2,
    halo_scale: f32,
    wipe: f32,
    block_pitch: Vec2,
    outline_opacity: f32,
    last_measured_lod: u32,
    is_premultiplied: u32,
    is_opaque: u32,
    is_srgb: u32,
    is_nearest: u32,
}

impl AtlasRenderer {
    /// Starts to compile its passes, and returns at once.
    pub fn new(gpu: &Gpu) -> Self {
        let storage = Binding::Storage(wgpu::ShaderStages::FRAGMENT);
        let heat_bindings = [Binding::uniform::<ViewUniforms>(), Binding::Texture2d, storage, storage];
        let page_bindings = [storage, Binding::Texture2d, Binding::Texture2d, Binding::Sampler, Binding::Texture2d];
        let heat = PassDescriptor {
            instance_vectors: 1,
            primitive: wgpu::PrimitiveState { topology: Pass::STRIP, ..Default::default() },
            blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            ..PassDescriptor::new(files::ATLAS_HEAT, &heat_bindings)
        };
        let border_bindings = &heat_bindings[..2];
        let border =
            PassDescriptor { shader: files::ATLAS_BORDER, bindings: border_bindings, instance_vectors: 2, ..heat };
        Self {
            gpu: gpu.clone(),
            page_pass: Pass::new(gpu, &PassDescriptor::new(files::ATLAS_PAGE, &page_bindings)),
            heat_pass: Pass::new(gpu, &heat),
            border_pass: Pass::new(gpu, &border),
            colour_map: colour_map::HEAT.upload(gpu),
        }
    }

    /// Draws the part of a page that `view` says. `companion` is what [`PageTexture::companion`] gives for the view.
    pub fn draw(
        &self,
        page: &PageTexture,
        companion: Option<&PageTexture>,
        heat: &HeatBuffers,
        settings: &AtlasViewSettings,
        view: FlatView,
        target: &Target,
    ) {
        let gpu = &self.gpu;
        let reference = companion.unwrap_or(page);
        let page = if settings.view == AtlasView::Neighbours { reference } else { page };
        // 1 in the view that is chosen, and 0 in the others.
        let weight = |wanted: AtlasView| f32::from(settings.view == wanted);
        let lod = page.sampling.filter.snap(settings.lod);
        let level_size =
            Footprint::new(TexelRect::sized(glam::UVec2::ZERO, page.size), page.size, lod as u32).level_size;
        let uniforms = gpu.buffer(
            "atlas view",
            wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::STORAGE,
            &[ViewUniforms {
                centre: view.centre.as_vec2(),
                half_extent: (target.size.as_dvec2() / 2.0 / view.zoom).as_vec2(),
                page_size: page.size.as_vec2(),
                texels_per_pixel: view.zoom.recip() as f32,
                lod,
                solo: [AtlasView::Red, AtlasView::Green, AtlasView::Blue, AtlasView::Alpha].map(weight),
                heat_scale: Vec2::new(weight(AtlasView::Reach), weight(AtlasView::Bleed)) / settings.range,
                halo_scale: weight(AtlasView::Halo) * f32::from(!page.holds_data) / settings.range,
                wipe: weight(AtlasView::Compression) * settings.wipe * target.size.x as f32,
                block_pitch: f32::from(settings.blocks) * (page.block * page.size).as_vec2() / level_size.as_vec2(),
                outline_opacity: if settings.outlines { 0.22 } else { 0.0 },
                last_measured_lod: heat.last_lod,
                is_premultiplied: page.is_premultiplied.into(),
                is_opaque: page.is_opaque.into(),
                is_srgb: page.is_srgb.into(),
                is_nearest: (page.sampling.filter == Filter::Nearest).into(),
            }],
        );
        let sampler = textures::sampler(gpu, Sampling { anisotropy: 1, ..page.sampling });
        target.draw(gpu, "atlas page", Start::Cleared, |recording| {
            self.page_pass.bind(gpu, recording, &[&uniforms, &page.view, &reference.view, &sampler, &self.colour_map]);
            recording.draw(0..3, 0..1);
            self.heat_pass.bind(gpu, recording, &[&uniforms, &self.colour_map, &heat.rings, &heat.values]);
            recording.set_vertex_buffer(0, heat.rects.slice(..));
            recording.draw(0..4, 0..heat.count);
            if let Some(lines) = heat.borders.get(lod.round() as usize).or(heat.borders.last()) {
                self.border_pass.bind(gpu, recording, &[&uniforms, &self.colour_map]);
                recording.set_vertex_buffer(0, lines.buffer.slice(..));
                recording.draw(0..4, 0..lines.count);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shaders_structs_are_as_large_as_ours() {
        for shader in [files::ATLAS_PAGE, files::ATLAS_HEAT] {
            assert_eq!(shader.bytes_at(0), size_of::<ViewUniforms>(), "{}", shader.file);
        }
        assert_eq!(files::ATLAS_HEAT.bytes_at(2), size_of::<textures::RingHeader>());
    }
}
