//! An offscreen picture.

use std::sync::OnceLock;

use glam::UVec2;
use image::RgbaImage;

use super::Gpu;
use super::gpu::extent;
use crate::support::Result;
use crate::support::error::invalid;
use crate::support::limits::Limit;

/// A texture to draw into, which can be shown or read back.
pub struct Target {
    /// In pixels.
    pub size: UVec2,
    pub(crate) view: wgpu::TextureView,
    /// Made when a view first asks for it.
    depth: OnceLock<wgpu::TextureView>,
}

/// What a drawing starts from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Start {
    /// Keeps the picture, for a drawing that adds to it.
    Kept,
    /// Black.
    Cleared,
    /// With a depth buffer, in which 0 is farthest.
    ClearedWithDepth,
}

impl Target {
    /// Holds sRGB values, but isn't an sRGB format, which is how egui wants its textures.
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
    pub(super) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

    /// Of [`Self::FORMAT`]. Fails if a side is longer than the GPU allows.
    pub fn new(gpu: &Gpu, size: UVec2) -> Result<Self> {
        Self::with_format(gpu, size, Self::FORMAT)
    }

    /// As [`Self::new`], for reading back values that are no colours.
    pub(super) fn with_format(gpu: &Gpu, size: UVec2, format: wgpu::TextureFormat) -> Result<Self> {
        check_side(gpu, size)?;
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_SRC;
        Ok(Self { size, view: attachment(gpu, "picture", size, format, usage), depth: OnceLock::new() })
    }

    /// Width over height.
    pub fn aspect(&self) -> f64 {
        f64::from(self.size.x) / f64::from(self.size.y)
    }

    /// Records a drawing and submits it. `label` names it in errors and in graphics debuggers.
    pub(super) fn draw(&self, gpu: &Gpu, label: &str, start: Start, record: impl FnOnce(&mut wgpu::RenderPass<'_>)) {
        let load = if start == Start::Kept { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(wgpu::Color::BLACK) };
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let colour = wgpu::RenderPassColorAttachment { view: &self.view, depth_slice: None, resolve_target: None, ops };
        let depth = (start == Start::ClearedWithDepth).then(|| wgpu::RenderPassDepthStencilAttachment {
            view: self.depth_view(gpu),
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard }),
            stencil_ops: None,
        });
        let mut encoder = gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) });
        let descriptor = wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &[Some(colour)],
            depth_stencil_attachment: depth,
            ..Default::default()
        };
        record(&mut encoder.begin_render_pass(&descriptor));
        gpu.queue.submit([encoder.finish()]);
    }

    fn depth_view(&self, gpu: &Gpu) -> &wgpu::TextureView {
        let usage = wgpu::TextureUsages::empty();
        self.depth.get_or_init(|| attachment(gpu, "picture's depth", self.size, Self::DEPTH_FORMAT, usage))
    }

    /// Waits for the picture and copies it from the GPU.
    pub fn image(&self, gpu: &Gpu) -> Result<RgbaImage> {
        RgbaImage::from_raw(self.size.x, self.size.y, self.bytes(gpu)?)
            .ok_or_else(|| invalid!("the target doesn't hold a picture"))
    }

    /// The texels, row by row from the top.
    pub(super) fn bytes(&self, gpu: &Gpu) -> Result<Vec<u8>> {
        let texture = self.view.texture();
        let row_bytes = self.size.x * texture.format().block_copy_size(None).unwrap_or_default();
        let pitch = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let label = Some("picture read-back");
        let buffer = &gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label,
            size: u64::from(pitch) * u64::from(self.size.y),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let mut encoder = gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(pitch), ..Default::default() };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            texture.size(),
        );
        gpu.queue.submit([encoder.finish()]);
        let (mapped, wait_until_mapped) = crossbeam_channel::bounded(1);
        buffer.map_async(wgpu::MapMode::Read, .., move |_| drop(mapped));
        gpu.wait()?;
        // Another thread's poll may be the one that runs the callback. A failure shows below.
        let _: Result<(), _> = wait_until_mapped.recv();
        let rows = buffer.get_mapped_range(..).map_err(|error| invalid!("the picture can't be read back: {error}"))?;
        Ok(rows.chunks(pitch as usize).map(|row| &row[..row_bytes as usize]).collect::<Vec<_>>().concat())
    }
}

pub(super) fn check_side(gpu: &Gpu, size: UVec2) -> Result<()> {
    let most = gpu.device.limits().max_texture_dimension_2d.into();
    Limit { what: "texels along a side of an image on this GPU", most }.check(size.max_element().into())
}

fn attachment(
    gpu: &Gpu,
    label: &str,
    size: UVec2,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: Some(label),
        size: extent(size.extend(1)),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    };
    gpu.device
        .create_texture(&descriptor)
        .create_view(&wgpu::TextureViewDescriptor { label: Some(label), ..Default::default() })
}
