//! Reach, bleed and fade under box mips and clamping. The best possible value of each is 0.
//!
//! Each is an image over the base texels, 0 inside the frame's own rect, carried through the mips and
//! the filter. The images differ from frame to frame, so each frame has mips of its own. They cover only
//! its footprint, and are made a row at a time, which keeps them in cache and never holds a whole level.

use std::hint::select_unpredictable;
use std::ops::Range;

use glam::UVec2;
use image::RgbaImage;

use super::coverage::Coverage;
use super::foreign::Foreign;
use super::ring::Ring;
use crate::atlas::sampling::footprint::Footprint;
use crate::atlas::{Conditions, Map, TexelRect};
use crate::texture::texels::{Texel, Texels};

/// What a texel outside the frame counts for, in the place of bleed.
#[derive(Clone, Copy)]
pub(crate) enum Quantity {
    /// Its premultiplied distance from transparent or from the rect's nearest texel, whichever is less.
    Colour { is_premultiplied: bool },
    /// Its distance from the map's neutral value or from the rect's nearest texel, whichever is less.
    Data { neutral: Texel },
    /// The alpha that it lacks.
    Fade,
}

impl Quantity {
    pub(crate) fn bleed_in(map: Map, is_premultiplied: bool) -> Self {
        if map == Map::Colour { Self::Colour { is_premultiplied } } else { Self::Data { neutral: map.neutral() } }
    }

    /// With the kind of quantity decided once, and not for each texel.
    #[inline(always)]
    fn at_each_texel<const N: usize>(self, texels: &[Texel], nearest: &[u32; N], out: &mut [f32; N]) {
        macro_rules! each {
            ($quantity:expr) => {
                for lane in 0..N {
                    out[lane] = $quantity.at_texel(texels[lane], nearest[lane].to_le_bytes());
                }
            };
        }
        match self {
            Self::Colour { is_premultiplied } => each!(Self::Colour { is_premultiplied }),
            Self::Data { neutral } => each!(Self::Data { neutral }),
            Self::Fade => each!(Self::Fade),
        }
    }

    /// From 0 to 1. In integers, so that it is exact and every lane of a vector does the same.
    #[inline(always)]
    pub(crate) fn at_texel(self, texel: Texel, nearest: Texel) -> f32 {
        let channels = |texel: Texel, least_weight: i32| {
            let bits = i32::from_le_bytes(texel);
            let alpha = bits >> 24 & 255;
            let weight = alpha.max(least_weight);
            [(bits & 255) * weight, (bits >> 8 & 255) * weight, (bits >> 16 & 255) * weight, alpha * 255]
        };
        let apart = |[r, g, b, a]: [i32; 4], [other_r, other_g, other_b, other_a]: [i32; 4]| {
            (r - other_r).abs().max((g - other_g).abs()).max((b - other_b).abs()).max((a - other_a).abs())
        };
        let scaled = match self {
            Self::Colour { is_premultiplied } => {
                let least_weight = 255 * i32::from(is_premultiplied);
                let own @ [r, g, b, a] = channels(texel, least_weight);
                r.max(g).max(b).max(a).min(apart(own, channels(nearest, least_weight)))
            }
            Self::Data { neutral } => {
                let own = channels(texel, 255);
                let [r, g, b, _] = channels(neutral, 255);
                apart(own, [r, g, b, own[3]]).min(apart(own, channels(nearest, 255)))
            }
            Self::Fade => 255 * 255 - channels(texel, 0)[3],
        };
        scaled as f32 * (1.0 / (255.0 * 255.0))
    }
}

/// One map of a page, as its frames see it.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub image: &'a RgbaImage,
    pub covered: &'a Coverage,
    pub quantity: Quantity,
}

impl Surroundings<'_> {
    #[inline(always)]
    pub(crate) fn rings(&self, rect: TexelRect, conditions: &Conditions, last_lod: u32) -> Vec<Ring> {
        let page = self.image.size();
        let mut window = Footprint::reach(rect, page, last_lod);
        window.min -= window.min % Footprint::new(rect, page, last_lod).step;
        let mip = |lod: u32| RowMip::new(Footprint::under(conditions, rect, page, lod), window);
        let mut mips: Vec<RowMip> = (0..=last_lod).map(mip).collect();
        self.image.prefetch(window);
        for y in window.rows() {
            self.base_row(rect, y, window.columns(), &mut mips[0].row);
            cascade(&mut mips);
        }
        mips.into_iter().map(|mip| mip.ring).collect()
    }

    /// What one base texel counts for in a frame.
    pub(crate) fn value(&self, rect: TexelRect, texel: UVec2) -> Foreign {
        if rect.contains(texel) {
            return Foreign::ZERO;
        }
        let covered = self.covered.bits_from(texel.x as usize, texel.y) & 1;
        let nearest = self.image.at(texel.clamp(rect.min, rect.max - 1));
        Foreign::new(covered as f32, self.quantity.at_texel(self.image.at(texel), nearest))
    }

    /// [`Self::value`] for part of a row. Every texel takes the same steps, a whole vector at a time.
    #[inline(always)]
    pub(crate) fn base_row(&self, rect: TexelRect, y: u32, columns: Range<usize>, out: &mut [Foreign]) {
        const LANES: usize = 16;
        let nearest_y = y.clamp(rect.min.y, rect.max.y - 1);
        let texels = self.image.row(y);
        let nearest = self.image.row(nearest_y);
        let left = rect.min.x;
        let right = rect.max.x;
        let left_edge = u32::from_le_bytes(nearest[left as usize]);
        let right_edge = u32::from_le_bytes(nearest[right as usize - 1]);
        let own_width = if nearest_y == y { right - left } else { 0 };
        if out.len() < LANES {
            for (value, x) in out.iter_mut().zip(columns) {
                *value = self.value(rect, UVec2::new(x as u32, y));
            }
            return;
        }
        // The last vector may overlap the one before.
        for start in (0..out.len()).step_by(LANES) {
            let start = start.min(out.len() - LANES);
            let out = &mut out[start..][..LANES];
            let first = columns.start + start;
            if first as u32 >= left && (first + LANES) as u32 <= left + own_width {
                out.fill(Foreign::ZERO);
                continue;
            }
            let texels = &texels[first..][..LANES];
            let nearest = &nearest[first..][..LANES];
            let covered = self.covered.bits_from(first, y);
            let mut edges = [0; LANES];
            let mut reach = [0.0; LANES];
            let mut bleed = [0.0; LANES];
            for lane in 0..LANES {
                let x = (first + lane) as u32;
                let above = u32::from_le_bytes(nearest[lane]);
                edges[lane] =
                    select_unpredictable(x < left, left_edge, select_unpredictable(x < right, above, right_edge));
                reach[lane] = (covered >> lane & 1) as f32;
            }
            self.quantity.at_each_texel(texels, &edges, &mut bleed);
            for lane in 0..LANES {
                let is_own = ((first + lane) as u32).wrapping_sub(left) < own_width;
                out[lane] = Foreign::new(reach[lane], bleed[lane]) * select_unpredictable(is_own, 0.0, 1.0);
            }
        }
    }
}

/// One level of the mips that are made row by row.
struct RowMip {
    ring: Ring,
    /// The texel at which `row` starts.
    start: UVec2,
    row: Vec<Foreign>,
    /// Whether `row` holds the first of the two finer rows that it is the mean of.
    is_half_made: bool,
}

impl RowMip {
    fn new(footprint: Footprint, window: TexelRect) -> Self {
        let row = vec![Foreign::ZERO; (window.size().x / footprint.step.x) as usize];
        Self { ring: Ring::new(footprint), start: window.min / footprint.step, row, is_half_made: false }
    }
}

/// Passes the finished row of the first mip down as far as it completes coarser rows.
#[inline(always)]
fn cascade(mut mips: &mut [RowMip]) {
    while let [fine, coarser @ ..] = mips {
        fine.ring.push_row(fine.start, &fine.row);
        fine.start.y += 1;
        let Some(coarse) = coarser.first_mut() else { return };
        let ratio = coarse.ring.footprint.step / fine.ring.footprint.step;
        let weight = 1.0 / ratio.element_product() as f32;
        let kept = f32::from(coarse.is_half_made);
        if ratio.x == 2 {
            for (mean, [left, right]) in coarse.row.iter_mut().zip(fine.row.as_chunks().0) {
                *mean = *mean * kept + (*left + *right) * weight;
            }
        } else {
            for (mean, value) in coarse.row.iter_mut().zip(&fine.row) {
                *mean = *mean * kept + *value * weight;
            }
        }
        coarse.is_half_made = ratio.y == 2 && !coarse.is_half_made;
        if coarse.is_half_made {
            return;
        }
        mips = coarser;
    }
}
