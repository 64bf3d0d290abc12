//! Reading and writing DDS files. 2D, layered and 3D ones are read; 2D and layered ones are written.

use dds::header::{AlphaMode, Dx9PixelFormat, Dx10Header, DxgiFormat, Header, ParseOptions};
use dds::{Format, HeaderError, PixelInfo};
use glam::{UVec2, UVec3};

use super::mips;
use crate::support::error::invalid;
use crate::support::{Error, Result};

/// Many readers know these formats only by the old header, which can't say sRGB, premultiplied or array.
const OLD_FORMATS: [Format; 3] = [Format::R8G8B8A8_UNORM, Format::BC1_UNORM, Format::BC3_UNORM];

/// A DDS file whose header has been read.
pub(crate) struct DdsFile<'a> {
    pub header: Header,
    texels: &'a [u8],
}

impl<'a> DdsFile<'a> {
    pub(crate) fn read(mut bytes: &'a [u8]) -> Result<Self> {
        let options = ParseOptions::new_permissive(Some(bytes.len() as u64));
        let header = Header::read(&mut bytes, &options).map_err(|error| match error {
            HeaderError::Io(_) => Error::CutShort,
            error => unreadable(error),
        })?;
        if header.size().is_empty() {
            return Err(invalid!("the image is empty"));
        }
        Ok(Self { header, texels: bytes })
    }

    /// Fails for a format that can't be decoded to colours, such as one of integers.
    pub(crate) fn format(&self) -> Result<Format> {
        Format::from_header(&self.header).map_err(unreadable)
    }

    /// Its format as Direct3D 10 names it, whichever header it has.
    pub(crate) fn dxgi_format(&self) -> Option<DxgiFormat> {
        if let Some(header) = self.header.to_dx10() {
            return Some(header.dxgi_format);
        }
        // RenderDoc flags every old header as RGB with alpha, so only the masks tell what it holds.
        let Dx9PixelFormat::Mask(masks) = &self.header.dx9()?.pixel_format else { return None };
        match (masks.rgb_bit_count as u32, masks.r_bit_mask, masks.g_bit_mask) {
            (8, 0xff, _) => Some(DxgiFormat::R8_UNORM),
            (16, 0xffff, _) => Some(DxgiFormat::R16_UNORM),
            (16, 0xff, 0xff00) => Some(DxgiFormat::R8G8_UNORM),
            (32, 0xffff, 0xffff_0000) => Some(DxgiFormat::R16G16_UNORM),
            (32, 0xff, 0xff00) => Some(DxgiFormat::R8G8B8A8_UNORM),
            (32, 0x3ff, 0xf_fc00) => Some(DxgiFormat::R10G10B10A2_UNORM),
            _ => None,
        }
    }

    /// Of the first level. A 2D texture's depth is 1.
    pub(crate) fn size(&self) -> UVec3 {
        UVec3::new(self.header.width(), self.header.height(), self.header.depth().unwrap_or(1).max(1))
    }

    /// At least 1, though some writers state 0. Each face of a cube map counts as a layer.
    pub(crate) fn layer_count(&self) -> u32 {
        let faces = if self.header.is_cube_map() { 6 } else { 1 };
        self.header.array_size().max(1).saturating_mul(faces)
    }

    /// The bytes of each level of the next layer.
    pub(crate) fn next_layer(&mut self) -> Result<Vec<&'a [u8]>> {
        let layout = PixelInfo::from_header(&self.header).map_err(unreadable)?;
        let base_size = self.size();
        let level_count = self.header.mipmap_count().get().min(mips::full_level_count(base_size));
        let level_bytes = |level: u32| {
            let size = mips::level_size(base_size, level);
            let slice_bytes = layout.surface_bytes(dds::Size::new(size.x, size.y))?;
            usize::try_from(slice_bytes.checked_mul(size.z.into())?).ok()
        };
        let mut levels = Vec::new();
        for level in 0..level_count {
            let length = level_bytes(level).ok_or(Error::CutShort)?;
            levels.push(self.texels.split_off(..length).ok_or(Error::CutShort)?);
        }
        Ok(levels)
    }
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    invalid!("the DDS file can't be read: {cause}")
}

/// What a file is to say of its colours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ColourNotes {
    pub is_srgb: bool,
    /// Whether saying if it is sRGB matters more than being read by old programs.
    pub must_state_srgb: bool,
    pub is_premultiplied: bool,
}

/// A file's bytes. Each of `layers` has the bytes of all its levels.
pub(crate) fn write(format: Format, size: UVec2, layers: &[Vec<Vec<u8>>], colours: ColourNotes) -> Result<Vec<u8>> {
    let needs_new_header = colours.is_premultiplied || colours.must_state_srgb || layers.len() > 1;
    let is_old = OLD_FORMATS.contains(&format) && !needs_new_header;
    // With the old header, some readers take raw texels as BGRA whatever it says.
    let is_bgra = is_old && format == Format::R8G8B8A8_UNORM;
    let linear = if is_bgra {
        DxgiFormat::B8G8R8A8_UNORM
    } else {
        DxgiFormat::try_from(format).map_err(|()| invalid!("a DDS file can't hold {format:?}"))?
    };
    let dxgi = if colours.is_srgb { linear.to_srgb() } else { linear };
    let alpha = if colours.is_premultiplied { AlphaMode::Premultiplied } else { AlphaMode::Straight };
    let header =
        Dx10Header::new_image(size.x, size.y, dxgi).with_array_size(layers.len() as u32).with_alpha_mode(alpha);
    let header = match header.to_dx9() {
        Some(old_header) if is_old => Header::Dx9(old_header),
        _ => Header::Dx10(header),
    };

    let mut file = Vec::new();
    header.with_mipmap_count(layers[0].len() as u32).write(&mut file)?;
    let header_length = file.len();
    for level in layers.iter().flatten() {
        file.extend_from_slice(level);
    }
    if is_bgra {
        for texel in file[header_length..].as_chunks_mut::<4>().0 {
            texel.swap(0, 2);
        }
    }
    Ok(file)
}

#[cfg(test)]
mod tests;
