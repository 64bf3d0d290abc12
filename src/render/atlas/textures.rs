//! A page and its measurements, on the GPU.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};
use image::RgbaImage;
use wgpu::{AddressMode, BufferUsages, FilterMode, MipmapFilterMode, TextureFormat};

use super::AtlasView;
use super::borders::BorderLines;
use crate::atlas::measure::{Measurement, neighbours};
use crate::atlas::sampling::levels::{self, Levels};
use crate::atlas::sampling::settings::{Filter, Sampling};
use crate::atlas::{Compression, Conditions, Map, Sheet, TexelRect};
use crate::render::{Gpu, target};
use crate::support::{InFile, Result};
use crate::texture::Addressing;
use crate::texture::texels::Texels;

/// One map of one page, with its mips.
#[derive(Clone)]
pub struct PageTexture {
    pub(super) view: wgpu::TextureView,
    pub(super) size: UVec2,
    pub(super) is_premultiplied: bool,
    pub(super) is_opaque: bool,
    pub(super) is_srgb: bool,
    pub(super) holds_data: bool,
    /// The texels in a compressed block, or in a usual one if it isn't compressed.
    pub(super) block: UVec2,
    pub(super) sampling: Sampling,
}

impl PageTexture {
    /// `levels` are those of this page and map. Fails if the page is larger than the GPU allows.
    pub fn upload(
        gpu: &Gpu,
        sheet: &Sheet,
        page: usize,
        map: Map,
        levels: &Levels,
        conditions: &Conditions,
    ) -> Result<Self> {
        let usage = sheet.texture_use(page, map);
        let page = &sheet.pages[page];
        let sampling = usage.map_or(conditions.sampling.for_page(page), |usage| usage.sampling(conditions.sampling));
        let texture = &page.maps[&map];
        let is_srgb = if usage.is_some() { levels.recipe.srgb } else { sampling.recipe(map).srgb };
        let stored_block = texture.stored.as_ref().map_or(UVec2::ONE, |stored| stored.block);
        let block = stored_block.max(UVec2::splat(levels.compression.block_side()));
        target::check_side(gpu, page.size()).in_file(&texture.file)?;
        Ok(Self {
            view: upload(gpu, &levels.sampled, is_srgb),
            size: page.size(),
            is_premultiplied: map == Map::Colour && sampling.holds_premultiplied(page),
            is_opaque: map != Map::Colour,
            is_srgb,
            holds_data: page.holds_data,
            block: if block == UVec2::ONE { UVec2::splat(Compression::USUAL_BLOCK) } else { block },
            sampling,
        })
    }

    pub(in crate::render) fn view(&self) -> &wgpu::TextureView {
        &self.view
    }

    /// Whether a sampler decodes it to linear light.
    pub(in crate::render) fn is_srgb(&self) -> bool {
        self.is_srgb
    }

    /// The second texture that a view needs, if it needs one. The neighbour test allows for reach up to `lod`.
    pub fn companion(
        &self,
        gpu: &Gpu,
        view: AtlasView,
        sheet: &Sheet,
        page: usize,
        levels: &Levels,
        lod: u32,
    ) -> Option<Self> {
        match view {
            AtlasView::Neighbours => {
                let test = Arc::new(neighbours::test_image(sheet, page, lod));
                let mips = levels::with_mips(test, self.sampling.recipe(Map::Mask));
                Some(Self { view: upload(gpu, &mips, false), is_srgb: false, is_opaque: true, ..self.clone() })
            }
            AtlasView::Halo => {
                let has_own_mips = sheet.pages[page].colour().stored.is_some();
                let premultiplied = levels.premultiplied(has_own_mips, self.is_srgb);
                Some(Self { view: upload(gpu, &premultiplied, self.is_srgb), ..self.clone() })
            }
            AtlasView::Compression => Some(Self { view: upload(gpu, &levels.plain, self.is_srgb), ..self.clone() }),
            _ => None,
        }
    }
}

fn upload(gpu: &Gpu, levels: &[Arc<RgbaImage>], is_srgb: bool) -> wgpu::TextureView {
    let format = if is_srgb { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
    let mips: Vec<&[u8]> = levels.iter().map(|level| level.as_raw().as_slice()).collect();
    gpu.texture("atlas page", wgpu::TextureDimension::D2, format, levels[0].size().extend(1), &mips)
}

pub(super) fn sampler(gpu: &Gpu, Sampling { filter, addressing, anisotropy, .. }: Sampling) -> wgpu::Sampler {
    let address = if addressing == Addressing::Repeat { AddressMode::Repeat } else { AddressMode::ClampToEdge };
    let within_level = if filter == Filter::Nearest { FilterMode::Nearest } else { FilterMode::Linear };
    let is_trilinear = filter == Filter::Trilinear;
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some("atlas sampler"),
        address_mode_u: address,
        address_mode_v: address,
        mag_filter: within_level,
        min_filter: within_level,
        mipmap_filter: if is_trilinear { MipmapFilterMode::Linear } else { MipmapFilterMode::Nearest },
        // WebGPU has anisotropy only with every filter linear.
        anisotropy_clamp: if is_trilinear { anisotropy as u16 } else { 1 },
        ..Default::default()
    })
}

/// `Ring` of `atlas_heat.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct RingHeader {
    outer: [UVec2; 2],
    hole: [UVec2; 2],
    /// Its first sample and its last.
    samples: [Vec2; 2],
    level_size: Vec2,
    first_value: u32,
    shift: f32,
}

/// The frames of one page, with one map's rings at every measured LOD.
#[derive(Clone)]
pub struct HeatBuffers {
    pub(super) count: u32,
    pub(super) last_lod: u32,
    pub(super) rects: wgpu::Buffer,
    pub(super) rings: wgpu::Buffer,
    pub(super) values: wgpu::Buffer,
    /// For frames that are islands, at each of those LODs.
    pub(super) borders: Vec<BorderLines>,
}

impl HeatBuffers {
    /// `measurement` is of this sheet. Frames that share a rect go up once.
    pub fn upload(gpu: &Gpu, sheet: &Sheet, page: usize, map: Map, measurement: &Measurement) -> Self {
        let corners = |rect: TexelRect| [rect.min, rect.max];
        let mut seen = rustc_hash::FxHashSet::default();
        let mut rects = Vec::new();
        let mut rings = Vec::new();
        let mut values = Vec::new();
        for (index, frame) in sheet.frames_on(page) {
            let is_first_with_rect = seen.insert(frame.rect);
            if measurement.frames[index].map(map).rings.is_empty() || !is_first_with_rect {
                continue;
            }
            rects.push(measurement.conditions.addressed(frame.rect).map(|corner| corner.as_vec2()));
            for ring in &measurement.frames[index].map(map).rings {
                rings.push(RingHeader {
                    outer: corners(ring.outer),
                    hole: corners(ring.hole),
                    samples: [ring.footprint.first_sample, ring.footprint.last_sample].map(|sample| sample.as_vec2()),
                    level_size: ring.footprint.level_size.as_vec2(),
                    first_value: values.len() as u32,
                    shift: ring.footprint.shift as f32,
                });
                values.extend_from_slice(&ring.values);
            }
        }
        Self {
            count: rects.len() as u32,
            last_lod: measurement.last_lod,
            rects: gpu.buffer("frame rects", BufferUsages::VERTEX, &rects),
            rings: gpu.awaited_buffer("ring headers", BufferUsages::STORAGE, &rings),
            values: gpu.awaited_buffer("ring values", BufferUsages::STORAGE, &values),
            borders: BorderLines::upload(gpu, sheet, page, map, measurement),
        }
    }
}
