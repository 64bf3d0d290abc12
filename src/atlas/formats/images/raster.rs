//! A texture's channels, laid out as an encoder takes them.

use std::borrow::Cow;

use glam::UVec2;
use half::f16;
use image::{ExtendedColorType, ImageEncoder, ImageResult};
use rayon::prelude::*;

use crate::atlas::MapImage;
use crate::atlas::sheet::encoding::{Channels, Depth};
use crate::texture::deep;
use crate::texture::texels::Texels;

/// Which of red, green, blue and alpha a file holds, in its order.
pub(crate) type Lanes = &'static [usize];

pub(crate) const GREY: Lanes = &[0];
pub(crate) const GREY_ALPHA: Lanes = &[0, 3];
pub(crate) const RED_GREEN: Lanes = &[0, 1];
pub(crate) const RGB: Lanes = &[0, 1, 2];
pub(crate) const RGBA: Lanes = &[0, 1, 2, 3];

/// The lanes that the texture's file had, and any more that it has come to need.
pub(crate) fn lanes_for(texture: &MapImage) -> Lanes {
    let texels = || texture.image.texels().iter();
    let lacks_alpha = texture.encoding.lacks_alpha && texels().all(|texel| texel[3] == u8::MAX);
    let is_grey = texture.encoding.channels == Channels::Grey
        && texels().all(|[red, green, blue, _]| red == green && green == blue);
    match (is_grey, lacks_alpha) {
        (true, true) => GREY,
        (true, false) => GREY_ALPHA,
        (false, true) => RGB,
        (false, false) => RGBA,
    }
}

pub(crate) struct Raster<'a> {
    pub size: UVec2,
    pub lanes: Lanes,
    pub depth: Depth,
    /// Row by row from the top, each number in this machine's byte order.
    pub bytes: Cow<'a, [u8]>,
}

impl<'a> Raster<'a> {
    pub(crate) fn new(texture: &'a MapImage, lod: usize, lanes: Lanes, depth: Depth) -> Self {
        let level = texture.level(lod);
        let bytes = if depth == Depth::Byte && lanes == RGBA {
            Cow::Borrowed(level.as_raw().as_slice())
        } else if depth == Depth::Byte && lanes == RGB {
            let colours =
                level.texels().par_iter().with_min_len(1 << 16).map(|[red, green, blue, _]| [*red, *green, *blue]);
            Cow::Owned(colours.collect::<Vec<_>>().into_flattened())
        } else if depth == Depth::Byte {
            level.texels().iter().flat_map(|texel| lanes.iter().map(|lane| texel[*lane])).collect()
        } else {
            let exact = match texture.deep.get(lod) {
                Some(exact) => deep::as_floats(exact),
                None => Cow::Owned(deep::deepened(level, |_, texel| deep::widened(texel))),
            };
            let values = deep::texels_of(&exact).iter().flat_map(|texel| lanes.iter().map(|lane| texel[*lane]));
            match depth {
                Depth::Float => values.flat_map(f32::to_ne_bytes).collect(),
                Depth::Half => values.flat_map(|value| f16::from_f32(value).to_ne_bytes()).collect(),
                _ => values.flat_map(|value| ((value * f32::from(u16::MAX)).round() as u16).to_ne_bytes()).collect(),
            }
        };
        Self { size: level.size(), lanes, depth, bytes }
    }

    /// For the encoders of the `image` crate, none of which takes halves.
    pub(crate) fn encode(&self, encoder: impl ImageEncoder) -> ImageResult<()> {
        use ExtendedColorType::{L8, L16, La8, La16, Rgb8, Rgb16, Rgb32F, Rgba8, Rgba16};
        let by_lane_count = match self.depth {
            Depth::Byte => [L8, La8, Rgb8, Rgba8],
            Depth::Word => [L16, La16, Rgb16, Rgba16],
            Depth::Half | Depth::Float => return encoder.write_image(&self.bytes, self.size.x, self.size.y, Rgb32F),
        };
        encoder.write_image(&self.bytes, self.size.x, self.size.y, by_lane_count[self.lanes.len() - 1])
    }
}
