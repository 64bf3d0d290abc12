//! The device, and uploading to it.

use std::sync::{Arc, Mutex, PoisonError};

use glam::UVec3;

use super::loss::Loss;
use crate::support::Result;
use crate::support::error::invalid;

pub const NO_ADAPTER: &str = "no graphics adapter was found. Install your GPU's driver, or a software one (on Debian and Ubuntu: \
    apt install mesa-vulkan-drivers). The info, check and cull commands work without one";

/// A larger texture goes up in pieces, each waited for. A staging buffer of its whole size would double its
/// memory, and be freed in the midst of some frame.
const UPLOAD_PIECE_BYTES: usize = 8 << 20;

#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub adapter: wgpu::AdapterInfo,
    pub loss: Loss,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    /// The first error since the last [`Gpu::check`]. wgpu would panic on it otherwise.
    error: Mutex<Option<String>>,
    /// Each pass holds a clone of this while it is compiled.
    compiling: Arc<()>,
}

impl Gpu {
    /// Asks for all that the adapter can do, since the default limits are far below real volumes.
    pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        wgpu::DeviceDescriptor {
            label: Some("seamscope"),
            required_features: adapter.features() & wgpu::Features::FLOAT32_FILTERABLE,
            required_limits: adapter.limits(),
            // Small blocks: freeing a large one would cost a whole frame.
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        }
    }

    /// A device of its own, which needs no display.
    pub fn headless() -> Result<Self> {
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let adapter_among = |backends: wgpu::Backends| {
            let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
            descriptor.backends &= backends;
            let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
            pollster::block_on(wgpu::Instance::new(descriptor).request_adapter(&options))
        };
        // Merely starting GL takes a tenth of a small render's time.
        let adapter = adapter_among(wgpu::Backends::PRIMARY).or_else(|_| adapter_among(wgpu::Backends::SECONDARY));
        let adapter = adapter.map_err(|_| invalid!("{NO_ADAPTER}"))?;
        let opened = pollster::block_on(adapter.request_device(&Self::device_descriptor(&adapter)));
        let (device, queue) = opened.map_err(|error| invalid!("{} can't be used: {error}", adapter.get_info().name))?;
        Ok(Self::new(&adapter, device, queue))
    }

    pub fn new(adapter: &wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let shared = Arc::<Shared>::default();
        let reported = Arc::clone(&shared);
        device.on_uncaptured_error(Arc::new(move |error| {
            reported.error.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(|| error.to_string());
        }));
        Self { loss: Loss::of(&device), device, queue, adapter: adapter.get_info(), shared }
    }

    /// Fails if the device is lost, or has reported an error since the last call.
    pub fn check(&self) -> Result<()> {
        self.loss.check()?;
        let error = self.shared.error.lock().unwrap_or_else(PoisonError::into_inner).take();
        error.map_or(Ok(()), |error| Err(invalid!("{} failed: {error}", self.adapter.name)))
    }

    /// Blocks until all submitted work is done.
    pub fn wait(&self) -> Result<()> {
        self.poll(wgpu::PollType::wait_indefinitely()).and_then(|()| self.check())
    }

    /// Asks the device, without waiting for it.
    pub fn is_lost(&self) -> bool {
        let _ = self.poll(wgpu::PollType::Poll);
        self.loss.check().is_err()
    }

    fn poll(&self, how: wgpu::PollType) -> Result<()> {
        let polled = self.loss.guard(|| self.device.poll(how))?;
        polled.map(drop).map_err(|error| invalid!("{} stopped answering: {error}", self.adapter.name))
    }

    /// Whether a drawing might have to wait for a [`super::pass::Pass`].
    pub fn is_compiling(&self) -> bool {
        Arc::strong_count(&self.shared.compiling) > 1
    }

    /// [`Self::is_compiling`] holds until this is dropped.
    pub(super) fn begin_compiling(&self) -> Arc<()> {
        Arc::clone(&self.shared.compiling)
    }

    pub fn buffer<T: bytemuck::Pod>(&self, label: &str, usage: wgpu::BufferUsages, items: &[T]) -> wgpu::Buffer {
        let contents: &[u8] = bytemuck::cast_slice(items);
        // An empty buffer can't be bound.
        let size = (contents.len().max(size_of::<T>()) as u64).next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: true,
        });
        // Where this fails, `check` has the cause; wgpu's `create_buffer_init` would panic.
        if let Ok(mut mapped) = buffer.get_mapped_range_mut(..) {
            mapped.slice(..contents.len()).copy_from_slice(contents);
        }
        buffer.unmap();
        buffer
    }

    pub fn uniform(&self, label: &str, value: impl bytemuck::Pod) -> wgpu::Buffer {
        self.buffer(label, wgpu::BufferUsages::UNIFORM, &[value])
    }

    /// A texture to sample, from the tightly packed texels of each mip.
    pub fn texture(
        &self,
        label: &str,
        dimension: wgpu::TextureDimension,
        format: wgpu::TextureFormat,
        size: UVec3,
        mips: &[&[u8]],
    ) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: extent(size),
            mip_level_count: mips.len() as u32,
            sample_count: 1,
            dimension,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        for (texels, mip_level) in mips.iter().zip(0_u32..) {
            let size = (size >> mip_level).max(UVec3::ONE);
            let bytes_per_row = format.block_copy_size(None).map(|bytes| bytes * size.x);
            let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: Some(size.y) };
            // Layers of a 3D texture, and rows of a flat one.
            let axis = if size.z > 1 { UVec3::Z } else { UVec3::Y };
            let part_bytes = (texels.len() / size.dot(axis) as usize).max(1);
            let parts = (UPLOAD_PIECE_BYTES / part_bytes).max(1);
            for (piece, start) in texels.chunks(parts * part_bytes).zip((0..).step_by(parts)) {
                if start > 0 {
                    self.queue.submit([]);
                    // `check` reports whatever goes wrong.
                    let _ = self.poll(wgpu::PollType::wait_indefinitely());
                }
                let UVec3 { x, y, z } = axis * UVec3::splat(start);
                let place = wgpu::TexelCopyTextureInfo {
                    mip_level,
                    origin: wgpu::Origin3d { x, y, z },
                    ..texture.as_image_copy()
                };
                let piece_size = size * (1 - axis) + axis * (piece.len() / part_bytes) as u32;
                self.queue.write_texture(place, piece, layout, extent(piece_size));
            }
        }
        texture.create_view(&wgpu::TextureViewDescriptor { label: Some(label), ..Default::default() })
    }

    /// Linear within and between mips, and clamped at the edges.
    pub fn trilinear_sampler(&self) -> wgpu::Sampler {
        self.device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("trilinear"),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        })
    }
}

pub(super) fn extent(size: UVec3) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z }
}
