//! TIFF files. The `image` crate has no grey floats and no halves, in which height maps come.

use std::io::Cursor;
use std::marker::PhantomData;

use bytemuck::Pod;
use image::DynamicImage;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::encoder::colortype::ColorType;
use tiff::encoder::{Compression, TiffEncoder, TiffValue};
use tiff::tags::{ExtraSamples, PhotometricInterpretation, PlanarConfiguration, SampleFormat, Tag};
use tiff::{TiffError, TiffResult};

use super::raster::{self, Raster};
use crate::atlas::sheet::encoding::{Channels, Depth, Encoding};
use crate::atlas::{MapImage, limits};
use crate::support::error::invalid;
use crate::support::{Error, Result};
use crate::texture::deep::DeepImage;
use crate::texture::images;

fn explain(error: TiffError) -> Error {
    match error {
        TiffError::IoError(error) => error.into(),
        error => invalid!("the TIFF file can't be read or written: {error}"),
    }
}

pub(crate) fn read(bytes: &[u8]) -> Result<MapImage> {
    let mut decoder = Decoder::new(Cursor::new(bytes)).map_err(explain)?;
    let mut first_of = |tag: Tag| decoder.get_tag_u16_vec(tag).ok()?.first().copied();
    let is_float = first_of(Tag::SampleFormat) == Some(SampleFormat::IEEEFP.to_u16());
    let is_interleaved = first_of(Tag::PlanarConfiguration) != Some(PlanarConfiguration::Planar.to_u16());
    let is_associated = first_of(Tag::ExtraSamples) == Some(ExtraSamples::AssociatedAlpha.to_u16());
    let is_reoriented = first_of(Tag::Orientation).is_some_and(|orientation| orientation > 1);
    let lane_count = usize::from(first_of(Tag::SamplesPerPixel).unwrap_or(1));
    let profile = decoder.get_tag_u8_vec(Tag::IccProfile).ok();
    let has_more_images = decoder.more_images();

    let is_beyond_image_crate = is_interleaved && (is_float || lane_count == raster::GREY_ALPHA.len());
    let (image, mut encoding) = if is_beyond_image_crate {
        read_samples(decoder, lane_count)?
    } else {
        let image = images::decode_with_tags(Cursor::new(bytes), "tiff")?.image;
        let encoding = super::layout_of(&image);
        (image, encoding)
    };
    encoding.colour_space.profile = profile;
    encoding.is_premultiplied = is_associated.then_some(true);
    if has_more_images {
        encoding.unread = Some("the images after its first");
    } else if is_reoriented {
        encoding.unread = Some(super::ORIENTATION);
    } else if lane_count > raster::RGBA.len() {
        encoding.unread = Some("the channels after its fourth");
    }
    Ok(super::texture_of(image, encoding))
}

fn read_samples(mut decoder: Decoder<Cursor<&[u8]>>, lane_count: usize) -> Result<(DynamicImage, Encoding)> {
    let size = decoder.dimensions().map_err(explain)?.into();
    limits::check_image(size, limits::DEEP_TEXEL_WEIGHT)?;
    if !(1..=raster::RGBA.len()).contains(&lane_count) {
        return Err(invalid!("it has {lane_count} channels; save it as grey, RGB or RGBA"));
    }
    let mut decoder_limits = Limits::default();
    decoder_limits.decoding_buffer_size = limits::IMAGE_BYTES.most as usize;
    let (depth, samples): (Depth, Vec<f32>) = match decoder.with_limits(decoder_limits).read_image().map_err(explain)? {
        DecodingResult::U8(samples) => (Depth::Byte, samples.iter().map(|byte| f32::from(*byte) / 255.0).collect()),
        DecodingResult::U16(samples) => (Depth::Word, samples.iter().map(|word| f32::from(*word) / 65535.0).collect()),
        DecodingResult::F16(samples) => (Depth::Half, samples.iter().map(|half| half.to_f32()).collect()),
        DecodingResult::F32(samples) => (Depth::Float, samples),
        _ => return Err(invalid!("its numbers aren't of 8 or 16 bits, halves or floats; save it as one of those")),
    };
    let as_rgba = |texel: &[f32]| match *texel {
        [grey] => [grey, grey, grey, 1.0],
        [grey, alpha] => [grey, grey, grey, alpha],
        [red, green, blue] => [red, green, blue, 1.0],
        _ => [texel[0], texel[1], texel[2], texel[3]],
    };
    let values = samples.chunks_exact(lane_count).flat_map(as_rgba).collect();
    let image = DeepImage::from_raw(size.x, size.y, values).ok_or(Error::CutShort)?;
    let channels = if lane_count < raster::RGB.len() { Channels::Grey } else { Channels::Rgb };
    Ok((image.into(), Encoding { depth, channels, lacks_alpha: lane_count % 2 == 1, ..Encoding::default() }))
}

/// Describes any channels to the encoder, which has types for only some. Floats go in as their bits.
struct ChannelLayout<Bits, const IS_FLOAT: bool, const LANES: usize>(PhantomData<Bits>);

impl<Bits: TiffValue + Copy, const IS_FLOAT: bool, const LANES: usize> ColorType
    for ChannelLayout<Bits, IS_FLOAT, LANES>
{
    type Inner = Bits;
    const TIFF_VALUE: PhotometricInterpretation =
        if LANES < 3 { PhotometricInterpretation::BlackIsZero } else { PhotometricInterpretation::RGB };
    const BITS_PER_SAMPLE: &'static [u16] = &[8 * size_of::<Bits>() as u16; LANES];
    const SAMPLE_FORMAT: &'static [SampleFormat] =
        &[if IS_FLOAT { SampleFormat::IEEEFP } else { SampleFormat::Uint }; LANES];

    fn horizontal_predict(_: &[Bits], _: &mut Vec<Bits>) {
        unreachable!("no predictor is asked for");
    }
}

pub(crate) fn write(texture: &MapImage) -> Result<Vec<u8>> {
    let encoding = &*texture.encoding;
    let raster = Raster::new(texture, 0, raster::lanes_for(texture), encoding.depth);
    let written = match raster.depth {
        Depth::Byte => write_as::<u8, false>(&raster, encoding),
        Depth::Word => write_as::<u16, false>(&raster, encoding),
        Depth::Half => write_as::<u16, true>(&raster, encoding),
        Depth::Float => write_as::<u32, true>(&raster, encoding),
    };
    written.map_err(explain)
}

fn write_as<Bits, const IS_FLOAT: bool>(raster: &Raster<'_>, encoding: &Encoding) -> TiffResult<Vec<u8>>
where
    Bits: TiffValue + Pod,
    [Bits]: TiffValue,
{
    match raster.lanes.len() {
        1 => write_layout::<ChannelLayout<Bits, IS_FLOAT, 1>>(raster, encoding),
        2 => write_layout::<ChannelLayout<Bits, IS_FLOAT, 2>>(raster, encoding),
        3 => write_layout::<ChannelLayout<Bits, IS_FLOAT, 3>>(raster, encoding),
        _ => write_layout::<ChannelLayout<Bits, IS_FLOAT, 4>>(raster, encoding),
    }
}

fn write_layout<Colour>(raster: &Raster<'_>, encoding: &Encoding) -> TiffResult<Vec<u8>>
where
    Colour: ColorType<Inner: Pod>,
    [Colour::Inner]: TiffValue,
{
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file)?.with_compression(Compression::Lzw);
    let mut image = encoder.new_image::<Colour>(raster.size.x, raster.size.y)?;
    if raster.lanes.contains(&3) {
        let is_premultiplied = encoding.is_premultiplied == Some(true);
        let alpha = if is_premultiplied { ExtraSamples::AssociatedAlpha } else { ExtraSamples::UnassociatedAlpha };
        image.encoder().write_tag(Tag::ExtraSamples, alpha.to_u16())?;
    }
    if let Some(profile) = &encoding.colour_space.profile {
        image.encoder().write_tag(Tag::IccProfile, profile.as_slice())?;
    }
    image.write_data(&bytemuck::pod_collect_to_vec(&raster.bytes))?;
    Ok(file.into_inner())
}
