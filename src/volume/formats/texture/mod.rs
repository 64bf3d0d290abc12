//! A volume's textures in KTX2, DDS and raw files: a dense volume, a page table or a tile atlas.

mod kind;

use std::fmt;
use std::io::Read;

use glam::UVec3;
use rayon::prelude::*;

use self::kind::Encoding;
pub(crate) use self::kind::TexelKind;
use crate::support::error::invalid;
use crate::support::limits::{IMAGE_SIDE, Limit};
use crate::support::slab::Slab;
use crate::support::{Error, InFile, Result, Source, text};
use crate::texture::dds_file::DdsFile;
use crate::texture::ktx2_file::{self, Annotations, Ktx2File};
use crate::texture::{compression, mips};
use crate::volume::limits;

pub(crate) const EXTENSIONS: [&str; 2] = ["dds", "ktx2"];
/// Texels along the side of a BC4 block, which is one slice deep.
pub(crate) const BLOCK_SIDE: u32 = compression::bc4::SIDE as u32;

/// An atlas with all its levels is up to an eighth larger than its first.
const FILE_BYTES: Limit = Limit { most: limits::TILE_ATLAS_BYTES.most / 8 * 9, ..limits::TILE_ATLAS_BYTES };

pub(crate) struct TextureFile {
    pub texel: TexelKind,
    /// The layers of a 2D array count as its depth.
    pub size: UVec3,
    /// At least one, each x fastest. Blocks have been decoded.
    pub levels: Vec<Slab<u8>>,
    /// Whether the file has BC4 blocks.
    pub is_compressed: bool,
}

/// Of a level as the file has it.
fn level_bytes(size: UVec3, encoding: Encoding) -> Result<usize> {
    let side_limit = if size.z == 1 { IMAGE_SIDE } else { limits::TEXTURE_SIDE_3D };
    side_limit.check(size.max_element().into())?;
    let bytes = size.as_u64vec3().element_product() * encoding.texel().bytes() as u64;
    limits::TILE_ATLAS_BYTES.check(bytes)?;
    if encoding.is_compressed() {
        let blocks = size.truncate().map(|side| side.div_ceil(BLOCK_SIDE)).element_product();
        return Ok(8 * blocks as usize * size.z as usize);
    }
    Ok(bytes as usize)
}

fn unsupported(format: impl fmt::Debug) -> Error {
    invalid!(
        "its format {format:?} is not supported: a volume's textures are BC4, or have 1, 2 or 4 lanes of 8, 16 or 32 bits"
    )
}

impl TextureFile {
    /// `raw` is what is known of the file, in case it has no header.
    pub(crate) fn read(source: &Source, raw: Option<(UVec3, TexelKind)>) -> Result<Self> {
        let bytes = source.read_slab(FILE_BYTES)?;
        let texture = match (source.extension().as_str(), raw) {
            ("ktx2", _) => Self::from_ktx2(&bytes),
            ("dds", _) => Self::from_dds(&bytes),
            (_, Some((size, texel))) => Self::from_raw(&bytes, size.max(UVec3::ONE), texel),
            (_, None) => Err(invalid!(
                "it is neither DDS nor KTX2, and a raw texture needs its \"size\" in an svt.json, and an atlas its \"format\" too"
            )),
        };
        texture.in_file(source)
    }

    fn from_ktx2(bytes: &[u8]) -> Result<Self> {
        let file = Ktx2File::read(bytes)?;
        let stated = file.format()?;
        let encoding = Encoding::from_ktx2(stated).ok_or_else(|| unsupported(stated))?;
        let layers = if file.size().z == 1 { file.layer_count() } else { 1 };
        let with_layers = |size: UVec3| size.with_z(size.z.max(layers));
        let mut levels = file.levels(|size| level_bytes(with_layers(size), encoding))?;
        if layers > 1 {
            // The levels of an array are no mips of a volume.
            levels.truncate(1);
        }
        Self::decoded(encoding, with_layers(file.size()), levels)
    }

    fn from_dds(bytes: &[u8]) -> Result<Self> {
        let mut file = DdsFile::read(bytes)?;
        let stated = file.dxgi_format().ok_or_else(|| unsupported("of before Direct3D 10"))?;
        let encoding = Encoding::from_dxgi(stated).ok_or_else(|| unsupported(stated))?;
        let layers = if file.size().z == 1 { file.layer_count() } else { 1 };
        let size = file.size().with_z(file.size().z.max(layers));
        level_bytes(size, encoding)?;
        let copy = |level: &[u8]| Slab::read_from(level, level.len());
        let levels = if layers > 1 {
            let slices = (0..layers).map(|_| Ok(file.next_layer()?[0])).collect::<Result<Vec<_>>>()?;
            vec![copy(&slices.concat())?]
        } else {
            file.next_layer()?.into_iter().map(copy).collect::<Result<_>>()?
        };
        Self::decoded(encoding, size, levels)
    }

    /// Levels one after another, exactly as many as there are bytes for.
    fn from_raw(bytes: &[u8], size: UVec3, texel: TexelKind) -> Result<Self> {
        let encoding = Encoding::Plain(texel);
        let mut rest = bytes;
        let mut levels = Vec::new();
        for level in 0..mips::full_level_count(size) {
            let length = level_bytes(mips::level_size(size, level), encoding)?;
            let Some(texels) = rest.split_off(..length) else { break };
            levels.push(Slab::read_from(texels, length)?);
        }
        if levels.is_empty() || !rest.is_empty() {
            return Err(invalid!(
                "it has {} bytes of texels, which are not whole levels of {}, whose first takes {}",
                text::count(bytes.len()),
                text::sides(size),
                text::count(level_bytes(size, encoding)?)
            ));
        }
        Self::decoded(encoding, size, levels)
    }

    fn decoded(encoding: Encoding, size: UVec3, mut levels: Vec<Slab<u8>>) -> Result<Self> {
        if levels.is_empty() || size.min_element() == 0 {
            return Err(invalid!("the texture is empty"));
        }
        for (level, bytes) in (0..).zip(&mut levels) {
            let size = mips::level_size(size, level);
            match encoding {
                Encoding::Plain(_) => {}
                Encoding::Bgra8 => bytes.as_chunks_mut::<4>().0.iter_mut().for_each(|texel| texel.swap(0, 2)),
                Encoding::Bc4 => *bytes = decode_blocks(bytes, size, dds::Format::BC4_UNORM)?,
                Encoding::SignedBc4 => {
                    // The decoder spreads -1 to 1 over the unsigned bytes.
                    *bytes = decode_blocks(bytes, size, dds::Format::BC4_SNORM)?;
                    for byte in bytes.iter_mut() {
                        *byte = (f32::from(*byte) * 254.0 / 255.0 - 127.0).round() as i8 as u8;
                    }
                }
            }
        }
        Ok(Self { texel: encoding.texel(), size, levels, is_compressed: encoding.is_compressed() })
    }

    /// Of its first level.
    pub(crate) fn texel_count(&self) -> usize {
        self.levels[0].len() / self.texel.bytes()
    }

    /// What its first levels take on a GPU.
    pub(crate) fn stored_bytes(&self, levels: usize) -> u64 {
        let decoded: u64 = self.levels.iter().take(levels).map(|level| level.len() as u64).sum();
        if self.is_compressed { decoded / 2 } else { decoded }
    }

    /// The first `N` lanes of a texel, as a shader reads them.
    #[inline]
    pub(crate) fn lanes_at<const N: usize>(&self, level: usize, index: usize) -> [f32; N] {
        let mut values = [0.0; N];
        let lanes = self.texel.lanes.min(N);
        self.texel.convert(&self.levels[level][index * self.texel.bytes()..], &mut values[..lanes]);
        values
    }

    /// Turns every slice upside down.
    pub(crate) fn flip_rows(&mut self) {
        for (level, bytes) in (0..).zip(&mut self.levels) {
            let size = mips::level_size(self.size, level).as_usizevec3();
            let row_bytes = size.x * self.texel.bytes();
            for slice in bytes.chunks_exact_mut(row_bytes * size.y) {
                let mut rows = slice.chunks_exact_mut(row_bytes);
                while let (Some(top), Some(bottom)) = (rows.next(), rows.next_back()) {
                    top.swap_with_slice(bottom);
                }
            }
        }
    }
}

/// Its size and format.
impl fmt::Display for TextureFile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let format = if self.is_compressed { "BC4".to_owned() } else { self.texel.to_string() };
        write!(out, "{}, {format}", text::sides(self.size))
    }
}

fn decode_blocks(blocks: &[u8], size: UVec3, format: dds::Format) -> Result<Slab<u8>> {
    let slice_texels = size.x as usize * size.y as usize;
    let mut texels = Slab::zeroed(slice_texels * size.z as usize)?;
    let slices = texels.par_chunks_mut(slice_texels).zip(blocks.par_chunks(blocks.len() / size.z as usize));
    slices.try_for_each(|(texels, blocks)| {
        compression::decode_into(texels, dds::ColorFormat::GRAYSCALE_U8, blocks, size.truncate(), format)
    })?;
    Ok(texels)
}

pub(crate) fn has_texture_extension(source: &Source) -> bool {
    EXTENSIONS.contains(&source.extension().as_str())
}

/// Whether it is a DDS or KTX2 file with more than one slice. Only its header is read.
pub(crate) fn is_3d(source: &Source) -> bool {
    const LONGEST_HEADER: u64 = 148;
    let depth = || {
        let mut start = Vec::new();
        source.open().ok()?.take(LONGEST_HEADER).read_to_end(&mut start).ok()?;
        match source.extension().as_str() {
            "dds" => Some(DdsFile::read(&start).ok()?.size().z),
            _ => Some(ktx2::Header::from_bytes(start.first_chunk()?).ok()?.pixel_depth),
        }
    };
    has_texture_extension(source) && depth().is_some_and(|depth| depth > 1)
}

/// Whether the file is one that an export could have written.
pub(crate) fn is_exported(source: &Source) -> Result<bool> {
    let bytes = source.read_slab(FILE_BYTES)?;
    let file = Ktx2File::read(&bytes)?;
    let header = file.header();
    let is_plain_3d = header.pixel_depth > 0 && header.supercompression_scheme.is_none();
    let has_our_format = matches!(header.format.and_then(Encoding::from_ktx2), Some(Encoding::Plain(_)));
    Ok(is_plain_3d && has_our_format && file.has_our_writer())
}

pub(crate) fn to_ktx2<'a>(
    texel: TexelKind,
    size: UVec3,
    levels: impl IntoIterator<Item = &'a [u8]>,
) -> Result<Vec<u8>> {
    let format = Encoding::Plain(texel).to_ktx2().ok_or_else(|| unsupported(texel))?;
    ktx2_file::write(format, size, &[levels.into_iter().collect()], &Annotations::default())
}

/// Of BC4 blocks, slice after slice.
pub(crate) fn blocks_to_ktx2(size: UVec3, blocks: &[u8]) -> Result<Vec<u8>> {
    ktx2_file::write(ktx2::Format::BC4_UNORM_BLOCK, size, &[vec![blocks]], &Annotations::default())
}
