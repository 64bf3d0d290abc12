//! Uncompressed 3D textures in KTX2, DDS and raw files.

use dds::header::DxgiFormat;
use glam::UVec3;
use ktx2::Format;

use crate::support::error::invalid;
use crate::support::limits::Limit;
use crate::support::slab::Slab;
use crate::support::{Error, InFile, Result, Source, text};
use crate::texture::dds_file::DdsFile;
use crate::texture::ktx2_file::{self, Annotations, Ktx2File};
use crate::texture::mips;
use crate::volume::limits;
use crate::volume::svt::TexelFormat;

/// An atlas with all its levels is up to an eighth larger than its first.
const FILE_BYTES: Limit = Limit { most: limits::TILE_ATLAS_BYTES.most / 8 * 9, ..limits::TILE_ATLAS_BYTES };

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TexelKind {
    /// A page table's entry of this many bytes.
    Entry(usize),
    /// With this many lanes.
    Values(TexelFormat, usize),
}

/// Each kind of texel, as KTX2 and DDS name it.
const FORMATS: [(TexelKind, Format, DxgiFormat); 13] = [
    (TexelKind::Entry(4), Format::R32_UINT, DxgiFormat::R32_UINT),
    (TexelKind::Entry(4), Format::R8G8B8A8_UINT, DxgiFormat::R8G8B8A8_UINT),
    (TexelKind::Entry(2), Format::R16_UINT, DxgiFormat::R16_UINT),
    (TexelKind::Entry(1), Format::R8_UINT, DxgiFormat::R8_UINT),
    (TexelKind::Values(TexelFormat::Unorm8, 1), Format::R8_UNORM, DxgiFormat::R8_UNORM),
    (TexelKind::Values(TexelFormat::Unorm8, 2), Format::R8G8_UNORM, DxgiFormat::R8G8_UNORM),
    (TexelKind::Values(TexelFormat::Unorm8, 4), Format::R8G8B8A8_UNORM, DxgiFormat::R8G8B8A8_UNORM),
    (TexelKind::Values(TexelFormat::F16, 1), Format::R16_SFLOAT, DxgiFormat::R16_FLOAT),
    (TexelKind::Values(TexelFormat::F16, 2), Format::R16G16_SFLOAT, DxgiFormat::R16G16_FLOAT),
    (TexelKind::Values(TexelFormat::F16, 4), Format::R16G16B16A16_SFLOAT, DxgiFormat::R16G16B16A16_FLOAT),
    (TexelKind::Values(TexelFormat::F32, 1), Format::R32_SFLOAT, DxgiFormat::R32_FLOAT),
    (TexelKind::Values(TexelFormat::F32, 2), Format::R32G32_SFLOAT, DxgiFormat::R32G32_FLOAT),
    (TexelKind::Values(TexelFormat::F32, 4), Format::R32G32B32A32_SFLOAT, DxgiFormat::R32G32B32A32_FLOAT),
];

impl TexelKind {
    pub(crate) fn bytes(self) -> usize {
        match self {
            Self::Entry(bytes) => bytes,
            Self::Values(format, lanes) => format.bytes() * lanes,
        }
    }
}

pub(crate) struct TextureFile {
    pub texel: TexelKind,
    pub size: UVec3,
    /// At least one, each x fastest.
    pub levels: Vec<Slab<u8>>,
}

fn level_bytes(size: UVec3, texel: TexelKind) -> Result<usize> {
    limits::TEXTURE_SIDE_3D.check(size.max_element().into())?;
    let bytes = size.as_u64vec3().element_product() * texel.bytes() as u64;
    limits::TILE_ATLAS_BYTES.check(bytes)?;
    Ok(bytes as usize)
}

fn unsupported(format: impl std::fmt::Debug) -> Error {
    invalid!(
        "its format {format:?} is not supported: a page table is unsigned integers, and an atlas is uncompressed unorm8, f16 or f32"
    )
}

impl TextureFile {
    /// `raw` is what the description says of the file, in case it has no header.
    pub(crate) fn read(source: &Source, raw: Option<(UVec3, TexelKind)>) -> Result<Self> {
        let bytes = source.read_slab(FILE_BYTES)?;
        let texture = match (source.extension().as_str(), raw) {
            ("ktx2", _) => Self::from_ktx2(&bytes),
            ("dds", _) => Self::from_dds(&bytes),
            (_, Some((size, texel))) => Self::from_raw(&bytes, size.max(UVec3::ONE), texel),
            (_, None) => {
                Err(invalid!("a raw texture needs its \"size\" in the description, and an atlas its \"format\" too"))
            }
        };
        texture.in_file(source)
    }

    fn from_ktx2(bytes: &[u8]) -> Result<Self> {
        let file = Ktx2File::read(bytes)?;
        let stated = file.format()?;
        let (texel, ..) =
            *FORMATS.iter().find(|(_, format, _)| *format == stated).ok_or_else(|| unsupported(stated))?;
        Ok(Self { texel, size: file.size(), levels: file.levels(|size| level_bytes(size, texel))? })
    }

    fn from_dds(bytes: &[u8]) -> Result<Self> {
        let mut file = DdsFile::read(bytes)?;
        let stated = file.header.to_dx10().ok_or_else(|| unsupported("of before Direct3D 10"))?.dxgi_format;
        let (texel, ..) = *FORMATS.iter().find(|(.., format)| *format == stated).ok_or_else(|| unsupported(stated))?;
        level_bytes(file.size(), texel)?;
        let levels = file.next_layer()?.into_iter().map(|level| Slab::read_from(level, level.len()));
        Ok(Self { texel, size: file.size(), levels: levels.collect::<Result<_>>()? })
    }

    /// Levels one after another, exactly as many as there are bytes for.
    fn from_raw(bytes: &[u8], size: UVec3, texel: TexelKind) -> Result<Self> {
        let mut rest = bytes;
        let mut levels = Vec::new();
        for level in 0..mips::full_level_count(size) {
            let length = level_bytes(mips::level_size(size, level), texel)?;
            let Some(texels) = rest.split_off(..length) else { break };
            levels.push(Slab::read_from(texels, length)?);
        }
        if levels.is_empty() || !rest.is_empty() {
            return Err(invalid!(
                "it has {} bytes of texels, which are not whole levels of {}, whose first takes {}",
                text::count(bytes.len()),
                text::sides(size),
                text::count(level_bytes(size, texel)?)
            ));
        }
        Ok(Self { texel, size, levels })
    }
}

/// Whether the file is one that an export could have written.
pub(crate) fn is_exported(source: &Source) -> Result<bool> {
    let bytes = source.read_slab(FILE_BYTES)?;
    let file = Ktx2File::read(&bytes)?;
    let header = file.header();
    let is_plain_3d = header.pixel_depth > 0 && header.supercompression_scheme.is_none();
    let has_our_format = FORMATS.iter().any(|(_, format, _)| Some(*format) == header.format);
    Ok(is_plain_3d && has_our_format && file.has_our_writer())
}

pub(crate) fn to_ktx2<'a>(
    texel: TexelKind,
    size: UVec3,
    levels: impl IntoIterator<Item = &'a [u8]>,
) -> Result<Vec<u8>> {
    let (_, format, _) = *FORMATS.iter().find(|(other, ..)| *other == texel).ok_or_else(|| unsupported(texel))?;
    ktx2_file::write(format, size, &[levels.into_iter().collect()], &Annotations::default())
}
