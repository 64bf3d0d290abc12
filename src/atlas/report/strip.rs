//! One frame at every level, as it is sampled from its page and as it would be alone.

use glam::{DVec2, UVec2, Vec3, Vec4};
use image::RgbaImage;

use crate::atlas::measure::Place;
use crate::atlas::sampling::extend::ExtendedArt;
use crate::atlas::sampling::footprint::Footprint;
use crate::atlas::sampling::levels::Levels;
use crate::atlas::sampling::screen::Screen;
use crate::atlas::sampling::window::Chain;
use crate::atlas::{Conditions, Map, Sheet, TexelRect};
use crate::texture::texels::{self, Texel, Texels};

/// The side of a checkerboard's square, in pixels.
const SQUARE: u32 = 8;
/// Along each side of a pixel.
const MOST_SAMPLES: UVec2 = UVec2::splat(4);

/// Two pictures of one frame at one LOD, over a checkerboard.
pub struct LodPictures {
    /// As it is sampled from its page.
    pub in_atlas: RgbaImage,
    /// As it would be with no neighbours.
    pub isolated: RgbaImage,
}

/// Draws one map of a frame at each LOD from 0 to that of `last`, `side` pixels along its longer side.
///
/// `levels` are those of that map. A frame with an empty rect gives no pictures.
pub fn lod_strip(sheet: &Sheet, conditions: &Conditions, levels: &Levels, last: Place, side: u32) -> Vec<LodPictures> {
    let frame = &sheet.frames[last.frame];
    let page = &sheet.pages[frame.page];
    let rect = frame.rect;
    if rect.is_empty() {
        return Vec::new();
    }
    if let Some(island) = &frame.island {
        let reading = sheet.island_reading(last.frame, last.map, conditions.sampling);
        return reading.map(|reading| island.lod_strip(reading, levels, last.lod, side)).unwrap_or_default();
    }
    let shows_hidden_colour = conditions.sampling.holds_premultiplied(page) || page.holds_data;
    let chain = Chain { page: page.size(), recipe: levels.recipe }.clamping();
    let alone = &conditions.clamping();
    let window = chain.window(levels.clamp(last.lod), |lod| Footprint::under(alone, rect, page.size(), lod).read());
    let extended = ExtendedArt::cut_from(&levels.plain[0], rect, last.map, shows_hidden_colour);
    let isolated = window.mips(extended.alone_in(&window));

    let size = (rect.size() * side / rect.size().max_element()).max(UVec2::ONE);
    let screen = conditions.sampling.screen(page, last.map);
    let painter = FramePainter { page: page.size(), rect, size, map: last.map, screen };
    let at_lod = |lod: u32| LodPictures {
        in_atlas: painter.picture(conditions, lod, |texel| levels.sampled[lod as usize].at(texel)),
        isolated: painter.picture(alone, lod, |texel| isolated.at(lod, texel)),
    };
    (0..=last.lod).map(|lod| at_lod(levels.clamp(lod))).collect()
}

struct FramePainter {
    page: UVec2,
    rect: TexelRect,
    /// Of a picture, in pixels.
    size: UVec2,
    map: Map,
    screen: Screen,
}

impl FramePainter {
    fn picture(&self, conditions: &Conditions, lod: u32, texel_at: impl Fn(UVec2) -> Texel) -> RgbaImage {
        let footprint = Footprint::under(conditions, self.rect, self.page, lod);
        let [first, last] = conditions.addressed(self.rect);
        let sample_at = |share: DVec2| -> Vec4 {
            let position = first + share * (last - first);
            let taps = footprint.taps(footprint.sample_at(position, self.page));
            taps.into_iter()
                .map(|(texel, weight)| self.screen.light(texel_at(footprint.in_level(texel))) * weight)
                .sum()
        };
        // A pixel that spans several texels averages them, or fine art would sparkle.
        let per_pixel = (self.rect.size() / footprint.step / self.size).clamp(UVec2::ONE, MOST_SAMPLES);
        let parts = TexelRect::sized(UVec2::ZERO, per_pixel);
        // The outermost samples show the edge itself, where bleeding is worst.
        let last_sample = (self.size * per_pixel - 1).max(UVec2::ONE).as_dvec2();
        RgbaImage::from_fn(self.size.x, self.size.y, |x, y| {
            let pixel = UVec2::new(x, y);
            let samples = parts.texels().map(|part| sample_at((pixel * per_pixel + part).as_dvec2() / last_sample));
            let sum: Vec4 = samples.map(|sample| self.over_checkerboard(self.screen.shown(sample), pixel)).sum();
            texels::rounded(sum / parts.area() as f32).into()
        })
    }

    fn over_checkerboard(&self, value: Vec4, pixel: UVec2) -> Vec4 {
        let is_light = (pixel / SQUARE).element_sum().is_multiple_of(2);
        let behind = Vec3::splat(if is_light { 0.215 } else { 0.17 });
        let alpha = if self.map == Map::Colour { value.w } else { 1.0 };
        (value.truncate() + behind * (1.0 - alpha)).extend(1.0)
    }
}
