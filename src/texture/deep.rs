//! Texels of more than 8 bits.
//!
//! Measuring, dilating and deciding what goes where all work on an 8-bit copy. Wherever the result is a copy of
//! some texel, the exact value of that texel is put back, so every image comes out at the depth that it went in.

use std::borrow::Cow;

use glam::{UVec2, Vec2, Vec4};
use image::{DynamicImage, Rgba32FImage, RgbaImage};
use rayon::prelude::*;

use super::TexelRect;
use super::texels::{self, Texel, Texels};

/// It holds every 16-bit and half value exactly.
pub(crate) type DeepImage = Rgba32FImage;
pub(crate) type DeepTexel = [f32; 4];

/// The nearest 8-bit texel. One that has any alpha keeps some, so that it still counts as visible.
pub(crate) fn narrowed(exact: DeepTexel) -> Texel {
    let [red, green, blue, alpha] = texels::rounded(Vec4::from(exact));
    [red, green, blue, alpha.max(u8::from(exact[3] > 0.0))]
}

pub(crate) fn narrowed_image(exact: &DeepImage) -> RgbaImage {
    let mut image = RgbaImage::new(exact.width(), exact.height());
    let pairs = image.texels_mut().par_iter_mut().zip(texels_of(exact));
    pairs.for_each(|(texel, exact)| *texel = narrowed(*exact));
    image
}

pub(crate) fn widened(texel: Texel) -> DeepTexel {
    texel.map(|channel| f32::from(channel) / 255.0)
}

/// The first of `sources` that `texel` is a copy of, or else `texel` itself.
pub(crate) fn restored(texel: Texel, sources: impl IntoIterator<Item = DeepTexel>) -> DeepTexel {
    sources.into_iter().find(|exact| narrowed(*exact) == texel).unwrap_or_else(|| widened(texel))
}

/// An image with each texel as `exact` makes it from its place and its 8-bit value.
pub(crate) fn deepened(image: &RgbaImage, exact: impl Fn(UVec2, Texel) -> DeepTexel) -> DeepImage {
    DeepImage::from_fn(image.width(), image.height(), |x, y| {
        let at = UVec2::new(x, y);
        exact(at, image.at(at)).into()
    })
}

/// Images are kept as their files have them, which may take an eighth of the memory, until they are needed.
pub(crate) fn as_floats(image: &DynamicImage) -> Cow<'_, DeepImage> {
    match image {
        DynamicImage::ImageRgba32F(floats) => Cow::Borrowed(floats),
        other => Cow::Owned(other.to_rgba32f()),
    }
}

pub(crate) fn cropped(image: &DynamicImage, rect: TexelRect) -> DeepImage {
    let [x, y, width, height] = rect.to_array();
    image.crop_imm(x, y, width, height).into_rgba32f()
}

pub(crate) fn texels_of(image: &DeepImage) -> &[DeepTexel] {
    image.as_raw().as_chunks().0
}

pub(crate) fn at(image: &DeepImage, texel: UVec2) -> DeepTexel {
    image.get_pixel(texel.x, texel.y).0
}

/// Bilinear. The `image` crate's filters would clamp values to 1.
pub(crate) fn resized(image: &DeepImage, size: UVec2) -> DeepImage {
    let own_size = UVec2::from(image.dimensions());
    let scale = own_size.as_vec2() / size.as_vec2();
    DeepImage::from_fn(size.x, size.y, |x, y| {
        let position = ((UVec2::new(x, y).as_vec2() + 0.5) * scale - 0.5).max(Vec2::ZERO);
        let tap = |offset: UVec2| Vec4::from(at(image, (position.as_uvec2() + offset).min(own_size - 1)));
        let above = tap(UVec2::ZERO).lerp(tap(UVec2::X), position.x.fract());
        let below = tap(UVec2::Y).lerp(tap(UVec2::ONE), position.x.fract());
        above.lerp(below, position.y.fract()).to_array().into()
    })
}
