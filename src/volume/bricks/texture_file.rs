//! Uncompressed 3D textures in KTX2, DDS and raw files.

use std::io::Read;

use dds::header::{DxgiFormat, Header};
use glam::UVec3;
use ktx2::Format;

use crate::support::error::invalid;
use crate::support::limits::Limit;
use crate::support::slab::Slab;
use crate::support::{Error, InFile, Result, Source, ktx, text};
use crate::volume::limits;
use crate::volume::svt::TexelFormat;

/// An atlas with all its levels is up to an eighth larger than its first.
const FILE_BYTES: Limit = Limit { most: limits::TILE_ATLAS_BYTES.most / 8 * 9, ..limits::TILE_ATLAS_BYTES };

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Texel {
    /// A page table's entry of this many bytes.
    Entry(usize),
    /// With this many lanes.
    Values(TexelFormat, usize),
}

/// Each kind of texel, as KTX2 and DDS name it.
const FORMATS: [(Texel, Format, DxgiFormat); 13] = [
    (Texel::Entry(4), Format::R32_UINT, DxgiFormat::R32_UINT),
    (Texel::Entry(4), Format::R8G8B8A8_UINT, DxgiFormat::R8G8B8A8_UINT),
    (Texel::Entry(2), Format::R16_UINT, DxgiFormat::R16_UINT),
    (Texel::Entry(1), Format::R8_UINT, DxgiFormat::R8_UINT),
    (Texel::Values(TexelFormat::Unorm8, 1), Format::R8_UNORM, DxgiFormat::R8_UNORM),
    (Texel::Values(TexelFormat::Unorm8, 2), Format::R8G8_UNORM, DxgiFormat::R8G8_UNORM),
    (Texel::Values(TexelFormat::Unorm8, 4), Format::R8G8B8A8_UNORM, DxgiFormat::R8G8B8A8_UNORM),
    (Texel::Values(TexelFormat::F16, 1), Format::R16_SFLOAT, DxgiFormat::R16_FLOAT),
    (Texel::Values(TexelFormat::F16, 2), Format::R16G16_SFLOAT, DxgiFormat::R16G16_FLOAT),
    (Texel::Values(TexelFormat::F16, 4), Format::R16G16B16A16_SFLOAT, DxgiFormat::R16G16B16A16_FLOAT),
    (Texel::Values(TexelFormat::F32, 1), Format::R32_SFLOAT, DxgiFormat::R32_FLOAT),
    (Texel::Values(TexelFormat::F32, 2), Format::R32G32_SFLOAT, DxgiFormat::R32G32_FLOAT),
    (Texel::Values(TexelFormat::F32, 4), Format::R32G32B32A32_SFLOAT, DxgiFormat::R32G32B32A32_FLOAT),
];

impl Texel {
    pub fn bytes(self) -> usize {
        match self {
            Self::Entry(bytes) => bytes,
            Self::Values(format, lanes) => format.bytes() * lanes,
        }
    }
}

pub struct Texture {
    pub texel: Texel,
    pub size: UVec3,
    /// At least one, each x fastest.
    pub levels: Vec<Slab<u8>>,
}

fn level_size(size: UVec3, level: usize) -> UVec3 {
    size.map(|side| side.checked_shr(level as u32).unwrap_or(0).max(1))
}

fn level_bytes(size: UVec3, level: usize, texel: Texel) -> Result<usize> {
    limits::TEXTURE_SIDE_3D.check(size.max_element().into())?;
    let bytes = level_size(size, level).as_u64vec3().element_product() * texel.bytes() as u64;
    limits::TILE_ATLAS_BYTES.check(bytes).map(|()| bytes as usize)
}

fn unsupported(format: impl std::fmt::Debug) -> Error {
    invalid!(
        "its format {format:?} is not supported: a page table is unsigned integers, and an atlas is uncompressed unorm8, f16 or f32"
    )
}

impl Texture {
    /// `raw` is what the description says of the file, in case it has no header.
    pub fn read(source: &Source, raw: Option<(UVec3, Texel)>) -> Result<Self> {
        let bytes = source.read_slab(FILE_BYTES)?;
        let texture = match (source.extension().as_str(), raw) {
            ("ktx2", _) => Self::from_ktx2(&bytes),
            ("dds", _) => Self::from_dds(&bytes),
            (_, Some((size, texel))) => Self::from_packed(&bytes, size, texel, None),
            (_, None) => {
                Err(invalid!("a raw texture needs its \"size\" in the description, and an atlas its \"format\" too"))
            }
        };
        texture.in_file(source)
    }

    fn from_ktx2(bytes: &[u8]) -> Result<Self> {
        let reader = ktx::reader(bytes)?;
        let header = reader.header();
        let (texel, ..) = *FORMATS
            .iter()
            .find(|(_, format, _)| Some(*format) == header.format)
            .ok_or_else(|| unsupported(header.format))?;
        let size = UVec3::new(header.pixel_width, header.pixel_height, header.pixel_depth).max(UVec3::ONE);
        let level = |(index, level): (usize, ktx2::Level<'_>)| {
            let stored: Box<dyn Read> = match header.supercompression_scheme {
                None => Box::new(level.data),
                Some(ktx2::SupercompressionScheme::ZLIB) => Box::new(flate2::bufread::ZlibDecoder::new(level.data)),
                Some(ktx2::SupercompressionScheme::Zstandard) => Box::new(
                    ruzstd::decoding::StreamingDecoder::new(level.data)
                        .map_err(|error| invalid!("its Zstandard data is damaged ({error})"))?,
                ),
                Some(scheme) => return Err(unsupported(scheme)),
            };
            Slab::read_from(stored, level_bytes(size, index, texel)?)
        };
        Ok(Self {
            texel,
            size,
            levels: reader
                .levels()
                .take(size.max_element().ilog2() as usize + 1)
                .enumerate()
                .map(level)
                .collect::<Result<_>>()?,
        })
    }

    fn from_dds(mut bytes: &[u8]) -> Result<Self> {
        let header = Header::read(&mut bytes, &Default::default())
            .map_err(|error| invalid!("this DDS file is damaged or cut short ({error})"))?;
        let header = header.to_dx10().ok_or_else(|| unsupported("of before Direct3D 10"))?;
        let (texel, ..) = *FORMATS
            .iter()
            .find(|(.., format)| *format == header.dxgi_format)
            .ok_or_else(|| unsupported(header.dxgi_format))?;
        Self::from_packed(
            bytes,
            UVec3::new(header.width, header.height, header.depth.unwrap_or(1)),
            texel,
            Some(header.mipmap_count.get() as usize),
        )
    }

    /// Levels one after another: `count` of them, or with none, exactly as many as there are bytes for.
    fn from_packed(bytes: &[u8], size: UVec3, texel: Texel, count: Option<usize>) -> Result<Self> {
        let (mut rest, mut levels, size) = (bytes, Vec::new(), size.max(UVec3::ONE));
        let first_bytes = level_bytes(size, 0, texel)?;
        let mismatch = || {
            invalid!(
                "it has {} bytes of texels, which are not whole levels of {}, whose first takes {}",
                text::count(bytes.len()),
                text::sides(size),
                text::count(first_bytes)
            )
        };
        while count.map_or(!rest.is_empty() || levels.is_empty(), |count| levels.len() < count) {
            let level = rest
                .split_off(..level_bytes(size, levels.len(), texel)?)
                .filter(|_| levels.len() <= size.max_element().ilog2() as usize);
            levels.push(level.ok_or_else(mismatch).and_then(|level| Slab::read_from(level, level.len()))?);
        }
        Ok(Self { texel, size, levels })
    }
}

pub fn to_ktx2<'a>(texel: Texel, size: UVec3, levels: impl IntoIterator<Item = &'a [u8]>) -> Result<Vec<u8>> {
    let (_, format, _) = *FORMATS.iter().find(|(other, ..)| *other == texel).ok_or_else(|| unsupported(texel))?;
    let surface = |(level, data): (usize, &'a [u8])| {
        let [width, height, depth] = level_size(size, level).to_array();
        let stride = width * texel.bytes() as u32;
        ctt::SurfaceRef { data, width, height, depth, stride, slice_stride: stride * height }
    };
    let desc = ctt::FormatDesc { format, color_space: ctt::ColorSpace::Linear, alpha: ctt::AlphaMode::Straight };
    let image = ctt::ImageRef {
        surfaces: vec![levels.into_iter().enumerate().map(surface).collect()],
        kind: ctt::TextureKind::Texture3D,
        desc,
    };
    match ctt::convert(image, ctt::ConvertSettings { container: ctt::Container::Ktx2(None), ..Default::default() }) {
        Ok(ctt::PipelineOutput::Encoded(bytes)) => Ok(bytes),
        Ok(ctt::PipelineOutput::Raw(_)) => Err(invalid!("no KTX2 file was made")),
        Err(error) => Err(invalid!("no KTX2 file can be made: {error}")),
    }
}
