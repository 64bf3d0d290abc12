//! One frame's images, upright and on their own.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use glam::{BVec2, DVec2, UVec2};
use image::{RgbaImage, imageops};
use rustc_hash::FxBuildHasher;

use crate::atlas::extend::Edge;
use crate::atlas::texels::Texels;
use crate::atlas::{Frame, Map, Page, TexelRect};

/// How art is stored: mirrored, and then turned clockwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub flip: BVec2,
    pub rotation: u16,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Art {
    /// All of one size, which isn't empty.
    pub maps: BTreeMap<Map, RgbaImage>,
    pub edge: Edge,
}

impl Art {
    /// The frame as it is stored, with a neutral image for each of `maps` that its page lacks.
    pub fn cut(page: &Page, frame: &Frame, maps: &[Map]) -> Self {
        let size = frame.rect.size().max(UVec2::ONE);
        let image = |map: &Map| match page.maps.get(map).filter(|_| !frame.rect.is_empty()) {
            Some(texture) => texture.image.cropped(frame.rect),
            None => RgbaImage::from_pixel(size.x, size.y, map.neutral().into()),
        };
        let mut art = Self { maps: maps.iter().map(|map| (*map, image(map))).collect(), edge: Edge::CutOut };
        if let Some(triangles) = triangles(frame) {
            art.maps.entry(Map::Colour).and_modify(|colour| erase_outside(colour, &triangles));
        }
        art.edge = Edge::of(art.colour(), art.colour().bounds());
        art
    }

    pub fn colour(&self) -> &RgbaImage {
        &self.maps[&Map::Colour]
    }

    pub fn digest(&self) -> u64 {
        FxBuildHasher.hash_one(self)
    }

    /// The bounds of the visible texels, if there are any. Premultiplied light shows with no alpha.
    pub fn content(&self, is_premultiplied: bool) -> Option<TexelRect> {
        let is_visible = |texel: &[u8; 4]| texel[3] > 0 || (is_premultiplied && *texel != [0; 4]);
        let in_row = |y: u32| {
            let row = self.colour().row(y);
            let (first, last) = (row.iter().position(is_visible)?, row.iter().rposition(is_visible)?);
            Some(TexelRect { min: UVec2::new(first as u32, y), max: UVec2::new(last as u32 + 1, y + 1) })
        };
        (0..self.colour().height()).filter_map(in_row).reduce(TexelRect::union)
    }

    pub fn crop(&mut self, rect: TexelRect) {
        self.maps.values_mut().for_each(|image| *image = image.cropped(rect));
    }

    /// Upright art, as it is stored in this pose.
    pub fn posed(self, pose: Pose, is_green_down: bool) -> Self {
        self.flipped(pose.flip).turned(pose.rotation, is_green_down)
    }

    /// Art that is stored in this pose, upright.
    pub fn unposed(self, pose: Pose, is_green_down: bool) -> Self {
        self.turned((360 - pose.rotation) % 360, is_green_down).flipped(pose.flip)
    }

    fn flipped(mut self, flip: BVec2) -> Self {
        for (map, image) in &mut self.maps {
            for axis in (0..2).filter(|axis| flip.test(*axis)) {
                [imageops::flip_horizontal_in_place, imageops::flip_vertical_in_place][axis](image);
                if *map == Map::Normal {
                    image.texels_mut().iter_mut().for_each(|texel| texel[axis] = !texel[axis]);
                }
            }
        }
        self
    }

    fn turned(mut self, clockwise: u16, is_green_down: bool) -> Self {
        for (map, image) in &mut self.maps {
            for _ in 0..clockwise / 90 {
                *image = imageops::rotate90(image);
                // A slope that faced up now faces right.
                for [x, y, ..] in image.texels_mut().iter_mut().filter(|_| *map == Map::Normal) {
                    (*x, *y) = if is_green_down { (!*y, *x) } else { (*y, !*x) };
                }
            }
        }
        self
    }
}

/// For a frame that is drawn as a polygon, its triangles from the top left of its stored rect.
pub fn triangles(frame: &Frame) -> Option<Vec<[DVec2; 3]>> {
    let corners: Vec<DVec2> = serde_json::from_value(frame.fields.get("verticesUV")?.clone()).ok()?;
    let indices: Vec<[usize; 3]> = serde_json::from_value(frame.fields.get("triangles")?.clone()).ok()?;
    let corner = |index: usize| Some(*corners.get(index)? - frame.rect.min.as_dvec2());
    indices.into_iter().map(|[a, b, c]| Some([corner(a)?, corner(b)?, corner(c)?])).collect()
}

/// The rects of polygon frames overlap, so a rect holds pieces of its neighbours.
fn erase_outside(image: &mut RgbaImage, triangles: &[[DVec2; 3]]) {
    let mut kept = RgbaImage::new(image.width(), image.height());
    for &[a, b, c] in triangles {
        let [min, max] = [a.min(b).min(c).floor(), a.max(b).max(c).ceil()].map(|corner| corner.as_uvec2());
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
