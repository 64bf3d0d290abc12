//! DDS files.

use std::sync::Arc;

use dds::Format;
use dds::header::{AlphaMode, Dx10Header, DxgiFormat, Header, ParseOptions};
use glam::UVec2;

use super::container::{self, Content};
use crate::atlas::encoding::ContainerHeader;
use crate::atlas::{Texture, mips};
use crate::support::error::invalid;
use crate::support::{Error, Result};

/// Many readers know these formats only by the old header, which can't say sRGB, premultiplied or array.
const OLD_FORMATS: [Format; 3] = [Format::R8G8B8A8_UNORM, Format::BC1_UNORM, Format::BC3_UNORM];

pub fn read(bytes: &[u8]) -> Result<Vec<Texture>> {
    let options = ParseOptions::new_permissive(Some(bytes.len() as u64));
    let decoder = dds::Decoder::new_with_options(bytes, &options).map_err(|error| match error {
        dds::DecodingError::Io(_) | dds::DecodingError::Header(dds::HeaderError::Io(_)) => Error::CutShort,
        error => invalid!("the DDS file can't be read: {error}"),
    })?;
    let header = decoder.header().clone();
    let format = decoder.format();
    if header.is_volume() {
        return Err(invalid!("this is a 3D texture, not an atlas"));
    }
    let kept = ContainerHeader {
        is_srgb: header.dx10().map(|_| header.is_srgb()),
        has_mips: header.mipmap_count().get() > 1,
        ..ContainerHeader::default()
    };
    let mut encoding = container::encoding_of(format, kept, header.is_cube_map());
    encoding.is_premultiplied = (header.alpha_mode() == AlphaMode::Premultiplied).then_some(true);

    let size = UVec2::new(header.width(), header.height());
    let layer_count = header.array_size().saturating_mul(if header.is_cube_map() { 6 } else { 1 });
    container::check_size(size, layer_count, &encoding)?;
    let level_count = header.mipmap_count().get().min(mips::last_level(size) + 1);
    let encoding = Arc::new(encoding);
    let mut rest = decoder.into_reader();
    let mut next_level = |lod: u32| {
        let size = (size >> lod).max(UVec2::ONE);
        let length = dds::PixelInfo::from(format).surface_bytes(dds::Size::new(size.x, size.y));
        length.and_then(|length| rest.split_off(..length as usize)).ok_or(Error::CutShort)
    };
    let next_layer = |_| {
        let levels: Vec<&[u8]> = (0..level_count).map(&mut next_level).collect::<Result<_>>()?;
        container::decode_layer(&levels, size, format, &encoding)
    };
    (0..layer_count).map(next_layer).collect()
}

pub fn write(content: &Content) -> Result<Vec<u8>> {
    let format = content.formats.1;
    let needs_new_header = content.is_premultiplied || content.must_state_srgb || content.layers.len() > 1;
    let is_old = OLD_FORMATS.contains(&format) && !needs_new_header;
    // With the old header, some readers take raw texels as BGRA whatever it says.
    let is_bgra = is_old && format == Format::R8G8B8A8_UNORM;
    let dxgi = match is_bgra {
        true => DxgiFormat::B8G8R8A8_UNORM,
        false => DxgiFormat::try_from(format).map_err(|()| invalid!("a DDS file can't hold {format:?}"))?,
    };
    let header =
        Dx10Header::new_image(content.size.x, content.size.y, if content.is_srgb { dxgi.to_srgb() } else { dxgi })
            .with_array_size(content.layers.len() as u32)
            .with_alpha_mode(if content.is_premultiplied { AlphaMode::Premultiplied } else { AlphaMode::Straight });
    let header = header.to_dx9().filter(|_| is_old).map_or(Header::Dx10(header), Header::Dx9);

    let mut file = Vec::new();
    header.with_mipmap_count(content.layers[0].len() as u32).write(&mut file)?;
    let header_length = file.len();
    for level in content.layers.iter().flatten() {
        file.extend_from_slice(level);
    }
    if is_bgra {
        file[header_length..].as_chunks_mut::<4>().0.iter_mut().for_each(|texel| texel.swap(0, 2));
    }
    Ok(file)
}
