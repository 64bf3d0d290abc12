//! What DDS and KTX2 files have in common: layers, their own mips, and raw or block-compressed texels.

use std::sync::Arc;

use dds::{ColorFormat, Format as Dds, Precision};
use glam::UVec2;
use image::{DynamicImage, RgbaImage, imageops};
use ktx2::Format as Vk;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::raster::{self, Lanes, Raster};
use crate::atlas::sheet::StoredLevels;
use crate::atlas::sheet::encoding::{Channels, ContainerHeader, Depth, Encoding};
use crate::atlas::{Compression, Map, MapImage, limits};
use crate::support::error::invalid;
use crate::support::{Progress, Result, Source};
use crate::texture::compression;
use crate::texture::dds_file::{self, ColourNotes};
use crate::texture::deep::{self, DeepImage};
use crate::texture::ktx2_file::{self, Annotations};

/// The raw formats of more than 8 bits that are written.
const DEEP_FORMATS: [(Depth, Lanes, Vk, Dds); 9] = [
    (Depth::Word, raster::GREY, Vk::R16_UNORM, Dds::R16_UNORM),
    (Depth::Word, raster::RED_GREEN, Vk::R16G16_UNORM, Dds::R16G16_UNORM),
    (Depth::Word, raster::RGBA, Vk::R16G16B16A16_UNORM, Dds::R16G16B16A16_UNORM),
    (Depth::Half, raster::GREY, Vk::R16_SFLOAT, Dds::R16_FLOAT),
    (Depth::Half, raster::RED_GREEN, Vk::R16G16_SFLOAT, Dds::R16G16_FLOAT),
    (Depth::Half, raster::RGBA, Vk::R16G16B16A16_SFLOAT, Dds::R16G16B16A16_FLOAT),
    (Depth::Float, raster::GREY, Vk::R32_SFLOAT, Dds::R32_FLOAT),
    (Depth::Float, raster::RED_GREEN, Vk::R32G32_SFLOAT, Dds::R32G32_FLOAT),
    (Depth::Float, raster::RGBA, Vk::R32G32B32A32_SFLOAT, Dds::R32G32B32A32_FLOAT),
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
    pub fn from_file_name(name: &str) -> Option<Self> {
        Source::from(name).extension().parse().ok()
    }
}

/// Every format that is written, as each container names it.
pub(super) fn written_formats() -> impl Iterator<Item = (Vk, Dds)> {
    let of_eight_bits = Compression::VARIANTS.iter().map(|compression| compression.format_names());
    let of_eight_bits = of_eight_bits.map(|names| (names.ktx2, names.dds));
    of_eight_bits.chain(DEEP_FORMATS.map(|(_, _, vulkan, dds)| (vulkan, dds)))
}

/// How a file of this format holds its texels.
pub(super) fn encoding_of(format: Dds, header: ContainerHeader, is_cube_map: bool) -> Encoding {
    let known = DEEP_FORMATS.iter().find(|(.., dds)| *dds == format);
    let depth = match format.precision() {
        Precision::U8 => Depth::Byte,
        Precision::U16 => Depth::Word,
        _ if matches!(format, Dds::BC6H_UF16 | Dds::BC6H_SF16) => Depth::Half,
        _ => Depth::Float,
    };
    let channels = match known {
        Some((_, raster::GREY, ..)) => Channels::Grey,
        Some((_, raster::RED_GREEN, ..)) => Channels::RedGreen,
        _ => Channels::Rgb,
    };
    let unread = match is_cube_map {
        true => Some("the faces of a cube map"),
        false => SIGNED_FORMATS.contains(&format).then_some("signed values"),
    };
    Encoding {
        depth: known.map_or(depth, |(depth, ..)| *depth),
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

/// One map of a page, or of every layer of an array, on its way into a DDS or KTX2 file.
pub struct Shipment<'a> {
    /// All of one size, and with their mips.
    pub layers: Vec<&'a MapImage>,
    pub map: Map,
    pub compression: Compression,
    /// For each layer, the blocks of any first levels that are compressed already.
    pub blocks: Vec<&'a [Vec<u8>]>,
    /// Whether the file is to say that it is.
    pub is_premultiplied: bool,
    /// Whether the engine is known to filter in linear light.
    pub is_filtered_as_srgb: bool,
}

impl Shipment<'_> {
    pub fn write(&self, container: Container, progress: &Progress) -> Result<Vec<u8>> {
        let first = self.layers[0];
        let mut header = first.encoding.container.clone().unwrap_or_default();
        header.is_bottom_up &= container == Container::Ktx2;
        let compression = self.compression.suited_to(self.map.meaning());
        let deep_format = self.deep_format().filter(|_| compression == Compression::None);

        let encode_level = |layer: usize, lod: usize| -> Result<Vec<u8>> {
            let texture = self.layers[layer];
            if compression == Compression::None {
                let (depth, lanes) =
                    deep_format.map_or((Depth::Byte, raster::RGBA), |(depth, lanes, ..)| (depth, lanes));
                let raster = Raster::new(texture, lod, lanes, depth);
                let rows = raster.bytes.chunks(raster.size.x as usize * lanes.len() * depth.bytes());
                return Ok(if header.is_bottom_up {
                    rows.rev().flatten().copied().collect()
                } else {
                    raster.bytes.into()
                });
            }
            match self.blocks[layer].get(lod) {
                _ if header.is_bottom_up => {
                    compression.encode(&imageops::flip_vertical(texture.level(lod)), self.map.meaning(), progress)
                }
                Some(blocks) => Ok(blocks.clone()),
                None => compression.encode(texture.level(lod), self.map.meaning(), progress),
            }
        };
        let encode_layer = |layer: usize| (0..first.level_count()).map(|lod| encode_level(layer, lod)).collect();
        let layers: Vec<Vec<Vec<u8>>> = (0..self.layers.len()).map(encode_layer).collect::<Result<_>>()?;

        let size = UVec2::from(first.image.dimensions());
        let (vulkan, dds) = deep_format
            .map_or((compression.format_names().ktx2, compression.format_names().dds), |(_, _, vulkan, dds)| {
                (vulkan, dds)
            });
        let is_srgb = header.is_srgb.unwrap_or(self.map.is_srgb()) && deep_format.is_none();
        let is_premultiplied = self.is_premultiplied && self.map == Map::Colour;
        match container {
            Container::Dds => {
                let must_state_srgb = self.is_filtered_as_srgb || header.is_srgb == Some(true);
                dds_file::write(dds, size, &layers, ColourNotes { is_srgb, must_state_srgb, is_premultiplied })
            }
            Container::Ktx2 => {
                let format = ktx2_file::srgb_twin(vulkan).filter(|_| is_srgb).unwrap_or(vulkan);
                let annotations = Annotations { is_premultiplied, ..header.annotations };
                ktx2_file::write(format, size.extend(0), &layers, &annotations)
            }
        }
    }

    fn deep_format(&self) -> Option<(Depth, Lanes, Vk, Dds)> {
        let encoding = &self.layers[0].encoding;
        let all_fit = |lanes: Lanes| self.layers.iter().all(|layer| raster::lanes_for(layer) == lanes);
        // A sampler reads one channel as red, so a grey image stays grey only in all three.
        let is_like_its_source = encoding.container.is_some() || self.map != Map::Colour;
        let lanes = match encoding.channels {
            Channels::Grey if is_like_its_source && all_fit(raster::GREY) => raster::GREY,
            Channels::RedGreen if all_fit(raster::RGB) => raster::RED_GREEN,
            _ => raster::RGBA,
        };
        DEEP_FORMATS.into_iter().find(|format| format.0 == encoding.depth && format.1 == lanes)
    }
}
