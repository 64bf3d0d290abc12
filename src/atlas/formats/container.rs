//! DDS and KTX2 files, with their own mips.

use std::io::Read;
use std::sync::Arc;

use clap::ValueEnum;
use ctt::FormatExt;
use dds::Format as Dds;
use dds::header::{AlphaMode, Dx10Header, DxgiFormat, Header};
use glam::UVec2;
use image::RgbaImage;
use ktx2::Format as Vk;
use serde::{Deserialize, Serialize};

use super::page::Decoded;
use crate::atlas::compress::Encoded;
use crate::atlas::sheet::Stored;
use crate::atlas::{Compression, Map, Texture, compress, limits};
use crate::support::error::invalid;
use crate::support::limits::IMAGE_SIDE;
use crate::support::{Error, Result, Source, ktx};

pub const EXTENSIONS: &[&str] = &["dds", "ktx2"];

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Container {
    /// For Vulkan, WebGPU and glTF
    Ktx2,
    /// For Direct3D
    Dds,
}

impl Container {
    pub fn of_file(name: &str) -> Option<Self> {
        Self::from_str(&Source::from(name).extension(), true).ok()
    }
}

pub(super) fn read(source: &Source) -> Result<Decoded> {
    limits::CONTAINER_BYTES.check(source.byte_len()?)?;
    let mut bytes = Vec::new();
    source.open()?.read_to_end(&mut bytes)?;
    let Layers { images, block, premultiplied } =
        if source.extension() == "ktx2" { read_ktx2(&bytes) } else { read_dds(&bytes) }?;
    let texture = |levels: Vec<RgbaImage>| {
        let mut levels = levels.into_iter().map(Arc::new);
        Some(Texture {
            file: source.file_name(),
            image: levels.next()?,
            stored: Some(Stored { mips: levels.collect(), block }),
        })
    };
    let layers: Vec<Texture> = images.into_iter().filter_map(texture).collect();
    if layers.is_empty() { Err(invalid!("the image is empty")) } else { Ok(Decoded { layers, premultiplied }) }
}

struct Layers {
    /// Per layer, and then per level.
    images: Vec<Vec<RgbaImage>>,
    block: UVec2,
    premultiplied: bool,
}

fn check_size(size: UVec2, layers: u32) -> Result<()> {
    IMAGE_SIDE.check(size.max_element().into())?;
    limits::ARRAY_LAYERS.check(layers.into())?;
    limits::ATLAS_TEXELS.check(size.as_u64vec2().element_product() * u64::from(layers))
}

fn block_of(format: Dds) -> UVec2 {
    match dds::PixelInfo::from(format) {
        dds::PixelInfo::Block(block) => UVec2::new(block.size().0.into(), block.size().1.into()),
        _ => UVec2::ONE,
    }
}

fn read_dds(bytes: &[u8]) -> Result<Layers> {
    let options = dds::header::ParseOptions::new_permissive(Some(bytes.len() as u64));
    let decoder = dds::Decoder::new_with_options(bytes, &options).map_err(|error| match error {
        dds::DecodingError::Io(_) | dds::DecodingError::Header(dds::HeaderError::Io(_)) => Error::CutShort,
        error => invalid!("the DDS file can't be read: {error}"),
    })?;
    let (header, format) = (decoder.header().clone(), decoder.format());
    if header.is_volume() {
        return Err(invalid!("this is a 3D texture, not an atlas"));
    }
    let size = UVec2::new(header.width(), header.height());
    let layers = header.array_size().saturating_mul(if header.is_cube_map() { 6 } else { 1 });
    check_size(size, layers)?;
    let (mut rest, mut images) = (decoder.into_reader(), Vec::new());
    for _ in 0..layers {
        let read_level = |lod: u32| {
            let size = (size >> lod).max(UVec2::ONE);
            let length = dds::PixelInfo::from(format).surface_bytes(dds::Size::new(size.x, size.y));
            let data = length.and_then(|length| rest.split_off(..length as usize)).ok_or(Error::CutShort)?;
            compress::decode(data, size, format)
        };
        let levels = header.mipmap_count().get().min(size.max_element().max(1).ilog2() + 1);
        images.push((0..levels).map(read_level).collect::<Result<_>>()?);
    }
    Ok(Layers { images, block: block_of(format), premultiplied: header.alpha_mode() == AlphaMode::Premultiplied })
}

fn read_ktx2(bytes: &[u8]) -> Result<Layers> {
    let reader = ktx::reader(bytes)?;
    let header = reader.header();
    let Some(vulkan) = header.format else {
        let is_etc1s = header.supercompression_scheme == Some(ktx2::SupercompressionScheme::BasisLZ);
        let encoding = if is_etc1s { "ETC1S (BasisLZ)" } else { "UASTC" };
        return Err(invalid!(
            "it is encoded as Basis Universal {encoding}, which isn't supported; transcode it with `ktx transcode`"
        ));
    };
    let format = dds_format(vulkan.normalize().0).ok_or_else(|| invalid!("its format, {vulkan:?}, isn't supported"))?;
    if header.pixel_depth > 0 {
        return Err(invalid!("this is a 3D texture, not an atlas"));
    }
    let layers = header.layer_count.max(1).saturating_mul(header.face_count);
    check_size(UVec2::new(header.pixel_width, header.pixel_height.max(1)), layers)?;
    let file =
        ctt::input::ktx2::decode_ktx2_image(bytes).map_err(|error| invalid!("the KTX2 file can't be read: {error}"))?;
    let is_bottom_up =
        reader.key_value_data().any(|(key, value)| key == "KTXorientation" && value.get(1) == Some(&b'u'));
    let decode = |level: &ctt::Surface| {
        let mut image = compress::decode(&level.data, UVec2::new(level.width, level.height), format)?;
        if is_bottom_up {
            image::imageops::flip_vertical_in_place(&mut image);
        }
        Ok(image)
    };
    let images = file.surfaces.iter().map(|levels| levels.iter().map(decode).collect()).collect::<Result<_>>()?;
    Ok(Layers { images, block: block_of(format), premultiplied: file.desc.alpha == ctt::AlphaMode::Premultiplied })
}

/// The `dds` crate decodes the texels of both containers.
fn dds_format(format: Vk) -> Option<Dds> {
    let only_read = [
        (Vk::R8_UNORM, Dds::R8_UNORM),
        (Vk::R8G8_UNORM, Dds::R8G8_UNORM),
        (Vk::R8G8B8_UNORM, Dds::R8G8B8_UNORM),
        (Vk::B8G8R8_UNORM, Dds::B8G8R8_UNORM),
        (Vk::B8G8R8A8_UNORM, Dds::B8G8R8A8_UNORM),
        (Vk::R16G16B16A16_UNORM, Dds::R16G16B16A16_UNORM),
        (Vk::R16G16B16A16_SFLOAT, Dds::R16G16B16A16_FLOAT),
        (Vk::R32G32B32A32_SFLOAT, Dds::R32G32B32A32_FLOAT),
        (Vk::BC1_RGB_UNORM_BLOCK, Dds::BC1_UNORM),
        (Vk::BC2_UNORM_BLOCK, Dds::BC2_UNORM),
        (Vk::BC4_UNORM_BLOCK, Dds::BC4_UNORM),
        (Vk::BC6H_UFLOAT_BLOCK, Dds::BC6H_UF16),
        (Vk::ASTC_5x4_UNORM_BLOCK, Dds::ASTC_5X4_UNORM),
        (Vk::ASTC_6x5_UNORM_BLOCK, Dds::ASTC_6X5_UNORM),
        (Vk::ASTC_8x5_UNORM_BLOCK, Dds::ASTC_8X5_UNORM),
        (Vk::ASTC_8x6_UNORM_BLOCK, Dds::ASTC_8X6_UNORM),
        (Vk::ASTC_10x5_UNORM_BLOCK, Dds::ASTC_10X5_UNORM),
        (Vk::ASTC_10x6_UNORM_BLOCK, Dds::ASTC_10X6_UNORM),
        (Vk::ASTC_10x8_UNORM_BLOCK, Dds::ASTC_10X8_UNORM),
        (Vk::ASTC_12x10_UNORM_BLOCK, Dds::ASTC_12X10_UNORM),
    ];
    let mut known = Compression::value_variants().iter().map(|written| written.formats()).chain(only_read);
    known.find(|(vulkan, _)| *vulkan == format).map(|(_, dds)| dds)
}

/// What a file says of its texels.
#[derive(Clone, Copy)]
pub struct Content {
    pub map: Map,
    pub compression: Compression,
    pub is_premultiplied: bool,
    /// Whether the engine is known to filter in linear light.
    pub is_filtered_as_srgb: bool,
}

/// A file of one texture, or an array of several of one size. Each layer has its levels.
pub fn write(container: Container, layers: &[Vec<Encoded>], content: Content) -> Result<Vec<u8>> {
    let (map, compression) = (content.map, content.compression.for_map(content.map));
    let content = Content { compression, is_premultiplied: content.is_premultiplied && map == Map::Colour, ..content };
    if container == Container::Dds { write_dds(layers, content) } else { write_ktx2(layers, content) }
}

fn write_dds(layers: &[Vec<Encoded>], content: Content) -> Result<Vec<u8>> {
    let (Content { map, compression, is_premultiplied, .. }, size) = (content, layers[0][0].size);
    let dxgi =
        DxgiFormat::try_from(compression.formats().1).map_err(|()| invalid!("a DDS file can't hold {compression}"))?;
    // Many readers know these formats only by the old header, which can't say sRGB, premultiplied or array.
    let is_old = matches!(compression, Compression::None | Compression::Bc1 | Compression::Bc3)
        && !(is_premultiplied || content.is_filtered_as_srgb || layers.len() > 1);
    // With that header, some take raw texels as BGRA whatever it says.
    let is_bgra = is_old && compression == Compression::None;
    let dxgi = if is_bgra { DxgiFormat::B8G8R8A8_UNORM } else { dxgi };
    let header = Dx10Header::new_image(size.x, size.y, if map.is_srgb() { dxgi.to_srgb() } else { dxgi })
        .with_array_size(layers.len() as u32)
        .with_alpha_mode(if is_premultiplied { AlphaMode::Premultiplied } else { AlphaMode::Straight });
    let header = header.to_dx9().filter(|_| is_old).map_or(Header::Dx10(header), Header::Dx9);
    let mut bytes = Vec::new();
    header.with_mipmap_count(layers[0].len() as u32).write(&mut bytes)?;
    let header_length = bytes.len();
    layers.iter().flatten().for_each(|level| bytes.extend_from_slice(&level.data));
    if is_bgra {
        bytes[header_length..].as_chunks_mut::<4>().0.iter_mut().for_each(|texel| texel.swap(0, 2));
    }
    Ok(bytes)
}

fn write_ktx2(layers: &[Vec<Encoded>], Content { map, compression, is_premultiplied, .. }: Content) -> Result<Vec<u8>> {
    let color_space = if map.is_srgb() { ctt::ColorSpace::Srgb } else { ctt::ColorSpace::Linear };
    let alpha = if is_premultiplied { ctt::AlphaMode::Premultiplied } else { ctt::AlphaMode::Straight };
    let image = ctt::ImageRef {
        surfaces: (layers.iter())
            .map(|levels| levels.iter().map(|level| compression.surface(&level.data, level.size)).collect())
            .collect(),
        kind: ctt::TextureKind::Texture2D,
        desc: ctt::FormatDesc { format: compression.formats().0.with_color_space(color_space), color_space, alpha },
    };
    match ctt::convert(image, ctt::ConvertSettings { container: ctt::Container::ktx2(), ..Default::default() }) {
        Ok(ctt::PipelineOutput::Encoded(bytes)) => Ok(bytes),
        Ok(ctt::PipelineOutput::Raw(_)) => Err(invalid!("the KTX2 writer made no file")),
        Err(error) => Err(invalid!("the KTX2 file can't be made: {error}")),
    }
}
