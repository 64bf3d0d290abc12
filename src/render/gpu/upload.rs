//! Making buffers, textures and samplers. Each has a label, which wgpu's errors and graphics debuggers show.

use glam::UVec3;

use super::Gpu;

/// A larger texture goes up in pieces, each waited for. A staging buffer of its whole size would double its
/// memory, and be freed in the midst of some frame.
const UPLOAD_PIECE_BYTES: usize = 8 << 20;
/// From this size on an upload is waited for, so that its own thread frees the staging buffer.
const AWAITED_BYTES: usize = 1 << 20;

impl Gpu {
    /// A buffer that holds `items`.
    pub(crate) fn buffer<T: bytemuck::Pod>(&self, label: &str, usage: wgpu::BufferUsages, items: &[T]) -> wgpu::Buffer {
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

    /// As [`Self::buffer`], for background work. A large upload is waited for.
    pub(crate) fn awaited_buffer<T: bytemuck::Pod>(
        &self,
        label: &str,
        usage: wgpu::BufferUsages,
        items: &[T],
    ) -> wgpu::Buffer {
        let buffer = self.buffer(label, usage, items);
        self.await_if_large(size_of_val(items));
        buffer
    }

    /// A uniform buffer that holds `value`.
    pub(crate) fn uniform(&self, label: &str, value: impl bytemuck::Pod) -> wgpu::Buffer {
        self.buffer(label, wgpu::BufferUsages::UNIFORM, &[value])
    }

    /// A texture to sample, from the tightly packed texels of each mip.
    pub(crate) fn texture(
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
            self.write_mip(&texture, mip_level, (size >> mip_level).max(UVec3::ONE), texels);
        }
        texture.create_view(&wgpu::TextureViewDescriptor { label: Some(label), ..Default::default() })
    }

    fn write_mip(&self, texture: &wgpu::Texture, mip_level: u32, size: UVec3, texels: &[u8]) {
        let (block_width, block_height) = texture.format().block_dimensions();
        let bytes_per_row = texture.format().block_copy_size(None).map(|bytes| bytes * size.x / block_width);
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: Some(size.y / block_height) };
        // A piece is some layers of a 3D texture, or some rows of a flat one.
        let axis = if size.z > 1 { 2 } else { 1 };
        let layer_bytes = (texels.len() / size[axis] as usize).max(1);
        let layers_per_piece = (UPLOAD_PIECE_BYTES / layer_bytes).max(1);
        for (index, piece) in texels.chunks(layers_per_piece * layer_bytes).enumerate() {
            let mut start = UVec3::ZERO;
            start[axis] = (index * layers_per_piece) as u32;
            let mut piece_size = size;
            piece_size[axis] = (piece.len() / layer_bytes) as u32;
            let origin = wgpu::Origin3d { x: start.x, y: start.y, z: start.z };
            let place = wgpu::TexelCopyTextureInfo { mip_level, origin, ..texture.as_image_copy() };
            self.queue.write_texture(place, piece, layout, extent(piece_size));
            self.await_if_large(piece.len());
        }
    }

    fn await_if_large(&self, uploaded_bytes: usize) {
        if uploaded_bytes >= AWAITED_BYTES {
            self.queue.submit([]);
            self.wait_quietly();
        }
    }

    /// Linear within and between mips, and clamped at the edges.
    pub(crate) fn trilinear_sampler(&self) -> wgpu::Sampler {
        self.device.create_sampler(&wgpu::SamplerDescriptor {
            label: Some("trilinear"),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        })
    }
}

pub(crate) fn extent(size: UVec3) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z }
}
