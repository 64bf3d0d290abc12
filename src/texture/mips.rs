//! Making mips. Each level comes from the one before, and an odd last row or column is dropped.

use std::f32::consts::PI;
use std::sync::LazyLock;

use glam::{UVec2, UVec3, Vec3, Vec4};
use image::RgbaImage;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::deep::{self, DeepImage, DeepTexel};
use super::texels::{self, Texel, Texels};
use super::{Addressing, Meaning};

/// Fewer rows than this aren't worth handing to another thread.
const ROWS_PER_TASK: usize = 32;

/// The filter that makes each mip from the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::VariantArray)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kernel {
    /// The mean of 2x2 texels, as GPU drivers and most engines make mips
    #[default]
    Box,
    /// A triangle of radius 1
    Tent,
    /// A Kaiser-windowed sinc of radius 3 and alpha 4
    Kaiser,
    /// Lanczos of radius 3
    Lanczos,
}

impl Kernel {
    /// The finer texels that it reads on each side of the two that a box reads: 2R - 1 for a radius of R.
    pub fn overhang(self) -> u32 {
        match self {
            Self::Box => 0,
            Self::Tent => 1,
            Self::Kaiser | Self::Lanczos => 5,
        }
    }

    /// The base texels that it adds on each side of a frame's reach at this LOD.
    pub fn spread(self, lod: u32) -> u32 {
        self.overhang() * ((1 << lod) - 1)
    }

    /// For each finer texel that it reads, from the left. They sum to 1.
    pub fn weights(self) -> Vec<f32> {
        let sinc = |x: f32| (PI * x).sin() / (PI * x);
        let bessel = |x: f32| (1..16).rev().fold(1.0, |sum, k| 1.0 + sum * (x / 2.0 / k as f32).powi(2));
        let at = |x: f32| match self {
            Self::Box => 1.0,
            Self::Tent => 1.0 - x.abs(),
            Self::Kaiser => sinc(x) * bessel(4.0 * (1.0 - (x / 3.0).powi(2)).sqrt()),
            Self::Lanczos => sinc(x) * sinc(x / 3.0),
        };
        let half = self.overhang() as i32 + 1;
        let weights: Vec<f32> = (-half..half).map(|tap| at((tap as f32 + 0.5) / 2.0)).collect();
        let sum: f32 = weights.iter().sum();
        weights.into_iter().map(|weight| weight / sum).collect()
    }
}

/// How a level with an odd side is halved. Drivers and engines differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum OddSizes {
    /// The last row or column is left out
    #[default]
    Drop,
    /// The whole level is stretched over the next, as a GPU's blit does
    Stretch,
}

/// One way to make mips. The default is a GPU driver's: 2x2 means of the stored bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Recipe {
    /// How finer texels are weighted.
    pub kernel: Kernel,
    /// What the kernel reads past an edge.
    pub addressing: Addressing,
    /// Colours are decoded to linear light, filtered, and encoded again.
    pub srgb: bool,
    /// Colours count by their alpha, so that those under transparent texels make no halo.
    pub weighted: bool,
    /// Texels are directions, and get their length back.
    pub renormalised: bool,
}

impl Recipe {
    /// With the care that this kind of map needs, as the mips that Seamscope ships are made.
    pub fn suited_to(self, meaning: Meaning, is_premultiplied: bool) -> Self {
        Self {
            weighted: meaning == Meaning::Colour && !is_premultiplied,
            renormalised: meaning == Meaning::Direction,
            ..self
        }
    }

    /// The finer texels that make one coarser texel, in the order of [`Kernel::weights`].
    pub fn sources(self, coarse: u32, fine_length: u32) -> impl Iterator<Item = u32> {
        let first = 2 * i64::from(coarse);
        let overhang = i64::from(self.kernel.overhang());
        (first - overhang..first + 2 + overhang).map(move |fine| self.addressing.resolve(fine, fine_length))
    }

    /// Levels 1 to `last`, or to the one of a single texel.
    pub fn chain(self, base: &RgbaImage, last: u32) -> Vec<RgbaImage> {
        let mut levels: Vec<RgbaImage> = Vec::new();
        for _ in 0..last.min(last_level(base.size())) {
            levels.push(self.halved(levels.last().unwrap_or(base)));
        }
        levels
    }

    /// The next level.
    pub fn halved(self, fine: &RgbaImage) -> RgbaImage {
        static LINEAR: LazyLock<[f32; 256]> =
            LazyLock::new(|| std::array::from_fn(|value| texels::srgb_to_linear(value as f32 / 255.0)));
        let size = halved_size(fine.size());
        let mut coarse = RgbaImage::new(size.x, size.y);
        if self == Self::default() {
            box_halve(fine, &mut coarse);
            return coarse;
        }
        let linear = &*LINEAR;
        let load = |texel: Texel| {
            let stored = texels::unit(texel);
            let light = || Vec3::from_array([0, 1, 2].map(|at| linear[usize::from(texel[at])])).extend(stored.w);
            if self.srgb { light() } else { stored }
        };
        self.reduce(fine.texels(), fine.size(), coarse.texels_mut(), load, texels::rounded);
        coarse
    }

    /// As [`Self::halved`], for an image of more than 8 bits.
    pub(crate) fn halved_exactly(self, fine: &DeepImage) -> DeepImage {
        let fine_size = UVec2::from(fine.dimensions());
        let size = halved_size(fine_size);
        let mut coarse = DeepImage::new(size.x, size.y);
        let load = |texel: DeepTexel| {
            let stored = Vec4::from(texel);
            if self.srgb { stored.map(texels::srgb_to_linear).with_w(stored.w) } else { stored }
        };
        self.reduce(deep::texels_of(fine), fine_size, coarse.as_chunks_mut().0, load, |value| value.to_array());
        coarse
    }

    /// A texel's stored value, from the plain mean of its sources and from their premultiplied mean.
    fn resolved(self, [mean, premultiplied]: [Vec4; 2]) -> Vec4 {
        let is_seen = self.weighted && mean.w > 0.1 / 255.0;
        let mut colour = if is_seen { premultiplied.truncate() / mean.w } else { mean.truncate() };
        if self.renormalised {
            colour = (colour * 2.0 - 1.0).normalize_or(Vec3::Z) * 0.5 + 0.5;
        }
        if self.srgb {
            colour = colour.map(texels::linear_to_srgb);
        }
        colour.extend(mean.w)
    }

    /// Filters what `load` makes of each texel of an image of this size, down the columns and then along the rows.
    fn reduce<T: Copy + Send + Sync>(
        self,
        fine: &[T],
        size: UVec2,
        coarse: &mut [T],
        load: impl Fn(T) -> Vec4 + Sync,
        store: impl Fn(Vec4) -> T + Sync,
    ) {
        let weights = self.kernel.weights();
        let width = halved_size(size).x;
        let added =
            |sum: [Vec4; 2], value: [Vec4; 2], weight: f32| [sum[0] + value[0] * weight, sum[1] + value[1] * weight];
        let across: Vec<u32> = (0..width).flat_map(|x| self.sources(x, size.x)).collect();
        let rows = coarse.par_chunks_mut(width as usize).enumerate().with_min_len(ROWS_PER_TASK);
        rows.for_each(|(y, row)| {
            let mut columns = vec![[Vec4::ZERO; 2]; size.x as usize];
            for (source, weight) in self.sources(y as u32, size.y).zip(&weights) {
                for (sum, texel) in columns.iter_mut().zip(&fine[source as usize * size.x as usize..]) {
                    let value = load(*texel);
                    *sum = added(*sum, [value, texels::premultiplied(value)], *weight);
                }
            }
            for (texel, sources) in row.iter_mut().zip(across.chunks_exact(weights.len())) {
                let taps = sources.iter().zip(&weights);
                let means = taps.fold([Vec4::ZERO; 2], |sum, (x, weight)| added(sum, columns[*x as usize], *weight));
                *texel = store(self.resolved(means));
            }
        });
    }
}

/// The default recipe, in integers.
fn box_halve(fine: &RgbaImage, coarse: &mut RgbaImage) {
    // Two channels at a time, each with a byte to carry into.
    let mean = |taps: [Texel; 4]| {
        let alternate = |shift: u32| {
            let sum: u32 = taps.iter().map(|tap| u32::from_le_bytes(*tap) >> shift & 0x00ff_00ff).sum();
            ((sum + 0x0002_0002) >> 2 & 0x00ff_00ff) << shift
        };
        (alternate(0) | alternate(8)).to_le_bytes()
    };
    let width = coarse.width() as usize;
    let fine_row = |y: usize| fine.row((y as u32).min(fine.height() - 1));
    let rows = coarse.texels_mut().par_chunks_mut(width).enumerate().with_min_len(ROWS_PER_TASK);
    rows.for_each(|(y, row)| match (fine_row(2 * y), fine_row(2 * y + 1)) {
        ([above], [below]) => row[0] = mean([*above, *above, *below, *below]),
        (above, below) => {
            for (texel, ([a, b], [c, d])) in row.iter_mut().zip(above.as_chunks().0.iter().zip(below.as_chunks().0)) {
                *texel = mean([*a, *b, *c, *d]);
            }
        }
    });
}

/// The size of the next level.
pub(crate) fn halved_size(size: UVec2) -> UVec2 {
    (size / 2).max(UVec2::ONE)
}

/// The level at which one texel is left.
pub(crate) fn last_level(page: UVec2) -> u32 {
    page.max_element().ilog2()
}

/// The size of a 2D or 3D texture's level.
pub(crate) fn level_size(base: UVec3, level: u32) -> UVec3 {
    base.map(|side| side.checked_shr(level).unwrap_or(0).max(1))
}

/// How many levels a 2D or 3D texture can have.
pub(crate) fn full_level_count(base: UVec3) -> u32 {
    base.max_element().max(1).ilog2() + 1
}
