//! Image files of every kind, read with all that it takes to write their like again.

mod basis;
mod container;
mod exr;
mod layers;
pub(in crate::atlas) mod png;
mod raster;
mod shipment;
#[cfg(test)]
mod tests;
mod tiff;

use std::io::Cursor;
use std::sync::Arc;

use image::codecs::{bmp::BmpEncoder, gif::GifDecoder, hdr::HdrEncoder, tga::TgaEncoder};
use image::codecs::{webp::WebPDecoder, webp::WebPEncoder};
use image::{AnimationDecoder, DynamicImage, ImageEncoder, ImageFormat, ImageResult};

pub use self::container::Container;
use self::raster::Raster;
pub(crate) use self::shipment::Shipment;
use crate::atlas::sheet::encoding::{Channels, ColourSpace, Depth, Encoding};
use crate::atlas::{MapImage, limits};
use crate::support::error::invalid;
use crate::support::{InFile, Result, Source};
use crate::texture::deep;
use crate::texture::images::{self, Tagged};

/// Those that can be written with no loss.
const LOSSLESS_EXTENSIONS: &[&str] = &["png", "tga", "webp", "bmp", "tif", "tiff", "exr", "hdr", "dds", "ktx2"];
const OTHER_EXTENSIONS: &[&str] = &["jpg", "jpeg", "gif"];

const ANIMATION: &str = "the frames of an animation after its first";
const ORIENTATION: &str = "tags that turn or mirror it";

pub(crate) fn extensions() -> impl Iterator<Item = &'static str> {
    LOSSLESS_EXTENSIONS.iter().chain(OTHER_EXTENSIONS).copied()
}

pub(crate) fn is_image(source: &Source) -> bool {
    let extension = source.extension();
    extensions().any(|known| known == extension)
}

/// The usual extension of the kind of file that starts with these bytes, if it has a signature.
pub(crate) fn extension_by_content(bytes: &[u8]) -> Option<&'static str> {
    if bytes.starts_with(b"\xabKTX 20") {
        return Some("ktx2");
    }
    image::guess_format(bytes).ok()?.extensions_str().first().copied()
}

pub(crate) fn can_write(file: &str) -> bool {
    LOSSLESS_EXTENSIONS.contains(&Source::from(file).extension().as_str())
}

/// The layers of a file: one, but for a texture array or a cube map.
pub(crate) fn read(source: &Source) -> Result<Vec<MapImage>> {
    let bytes = source.read_bytes(limits::IMAGE_BYTES)?;
    let mut layers = decode(bytes, &source.extension()).in_file(source)?;
    for layer in &mut layers {
        layer.file = source.file_name();
        layer.read_from = Some(source.clone());
    }
    Ok(layers)
}

/// At least one layer.
pub(crate) fn decode(mut bytes: Vec<u8>, extension: &str) -> Result<Vec<MapImage>> {
    if bytes.is_empty() {
        return Err(invalid!("the image is empty: the file has no bytes"));
    }
    png::end_if_unended(&mut bytes);
    match extension {
        "dds" => layers::from_dds(&bytes),
        "ktx2" => layers::from_ktx2(&bytes),
        "exr" => Ok(vec![exr::read(&bytes)?]),
        _ => Ok(vec![read_common(&bytes, extension)?]),
    }
}

/// The kinds that the `image` crate decodes.
fn read_common(bytes: &[u8], extension: &str) -> Result<MapImage> {
    let format = image::guess_format(bytes).ok();
    if format == Some(ImageFormat::Tiff) {
        return tiff::read(bytes);
    }
    let Tagged { image, profile, is_reoriented } = images::decode_with_tags(Cursor::new(bytes), extension)?;
    let mut encoding = Encoding { colour_space: ColourSpace { profile, png_chunks: Vec::new() }, ..layout_of(&image) };
    encoding.unread = is_reoriented.then_some(ORIENTATION);
    match format {
        Some(ImageFormat::Png) => png::read_chunks(bytes, &mut encoding),
        Some(format) if is_animated(bytes, format).unwrap_or(false) => encoding.unread = Some(ANIMATION),
        _ => {}
    }
    Ok(texture_of(image, encoding))
}

fn is_animated(bytes: &[u8], format: ImageFormat) -> ImageResult<bool> {
    Ok(match format {
        ImageFormat::Gif => GifDecoder::new(Cursor::new(bytes))?.into_frames().nth(1).is_some(),
        ImageFormat::WebP => WebPDecoder::new(Cursor::new(bytes))?.has_animation(),
        _ => false,
    })
}

fn layout_of(image: &DynamicImage) -> Encoding {
    let colour = image.color();
    let depth = match colour.bytes_per_pixel() / colour.channel_count() {
        1 => Depth::Byte,
        2 => Depth::Word,
        _ => Depth::Float,
    };
    let channels = if colour.has_color() { Channels::Rgb } else { Channels::Grey };
    Encoding { depth, channels, lacks_alpha: !colour.has_alpha(), ..Encoding::default() }
}

fn texture_of(image: DynamicImage, mut encoding: Encoding) -> MapImage {
    // Inks are decoded to RGB, which their profile doesn't describe.
    let is_of_inks = |profile: &Vec<u8>| profile.get(16..20) == Some(b"CMYK");
    if encoding.colour_space.profile.as_ref().is_some_and(is_of_inks) {
        encoding.colour_space.profile = None;
    }
    let mut texture = if encoding.depth == Depth::Byte {
        MapImage::new("", image.into_rgba8())
    } else {
        let narrowed = deep::narrowed_image(&deep::as_floats(&image));
        MapImage { deep: vec![Arc::new(image)], ..MapImage::new("", narrowed) }
    };
    texture.encoding = Arc::new(encoding);
    texture
}

/// Level 0, as the kind of file that its name says. For DDS and KTX2 there is [`Shipment`].
pub(crate) fn write(texture: &MapImage) -> Result<Vec<u8>> {
    let extension = Source::from(&texture.file).extension();
    let written = match extension.as_str() {
        "tif" | "tiff" => tiff::write(texture),
        "exr" => exr::write(texture),
        "png" => png::write(texture),
        _ => write_common(texture, &extension).map_err(|error| invalid!("the image can't be encoded: {error}")),
    };
    written.in_file(&texture.file)
}

fn write_common(texture: &MapImage, extension: &str) -> ImageResult<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut lanes = raster::lanes_for(texture);
    // Few readers take grey with alpha from these kinds of file.
    if lanes == raster::GREY_ALPHA {
        lanes = raster::RGBA;
    }
    match extension {
        "hdr" => Raster::new(texture, 0, raster::RGB, Depth::Float).encode(HdrEncoder::new(&mut bytes))?,
        "tga" => Raster::new(texture, 0, lanes, Depth::Byte).encode(TgaEncoder::new(&mut bytes))?,
        "bmp" => Raster::new(texture, 0, lanes, Depth::Byte).encode(BmpEncoder::new(&mut bytes))?,
        _ => {
            let encoder = with_profile(WebPEncoder::new_lossless(&mut bytes), &texture.encoding)?;
            Raster::new(texture, 0, lanes, Depth::Byte).encode(encoder)?;
        }
    }
    Ok(bytes)
}

fn with_profile<Encoder: ImageEncoder>(mut encoder: Encoder, encoding: &Encoding) -> ImageResult<Encoder> {
    if let Some(profile) = &encoding.colour_space.profile {
        encoder.set_icc_profile(profile.clone()).map_err(image::ImageError::Unsupported)?;
    }
    Ok(encoder)
}
