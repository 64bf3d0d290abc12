//! Whether a file that is named like a map can be one: `rock_normal` may be, but `button_normal` is a button.

use std::path::PathBuf;

use glam::{UVec2, Vec3};
use image::RgbaImage;

use crate::atlas::Map;
use crate::atlas::sheet::map::MapName;
use crate::support::Source;
use crate::texture::texels::{self, Texel, Texels};

/// Suffixes that sprites have too. Any other says by itself that the file is a map.
const EVERYDAY_WORDS: [&str; 13] =
    ["normal", "normals", "norm", "nor", "n", "arm", "mask", "emit", "rough", "metallic", "height", "disp", "ao"];

/// Along each side of an image.
const MOST_SAMPLES: u32 = 64;
/// The share of samples that must agree. Edges and lossy files spoil the rest.
const AGREEING_SHARE: f32 = 0.8;

/// Whether the user named this file.
pub(crate) fn is_among(image: &Source, named: &[PathBuf]) -> bool {
    named.iter().any(|path| image.is_same_file(&path.into()))
}

/// An image whose name is that of a map of `colour`.
pub(crate) struct Candidate<'a> {
    pub name: MapName<'a>,
    pub image: &'a RgbaImage,
    pub colour: &'a RgbaImage,
}

impl Candidate<'_> {
    /// By its own name and texels.
    pub(crate) fn is_evident(&self) -> bool {
        let is_everyday = self.name.suffix.is_some_and(|suffix| EVERYDAY_WORDS.contains(&suffix));
        !is_everyday || (self.has_same_shape() && self.holds_its_kind())
    }

    /// Where other names show that the images are a set of maps. A sprite has an outline, and a map needs none.
    pub(crate) fn is_possible(&self) -> bool {
        !has_outline(self.image)
    }

    pub(crate) fn has_same_shape(&self) -> bool {
        is_same_shape(self.image.size(), self.colour.size())
    }

    fn holds_its_kind(&self) -> bool {
        match self.name.map {
            Map::Normal => self.holds_directions(),
            // Three unrelated channels can look like anything.
            Map::Orm => false,
            // A sprite of the same set would have an outline too.
            Map::Mask | Map::Emissive if self.is_possible() && has_outline(self.colour) => true,
            _ => self.is_grey() && (self.is_possible() || self.has_same_outline()),
        }
    }

    /// This image's texel and the colour image's, at places all over both.
    fn samples(&self) -> impl Iterator<Item = (Texel, Texel)> {
        let count = self.colour.size().min(UVec2::splat(MOST_SAMPLES));
        let at = move |image: &RgbaImage, sample: UVec2| image.at((2 * sample + 1) * image.size() / (2 * count));
        let places = (0..count.y).flat_map(move |y| (0..count.x).map(move |x| UVec2::new(x, y)));
        places.map(move |sample| (at(self.image, sample), at(self.colour, sample)))
    }

    /// This image's texels where the art shows.
    fn shown(&self) -> Vec<Texel> {
        self.samples().filter(|(_, colour)| colour[3] > 0).map(|(texel, _)| texel).collect()
    }

    fn is_grey(&self) -> bool {
        const TINT: u8 = 4;
        mostly(self.shown().iter().map(|[red, green, blue, _]| red.abs_diff(*green).max(green.abs_diff(*blue)) <= TINT))
    }

    fn has_same_outline(&self) -> bool {
        let either_shows = self.samples().filter(|(own, colour)| own[3] > 0 || colour[3] > 0);
        mostly(either_shows.map(|(own, colour)| own[3] > 0 && colour[3] > 0))
    }

    /// Either each is of unit length, or on the whole they face the viewer, as painted and two-channel ones do.
    fn holds_directions(&self) -> bool {
        const LENGTH_ERROR: f32 = 0.05;
        const LEAST_LENGTH: f32 = 0.85;
        const MEAN_LEAN: f32 = 0.15;
        let directions: Vec<Vec3> =
            self.shown().into_iter().map(|texel| texels::unit(texel).truncate() * 2.0 - 1.0).collect();
        let is_unit = |direction: &Vec3| (direction.length() - 1.0).abs() < LENGTH_ERROR && direction.z > -LENGTH_ERROR;
        let mean = directions.iter().sum::<Vec3>() / directions.len().max(1) as f32;
        let is_long = mostly(directions.iter().map(|direction| direction.length() > LEAST_LENGTH));
        let faces_viewer =
            is_long && mean.truncate().abs().max_element() < MEAN_LEAN && (mean.z > 0.5 || mean.z < -0.99);
        faces_viewer || mostly(directions.iter().map(is_unit))
    }
}

/// Whether one size is the other, scaled.
pub(crate) fn is_same_shape(size: UVec2, other: UVec2) -> bool {
    u64::from(size.x) * u64::from(other.y) == u64::from(size.y) * u64::from(other.x)
}

fn has_outline(image: &RgbaImage) -> bool {
    let has = |is_so: fn(&Texel) -> bool| image.texels().iter().any(is_so);
    has(|texel| texel[3] == 0) && has(|texel| texel[3] > 0)
}

/// True of no votes, since nothing then speaks against the name.
fn mostly(votes: impl Iterator<Item = bool>) -> bool {
    let votes: Vec<bool> = votes.collect();
    votes.iter().filter(|vote| **vote).count() as f32 >= AGREEING_SHARE * votes.len() as f32
}
