//! A sampler written from the definitions alone: whole levels, `f64`, and no shortcuts.

use glam::{DVec2, DVec4};
use image::RgbaImage;
use seamscope::atlas::TexelRect;

#[derive(Clone)]
pub struct Plane {
    pub width: i64,
    pub height: i64,
    values: Vec<DVec4>,
    pub repeats: bool,
}

pub const BOX: &[f64] = &[0.5, 0.5];
pub const TENT: &[f64] = &[0.125, 0.375, 0.375, 0.125];
/// A sinc of radius 3 under a Kaiser window of alpha 4, from NumPy:
/// `w = sinc((arange(-6, 6) + 0.5) / 2) * kaiser(25, 4)[1::2]; w / w.sum()`.
pub const KAISER: &[f64] = &[
    0.006306808,
    0.016232356,
    -0.033918761,
    -0.065689178,
    0.133991726,
    0.443077049,
    0.443077049,
    0.133991726,
    -0.065689178,
    -0.033918761,
    0.016232356,
    0.006306808,
];

pub fn straight(image: &RgbaImage, x: i64, y: i64) -> DVec4 {
    DVec4::from_array(image.get_pixel(x as u32, y as u32).0.map(f64::from)) / 255.0
}

pub fn premultiplied(value: DVec4) -> DVec4 {
    (value.truncate() * value.w).extend(value.w)
}

impl Plane {
    pub fn new((width, height): (u32, u32), value: impl Fn(i64, i64) -> DVec4) -> Self {
        let width = i64::from(width);
        let height = i64::from(height);
        Self {
            width,
            height,
            values: (0..width * height).map(|at| value(at % width, at / width)).collect(),
            repeats: false,
        }
    }

    pub fn from_image(image: &RgbaImage) -> Self {
        Self::new(image.dimensions(), |x, y| straight(image, x, y))
    }

    /// Reach in x, bleed in y and fade in z, for the frame at `own`.
    pub fn foreign(image: &RgbaImage, rects: &[TexelRect], own: TexelRect, is_premultiplied: bool) -> Self {
        let shown = |x, y| if is_premultiplied { straight(image, x, y) } else { premultiplied(straight(image, x, y)) };
        Self::new(image.dimensions(), |x, y| {
            let at = glam::uvec2(x as u32, y as u32);
            let nearest = at.clamp(own.min, own.max - 1);
            let texel = shown(x, y);
            let edge = shown(nearest.x.into(), nearest.y.into());
            let bleed = texel.max_element().min((texel - edge).abs().max_element());
            let reach = f64::from(rects.iter().any(|rect| rect.contains(at)));
            DVec4::new(reach, bleed, 1.0 - texel.w, 0.0) * f64::from(nearest != at)
        })
    }

    /// Of what is foreign: a negative lobe brings it in just as a positive one does, and no texel has more than all.
    pub fn magnitudes(&self) -> Self {
        Self { values: self.values.iter().map(|value| value.abs().min(DVec4::ONE)).collect(), ..*self }
    }

    fn at(&self, x: i64, y: i64) -> DVec4 {
        let address = |at: i64, side: i64| if self.repeats { at.rem_euclid(side) } else { at.clamp(0, side - 1) };
        self.values[(address(y, self.height) * self.width + address(x, self.width)) as usize]
    }

    pub fn halved(&self, kernel: &[f64]) -> Self {
        let taps = || (1 - kernel.len() as i64 / 2..).zip(kernel);
        let texel = |x: i64, y: i64| {
            taps().flat_map(|(dy, b)| taps().map(move |(dx, a)| self.at(2 * x + dx, 2 * y + dy) * a * b)).sum()
        };
        Self {
            repeats: self.repeats,
            ..Self::new(((self.width as u32 / 2).max(1), (self.height as u32 / 2).max(1)), texel)
        }
    }

    /// Levels 0 to `last`.
    pub fn chain(self, kernel: &[f64], last: u32) -> Vec<Self> {
        std::iter::successors(Some(self), |level| Some(level.halved(kernel))).take(last as usize + 1).collect()
    }

    pub fn bilinear(&self, uv: DVec2) -> DVec4 {
        let at = uv * DVec2::new(self.width as f64, self.height as f64) - 0.5;
        let x = at.x.floor() as i64;
        let y = at.y.floor() as i64;
        let fraction = at - at.floor();
        let row = |y| self.at(x, y).lerp(self.at(x + 1, y), fraction.x);
        row(y).lerp(row(y + 1), fraction.y)
    }

    /// The UVs in a rect that are on its edges, or on a grid of this many steps to a texel of this level.
    pub fn samples(&self, rect: TexelRect, (width, height): (u32, u32), steps: i64) -> Vec<DVec2> {
        let stops = |from: u32, to: u32, page: u32, level: i64| {
            let ends = [from, to].map(|edge| f64::from(edge) / f64::from(page));
            let grid = (0..=level * steps).map(|step| step as f64 / (level * steps) as f64);
            grid.filter(|uv| (ends[0]..=ends[1]).contains(uv)).chain(ends).collect::<Vec<_>>()
        };
        let us = stops(rect.min.x, rect.max.x, width, self.width);
        let vs = stops(rect.min.y, rect.max.y, height, self.height);
        vs.iter().flat_map(|v| us.iter().map(|u| DVec2::new(*u, *v))).collect()
    }

    /// Of straight colours, against the same level of the premultiplied ones.
    pub fn halo(&self, weighted: &Self, rect: TexelRect, page: (u32, u32)) -> f64 {
        let halo = |uv| (premultiplied(self.bilinear(uv)) - weighted.bilinear(uv)).abs().max_element();
        self.samples(rect, page, 2).into_iter().map(halo).fold(0.0, f64::max)
    }

    pub fn worst(&self, rect: TexelRect, page: (u32, u32)) -> DVec4 {
        self.samples(rect, page, 4).into_iter().map(|uv| self.bilinear(uv)).fold(DVec4::ZERO, DVec4::max)
    }
}
