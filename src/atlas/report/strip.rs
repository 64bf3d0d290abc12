//! One frame at every level, as it is sampled from its page and as it would be alone.

use glam::{UVec2, Vec3, Vec4};
use image::RgbaImage;

use crate::atlas::sampling::extend::Extended;
use crate::atlas::sampling::footprint::Footprint;
use crate::atlas::sampling::isolated::WindowMips;
use crate::atlas::sampling::levels::Levels;
use crate::atlas::{Conditions, Map, Sheet, TexelRect};
use crate::texture::texels::{self, Texel, Texels};

/// The side of a checkerboard's square, in pixels.
const SQUARE: u32 = 8;
/// Along each side of a pixel.
const MOST_SAMPLES: UVec2 = UVec2::splat(4);

/// For each LOD up to `last_lod`, the frame in its page and the frame alone, over a checkerboard and
/// `side` pixels along the longer side. `levels` are those of `map`. None for a frame with an empty rect.
pub fn pictures(
    sheet: &Sheet,
    conditions: &Conditions,
    levels: &Levels,
    (index, map): (usize, Map),
    last_lod: u32,
    side: u32,
) -> Vec<[RgbaImage; 2]> {
    let page = &sheet.pages[sheet.frames[index].page];
    let rect = sheet.frames[index].rect;
    if rect.is_empty() {
        return Vec::new();
    }
    let is_premultiplied = conditions.sampling.is_premultiplied(page);
    let held = levels.clamp(last_lod);
    let window = WindowMips::window(rect, page.size(), held, UVec2::ONE, levels.recipe.kernel);
    let extended = Extended::cut_from(&levels.plain[0], rect, map, is_premultiplied);
    let alone = WindowMips::new(extended.image(window), window, levels.recipe, held);

    let sampled = conditions.sampled(rect);
    let size = (rect.size() * side / rect.size().max_element()).max(UVec2::ONE);
    let over_checkerboard = |value: Vec4, pixel: UVec2| {
        let behind = Vec3::splat(if (pixel / SQUARE).element_sum().is_multiple_of(2) { 0.215 } else { 0.17 });
        let alpha = if map == Map::Colour { value.w } else { 1.0 };
        (value.truncate() * if is_premultiplied { 1.0 } else { alpha } + behind * (1.0 - alpha)).extend(1.0)
    };
    let picture = |lod: u32, texel_at: &dyn Fn(UVec2) -> Texel| {
        let footprint = Footprint::under(conditions, rect, page.size(), lod);
        // A pixel that spans several texels averages them, or fine art would sparkle.
        let within =
            TexelRect::sized(UVec2::ZERO, (sampled.size() / footprint.step / size).clamp(UVec2::ONE, MOST_SAMPLES));
        RgbaImage::from_fn(size.x, size.y, |x, y| {
            let shown = |part: UVec2| {
                // The outermost samples show the edge itself, where bleeding is worst.
                let share = (UVec2::new(x, y) * within.max + part).as_dvec2()
                    / (size * within.max - 1).max(UVec2::ONE).as_dvec2();
                let sample =
                    footprint.sample_at(sampled.min.as_dvec2() + share * sampled.size().as_dvec2(), page.size());
                let tap = |(texel, weight)| texels::unit(texel_at(footprint.in_level(texel))) * weight;
                over_checkerboard(footprint.taps(sample).into_iter().map(tap).sum(), UVec2::new(x, y))
            };
            texels::rounded(within.texels().map(shown).sum::<Vec4>() / within.area() as f32).into()
        })
    };
    let pair = |lod: u32| {
        [picture(lod, &|texel| levels.sampled[lod as usize].at(texel)), picture(lod, &|texel| alone.at(lod, texel))]
    };
    (0..=last_lod).map(|lod| pair(levels.clamp(lod))).collect()
}
