//! Decoding ordinary image files.

use image::{DynamicImage, ImageDecoder, ImageError, ImageReader};

use super::error::invalid;
use super::{Error, InFile, Result, Source, limits};

pub const EXTENSIONS: &[&str] = &["png", "tga", "jpg", "jpeg", "webp"];

pub fn decode(source: &Source) -> Result<DynamicImage> {
    let decode = || {
        let mut reader = ImageReader::new(source.open()?);
        // TGA has no signature, so the extension stands unless the content says otherwise.
        if let Some(format) = image::ImageFormat::from_extension(source.extension()) {
            reader.set_format(format);
        }
        let decoder = reader.with_guessed_format()?.into_decoder().map_err(explain)?;
        let (width, height) = decoder.dimensions();
        limits::IMAGE_SIDE.check(width.max(height).into())?;
        if width.min(height) == 0 {
            return Err(invalid!("the image is empty"));
        }
        DynamicImage::from_decoder(decoder).map_err(explain)
    };
    decode().in_file(source)
}

fn explain(error: ImageError) -> Error {
    match error {
        ImageError::IoError(error) => error.into(),
        error => invalid!("the image can't be decoded: {error}"),
    }
}
