//! Decoding ordinary image files.

use std::io::{BufRead, Seek};

use glam::UVec2;
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader};

use super::error::invalid;
use super::{Error, InFile, Result, Source, limits};

pub const EXTENSIONS: &[&str] = &["png", "tga", "jpg", "jpeg", "webp"];

pub fn decode(source: &Source) -> Result<DynamicImage> {
    let (image, _) = decode_with_profile(source.open()?, &source.extension()).in_file(source)?;
    Ok(image)
}

/// The image, and its ICC profile if it has one.
pub fn decode_with_profile(bytes: impl BufRead + Seek, extension: &str) -> Result<(DynamicImage, Option<Vec<u8>>)> {
    let mut decoder = decoder(bytes, extension)?;
    let (width, height) = decoder.dimensions();
    limits::IMAGE_SIDE.check(width.max(height).into())?;
    if width.min(height) == 0 {
        return Err(invalid!("the image is empty"));
    }
    let profile = decoder.icc_profile().unwrap_or_default();
    Ok((DynamicImage::from_decoder(decoder).map_err(explain)?, profile))
}

fn decoder<'a>(bytes: impl BufRead + Seek + 'a, extension: &str) -> Result<impl ImageDecoder + 'a> {
    let mut reader = ImageReader::new(bytes);
    // TGA has no signature, so the extension stands unless the content says otherwise.
    if let Some(format) = image::ImageFormat::from_extension(extension) {
        reader.set_format(format);
    }
    reader.with_guessed_format()?.into_decoder().map_err(explain)
}

/// From the header alone.
pub fn size(source: &Source) -> Result<UVec2> {
    Ok(decoder(source.open()?, &source.extension()).in_file(source)?.dimensions().into())
}

fn explain(error: ImageError) -> Error {
    match error {
        ImageError::IoError(error) => error.into(),
        error => invalid!("the image can't be decoded: {error}"),
    }
}
