//! An SVT and its lighting, on the GPU.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use wgpu::{TextureDimension, TextureFormat};

use crate::render::Gpu;
use crate::support::error::invalid;
use crate::support::{Progress, Result};
use crate::volume::SvtSettings;
use crate::volume::look::Look;
use crate::volume::preview::Preview;
use crate::volume::svt::{Attribute, Entry, PageTable, Slot, Svt, TexelFormat};

/// `SvtShape` of `svt.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct SvtShape {
    pages: [u32; 3],
    last_mip: u32,
    atlas_size: [f32; 3],
    tile: f32,
    border: f32,
    padding: [f32; 3],
}

#[derive(Clone)]
pub struct SvtTextures {
    pub shape: SvtShape,
    pub page_table: wgpu::TextureView,
    /// One for each attribute.
    pub atlases: Vec<wgpu::TextureView>,
}

impl SvtTextures {
    pub fn upload(gpu: &Gpu, svt: &Svt) -> Result<Self> {
        let upload_atlas = |attribute: &Attribute| {
            if attribute.format() == TexelFormat::F32
                && !gpu.device.features().contains(wgpu::Features::FLOAT32_FILTERABLE)
            {
                return Err(invalid!("{} can't filter f32 textures; choose the format f16", gpu.adapter.name));
            }
            Ok(gpu.texture(TextureDimension::D3, texture_format(attribute), svt.atlas_size(), &[&attribute.texels]))
        };
        let shape = SvtShape {
            pages: svt.layout.pages.into(),
            last_mip: svt.layout.mips() - 1,
            atlas_size: svt.atlas_size().as_vec3().into(),
            tile: svt.layout.tile as f32,
            border: svt.border as f32,
            padding: [0.0; 3],
        };
        let atlases = svt.attributes.iter().map(upload_atlas).collect::<Result<_>>()?;
        Ok(Self { shape, page_table: upload_table(gpu, &svt.table), atlases })
    }

    /// The same atlases under another page table, such as one with fewer tiles resident.
    pub fn with_table(&self, gpu: &Gpu, table: &PageTable) -> Self {
        Self { page_table: upload_table(gpu, table), ..self.clone() }
    }

    /// What error views compare with: the true mips, tiled without borders. A page whose samples
    /// reach data is never empty here, so that rays don't skip what a missing fringe tile cuts off.
    pub fn upload_truth(gpu: &Gpu, preview: &Preview, progress: &Progress) -> Result<Self> {
        let mut truth = Svt::build(&preview.mips, &SvtSettings { border: 0, ..preview.settings.clone() }, progress)?;
        for page in (0..truth.layout.mips()).flat_map(|mip| preview.mips.pages_near_data(mip, 1)) {
            if truth.table.entry(page) == Entry::EMPTY {
                truth.table.set(page, Entry::new(Slot(glam::UVec3::ZERO), page.mip + 1));
            }
        }
        Self::upload(gpu, &truth)
    }
}

fn upload_table(gpu: &Gpu, table: &PageTable) -> wgpu::TextureView {
    let levels: Vec<&[u8]> = (0..table.layout().mips()).map(|mip| bytemuck::cast_slice(table.level(mip))).collect();
    gpu.texture(TextureDimension::D3, TextureFormat::R32Uint, table.layout().pages, &levels)
}

fn texture_format(attribute: &Attribute) -> TextureFormat {
    let by_lanes = match attribute.format() {
        TexelFormat::Unorm8 => [TextureFormat::R8Unorm, TextureFormat::Rg8Unorm, TextureFormat::Rgba8Unorm],
        TexelFormat::F16 => [TextureFormat::R16Float, TextureFormat::Rg16Float, TextureFormat::Rgba16Float],
        TexelFormat::F32 => [TextureFormat::R32Float, TextureFormat::Rg32Float, TextureFormat::Rgba32Float],
    };
    by_lanes[attribute.lanes().ilog2() as usize]
}

#[derive(Clone)]
pub struct LookTextures {
    pub look: Arc<Look>,
    pub(super) shadows: wgpu::TextureView,
}

impl LookTextures {
    pub fn upload(gpu: &Gpu, look: Look) -> Self {
        let depths = bytemuck::cast_slice(&look.shadows.depths);
        let shadows =
            gpu.texture(TextureDimension::D3, TextureFormat::Rg16Float, look.shadows.bounds.size(), &[depths]);
        Self { look: Arc::new(look), shadows }
    }
}
