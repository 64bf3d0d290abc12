//! An SVT and its lighting, on the GPU.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use wgpu::{TextureDimension, TextureFormat};

use super::TruthPrecision;
use crate::render::Gpu;
use crate::support::error::invalid;
use crate::support::{Progress, Result};
use crate::volume::SvtSettings;
use crate::volume::shading::look::Look;
use crate::volume::svt::{Attribute, Channel, PageEntry, PageTable, Slot, Svt, TexelFormat, TrueMips};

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

    fn upload_unfiltered(gpu: &Gpu, svt: &Svt) -> Self {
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

/// What error views compare with: the true mips, tiled without borders.
pub(crate) struct TruthTextures {
    pub(super) textures: SvtTextures,
    pub(super) channels: Vec<Channel>,
}

impl TruthTextures {
    /// Tiles `mips` with the channels of `svt`. Fails if they don't fit an atlas, or on cancelling.
    pub(crate) fn upload(
        gpu: &Gpu,
        svt: &Svt,
        mips: &TrueMips,
        precision: TruthPrecision,
        progress: &Progress,
    ) -> Result<Self> {
        let coding = |channel: &Channel| {
            if precision == TruthPrecision::Exact {
                Channel { format: TexelFormat::F32, scale: 1.0, bias: 0.0, ..channel.clone() }
            } else if channel.format == TexelFormat::Bc4 {
                Channel { format: TexelFormat::Unorm8, ..channel.clone() }
            } else {
                channel.clone()
            }
        };
        let mips = if precision == TruthPrecision::Exact { mips } else { svt.seam_truth(mips) };
        let codings = svt.attributes.iter().map(|attribute| attribute.channels.iter().map(coding).collect()).collect();
        let mut truth =
            Svt::with_codings(mips, codings, &SvtSettings { border: Some(0), ..SvtSettings::default() }, progress)?;
        // A page whose samples reach data is never empty here, so that rays don't skip what a missing fringe tile cuts off.
        for page in (0..truth.layout.mips).flat_map(|mip| mips.pages_near_data(mip, 1)) {
            if truth.table.entry(page) == PageEntry::EMPTY {
                truth.table.set(page, PageEntry::occupied(Slot(glam::UVec3::ZERO), page.mip));
            }
        }
        Ok(Self {
            textures: SvtTextures::upload_unfiltered(gpu, &truth),
            channels: truth.channels().cloned().collect(),
        })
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
