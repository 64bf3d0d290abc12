//! A pipeline with its one bind group, described in a few lines.

use std::borrow::Cow;

use super::shaders::Shader;
use super::{Gpu, Target};

/// The kind of resource at a binding. Bindings are numbered in the order given.
#[derive(Clone, Copy)]
pub enum Binding {
    Uniform,
    Storage(wgpu::ShaderStages),
    Texture2d,
    Texture3d,
    /// Read only with `textureLoad`, so any float format will do.
    Unfiltered3d,
    PageTable,
    Sampler,
}

pub struct PassDescriptor<'a> {
    pub shader: Shader,
    pub switches: &'a [&'a str],
    pub bindings: &'a [Binding],
    /// How many `vec4f` each instance has.
    pub instance_vectors: u32,
    pub primitive: wgpu::PrimitiveState,
    pub blend: Option<wgpu::BlendState>,
    /// For a target with a depth buffer: the test, and whether to write.
    pub depth: Option<(wgpu::CompareFunction, bool)>,
    pub format: wgpu::TextureFormat,
}

impl<'a> PassDescriptor<'a> {
    /// Opaque triangles, with no depth buffer and no vertex data.
    pub fn new(shader: Shader, bindings: &'a [Binding]) -> Self {
        let primitive = wgpu::PrimitiveState::default();
        Self {
            shader,
            switches: &[],
            bindings,
            instance_vectors: 0,
            primitive,
            blend: None,
            depth: None,
            format: Target::FORMAT,
        }
    }
}

pub struct Pass {
    pipeline: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
}

impl Pass {
    pub const STRIP: wgpu::PrimitiveTopology = wgpu::PrimitiveTopology::TriangleStrip;

    /// # Panics
    /// If the shader doesn't compile, which a test rules out for every variant.
    pub fn new(gpu: &Gpu, descriptor: &PassDescriptor<'_>) -> Self {
        let (device, label) = (&gpu.device, Some(descriptor.shader.file));
        let composed = descriptor.shader.compose(descriptor.switches).unwrap_or_else(|error| panic!("{error}"));
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label,
            source: wgpu::ShaderSource::Naga(Cow::Owned(composed)),
        });
        let entries: Vec<_> =
            descriptor.bindings.iter().zip(0..).map(|(binding, number)| binding.layout_entry(number)).collect();
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
        let pipeline_layout =
            wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &[Some(&layout)], immediate_size: 0 };

        let format = wgpu::VertexFormat::Float32x4;
        let attribute = |index: u32| wgpu::VertexAttribute {
            format,
            offset: u64::from(index) * format.size(),
            shader_location: index,
        };
        let attributes: Vec<_> = (0..descriptor.instance_vectors).map(attribute).collect();
        let array_stride = attributes.len() as u64 * format.size();
        let instances = [Some(wgpu::VertexBufferLayout {
            array_stride,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &attributes,
        })];
        let buffers = if attributes.is_empty() { &[][..] } else { &instances };
        let target = wgpu::ColorTargetState {
            format: descriptor.format,
            blend: descriptor.blend,
            write_mask: wgpu::ColorWrites::ALL,
        };
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&device.create_pipeline_layout(&pipeline_layout)),
            vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(target)],
            }),
            primitive: descriptor.primitive,
            depth_stencil: descriptor.depth.map(|(compare, writes)| wgpu::DepthStencilState {
                format: Target::DEPTH_FORMAT,
                depth_write_enabled: Some(writes),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Self { pipeline, layout }
    }

    /// Makes this the pass that draws next. `resources` go with its bindings, in order.
    pub fn bind(&self, gpu: &Gpu, recording: &mut wgpu::RenderPass<'_>, resources: &[&dyn Resource]) {
        let entries: Vec<_> = resources
            .iter()
            .zip(0..)
            .map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource: resource.binding() })
            .collect();
        recording.set_pipeline(&self.pipeline);
        recording.set_bind_group(
            0,
            &gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &self.layout,
                entries: &entries,
            }),
            &[],
        );
    }
}

impl Binding {
    fn layout_entry(self, binding: u32) -> wgpu::BindGroupLayoutEntry {
        use wgpu::{BindingType, ShaderStages, TextureSampleType, TextureViewDimension};
        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let texture =
            |sample_type, view_dimension| BindingType::Texture { sample_type, view_dimension, multisampled: false };
        let float = TextureSampleType::Float { filterable: true };
        let (visibility, ty) = match self {
            Self::Uniform => (ShaderStages::VERTEX_FRAGMENT, buffer(wgpu::BufferBindingType::Uniform)),
            Self::Storage(stages) => (stages, buffer(wgpu::BufferBindingType::Storage { read_only: true })),
            Self::Texture2d => (ShaderStages::FRAGMENT, texture(float, TextureViewDimension::D2)),
            Self::Texture3d => (ShaderStages::FRAGMENT, texture(float, TextureViewDimension::D3)),
            Self::Unfiltered3d => (
                ShaderStages::FRAGMENT,
                texture(TextureSampleType::Float { filterable: false }, TextureViewDimension::D3),
            ),
            Self::PageTable => (ShaderStages::FRAGMENT, texture(TextureSampleType::Uint, TextureViewDimension::D3)),
            Self::Sampler => (ShaderStages::FRAGMENT, BindingType::Sampler(wgpu::SamplerBindingType::Filtering)),
        };
        wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
    }
}

pub trait Resource {
    fn binding(&self) -> wgpu::BindingResource<'_>;
}

impl Resource for wgpu::Buffer {
    fn binding(&self) -> wgpu::BindingResource<'_> {
        self.as_entire_binding()
    }
}

impl Resource for wgpu::TextureView {
    fn binding(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::TextureView(self)
    }
}

impl Resource for wgpu::Sampler {
    fn binding(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::Sampler(self)
    }
}
