//! The device, and uploading to it.

use std::sync::{Arc, Mutex, PoisonError};

use glam::UVec3;
use wgpu::util::DeviceExt;

use crate::support::Result;
use crate::support::error::invalid;

pub const NO_ADAPTER: &str = "no graphics adapter was found. Install your GPU's driver, or a software one (on Debian and Ubuntu: \
    apt install mesa-vulkan-drivers). The info, check and cull commands work without one";

#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub adapter: wgpu::AdapterInfo,
    /// The first error since the last [`Self::check`]. wgpu would panic on it otherwise.
    error: Arc<Mutex<Option<String>>>,
}

impl Gpu {
    /// Asks for all that the adapter can do, since the default limits are far below real volumes.
    pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        wgpu::DeviceDescriptor {
            label: Some("seamscope"),
            required_features: adapter.features() & wgpu::Features::FLOAT32_FILTERABLE,
            required_limits: adapter.limits(),
            ..Default::default()
        }
    }

    /// A device of its own, which needs no display.
    pub fn headless() -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let adapter = pollster::block_on(
            instance.request_adapter(&wgpu::RequestAdapterOptions { power_preference, ..Default::default() }),
        );
        let adapter = adapter.map_err(|_| invalid!("{NO_ADAPTER}"))?;
        let opened = pollster::block_on(adapter.request_device(&Self::device_descriptor(&adapter)));
        let (device, queue) = opened.map_err(|error| invalid!("{} can't be used: {error}", adapter.get_info().name))?;
        Ok(Self::new(&adapter, device, queue))
    }

    pub fn new(adapter: &wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let error: Arc<Mutex<Option<String>>> = Arc::default();
        let first_error = Arc::clone(&error);
        device.on_uncaptured_error(Arc::new(move |error| {
            first_error.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(|| error.to_string());
        }));
        let loss = Arc::clone(&error);
        device.set_device_lost_callback(move |reason, cause| {
            if reason != wgpu::DeviceLostReason::Destroyed {
                *loss.lock().unwrap_or_else(PoisonError::into_inner) =
                    Some(format!("the device was lost ({cause}); no file was changed, so start Seamscope again"));
            }
        });
        Self { device, queue, adapter: adapter.get_info(), error }
    }

    /// Fails if the device has reported an error since the last call.
    pub fn check(&self) -> Result<()> {
        let error = self.error.lock().unwrap_or_else(PoisonError::into_inner).take();
        error.map_or(Ok(()), |error| Err(invalid!("{} failed: {error}", self.adapter.name)))
    }

    /// Blocks until all submitted work is done.
    pub fn wait(&self) -> Result<()> {
        self.device
            .poll(wgpu::PollType::wait_indefinitely())
            .map_err(|error| invalid!("{} stopped answering: {error}", self.adapter.name))?;
        self.check()
    }

    pub fn buffer<T: bytemuck::Pod>(&self, usage: wgpu::BufferUsages, items: &[T]) -> wgpu::Buffer {
        // An empty buffer can't be bound.
        let spare = [T::zeroed()];
        let contents = bytemuck::cast_slice(if items.is_empty() { &spare } else { items });
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    }

    pub fn uniform(&self, value: impl bytemuck::Pod) -> wgpu::Buffer {
        self.buffer(wgpu::BufferUsages::UNIFORM, &[value])
    }

    /// A texture to sample, from the tightly packed texels of each mip.
    pub fn texture(
        &self,
        dimension: wgpu::TextureDimension,
        format: wgpu::TextureFormat,
        size: UVec3,
        mips: &[&[u8]],
    ) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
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
            self.queue.write_texture(
                wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() },
                texels,
                layout,
                extent(size),
            );
        }
        texture.create_view(&wgpu::TextureViewDescriptor::default())
    }

    /// Linear within and between mips, and clamped at the edges.
    pub fn trilinear_sampler(&self) -> wgpu::Sampler {
        self.device.create_sampler(&wgpu::SamplerDescriptor {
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
