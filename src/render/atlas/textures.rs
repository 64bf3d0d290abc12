//! A page and its measurements, on the GPU.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};
use image::RgbaImage;
use wgpu::BufferUsages;

use crate::atlas::bleed::Measurement;
use crate::atlas::{CheckSettings, Sheet, TexelRect, mips};
use crate::render::{Gpu, target};
use crate::support::Result;

#[derive(Clone)]
pub struct PageTexture {
    pub(super) view: wgpu::TextureView,
    pub(super) size: UVec2,
    pub(super) is_premultiplied: bool,
}

impl PageTexture {
    /// Uploads an image with its box mips.
    pub fn upload(gpu: &Gpu, image: &RgbaImage, is_premultiplied: bool) -> Result<Self> {
        let size: UVec2 = image.dimensions().into();
        target::check_side(gpu, size)?;
        let chain = mips::chain(image, *CheckSettings::LODS.end());
        let levels: Vec<&[u8]> = std::iter::once(image).chain(&chain).map(|level| level.as_raw().as_slice()).collect();
        let view = gpu.texture(wgpu::TextureDimension::D2, wgpu::TextureFormat::Rgba8Unorm, size.extend(1), &levels);
        Ok(Self { view, size, is_premultiplied })
    }
}

/// `Ring` of `atlas_heat.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct RingHeader {
    outer: [UVec2; 2],
    hole: [UVec2; 2],
    level_size: Vec2,
    first_value: u32,
    padding: u32,
}

/// The frames of one page, with their rings at every measured LOD.
#[derive(Clone)]
pub struct FrameBuffers {
    pub(super) count: u32,
    pub(super) last_lod: u32,
    pub(super) rects: wgpu::Buffer,
    pub(super) rings: wgpu::Buffer,
    pub(super) values: wgpu::Buffer,
}

impl FrameBuffers {
    pub fn upload(gpu: &Gpu, sheet: &Sheet, page: usize, measurement: &Measurement) -> Self {
        let corners = |rect: TexelRect| [rect.min, rect.max];
        let mut seen = rustc_hash::FxHashSet::default();
        let (mut rects, mut rings, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for (index, frame) in
            sheet.frames_on(page).filter(|(_, frame)| !frame.rect.is_empty() && seen.insert(frame.rect))
        {
            rects.push(corners(frame.rect).map(|corner| corner.as_vec2()));
            for ring in &measurement.frames[index].rings {
                let (level_size, first_value) = (ring.footprint.level_size.as_vec2(), values.len() as u32);
                rings.push(RingHeader {
                    outer: corners(ring.outer),
                    hole: corners(ring.hole),
                    level_size,
                    first_value,
                    padding: 0,
                });
                values.extend_from_slice(&ring.values);
            }
        }
        Self {
            count: rects.len() as u32,
            last_lod: measurement.last_lod,
            rects: gpu.buffer(BufferUsages::VERTEX, &rects),
            rings: gpu.buffer(BufferUsages::STORAGE, &rings),
            values: gpu.buffer(BufferUsages::STORAGE, &values),
        }
    }
}
