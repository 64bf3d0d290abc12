//! A pipeline with its one bind group, described in a few lines.
//!
//! Composing a shader and making its pipeline takes longer than a frame may, so each pass is compiled on
//! a thread of its own. Compiling every variant at start-up was rejected: the raymarch alone has 256.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};
use std::thread::{self, JoinHandle};

use super::shaders::Shader;
use super::{Gpu, Target};

/// The kind of resource at a binding. Bindings are numbered in the order given.
#[derive(Clone, Copy)]
pub(crate) enum Binding {
    /// Made by [`Binding::uniform`].
    Uniform {
        /// The size of the Rust struct.
        bytes: u64,
    },
    /// A read-only buffer, for these stages.
    Storage(wgpu::ShaderStages),
    /// Floats that can be filtered.
    Texture2d,
    /// Floats that can be filtered.
    Texture3d,
    /// Read only with `textureLoad`, so any float format will do.
    Unfiltered3d,
    /// A 3D texture of unsigned integers.
    PageTable,
    /// One that filters.
    Sampler,
}

/// All that a [`Pass`] is made from.
pub(crate) struct PassDescriptor<'a> {
    /// With one vertex and one fragment stage.
    pub shader: Shader,
    /// Those of the shader's switches that are on.
    pub switches: &'a [&'static str],
    /// Those of group 0.
    pub bindings: &'a [Binding],
    /// How many `vec4f` each instance has.
    pub instance_vectors: u32,
    /// The topology, and which faces are culled.
    pub primitive: wgpu::PrimitiveState,
    /// `None` overwrites the target.
    pub blend: Option<wgpu::BlendState>,
    /// For a target with a depth buffer.
    pub depth: Option<DepthTest>,
    /// The target's.
    pub format: wgpu::TextureFormat,
}

/// How a pass uses the depth buffer.
#[derive(Clone, Copy)]
pub(crate) struct DepthTest {
    /// A pixel is drawn if its depth compares so with the buffer's. Nearer is greater.
    pub compare: wgpu::CompareFunction,
    /// Whether a drawn pixel's depth goes into the buffer.
    pub writes: bool,
}

impl<'a> PassDescriptor<'a> {
    /// Opaque triangles, with no depth buffer and no vertex data.
    pub(crate) fn new(shader: Shader, bindings: &'a [Binding]) -> Self {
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

/// A pipeline, which is compiled in the background.
pub(crate) struct Pass {
    compiled: Arc<LazyLock<Compiled, Box<dyn FnOnce() -> Compiled + Send>>>,
    compiler: Option<JoinHandle<()>>,
}

impl Pass {
    pub(crate) const STRIP: wgpu::PrimitiveTopology = wgpu::PrimitiveTopology::TriangleStrip;

    /// Returns at once. [`Gpu::is_compiling`] holds until the pass is ready.
    pub(crate) fn new(gpu: &Gpu, descriptor: &PassDescriptor<'_>) -> Self {
        let switches = descriptor.switches.to_vec();
        let bindings = descriptor.bindings.to_vec();
        let rest = PassDescriptor { switches: &[], bindings: &[], ..*descriptor };
        let device = gpu.device.clone();
        let compiling = gpu.begin_compiling();
        let compile: Box<dyn FnOnce() -> Compiled + Send> = Box::new(move || {
            Compiled::new(&device, &PassDescriptor { switches: &switches, bindings: &bindings, ..rest })
        });
        let compiled = Arc::new(LazyLock::new(compile));
        let shared = Arc::clone(&compiled);
        let compiler = thread::spawn(move || {
            LazyLock::force(&shared);
            drop(compiling);
        });
        Self { compiled, compiler: Some(compiler) }
    }

    /// Makes this the pass that draws next, once it is ready. `resources` go with its bindings, in order.
    ///
    /// # Panics
    /// If the shader doesn't compile, which a test rules out.
    pub(crate) fn bind(&self, gpu: &Gpu, recording: &mut wgpu::RenderPass<'_>, resources: &[&dyn Resource]) {
        let Compiled { label, pipeline, layout } = &**self.compiled;
        let entries: Vec<_> = resources
            .iter()
            .zip(0..)
            .map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource: resource.binding() })
            .collect();
        let group =
            gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &entries });
        recording.set_pipeline(pipeline);
        recording.set_bind_group(0, &group, &[]);
    }
}

/// The program must not end while a thread is inside the driver.
impl Drop for Pass {
    fn drop(&mut self) {
        if let Some(compiler) = self.compiler.take() {
            // A panic there has been reported already.
            let _ = compiler.join();
        }
    }
}

struct Compiled {
    /// The shader's file and the switches that are on.
    label: String,
    pipeline: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
}

impl Compiled {
    fn new(device: &wgpu::Device, descriptor: &PassDescriptor<'_>) -> Self {
        let name = [&[descriptor.shader.file], descriptor.switches].concat().join(" ");
        let label = Some(name.as_str());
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
            depth_stencil: descriptor.depth.map(|DepthTest { compare, writes }| wgpu::DepthStencilState {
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
        log::debug!("compiled {name}");
        Self { label: name, pipeline, layout }
    }
}

impl Binding {
    /// A uniform buffer that holds a `T`. wgpu refuses the pipeline if the shader's struct is larger.
    pub(crate) const fn uniform<T: bytemuck::Pod>() -> Self {
        Self::Uniform { bytes: size_of::<T>() as u64 }
    }

    fn layout_entry(self, binding: u32) -> wgpu::BindGroupLayoutEntry {
        use wgpu::{BindingType, ShaderStages, TextureSampleType, TextureViewDimension};
        let buffer = |ty, min_binding_size| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size };
        let texture =
            |sample_type, view_dimension| BindingType::Texture { sample_type, view_dimension, multisampled: false };
        let float = TextureSampleType::Float { filterable: true };
        let (visibility, ty) = match self {
            Self::Uniform { bytes } => {
                (ShaderStages::VERTEX_FRAGMENT, buffer(wgpu::BufferBindingType::Uniform, wgpu::BufferSize::new(bytes)))
            }
            Self::Storage(stages) => (stages, buffer(wgpu::BufferBindingType::Storage { read_only: true }, None)),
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

/// What can be bound: a buffer, a texture's view or a sampler.
pub(crate) trait Resource {
    /// The whole of it.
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
