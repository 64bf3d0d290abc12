//! One frame's images, on their own.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash, Hasher};

use glam::{BVec2, DVec2, UVec2};
use image::{ImageBuffer, Pixel, Rgba, RgbaImage, imageops};
use rustc_hash::FxBuildHasher;

use crate::atlas::sampling::extend::Edge;
use crate::atlas::sheet::Polygon;
use crate::atlas::{Frame, GutterFill, Map, Page, TexelRect};
use crate::texture::deep::{self, DeepImage};
use crate::texture::texels::Texels;

/// How art is stored: mirrored, and then turned clockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pose {
    pub flip: BVec2,
    pub rotation: u16,
}

impl Pose {
    pub(crate) fn from_frame(frame: &Frame) -> Self {
        Self { flip: frame.flip, rotation: frame.rotation }
    }

    /// Where a part of stored art of this size lies once the art is upright.
    pub(crate) fn upright_part(self, mut part: TexelRect, mut size: UVec2) -> TexelRect {
        for _ in 0..self.rotation / 90 {
            part = TexelRect {
                min: UVec2::new(part.min.y, size.x - part.max.x),
                max: UVec2::new(part.max.y, size.x - part.min.x),
            };
            size = UVec2::new(size.y, size.x);
        }
        TexelRect::sized(UVec2::select(self.flip, size - part.max, part.min), part.size())
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Art {
    /// All of one size, which isn't empty.
    pub maps: BTreeMap<Map, RgbaImage>,
    /// For those that have more than 8 bits.
    pub deep: BTreeMap<Map, ExactImage>,
    pub edge: Edge,
    /// For a tile.
    pub fill: GutterFill,
    pub shows_hidden_colour: bool,
}

/// Two are the same only if every bit is.
#[derive(Clone)]
pub(crate) struct ExactImage(pub DeepImage);

impl ExactImage {
    fn bits(&self) -> &[u32] {
        bytemuck::cast_slice(self.0.as_raw())
    }
}

impl PartialEq for ExactImage {
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl Eq for ExactImage {}

impl Hash for ExactImage {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits().hash(state);
    }
}

impl Art {
    /// The frame as it is stored, with a neutral image for each of `maps` that its page lacks.
    pub(crate) fn cut(page: &Page, frame: &Frame, maps: impl Iterator<Item = Map>) -> Self {
        let size = frame.rect.size().max(UVec2::ONE);
        let mut art = Self {
            maps: BTreeMap::new(),
            deep: BTreeMap::new(),
            edge: Edge::CutOut,
            fill: GutterFill::Extrude,
            // A distance field's transparent texels hold distances too.
            shows_hidden_colour: frame.shows_hidden_colour || page.holds_data,
        };
        for map in maps {
            let texture = if frame.rect.is_empty() { None } else { page.maps.get(&map) };
            let Some(texture) = texture else {
                art.maps.insert(map, RgbaImage::from_pixel(size.x, size.y, map.neutral().into()));
                continue;
            };
            art.maps.insert(map, texture.image.cropped(frame.rect));
            if let Some(exact) = texture.deep.first() {
                art.deep.insert(map, ExactImage(deep::cropped(exact, frame.rect)));
            }
        }
        if let Some(polygon) = frame.polygon.as_ref().filter(|polygon| !polygon.triangles.is_empty()) {
            art.maps.entry(Map::Colour).and_modify(|colour| erase_outside(colour, polygon));
        }
        art.edge = if page.holds_data { Edge::Tile } else { Edge::detect(art.colour(), art.colour().bounds()) };
        if !frame.rect.is_empty() {
            art.fill = GutterFill::detect(&page.colour().image, frame.rect);
        }
        art
    }

    pub(crate) fn colour(&self) -> &RgbaImage {
        &self.maps[&Map::Colour]
    }

    pub(crate) fn digest(&self) -> u64 {
        FxBuildHasher.hash_one(self)
    }

    /// The bounds of the visible texels, if there are any. Premultiplied light shows with no alpha.
    pub(crate) fn content(&self, is_premultiplied: bool) -> Option<TexelRect> {
        let is_visible = |texel: &[u8; 4]| texel[3] > 0 || (is_premultiplied && *texel != [0; 4]);
        let in_row = |y: u32| {
            let row = self.colour().row(y);
            let first = row.iter().position(is_visible)?;
            let last = row.iter().rposition(is_visible)?;
            Some(TexelRect { min: UVec2::new(first as u32, y), max: UVec2::new(last as u32 + 1, y + 1) })
        };
        (0..self.colour().height()).filter_map(in_row).reduce(TexelRect::union)
    }

    pub(crate) fn crop(&mut self, rect: TexelRect) {
        let [x, y, width, height] = rect.to_array();
        for image in self.maps.values_mut() {
            *image = image.cropped(rect);
        }
        for ExactImage(image) in self.deep.values_mut() {
            *image = imageops::crop_imm(image, x, y, width, height).to_image();
        }
    }

    /// Upright art, as it is stored in this pose.
    pub(crate) fn posed(self, pose: Pose, is_green_down: bool) -> Self {
        self.flipped(pose.flip).turned(pose.rotation, is_green_down)
    }

    /// Art that is stored in this pose, upright.
    pub(crate) fn unposed(self, pose: Pose, is_green_down: bool) -> Self {
        self.turned((360 - pose.rotation) % 360, is_green_down).flipped(pose.flip)
    }

    fn flipped(mut self, flip: BVec2) -> Self {
        for axis in (0..2).filter(|axis| flip.test(*axis)) {
            self.maps.iter_mut().for_each(|(map, image)| mirror(image, *map, axis));
            self.deep.iter_mut().for_each(|(map, ExactImage(image))| mirror(image, *map, axis));
        }
        self
    }

    fn turned(mut self, clockwise: u16, is_green_down: bool) -> Self {
        for _ in 0..clockwise / 90 {
            self.maps.iter_mut().for_each(|(map, image)| turn(image, *map, is_green_down));
            self.deep.iter_mut().for_each(|(map, ExactImage(image))| turn(image, *map, is_green_down));
        }
        self
    }
}

type AnyDepthImage<Channel> = ImageBuffer<Rgba<Channel>, Vec<Channel>>;

/// A channel of a normal, pointing the other way.
fn opposite<Channel: image::Primitive>(value: Channel) -> Channel {
    Channel::DEFAULT_MAX_VALUE - value
}

fn mirror<Channel: image::Primitive>(image: &mut AnyDepthImage<Channel>, map: Map, axis: usize)
where
    Rgba<Channel>: Pixel<Subpixel = Channel>,
{
    if axis == 0 {
        imageops::flip_horizontal_in_place(image);
    } else {
        imageops::flip_vertical_in_place(image);
    }
    if map == Map::Normal {
        for normal in image.pixels_mut() {
            normal.0[axis] = opposite(normal.0[axis]);
        }
    }
}

/// A quarter clockwise.
fn turn<Channel: image::Primitive + 'static>(image: &mut AnyDepthImage<Channel>, map: Map, is_green_down: bool)
where
    Rgba<Channel>: Pixel<Subpixel = Channel>,
{
    *image = imageops::rotate90(image);
    if map != Map::Normal {
        return;
    }
    // A slope that faced up now faces right.
    for normal in image.pixels_mut() {
        let [x, y, z, alpha] = normal.0;
        normal.0 = if is_green_down { [opposite(y), x, z, alpha] } else { [y, opposite(x), z, alpha] };
    }
}

/// The rects of polygon frames overlap, so a rect holds pieces of its neighbours.
fn erase_outside(image: &mut RgbaImage, polygon: &Polygon) {
    let mut kept = RgbaImage::new(image.width(), image.height());
    for [a, b, c] in polygon.triangle_corners() {
        let min = a.min(b).min(c).floor().as_uvec2();
        let max = a.max(b).max(c).ceil().as_uvec2();
        let winding = (b - a).perp_dot(c - a).signum();
        for texel in (TexelRect { min, max }).within(image.bounds()).texels() {
            // Any texel that the triangle touches is kept.
            let is_inside = |(from, to): (DVec2, DVec2)| {
                let edge = to - from;
                winding * edge.perp_dot(texel.as_dvec2() + 0.5 - from) + edge.abs().element_sum() / 2.0 > 0.0
            };
            if [(a, b), (b, c), (c, a)].into_iter().all(is_inside) {
                kept.put_pixel(texel.x, texel.y, image.at(texel).into());
            }
        }
    }
    *image = kept;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exact_images_are_the_same_only_if_every_bit_is() {
        let filled = |value: f32| ExactImage(DeepImage::from_pixel(2, 2, [value; 4].into()));
        assert!(filled(0.5) == filled(0.5));
        assert!(filled(f32::NAN) == filled(f32::NAN));
        assert!(filled(0.5) != filled(0.5_f32.next_up()));
    }
}
