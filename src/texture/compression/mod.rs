//! Block compression by real encoders: the `dds` crate's for BC1 to BC5, our own for BC7, and Arm's astcenc for ASTC.

mod astc;
pub(crate) mod bc4;
mod bc7;

use dds::{ColorFormat, ImageView, ImageViewMut, Size};
use glam::UVec2;
use image::RgbaImage;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Meaning;
use super::texels::{self, Texels};
use crate::support::error::invalid;
use crate::support::{Progress, Result};

/// Enough that starting an encoder costs little, and few enough to cancel quickly.
const BLOCKS_PER_TASK: u32 = 8192;

/// A format that a GPU holds texels in.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Compression {
    /// Plain RGBA8
    #[default]
    #[strum(to_string = "none", serialize = "raw")]
    #[cfg_attr(feature = "cli", value(alias = "raw"))]
    None,
    /// DXT1: 4 bits a texel, with alpha on or off and black under transparent texels
    Bc1,
    /// DXT5: 8 bits a texel, with smooth alpha
    Bc3,
    /// Two channels, for normal maps; other maps get BC7
    Bc5,
    /// 8 bits a texel, at the best quality on desktops
    Bc7,
    /// ASTC at 8 bits a texel
    Astc4x4,
    /// ASTC at 5.12 bits a texel
    Astc5x5,
    /// ASTC at 3.56 bits a texel
    Astc6x6,
    /// ASTC at 2 bits a texel
    Astc8x8,
    /// ASTC at 1.28 bits a texel
    Astc10x10,
    /// ASTC at 0.89 bits a texel
    Astc12x12,
}

/// One format of texels, as each kind of file names it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FormatNames {
    pub ktx2: ktx2::Format,
    pub dds: dds::Format,
}

impl Compression {
    /// The side of the blocks that engines compress to on import.
    pub const USUAL_BLOCK: u32 = 4;

    /// This format, or the nearest one that can hold such texels.
    pub fn suited_to(self, meaning: Meaning) -> Self {
        if self == Self::Bc5 && meaning != Meaning::Direction { Self::Bc7 } else { self }
    }

    /// The side of a block, in texels.
    pub fn block_side(self) -> u32 {
        block_size(self.format_names().dds).x
    }

    pub(crate) fn format_names(self) -> FormatNames {
        use dds::Format as Dds;
        use ktx2::Format as Vk;
        let (ktx2, dds) = match self {
            Self::None => (Vk::R8G8B8A8_UNORM, Dds::R8G8B8A8_UNORM),
            Self::Bc1 => (Vk::BC1_RGBA_UNORM_BLOCK, Dds::BC1_UNORM),
            Self::Bc3 => (Vk::BC3_UNORM_BLOCK, Dds::BC3_UNORM),
            Self::Bc5 => (Vk::BC5_UNORM_BLOCK, Dds::BC5_UNORM),
            Self::Bc7 => (Vk::BC7_UNORM_BLOCK, Dds::BC7_UNORM),
            Self::Astc4x4 => (Vk::ASTC_4x4_UNORM_BLOCK, Dds::ASTC_4X4_UNORM),
            Self::Astc5x5 => (Vk::ASTC_5x5_UNORM_BLOCK, Dds::ASTC_5X5_UNORM),
            Self::Astc6x6 => (Vk::ASTC_6x6_UNORM_BLOCK, Dds::ASTC_6X6_UNORM),
            Self::Astc8x8 => (Vk::ASTC_8x8_UNORM_BLOCK, Dds::ASTC_8X8_UNORM),
            Self::Astc10x10 => (Vk::ASTC_10x10_UNORM_BLOCK, Dds::ASTC_10X10_UNORM),
            Self::Astc12x12 => (Vk::ASTC_12x12_UNORM_BLOCK, Dds::ASTC_12X12_UNORM),
        };
        FormatNames { ktx2, dds }
    }

    /// The blocks, row by row. Each depends on its own texels alone.
    pub fn encode(self, image: &RgbaImage, meaning: Meaning, progress: &Progress) -> Result<Vec<u8>> {
        let format = self.suited_to(meaning);
        let width = image.width();
        if format == Self::None {
            return Ok(image.as_raw().clone());
        }
        let rows_per_band = rows_per_task(width, UVec2::splat(format.block_side()));
        progress.begin("Compressing", image.len())?;
        let encode_band = |band: &[u8]| {
            let mut band = band.to_vec();
            // BC1 would turn the texels of a data map black wherever its alpha is low.
            if format == Self::Bc1 && meaning != Meaning::Colour {
                for [_, _, _, alpha] in band.as_chunks_mut().0 {
                    *alpha = u8::MAX;
                }
            }
            let size = UVec2::new(width, band.len() as u32 / 4 / width);
            let blocks = if format == Self::Bc7 {
                Ok(bc7::encode(band.as_chunks().0, size))
            } else if format.format_names().dds.encoding_support().is_some() {
                format.encode_bc(&band, size)
            } else {
                astc::encode(&mut band, size, format.block_side())
            };
            progress.advance(band.len())?;
            blocks.map_err(|error| invalid!("the {format} encoder failed: {error}"))
        };
        let bands: Result<Vec<_>> =
            image.par_chunks(4 * width as usize * rows_per_band as usize).map(encode_band).collect();
        Ok(bands?.concat())
    }

    /// The image as a GPU reads it once compressed.
    pub fn round_trip(self, image: &RgbaImage, meaning: Meaning, progress: &Progress) -> Result<RgbaImage> {
        let blocks = self.encode(image, meaning, progress)?;
        decode(&blocks, image.size(), self.suited_to(meaning).format_names().dds)
    }

    fn encode_bc(self, band: &[u8], size: UVec2) -> Result<Vec<u8>, String> {
        let view = ImageView::new(band, Size::new(size.x, size.y), ColorFormat::RGBA_U8).ok_or("no image")?;
        let mut options = dds::EncodeOptions::default();
        options.parallel = false;
        options.quality = dds::CompressionQuality::Fast;
        let mut blocks = Vec::new();
        dds::encode(&mut blocks, view, self.format_names().dds, None, &options).map_err(|error| error.to_string())?;
        Ok(blocks)
    }
}

/// The texels in one block of a format. A raw format's blocks are single texels.
pub(crate) fn block_size(format: dds::Format) -> UVec2 {
    match dds::PixelInfo::from(format) {
        dds::PixelInfo::Block(block) => UVec2::new(block.size().0.into(), block.size().1.into()),
        _ => UVec2::ONE,
    }
}

/// Whole rows of blocks of this size.
fn rows_per_task(width: u32, block: UVec2) -> u32 {
    block.y * BLOCKS_PER_TASK.div_ceil(width.div_ceil(block.x).max(1))
}

/// Fills `texels`, which are those of an image of this size in the layout of `colour`.
pub(crate) fn decode_into(
    texels: &mut [u8],
    colour: ColorFormat,
    mut data: &[u8],
    size: UVec2,
    format: dds::Format,
) -> Result<()> {
    let view = ImageViewMut::new(texels, Size::new(size.x, size.y), colour);
    dds::decode(&mut data, view.ok_or_else(|| invalid!("the image is empty"))?, format, &Default::default())
        .map_err(|error| invalid!("its texels can't be decoded: {error}"))
}

pub(crate) fn decode(data: &[u8], size: UVec2, format: dds::Format) -> Result<RgbaImage> {
    let mut image = RgbaImage::new(size.x, size.y);
    let layout = dds::PixelInfo::from(format);
    if matches!(layout, dds::PixelInfo::Block(_)) && !image.is_empty() {
        let rows = rows_per_task(size.x, block_size(format));
        let band_bytes = layout.surface_bytes(Size::new(size.x, rows)).unwrap_or_default() as usize;
        image.par_chunks_mut(4 * size.x as usize * rows as usize).enumerate().try_for_each(|(index, band)| {
            let band_size = size.with_y(band.len() as u32 / 4 / size.x);
            let data = data.get(index * band_bytes..).unwrap_or_default();
            decode_into(band, ColorFormat::RGBA_U8, data, band_size, format)
        })?;
    } else {
        decode_into(&mut image, ColorFormat::RGBA_U8, data, size, format)?;
    }
    if matches!(format, dds::Format::BC5_UNORM | dds::Format::BC5_SNORM) {
        // A shader works a normal's z out from its x and y.
        for texel in image.texels_mut() {
            let across = texels::unit(*texel).truncate().truncate() * 2.0 - 1.0;
            texel[2] = ((1.0 - across.length_squared()).max(0.0).sqrt() * 127.5 + 128.0) as u8;
        }
    }
    Ok(image)
}
