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
    /// Whether an odd side is halved as a blit does it. Only the box kernel can.
    pub stretches: bool,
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
            stretches: false,
        }
    }

    pub fn from_image(image: &RgbaImage) -> Self {
        Self::new(image.dimensions(), |x, y| straight(image, x, y))
    }

    /// Reach in x, the share from anywhere outside in y, and fade in z, for the frame at `own`.
    pub fn foreign(image: &RgbaImage, rects: &[TexelRect], own: TexelRect) -> Self {
        Self::new(image.dimensions(), |x, y| {
            let at = glam::uvec2(x as u32, y as u32);
            let reach = f64::from(rects.iter().any(|rect| rect.contains(at)));
            DVec4::new(reach, 1.0, 1.0 - straight(image, x, y).w, 0.0) * f64::from(!own.contains(at))
        })
    }

    pub fn map(&self, change: impl Fn(DVec4) -> DVec4) -> Self {
        Self { values: self.values.iter().copied().map(change).collect(), ..*self }
    }

    /// Of what is foreign: a negative lobe brings it in just as a positive one does, and no texel has more than all.
    pub fn magnitudes(&self) -> Self {
        self.map(|value| value.abs().min(DVec4::ONE))
    }

    fn at(&self, x: i64, y: i64) -> DVec4 {
        let address = |at: i64, side: i64| if self.repeats { at.rem_euclid(side) } else { at.clamp(0, side - 1) };
        self.values[(address(y, self.height) * self.width + address(x, self.width)) as usize]
    }

    pub fn halved(&self, kernel: &[f64]) -> Self {
        let taps = || (1 - kernel.len() as i64 / 2..).zip(kernel);
        let size = ((self.width as u32 / 2).max(1), (self.height as u32 / 2).max(1));
        let texel = |x: i64, y: i64| {
            if self.stretches {
                return self.bilinear((DVec2::new(x as f64, y as f64) + 0.5) / glam::UVec2::from(size).as_dvec2());
            }
            taps().flat_map(|(dy, b)| taps().map(move |(dx, a)| self.at(2 * x + dx, 2 * y + dy) * a * b)).sum()
        };
        Self { repeats: self.repeats, stretches: self.stretches, ..Self::new(size, texel) }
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

    /// Along each axis, in order, the UVs of a shrunken rect's edges and of this level's texel centres between them.
    pub fn stops(&self, rect: TexelRect, page: (u32, u32), shrink: f64) -> [Vec<f64>; 2] {
        [(0, page.0, self.width), (1, page.1, self.height)].map(|(axis, page, level)| {
            let inset = shrink.min(f64::from(rect.size()[axis]) / 2.0);
            let first = (f64::from(rect.min[axis]) + inset) / f64::from(page);
            let last = (f64::from(rect.max[axis]) - inset) / f64::from(page);
            let centres = (0..level).map(|texel| (texel as f64 + 0.5) / level as f64);
            [first].into_iter().chain(centres.filter(|uv| first < *uv && *uv < last)).chain([last]).collect()
        })
    }

    /// Every pair of [`Self::stops`].
    pub fn peaks(&self, rect: TexelRect, page: (u32, u32), shrink: f64) -> impl Iterator<Item = DVec2> {
        let [us, vs] = self.stops(rect, page, shrink);
        vs.into_iter().flat_map(move |v| us.clone().into_iter().map(move |u| DVec2::new(u, v)))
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

/// How an engine makes mips of a page and draws it.
#[derive(Clone, Copy, Debug)]
pub struct Gpu {
    pub kernel: &'static [f64],
    pub is_premultiplied: bool,
    pub is_srgb: bool,
    pub repeats: bool,
    pub stretches: bool,
    pub anisotropy: u32,
}

pub const PLAIN_GPU: Gpu =
    Gpu { kernel: BOX, is_premultiplied: false, is_srgb: false, repeats: false, stretches: false, anisotropy: 1 };

impl Gpu {
    /// The flags that tell Seamscope the same.
    pub fn flags(&self) -> String {
        let pick = |is_first: bool, first: &'static str, second: &'static str| if is_first { first } else { second };
        format!(
            "--kernel {} --alpha {} --{} --addressing {} --odd-sizes {} --anisotropy {}",
            pick(self.kernel == BOX, "box", pick(self.kernel == TENT, "tent", "kaiser")),
            pick(self.is_premultiplied, "premultiplied", "straight"),
            pick(self.is_srgb, "srgb", "no-srgb"),
            pick(self.repeats, "repeat", "clamp"),
            pick(self.stretches, "stretch", "drop"),
            self.anisotropy
        )
    }

    fn decoded(&self, stored: DVec4) -> DVec4 {
        let light = |value: f64| if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) };
        if self.is_srgb { stored.map(light).with_w(stored.w) } else { stored }
    }

    fn encoded(&self, light: DVec4) -> DVec4 {
        let stored =
            |value: f64| if value <= 0.0031308 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 };
        if self.is_srgb { light.map(stored).with_w(light.w) } else { light }
    }

    fn shown(&self, sample: DVec4) -> DVec4 {
        if self.is_premultiplied { self.encoded(sample) } else { premultiplied(self.encoded(sample)) }
    }

    /// Levels 0 to `last`, unrounded.
    pub fn exact_levels(&self, base: Plane, last: u32) -> Vec<Plane> {
        Plane { repeats: self.repeats, stretches: self.stretches, ..base }.chain(self.kernel, last)
    }

    /// Levels 0 to `last`, each held in 8 bits.
    fn levels(&self, image: &RgbaImage, last: u32) -> Vec<Plane> {
        let in_bytes = |light: DVec4| {
            let bytes = (self.encoded(light).clamp(DVec4::ZERO, DVec4::ONE) * 255.0 + 0.5 + 1e-9).floor();
            self.decoded(bytes / 255.0)
        };
        let base = self.exact_levels(Plane::from_image(image).map(|stored| self.decoded(stored)), 0).pop();
        std::iter::successors(base, |level| Some(level.halved(self.kernel).map(in_bytes)))
            .take(last as usize + 1)
            .collect()
    }

    /// The sample at a UV head on, and with all its taps along each axis.
    pub fn samples(&self, level: &Plane, uv: DVec2) -> [DVec4; 3] {
        let texel = DVec2::new(level.width as f64, level.height as f64).recip();
        let uv = if self.repeats { uv } else { uv.clamp(texel / 2.0, 1.0 - texel / 2.0) };
        let count = f64::from(self.anisotropy);
        [DVec2::ZERO, DVec2::X, DVec2::Y].map(|along| {
            let tap = |tap: u32| level.bilinear(uv + along * texel * (f64::from(tap) - (count - 1.0) / 2.0));
            (0..self.anisotropy).map(tap).sum::<DVec4>() / count
        })
    }

    /// A frame's halo at each LOD up to `last`.
    pub fn halo(&self, image: &RgbaImage, own: TexelRect, last: u32) -> Vec<f64> {
        let light = Plane::from_image(image).map(|stored| self.decoded(stored));
        let weighted = self.exact_levels(light.map(premultiplied), last);
        let in_level = |(straight, weighted): (&Plane, &Plane)| {
            let halo = |(straight, weighted): (DVec4, DVec4)| {
                let ideal = if self.is_srgb {
                    self.shown((weighted / weighted.w.max(1e-30)).with_w(weighted.w))
                } else {
                    weighted
                };
                (self.shown(straight) - ideal).abs().max_element()
            };
            let uvs = straight.samples(own, image.dimensions(), 2).into_iter();
            uvs.flat_map(|uv| self.samples(straight, uv).into_iter().zip(self.samples(weighted, uv)))
                .map(halo)
                .fold(0.0, f64::max)
        };
        self.exact_levels(light, last).iter().zip(&weighted).map(in_level).collect()
    }
}

/// A page's mips, beside those that it has once all that is foreign to one frame is erased.
pub struct Bleed {
    gpu: Gpu,
    pub real: Vec<Plane>,
    erased: Vec<Plane>,
}

impl Bleed {
    pub fn new(gpu: Gpu, image: &RgbaImage, own: TexelRect, last: u32) -> Self {
        let seen = |texel: [u8; 4]| {
            let weight = if gpu.is_premultiplied { 255 } else { i32::from(texel[3]) };
            glam::IVec4::from_array(texel.map(i32::from)) * glam::IVec4::splat(weight).with_w(255)
        };
        let erased = RgbaImage::from_fn(image.width(), image.height(), |x, y| {
            let found @ [red, green, blue, _] = image[(x, y)].0;
            let edge = image[glam::uvec2(x, y).clamp(own.min, own.max - 1).into()].0;
            let clear = if gpu.is_premultiplied { [0; 4] } else { [red, green, blue, 0] };
            let distance = |other: [u8; 4]| (seen(found) - seen(other)).abs().max_element();
            let is_cleared =
                if edge[3] == 0 { distance(clear) <= distance(edge) } else { distance(clear) < distance(edge) };
            if is_cleared { clear } else { edge }.into()
        });
        Self { gpu, real: gpu.levels(image, last), erased: gpu.levels(&erased, last) }
    }

    pub fn at(&self, lod: usize, uv: DVec2) -> f64 {
        let pairs = self.gpu.samples(&self.real[lod], uv).into_iter().zip(self.gpu.samples(&self.erased[lod], uv));
        pairs
            .map(|(real, erased)| (self.gpu.shown(real) - self.gpu.shown(erased)).abs().max_element())
            .fold(0.0, f64::max)
    }

    pub fn worst(&self, lod: usize, own: TexelRect, shrink: f64) -> f64 {
        let page = (self.real[0].width as u32, self.real[0].height as u32);
        self.real[lod].peaks(own, page, shrink).map(|uv| self.at(lod, uv)).fold(0.0, f64::max)
    }
}
