//! What DDS and KTX2 files have in common: layers, their own mips, and raw or block-compressed texels.

use std::sync::Arc;

use dds::{ColorFormat, Format as Dds, Precision};
use glam::UVec2;
use image::{DynamicImage, RgbaImage, imageops};
use ktx2::Format as Vk;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::raster::{self, Lanes};
use crate::atlas::sheet::StoredLevels;
use crate::atlas::sheet::encoding::{Channels, ContainerHeader, Depth, Encoding};
use crate::atlas::{Compression, MapImage, limits};
use crate::support::error::invalid;
use crate::support::{Result, Source};
use crate::texture::compression::{self, FormatNames};
use crate::texture::deep::{self, DeepImage};

/// A raw format of more than 8 bits.
#[derive(Clone, Copy)]
pub(super) struct DeepFormat {
    pub depth: Depth,
    pub lanes: Lanes,
    pub names: FormatNames,
}

impl DeepFormat {
    const fn new(depth: Depth, lanes: Lanes, ktx2: Vk, dds: Dds) -> Self {
        Self { depth, lanes, names: FormatNames { ktx2, dds } }
    }
}

/// Those that are written.
pub(super) const DEEP_FORMATS: [DeepFormat; 9] = [
    DeepFormat::new(Depth::Word, raster::GREY, Vk::R16_UNORM, Dds::R16_UNORM),
    DeepFormat::new(Depth::Word, raster::RED_GREEN, Vk::R16G16_UNORM, Dds::R16G16_UNORM),
    DeepFormat::new(Depth::Word, raster::RGBA, Vk::R16G16B16A16_UNORM, Dds::R16G16B16A16_UNORM),
    DeepFormat::new(Depth::Half, raster::GREY, Vk::R16_SFLOAT, Dds::R16_FLOAT),
    DeepFormat::new(Depth::Half, raster::RED_GREEN, Vk::R16G16_SFLOAT, Dds::R16G16_FLOAT),
    DeepFormat::new(Depth::Half, raster::RGBA, Vk::R16G16B16A16_SFLOAT, Dds::R16G16B16A16_FLOAT),
    DeepFormat::new(Depth::Float, raster::GREY, Vk::R32_SFLOAT, Dds::R32_FLOAT),
    DeepFormat::new(Depth::Float, raster::RED_GREEN, Vk::R32G32_SFLOAT, Dds::R32G32_FLOAT),
    DeepFormat::new(Depth::Float, raster::RGBA, Vk::R32G32B32A32_SFLOAT, Dds::R32G32B32A32_FLOAT),
];

const SIGNED_FORMATS: [Dds; 8] = [
    Dds::R8_SNORM,
    Dds::R8G8_SNORM,
    Dds::R8G8B8A8_SNORM,
    Dds::R16_SNORM,
    Dds::R16G16_SNORM,
    Dds::R16G16B16A16_SNORM,
    Dds::BC4_SNORM,
    Dds::BC5_SNORM,
];

/// A kind of file that holds an image with its mips, as a GPU takes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "lowercase")]
pub enum Container {
    /// For Vulkan, WebGPU and glTF
    Ktx2,
    /// For Direct3D
    Dds,
}

impl Container {
    /// By its extension. `None` for any other kind of file.
    pub fn from_file_name(name: &str) -> Option<Self> {
        Source::from(name).extension().parse().ok()
    }
}

/// Every format that is written, as each container names it.
pub(super) fn written_formats() -> impl Iterator<Item = FormatNames> {
    let of_eight_bits = Compression::VARIANTS.iter().map(|compression| compression.format_names());
    of_eight_bits.chain(DEEP_FORMATS.map(|format| format.names))
}

/// How a file of this format holds its texels.
pub(super) fn encoding_of(format: Dds, header: ContainerHeader, is_cube_map: bool) -> Encoding {
    let known = DEEP_FORMATS.iter().find(|known| known.names.dds == format);
    let depth = match format.precision() {
        Precision::U8 => Depth::Byte,
        Precision::U16 => Depth::Word,
        _ if matches!(format, Dds::BC6H_UF16 | Dds::BC6H_SF16) => Depth::Half,
        _ => Depth::Float,
    };
    let channels = match known.map(|known| known.lanes) {
        Some(raster::GREY) => Channels::Grey,
        Some(raster::RED_GREEN) => Channels::RedGreen,
        _ => Channels::Rgb,
    };
    let unread = if is_cube_map {
        Some("the faces of a cube map")
    } else {
        SIGNED_FORMATS.contains(&format).then_some("signed values")
    };
    Encoding {
        depth: known.map_or(depth, |known| known.depth),
        channels,
        lacks_alpha: channels != Channels::Rgb,
        container: Some(header),
        unread,
        ..Encoding::default()
    }
}

pub(super) fn check_size(size: UVec2, layers: u32, encoding: &Encoding) -> Result<()> {
    limits::ARRAY_LAYERS.check(layers.into())?;
    limits::check_image(size, u64::from(layers) * limits::texel_weight(encoding.depth))
}

/// One layer from the bytes of its levels.
pub(super) fn decode_layer(levels: &[&[u8]], size: UVec2, format: Dds, encoding: &Arc<Encoding>) -> Result<MapImage> {
    let is_bottom_up = encoding.container.as_ref().is_some_and(|header| header.is_bottom_up);
    let mut images: Vec<Arc<RgbaImage>> = Vec::new();
    let mut exact_images: Vec<Arc<DynamicImage>> = Vec::new();
    for (data, lod) in levels.iter().zip(0_u32..) {
        let size = (size >> lod).max(UVec2::ONE);
        if encoding.depth == Depth::Byte {
            let image = compression::decode(data, size, format)?;
            images.push(Arc::new(if is_bottom_up { imageops::flip_vertical(&image) } else { image }));
        } else {
            let exact = decode_exactly(data, size, format)?;
            let exact = if is_bottom_up { imageops::flip_vertical(&exact) } else { exact };
            images.push(Arc::new(deep::narrowed_image(&exact)));
            exact_images.push(Arc::new(exact.into()));
        }
    }
    let (image, mips) = images.split_first().ok_or_else(|| invalid!("the image is empty"))?;
    let block = compression::block_size(format);
    Ok(MapImage {
        stored: Some(StoredLevels { mips: mips.to_vec(), block }),
        deep: exact_images,
        encoding: Arc::clone(encoding),
        ..MapImage::new("", Arc::clone(image))
    })
}

fn decode_exactly(data: &[u8], size: UVec2, format: Dds) -> Result<DeepImage> {
    let mut image = DeepImage::new(size.x, size.y);
    compression::decode_into(bytemuck::cast_slice_mut(&mut image), ColorFormat::RGBA_F32, data, size, format)?;
    Ok(image)
}
