//! The layers of a DDS or KTX2 file, as a sheet's textures.

use std::sync::Arc;

use dds::Format as Dds;
use dds::header::AlphaMode;
use glam::UVec3;
use ktx2::Format as Vk;

use super::container;
use crate::atlas::MapImage;
use crate::atlas::sheet::encoding::ContainerHeader;
use crate::support::error::invalid;
use crate::support::{Error, Result};
use crate::texture::dds_file::DdsFile;
use crate::texture::ktx2_file::{Ktx2File, srgb_twin};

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

pub fn from_dds(bytes: &[u8]) -> Result<Vec<MapImage>> {
    let mut file = DdsFile::read(bytes)?;
    let format = file.format()?;
    let header = &file.header;
    if header.is_volume() {
        return Err(not_an_atlas());
    }
    let kept = ContainerHeader {
        is_srgb: header.dx10().map(|_| header.is_srgb()),
        has_mips: header.mipmap_count().get() > 1,
        ..ContainerHeader::default()
    };
    let mut encoding = container::encoding_of(format, kept, header.is_cube_map());
    encoding.is_premultiplied = (header.alpha_mode() == AlphaMode::Premultiplied).then_some(true);
    let encoding = Arc::new(encoding);

    let size = file.size().truncate();
    let layer_count = file.layer_count();
    container::check_size(size, layer_count, &encoding)?;
    (0..layer_count).map(|_| container::decode_layer(&file.next_layer()?, size, format, &encoding)).collect()
}

pub fn from_ktx2(bytes: &[u8]) -> Result<Vec<MapImage>> {
    let file = Ktx2File::read(bytes)?;
    let header = file.header();
    let stated = file.format()?;
    let (linear, format) = container::written_formats()
        .chain(ONLY_READ)
        .find(|(linear, _)| *linear == stated || srgb_twin(*linear) == Some(stated))
        .ok_or_else(|| invalid!("its format, {stated:?}, isn't supported"))?;
    if header.pixel_depth > 0 {
        return Err(not_an_atlas());
    }
    let annotations = file.annotations();
    let is_premultiplied = annotations.is_premultiplied;
    let is_bottom_up =
        annotations.key_values.iter().any(|(key, value)| key == "KTXorientation" && value.get(1) == Some(&b'u'));
    let kept = ContainerHeader {
        is_srgb: Some(stated != linear),
        // With a count of 0, the loader makes them.
        has_mips: header.level_count != 1,
        is_bottom_up,
        annotations,
    };
    let mut encoding = container::encoding_of(format, kept, header.face_count > 1);
    encoding.is_premultiplied = is_premultiplied.then_some(true);
    let encoding = Arc::new(encoding);

    let size = file.size().truncate();
    container::check_size(size, file.layer_count(), &encoding)?;
    let layer_count = file.layer_count() as usize;
    let levels = file.levels(|size: UVec3| {
        let layer_bytes = dds::PixelInfo::from(format).surface_bytes(dds::Size::new(size.x, size.y));
        Ok(layer_bytes.ok_or(Error::CutShort)? as usize * layer_count)
    })?;
    let decode_layer = |layer: usize| {
        let parts = levels.iter().filter_map(|level| level.chunks_exact(level.len() / layer_count).nth(layer));
        container::decode_layer(&parts.collect::<Vec<_>>(), size, format, &encoding)
    };
    (0..layer_count).map(decode_layer).collect()
}

fn not_an_atlas() -> Error {
    invalid!("this is a 3D texture, not an atlas")
}
