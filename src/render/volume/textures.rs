//! An SVT and its lighting, on the GPU.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use wgpu::{TextureDimension, TextureFormat};

use crate::render::Gpu;
use crate::support::Result;
use crate::support::error::invalid;
use crate::volume::shading::look::Look;
use crate::volume::svt::{Attribute, PageTable, Svt, TexelFormat};

/// `SvtShape` of `svt.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SvtShape {
    pages: [u32; 3],
    last_mip: u32,
    atlas_size: [f32; 3],
    tile: f32,
    border: f32,
    padding: [f32; 3],
}

#[derive(Clone)]
pub(crate) struct SvtTextures {
    pub shape: SvtShape,
    pub page_table: wgpu::TextureView,
    /// One for each attribute.
    pub atlases: Vec<wgpu::TextureView>,
}

impl SvtTextures {
    pub(crate) fn upload(gpu: &Gpu, svt: &Svt) -> Result<Self> {
        let has_f32 = svt.attributes.iter().any(|attribute| attribute.format() == TexelFormat::F32);
        if has_f32 && !gpu.device.features().contains(wgpu::Features::FLOAT32_FILTERABLE) {
            return Err(invalid!("{} can't filter f32 textures; choose the format f16", gpu.adapter.name));
        }
        Ok(Self::upload_unfiltered(gpu, svt))
    }

    pub(super) fn upload_unfiltered(gpu: &Gpu, svt: &Svt) -> Self {
        let upload_atlas = |attribute: &Attribute| {
            if let Some(format) = block_format(gpu, attribute) {
                let blocks = attribute.blocks(svt.atlas_size, 0..attribute.lanes());
                return gpu.texture("tile atlas", TextureDimension::D3, format, svt.atlas_size, &[&blocks]);
            }
            let levels: Vec<&[u8]> = attribute.levels.iter().map(|level| &level[..]).collect();
            gpu.texture("tile atlas", TextureDimension::D3, texture_format(attribute), svt.atlas_size, &levels)
        };
        let shape = SvtShape {
            pages: svt.layout.pages.into(),
            last_mip: svt.layout.mips - 1,
            atlas_size: svt.atlas_size.as_vec3().into(),
            tile: svt.layout.tile as f32,
            border: svt.border.overlap() as f32 / 2.0,
            padding: [0.0; 3],
        };
        Self {
            shape,
            page_table: upload_table(gpu, &svt.table),
            atlases: svt.attributes.iter().map(upload_atlas).collect(),
        }
    }

    /// The same atlases under another page table, such as one with fewer tiles resident.
    pub(crate) fn with_table(&self, gpu: &Gpu, table: &PageTable) -> Self {
        Self { page_table: upload_table(gpu, table), ..self.clone() }
    }
}

fn upload_table(gpu: &Gpu, table: &PageTable) -> wgpu::TextureView {
    let levels: Vec<&[u8]> = (0..table.layout().mips).map(|mip| bytemuck::cast_slice(table.level(mip))).collect();
    gpu.texture("page table", TextureDimension::D3, TextureFormat::R32Uint, table.layout().pages, &levels)
}

/// For an attribute in BC4 that this GPU can sample as blocks. Any other is uploaded as it was decoded.
fn block_format(gpu: &Gpu, attribute: &Attribute) -> Option<TextureFormat> {
    if attribute.format() != TexelFormat::Bc4 || !gpu.device.features().contains(Gpu::BLOCKS_IN_3D) {
        return None;
    }
    match attribute.lanes() {
        1 => Some(TextureFormat::Bc4RUnorm),
        2 => Some(TextureFormat::Bc5RgUnorm),
        _ => None,
    }
}

fn texture_format(attribute: &Attribute) -> TextureFormat {
    let by_lanes = match attribute.format() {
        TexelFormat::Bc4 | TexelFormat::Unorm8 => {
            [TextureFormat::R8Unorm, TextureFormat::Rg8Unorm, TextureFormat::Rgba8Unorm]
        }
        TexelFormat::F16 => [TextureFormat::R16Float, TextureFormat::Rg16Float, TextureFormat::Rgba16Float],
        TexelFormat::F32 => [TextureFormat::R32Float, TextureFormat::Rg32Float, TextureFormat::Rgba32Float],
    };
    by_lanes[attribute.lanes().ilog2() as usize]
}

#[derive(Clone)]
pub(crate) struct LookTextures {
    pub look: Arc<Look>,
    pub(super) shadows: wgpu::TextureView,
}

impl LookTextures {
    pub(crate) fn upload(gpu: &Gpu, look: Look) -> Self {
        let depths = bytemuck::cast_slice(&look.shadows.depths);
        let shadows = gpu.texture(
            "shadow depths",
            TextureDimension::D3,
            TextureFormat::Rg16Float,
            look.shadows.bounds.size(),
            &[depths],
        );
        Self { look: Arc::new(look), shadows }
    }
}
