//! The layers of a DDS or KTX2 file, as a sheet's textures.

use std::sync::Arc;

use dds::Format as Dds;
use dds::header::AlphaMode;
use glam::UVec3;
use ktx2::Format as Vk;

use super::{basis, container};
use crate::atlas::MapImage;
use crate::atlas::sheet::encoding::ContainerHeader;
use crate::support::error::invalid;
use crate::support::{Error, Result};
use crate::texture::compression::FormatNames;
use crate::texture::dds_file::DdsFile;
use crate::texture::ktx2_file::{Ktx2File, srgb_twin};

/// The `dds` crate decodes the texels of both containers.
const ONLY_READ: [FormatNames; 22] = [
    FormatNames { ktx2: Vk::R8_UNORM, dds: Dds::R8_UNORM },
    FormatNames { ktx2: Vk::R8G8_UNORM, dds: Dds::R8G8_UNORM },
    FormatNames { ktx2: Vk::R8G8B8_UNORM, dds: Dds::R8G8B8_UNORM },
    FormatNames { ktx2: Vk::B8G8R8_UNORM, dds: Dds::B8G8R8_UNORM },
    FormatNames { ktx2: Vk::B8G8R8A8_UNORM, dds: Dds::B8G8R8A8_UNORM },
    FormatNames { ktx2: Vk::R32G32B32_SFLOAT, dds: Dds::R32G32B32_FLOAT },
    FormatNames { ktx2: Vk::A2B10G10R10_UNORM_PACK32, dds: Dds::R10G10B10A2_UNORM },
    FormatNames { ktx2: Vk::B10G11R11_UFLOAT_PACK32, dds: Dds::R11G11B10_FLOAT },
    FormatNames { ktx2: Vk::E5B9G9R9_UFLOAT_PACK32, dds: Dds::R9G9B9E5_SHAREDEXP },
    FormatNames { ktx2: Vk::BC1_RGB_UNORM_BLOCK, dds: Dds::BC1_UNORM },
    FormatNames { ktx2: Vk::BC2_UNORM_BLOCK, dds: Dds::BC2_UNORM },
    FormatNames { ktx2: Vk::BC4_UNORM_BLOCK, dds: Dds::BC4_UNORM },
    FormatNames { ktx2: Vk::BC6H_UFLOAT_BLOCK, dds: Dds::BC6H_UF16 },
    FormatNames { ktx2: Vk::BC6H_SFLOAT_BLOCK, dds: Dds::BC6H_SF16 },
    FormatNames { ktx2: Vk::ASTC_5x4_UNORM_BLOCK, dds: Dds::ASTC_5X4_UNORM },
    FormatNames { ktx2: Vk::ASTC_6x5_UNORM_BLOCK, dds: Dds::ASTC_6X5_UNORM },
    FormatNames { ktx2: Vk::ASTC_8x5_UNORM_BLOCK, dds: Dds::ASTC_8X5_UNORM },
    FormatNames { ktx2: Vk::ASTC_8x6_UNORM_BLOCK, dds: Dds::ASTC_8X6_UNORM },
    FormatNames { ktx2: Vk::ASTC_10x5_UNORM_BLOCK, dds: Dds::ASTC_10X5_UNORM },
    FormatNames { ktx2: Vk::ASTC_10x6_UNORM_BLOCK, dds: Dds::ASTC_10X6_UNORM },
    FormatNames { ktx2: Vk::ASTC_10x8_UNORM_BLOCK, dds: Dds::ASTC_10X8_UNORM },
    FormatNames { ktx2: Vk::ASTC_12x10_UNORM_BLOCK, dds: Dds::ASTC_12X10_UNORM },
];

pub(crate) fn from_dds(bytes: &[u8]) -> Result<Vec<MapImage>> {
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
    let mut layers = Vec::new();
    for _ in 0..layer_count {
        let levels = file.next_layer()?;
        layers.push(container::decode_layer(&levels, size, format, &encoding)?);
    }
    Ok(layers)
}

pub(crate) fn from_ktx2(bytes: &[u8]) -> Result<Vec<MapImage>> {
    let file = Ktx2File::read(bytes)?;
    let header = file.header();
    if header.pixel_depth > 0 {
        return Err(not_an_atlas());
    }
    let annotations = file.annotations();
    let is_premultiplied = annotations.is_premultiplied;
    let mut kept = ContainerHeader {
        // With a count of 0, the loader makes them.
        has_mips: header.level_count != 1,
        is_bottom_up: annotations.is_bottom_up(),
        annotations,
        ..ContainerHeader::default()
    };
    // UASTC HDR calls itself ASTC, which it is a part of.
    let Some(stated) = header.format.filter(|format| *format != Vk::ASTC_4x4_SFLOAT_BLOCK) else {
        return basis::read(bytes, &file, kept);
    };
    let FormatNames { ktx2: linear, dds: format } = container::written_formats()
        .chain(ONLY_READ)
        .find(|names| names.ktx2 == stated || srgb_twin(names.ktx2) == Some(stated))
        .ok_or_else(|| invalid!("its format, {stated:?}, isn't supported"))?;
    kept.is_srgb = Some(stated != linear);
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
        let mut own_levels = Vec::new();
        for level in &levels {
            let layer_bytes = level.len() / layer_count;
            own_levels.push(&level[layer * layer_bytes..][..layer_bytes]);
        }
        container::decode_layer(&own_levels, size, format, &encoding)
    };
    (0..layer_count).map(decode_layer).collect()
}

fn not_an_atlas() -> Error {
    invalid!("this is a 3D texture, not an atlas")
}
