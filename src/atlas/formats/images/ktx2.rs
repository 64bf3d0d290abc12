//! KTX2 files.

use std::sync::Arc;

use ctt::{ColorSpace, FormatExt};
use dds::Format as Dds;
use glam::UVec2;
use ktx2::{Format as Vk, Header, Index, LevelIndex, TransferFunction, dfd};

use super::container::{self, Content};
use crate::atlas::Texture;
use crate::atlas::encoding::ContainerHeader;
use crate::support::error::invalid;
use crate::support::{Result, ktx};

const WRITER_KEY: &str = "KTXwriter";
/// They describe an encoder that the new texels didn't go through.
const ENCODER_KEYS: [&str; 3] = [WRITER_KEY, "KTXwriterScParams", "KTXastcDecodeMode"];

/// The `dds` crate decodes the texels of both containers.
const ONLY_READ: [(Vk, Dds); 22] = [
    (Vk::R8_UNORM, Dds::R8_UNORM),
    (Vk::R8G8_UNORM, Dds::R8G8_UNORM),
    (Vk::R8G8B8_UNORM, Dds::R8G8B8_UNORM),
    (Vk::B8G8R8_UNORM, Dds::B8G8R8_UNORM),
    (Vk::B8G8R8A8_UNORM, Dds::B8G8R8A8_UNORM),
    (Vk::R32G32B32_SFLOAT, Dds::R32G32B32_FLOAT),
    (Vk::A2B10G10R10_UNORM_PACK32, Dds::R10G10B10A2_UNORM),
    (Vk::B10G11R11_UFLOAT_PACK32, Dds::R11G11B10_FLOAT),
    (Vk::E5B9G9R9_UFLOAT_PACK32, Dds::R9G9B9E5_SHAREDEXP),
    (Vk::BC1_RGB_UNORM_BLOCK, Dds::BC1_UNORM),
    (Vk::BC2_UNORM_BLOCK, Dds::BC2_UNORM),
    (Vk::BC4_UNORM_BLOCK, Dds::BC4_UNORM),
    (Vk::BC6H_UFLOAT_BLOCK, Dds::BC6H_UF16),
    (Vk::BC6H_SFLOAT_BLOCK, Dds::BC6H_SF16),
    (Vk::ASTC_5x4_UNORM_BLOCK, Dds::ASTC_5X4_UNORM),
    (Vk::ASTC_6x5_UNORM_BLOCK, Dds::ASTC_6X5_UNORM),
    (Vk::ASTC_8x5_UNORM_BLOCK, Dds::ASTC_8X5_UNORM),
    (Vk::ASTC_8x6_UNORM_BLOCK, Dds::ASTC_8X6_UNORM),
    (Vk::ASTC_10x5_UNORM_BLOCK, Dds::ASTC_10X5_UNORM),
    (Vk::ASTC_10x6_UNORM_BLOCK, Dds::ASTC_10X6_UNORM),
    (Vk::ASTC_10x8_UNORM_BLOCK, Dds::ASTC_10X8_UNORM),
    (Vk::ASTC_12x10_UNORM_BLOCK, Dds::ASTC_12X10_UNORM),
];

pub fn read(bytes: &[u8]) -> Result<Vec<Texture>> {
    let reader = ktx::reader(bytes)?;
    let header = reader.header();
    let Some(vulkan) = header.format else {
        let is_etc1s = header.supercompression_scheme == Some(ktx2::SupercompressionScheme::BasisLZ);
        let encoding = if is_etc1s { "ETC1S (BasisLZ)" } else { "UASTC" };
        return Err(invalid!(
            "it is encoded as Basis Universal {encoding}, which isn't supported; transcode it with `ktx transcode`"
        ));
    };
    let (linear, colour_space) = vulkan.normalize();
    let (_, format) = container::written_formats()
        .chain(ONLY_READ)
        .find(|(known, _)| *known == linear)
        .ok_or_else(|| invalid!("its format, {vulkan:?}, isn't supported"))?;
    if header.pixel_depth > 0 {
        return Err(invalid!("this is a 3D texture, not an atlas"));
    }
    let key_values = reader.key_value_data().filter(|(key, _)| !ENCODER_KEYS.contains(key));
    let kept = ContainerHeader {
        is_srgb: Some(colour_space == ColorSpace::Srgb),
        // With a count of 0, the loader makes them.
        has_mips: header.level_count != 1,
        is_bottom_up: reader
            .key_value_data()
            .any(|(key, value)| key == "KTXorientation" && value.get(1) == Some(&b'u')),
        transfer_function: reader.transfer_function(),
        primaries: reader.color_primaries(),
        key_values: key_values.map(|(key, value)| (key.to_owned(), value.to_vec())).collect(),
    };
    let mut encoding = container::encoding_of(format, kept, header.face_count > 1);
    encoding.is_premultiplied = reader.is_alpha_premultiplied().filter(|is_so| *is_so);

    let size = UVec2::new(header.pixel_width, header.pixel_height.max(1));
    container::check_size(size, header.layer_count.max(1).saturating_mul(header.face_count), &encoding)?;
    let file =
        ctt::input::ktx2::decode_ktx2_image(bytes).map_err(|error| invalid!("the KTX2 file can't be read: {error}"))?;
    let encoding = Arc::new(encoding);
    let decode = |surfaces: &Vec<ctt::Surface>| {
        let levels: Vec<&[u8]> = surfaces.iter().map(|surface| &surface.data[..]).collect();
        container::decode_layer(&levels, size, format, &encoding)
    };
    file.surfaces.iter().map(decode).collect()
}

/// Written here, since `ctt` can't keep a file's orientation, swizzle or primaries.
pub fn write(content: &Content) -> Result<Vec<u8>> {
    let colour_space = if content.is_srgb { ColorSpace::Srgb } else { ColorSpace::Linear };
    let format = content.formats.0.with_color_space(colour_space);
    let (descriptor, type_size) = describe(format, content)?;
    // Levels start on a multiple of both 4 and the size of a block, and those written are powers of two.
    let level_alignment = usize::from(descriptor.bytes_planes[0]).max(4);
    let descriptor = dfd::Block::Basic(descriptor).to_vec();

    let level_count = content.layers[0].len();
    let descriptor_start = Header::LENGTH + level_count * LevelIndex::LENGTH;
    let mut file = vec![0; descriptor_start];
    file.extend((size_of::<u32>() as u32 + descriptor.len() as u32).to_le_bytes());
    file.extend(descriptor);
    let key_values_start = file.len();
    write_key_values(&content.header, &mut file);
    let index = Index {
        dfd_byte_offset: descriptor_start as u32,
        dfd_byte_length: (key_values_start - descriptor_start) as u32,
        kvd_byte_offset: key_values_start as u32,
        kvd_byte_length: (file.len() - key_values_start) as u32,
        sgd_byte_offset: 0,
        sgd_byte_length: 0,
    };

    // The smallest level comes first.
    for lod in (0..level_count).rev() {
        let start = file.len().next_multiple_of(level_alignment);
        file.resize(start, 0);
        for layer in &content.layers {
            file.extend_from_slice(&layer[lod]);
        }
        let byte_length = (file.len() - start) as u64;
        let entry = LevelIndex { byte_offset: start as u64, byte_length, uncompressed_byte_length: byte_length };
        file[Header::LENGTH + lod * LevelIndex::LENGTH..][..LevelIndex::LENGTH].copy_from_slice(&entry.as_bytes());
    }
    let header = Header {
        format: Some(format),
        type_size,
        pixel_width: content.size.x,
        pixel_height: content.size.y,
        pixel_depth: 0,
        layer_count: if content.layers.len() > 1 { content.layers.len() as u32 } else { 0 },
        face_count: 1,
        level_count: level_count as u32,
        supercompression_scheme: None,
        index,
    };
    file[..Header::LENGTH].copy_from_slice(&header.as_bytes());
    Ok(file)
}

/// The format's descriptor, and the bytes in each of its numbers.
fn describe(format: Vk, content: &Content) -> Result<(dfd::Basic, u32)> {
    // Linear and sRGB follow from the format.
    let transfer_function = (content.header.transfer_function)
        .filter(|function| ![TransferFunction::Linear, TransferFunction::SRGB].contains(function));
    dfd::Basic::from_format_with(format, content.is_premultiplied, transfer_function, content.header.primaries, None)
        .map_err(|error| invalid!("the KTX2 file can't be made: {error}"))
}

fn write_key_values(header: &ContainerHeader, file: &mut Vec<u8>) {
    let mut entries = header.key_values.clone();
    entries.push((WRITER_KEY.to_owned(), b"Seamscope\0".to_vec()));
    entries.sort();
    for (key, value) in entries {
        file.extend((key.len() as u32 + 1 + value.len() as u32).to_le_bytes());
        file.extend(key.bytes().chain([0]).chain(value));
        file.resize(file.len().next_multiple_of(4), 0);
    }
}
