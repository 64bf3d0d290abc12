//! Reading and writing KTX2 files: 2D, layered or 3D.

use std::io::Read;

use glam::UVec3;
use ktx2::{
    ColorPrimaries, Format, Header, Index, LevelIndex, ParseError, Reader, SupercompressionScheme, TransferFunction,
    dfd,
};

use super::mips;
use crate::support::error::invalid;
use crate::support::slab::Slab;
use crate::support::{Error, Result};

const WRITER_KEY: &str = "KTXwriter";
const ORIENTATION_KEY: &str = "KTXorientation";
const OUR_WRITER: &str = "Seamscope";
/// How the name of the library that wrote Seamscope 0.1.0's files starts.
const FIRST_WRITER: &str = "ctt ";
/// They describe an encoder, which a file's new texels don't go through.
const ENCODER_KEYS: [&str; 3] = [WRITER_KEY, "KTXwriterScParams", "KTXastcDecodeMode"];

/// A KTX2 file whose header has been read.
pub(crate) struct Ktx2File<'a> {
    reader: Reader<&'a [u8]>,
}

/// What a file says of its texels, beyond their format and number.
#[derive(Clone, Debug, Default)]
pub struct Annotations {
    pub is_premultiplied: bool,
    pub transfer_function: Option<TransferFunction>,
    pub primaries: Option<ColorPrimaries>,
    pub key_values: Vec<(String, Vec<u8>)>,
}

impl Annotations {
    /// Whether the first row is the lowest.
    pub fn is_bottom_up(&self) -> bool {
        // The value has a letter for each axis: the way in which it counts up.
        self.key_values.iter().any(|(key, axes)| key == ORIENTATION_KEY && axes.get(1) == Some(&b'u'))
    }
}

impl<'a> Ktx2File<'a> {
    pub(crate) fn read(bytes: &'a [u8]) -> Result<Self> {
        if has_block_side_of_256(bytes) == Some(true) {
            return Err(invalid!("the KTX2 file can't be read: its texel blocks are 256 texels wide"));
        }
        let reader = Reader::new(bytes).map_err(|error| match error {
            ParseError::UnexpectedEnd => Error::CutShort,
            error => invalid!("the KTX2 file can't be read: {error}"),
        })?;
        Ok(Self { reader })
    }

    pub(crate) fn header(&self) -> Header {
        self.reader.header()
    }

    /// Fails for Basis Universal, which has none until it is transcoded.
    pub(crate) fn format(&self) -> Result<Format> {
        self.header().format.ok_or_else(|| invalid!("it is encoded as Basis Universal, which is only for 2D textures"))
    }

    /// Refuses a file of blocks that says a level unpacks to more than 16 bytes a block, before room is made for it.
    pub(crate) fn ensure_levels_fit_blocks(&self) -> Result<()> {
        let blocks = ((self.size().as_u64vec3() + 3) / 4).element_product() * u64::from(self.layer_count());
        if self.reader.levels().any(|level| level.uncompressed_byte_length > 16 * blocks) {
            return Err(invalid!("the KTX2 file can't be read: a level is larger than its texels need"));
        }
        Ok(())
    }

    /// Of the first level. A side that the texture doesn't have is 1.
    pub(crate) fn size(&self) -> UVec3 {
        let header = self.header();
        UVec3::new(header.pixel_width, header.pixel_height.max(1), header.pixel_depth.max(1))
    }

    /// Each face of a cube map counts as a layer.
    pub(crate) fn layer_count(&self) -> u32 {
        self.header().layer_count.max(1).saturating_mul(self.header().face_count)
    }

    pub(crate) fn annotations(&self) -> Annotations {
        let key_values = self.reader.key_value_data().filter(|(key, _)| !ENCODER_KEYS.contains(key));
        Annotations {
            is_premultiplied: self.reader.is_alpha_premultiplied() == Some(true),
            transfer_function: self.reader.transfer_function(),
            primaries: self.reader.color_primaries(),
            key_values: key_values.map(|(key, value)| (key.to_owned(), value.to_vec())).collect(),
        }
    }

    /// Whether it names the writer that some version of Seamscope has used.
    pub(crate) fn has_our_writer(&self) -> bool {
        let writer = self.reader.writer().unwrap_or_default().trim_end_matches('\0');
        writer == OUR_WRITER || writer.starts_with(FIRST_WRITER)
    }

    /// Every level, unpacked, with its layers one after another. `level_bytes` gives a level's length from its size.
    pub(crate) fn levels(&self, level_bytes: impl Fn(UVec3) -> Result<usize>) -> Result<Vec<Slab<u8>>> {
        let possible_levels = 0..mips::full_level_count(self.size());
        let unpack = |(level, stored): (u32, ktx2::Level<'_>)| {
            let length = level_bytes(mips::level_size(self.size(), level))?;
            Slab::read_from(self.unpacker(stored.data)?, length)
        };
        possible_levels.zip(self.reader.levels()).map(unpack).collect()
    }

    fn unpacker<'b>(&self, stored: &'b [u8]) -> Result<Box<dyn Read + 'b>> {
        match self.header().supercompression_scheme {
            None => Ok(Box::new(stored)),
            Some(SupercompressionScheme::ZLIB) => Ok(Box::new(flate2::bufread::ZlibDecoder::new(stored))),
            Some(SupercompressionScheme::Zstandard) => match ruzstd::decoding::StreamingDecoder::new(stored) {
                Ok(decoder) => Ok(Box::new(decoder)),
                Err(error) => Err(invalid!("its Zstandard data is damaged ({error})")),
            },
            Some(scheme) => Err(invalid!("its supercompression, {scheme:?}, isn't supported")),
        }
    }
}

/// `ktx2` 0.5 panics on such a format descriptor. `None` is a file that it will refuse by itself.
fn has_block_side_of_256(bytes: &[u8]) -> Option<bool> {
    let index = Header::from_bytes(bytes.first_chunk()?).ok()?.index;
    let mut blocks = bytes.get(index.dfd_byte_offset as usize..)?.get(4..index.dfd_byte_length as usize)?;
    while let Some(block) = blocks.first_chunk::<16>() {
        let is_basic = block[..4] == [0; 4];
        if is_basic && block[12..].contains(&u8::MAX) {
            return Some(true);
        }
        blocks = blocks.get(usize::from(u16::from_le_bytes([block[6], block[7]])).max(1)..)?;
    }
    Some(false)
}

/// The format that is stored like `linear`, but that a sampler decodes as sRGB.
pub(crate) fn srgb_twin(linear: Format) -> Option<Format> {
    let first_astc = Format::ASTC_4x4_UNORM_BLOCK.value();
    let mut linear_astc = (first_astc..=Format::ASTC_12x12_UNORM_BLOCK.value()).step_by(2);
    // Vulkan numbers each sRGB format a fixed step after its linear one.
    let step = match linear {
        Format::R8_UNORM | Format::R8G8_UNORM | Format::R8G8B8_UNORM | Format::B8G8R8_UNORM => 6,
        Format::R8G8B8A8_UNORM | Format::B8G8R8A8_UNORM => 6,
        Format::BC1_RGB_UNORM_BLOCK | Format::BC1_RGBA_UNORM_BLOCK => 1,
        Format::BC2_UNORM_BLOCK | Format::BC3_UNORM_BLOCK | Format::BC7_UNORM_BLOCK => 1,
        _ if linear_astc.any(|value| value == linear.value()) => 1,
        _ => return None,
    };
    Format::new(linear.value() + step)
}

/// A file's bytes. A `size` with a depth of 0 makes a 2D texture. Each of `layers` has the bytes of all its levels.
pub(crate) fn write(
    format: Format,
    size: UVec3,
    layers: &[Vec<impl AsRef<[u8]>>],
    annotations: &Annotations,
) -> Result<Vec<u8>> {
    let (descriptor, type_size) = describe(format, annotations)?;
    // Levels start on a multiple of both 4 and the size of a block, and those written are powers of two.
    let level_alignment = usize::from(descriptor.bytes_planes[0]).max(4);
    let descriptor = dfd::Block::Basic(descriptor).to_vec();

    let level_count = layers[0].len();
    let descriptor_start = Header::LENGTH + level_count * LevelIndex::LENGTH;
    let mut file = vec![0; descriptor_start];
    file.extend((size_of::<u32>() as u32 + descriptor.len() as u32).to_le_bytes());
    file.extend(descriptor);
    let key_values_start = file.len();
    write_key_values(&annotations.key_values, &mut file);
    let index = Index {
        dfd_byte_offset: descriptor_start as u32,
        dfd_byte_length: (key_values_start - descriptor_start) as u32,
        kvd_byte_offset: key_values_start as u32,
        kvd_byte_length: (file.len() - key_values_start) as u32,
        sgd_byte_offset: 0,
        sgd_byte_length: 0,
    };

    // The smallest level comes first.
    for level in (0..level_count).rev() {
        let start = file.len().next_multiple_of(level_alignment);
        file.resize(start, 0);
        for layer in layers {
            file.extend_from_slice(layer[level].as_ref());
        }
        let byte_length = (file.len() - start) as u64;
        let entry = LevelIndex { byte_offset: start as u64, byte_length, uncompressed_byte_length: byte_length };
        file[Header::LENGTH + level * LevelIndex::LENGTH..][..LevelIndex::LENGTH].copy_from_slice(&entry.as_bytes());
    }
    let header = Header {
        format: Some(format),
        type_size,
        pixel_width: size.x,
        pixel_height: size.y,
        pixel_depth: size.z,
        layer_count: if layers.len() > 1 { layers.len() as u32 } else { 0 },
        face_count: 1,
        level_count: level_count as u32,
        supercompression_scheme: None,
        index,
    };
    file[..Header::LENGTH].copy_from_slice(&header.as_bytes());
    Ok(file)
}

/// The format's descriptor, and the bytes in each of its numbers.
fn describe(format: Format, annotations: &Annotations) -> Result<(dfd::Basic, u32)> {
    let follows_from_format = [TransferFunction::Linear, TransferFunction::SRGB];
    let transfer_function = annotations.transfer_function.filter(|function| !follows_from_format.contains(function));
    dfd::Basic::from_format_with(format, annotations.is_premultiplied, transfer_function, annotations.primaries, None)
        .map_err(|error| invalid!("the KTX2 file can't be made: {error}"))
}

fn write_key_values(key_values: &[(String, Vec<u8>)], file: &mut Vec<u8>) {
    let mut entries = key_values.to_vec();
    entries.push((WRITER_KEY.to_owned(), format!("{OUR_WRITER}\0").into_bytes()));
    entries.sort();
    for (key, value) in entries {
        file.extend((key.len() as u32 + 1 + value.len() as u32).to_le_bytes());
        file.extend(key.bytes().chain([0]).chain(value));
        file.resize(file.len().next_multiple_of(4), 0);
    }
}

#[cfg(test)]
mod tests;
