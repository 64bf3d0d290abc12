//! A page of noise, magnified, half-way between its first two levels.

use glam::{DVec2, DVec4, IVec2, UVec2};
use image::{Rgba, RgbaImage};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::PICTURE_SIZE;
use super::comparison::{ExpectedPicture, Trial};
use crate::atlas::{self, CheckSettings, Format, Frame, Map, MapImage, Page, Sheet, TexelRect};
use crate::render::atlas::{AtlasRenderer, AtlasViewSettings, HeatBuffers, PageTexture};
use crate::render::{Gpu, Target};
use crate::support::camera::FlatView;
use crate::support::{Progress, Result};

/// Enough to fill the picture.
const PAGE_SIZE: UVec2 = UVec2::new(32, 22);
/// Weights in thirds are ones that a sampler has to round.
const PIXELS_PER_TEXEL: f64 = 3.0;
const LOD: f32 = 0.5;
/// A real sampler's weights have 8 bits, which is up to a step along each axis and between the levels. The mip, the
/// filter's result and the picture are rounded too.
const ALLOWANCE: u8 = 5;

pub(crate) fn trial(gpu: &Gpu) -> Result<Trial> {
    let page = noise();
    Ok(Trial { answer: answer(&page, DVec2::ZERO), drawn: draw(gpu, page)?, allowance: ALLOWANCE })
}

pub(crate) fn noise() -> RgbaImage {
    let mut random = Pcg32::seed_from_u64(1);
    RgbaImage::from_fn(PAGE_SIZE.x, PAGE_SIZE.y, |_, _| {
        let [red, green, blue]: [u8; 3] = random.random();
        Rgba([red, green, blue, u8::MAX])
    })
}

fn draw(gpu: &Gpu, page: RgbaImage) -> Result<RgbaImage> {
    let progress = &Progress::default();
    let renderer = AtlasRenderer::new(gpu);
    let mut sheet = Sheet::new(Format::JsonHash, "noise");
    let page = sheet.add_page(Page::new(MapImage::new("noise.png", page)));
    sheet.frames.push(Frame::new("noise".to_owned(), page, TexelRect::sized(UVec2::ZERO, PAGE_SIZE)));
    let checked = atlas::check(&sheet, &CheckSettings::default(), progress)?;
    let levels = checked.levels(&sheet, page, Map::Colour, progress)?;

    let texture = PageTexture::upload(gpu, &sheet, page, Map::Colour, &levels, &checked.measurement.conditions)?;
    let heat = HeatBuffers::upload(gpu, &sheet, page, Map::Colour, &checked.measurement);
    let settings = AtlasViewSettings { lod: LOD, ..AtlasViewSettings::default() };
    let from_top_left = FlatView { centre: PICTURE_SIZE.as_dvec2() / 2.0 / PIXELS_PER_TEXEL, zoom: PIXELS_PER_TEXEL };
    let target = Target::new(gpu, PICTURE_SIZE)?;
    renderer.draw(&texture, None, &heat, &settings, from_top_left, &target);
    target.image(gpu)
}

/// With every sample moved by `offset` texels of its own level.
pub(crate) fn answer(page: &RgbaImage, offset: DVec2) -> ExpectedPicture {
    let base_texel = |texel: UVec2| DVec4::from(page.get_pixel(texel.x, texel.y).0.map(f64::from));
    let mip_texel = |texel: UVec2| {
        let four = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|corner| base_texel(2 * texel + corner));
        four.iter().sum::<DVec4>() / 4.0
    };
    ExpectedPicture::from_fn(|pixel| {
        let position = pixel / PIXELS_PER_TEXEL;
        let fine = bilinear(base_texel, PAGE_SIZE, position + offset);
        let coarse = bilinear(mip_texel, PAGE_SIZE / 2, position / 2.0 + offset);
        Some(fine.lerp(coarse, LOD.into()).to_array().map(|channel| channel.round() as u8))
    })
}

/// Clamped at the edges of a level of `size` texels.
fn bilinear(texel: impl Fn(UVec2) -> DVec4, size: UVec2, position: DVec2) -> DVec4 {
    let low = (position - 0.5).floor();
    let weight = position - 0.5 - low;
    let tap = |x, y| texel((low.as_ivec2() + IVec2::new(x, y)).clamp(IVec2::ZERO, size.as_ivec2() - 1).as_uvec2());
    let upper = tap(0, 0).lerp(tap(1, 0), weight.x);
    let lower = tap(0, 1).lerp(tap(1, 1), weight.x);
    upper.lerp(lower, weight.y)
}
