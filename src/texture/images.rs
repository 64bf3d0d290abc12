//! Decoding ordinary image files.

use std::io::{BufRead, Seek};

use glam::UVec2;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader};

use crate::support::error::invalid;
use crate::support::{Error, InFile, Result, Source, limits};

pub(crate) const EXTENSIONS: &[&str] = &["png", "tga", "jpg", "jpeg", "webp"];

pub(crate) fn decode(source: &Source) -> Result<DynamicImage> {
    Ok(decode_with_tags(source.open()?, &source.extension()).in_file(source)?.image)
}

pub(crate) struct Tagged {
    /// As it is stored.
    pub image: DynamicImage,
    /// Its ICC profile.
    pub profile: Option<Vec<u8>>,
    /// Whether a tag tells viewers to turn or mirror it.
    pub is_reoriented: bool,
}

pub(crate) fn decode_with_tags(bytes: impl BufRead + Seek, extension: &str) -> Result<Tagged> {
    let mut decoder = decoder(bytes, extension)?;
    let (width, height) = decoder.dimensions();
    limits::IMAGE_SIDE.check(width.max(height).into())?;
    if width.min(height) == 0 {
        return Err(invalid!("the image is empty"));
    }
    let profile = decoder.icc_profile().unwrap_or_default();
    let is_reoriented = decoder.orientation().is_ok_and(|orientation| orientation != Orientation::NoTransforms);
    Ok(Tagged { image: DynamicImage::from_decoder(decoder).map_err(explain)?, profile, is_reoriented })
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
pub(crate) fn size(source: &Source) -> Result<UVec2> {
    Ok(decoder(source.open()?, &source.extension()).in_file(source)?.dimensions().into())
}

fn explain(error: ImageError) -> Error {
    match error {
        ImageError::IoError(error) => error.into(),
        error => invalid!("the image can't be decoded: {error}"),
    }
}
