//! Reach and bleed of every frame at every LOD. The best possible value of each is 0.
//!
//! Each is an image over the base texels, 0 inside the frame's own rect, carried through box mips and
//! the bilinear filter. For *reach* a texel is 1 inside any other frame. For *bleed* it is its
//! premultiplied distance from transparent or from the rect's nearest texel, whichever is less.
//!
//! The images differ from frame to frame, so each frame has mips of its own. They cover only its
//! footprint, and are made a row at a time, which keeps them in cache and never holds a whole level.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use glam::{DVec2, UVec2};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::footprint::Footprint;
use super::ring::{Foreign, Ring};
use super::{Page, Sheet, TexelRect};
use crate::support::{Progress, Result};

#[derive(Debug)]
pub struct Measurement {
    /// LODs 0 to this were measured.
    pub last_lod: u32,
    /// In the sheet's order. Frames with the same rect share one.
    pub frames: Vec<Arc<FrameMeasurement>>,
}

#[derive(Debug)]
pub struct FrameMeasurement {
    /// Per LOD. None for a frame with an empty rect.
    pub rings: Vec<Ring>,
    /// Per LOD.
    pub worst: Vec<Foreign>,
}

impl FrameMeasurement {
    /// The trilinear sample at a position in the frame's rect, if its LODs were measured.
    pub fn sample(&self, position: DVec2, page: UVec2, lod: f32) -> Option<Foreign> {
        let at = |lod: f32| Some(self.rings.get(lod as usize)?.sample(position, page));
        Some(at(lod.floor())?.lerp(at(lod.ceil())?, lod.fract()))
    }
}

pub fn measure(sheet: &Sheet, last_lod: u32, progress: &Progress) -> Result<Measurement> {
    let mut rects_by_page = vec![FxHashSet::default(); sheet.pages.len()];
    for frame in &sheet.frames {
        rects_by_page[frame.page].insert(frame.rect);
    }
    progress.begin("Measuring bleed", rects_by_page.iter().map(FxHashSet::len).sum())?;
    let simd = Level::new();
    let mut measured: Vec<FxHashMap<TexelRect, Arc<FrameMeasurement>>> = Vec::new();
    for (page, rects) in sheet.pages.iter().zip(rects_by_page) {
        let mut rects: Vec<TexelRect> = rects.into_iter().collect();
        // Neighbours read the same rows, so they are best measured one after another.
        rects.sort_unstable_by_key(|rect| (rect.min.y, rect.min.x));
        let surroundings = Surroundings::new(page, &rects);
        let measure_rect = |rect: &TexelRect| {
            let frame = dispatch!(simd, _simd => surroundings.measure(*rect, last_lod));
            progress.advance(1).map(|()| (*rect, Arc::new(frame)))
        };
        measured.push(rects.par_iter().map(measure_rect).collect::<Result<_>>()?);
    }
    let frames = sheet.frames.iter().map(|frame| Arc::clone(&measured[frame.page][&frame.rect])).collect();
    Ok(Measurement { last_lod, frames })
}

struct Surroundings<'a> {
    page: &'a Page,
    /// For each texel, 1 if it is in any frame.
    covered: Vec<u8>,
}

impl<'a> Surroundings<'a> {
    fn new(page: &'a Page, rects: &[TexelRect]) -> Self {
        let width = page.size().x as usize;
        let mut covered = vec![0; width * page.size().y as usize];
        for rect in rects {
            for y in rect.min.y..rect.max.y {
                covered[y as usize * width..][rect.min.x as usize..rect.max.x as usize].fill(1);
            }
        }
        Self { page, covered }
    }

    #[inline(always)]
    fn measure(&self, rect: TexelRect, last_lod: u32) -> FrameMeasurement {
        if rect.is_empty() {
            return FrameMeasurement { rings: Vec::new(), worst: vec![Foreign::ZERO; last_lod as usize + 1] };
        }
        let mut window = Footprint::reach(rect, self.page.size(), last_lod);
        let coarsest_step = Footprint::new(rect, self.page.size(), last_lod).step;
        window.min -= window.min % coarsest_step;
        let stage = |lod: u32| Stage::new(Footprint::new(rect, self.page.size(), lod), window);
        let mut stages: Vec<Stage> = (0..=last_lod).map(stage).collect();
        for y in window.min.y..window.max.y {
            self.base_row(rect, y, window.min.x as usize..window.max.x as usize, &mut stages[0].row);
            cascade(&mut stages);
        }
        let rings: Vec<Ring> = stages.into_iter().map(|stage| stage.ring).collect();
        FrameMeasurement { worst: rings.iter().map(Ring::worst).collect(), rings }
    }

    #[inline(always)]
    fn base_row(&self, rect: TexelRect, y: u32, columns: Range<usize>, out: &mut [Foreign]) {
        let width = self.page.size().x as usize;
        let row_at = |y: u32| &self.page.image.as_raw().as_chunks::<4>().0[y as usize * width..][..width];
        let (texels, covered) = (row_at(y), &self.covered[y as usize * width..][..width]);
        let nearest_y = y.clamp(rect.min.y, rect.max.y - 1);
        let (nearest, left, right) = (row_at(nearest_y), rect.min.x as usize, rect.max.x as usize);
        // What colour is multiplied by is the greater of this and alpha.
        let least_weight = if self.page.premultiplied { 255 } else { 0 };
        for (part, edge) in [(columns.start..left, nearest[left]), (right..columns.end, nearest[right - 1])] {
            let sources = texels[part.clone()].iter().zip(&covered[part.clone()]);
            for (value, (texel, covered)) in out[part.start - columns.start..].iter_mut().zip(sources) {
                *value = foreign(*texel, edge, *covered, least_weight);
            }
        }
        let middle = &mut out[left - columns.start..right - columns.start];
        if nearest_y == y {
            middle.fill(Foreign::ZERO);
        } else {
            let sources = texels[left..right].iter().zip(&nearest[left..right]).zip(&covered[left..right]);
            for (value, ((texel, edge), covered)) in middle.iter_mut().zip(sources) {
                *value = foreign(*texel, *edge, *covered, least_weight);
            }
        }
    }
}

/// In integers, so that it is exact and every lane of a vector does the same.
#[inline(always)]
fn foreign(texel: [u8; 4], nearest: [u8; 4], covered: u8, least_weight: i32) -> Foreign {
    let premultiplied = |texel: [u8; 4]| {
        let bits = i32::from_le_bytes(texel);
        let alpha = bits >> 24 & 255;
        let weight = alpha.max(least_weight);
        [(bits & 255) * weight, (bits >> 8 & 255) * weight, (bits >> 16 & 255) * weight, alpha * 255]
    };
    let ([r, g, b, a], [near_r, near_g, near_b, near_a]) = (premultiplied(texel), premultiplied(nearest));
    let from_transparent = r.max(g).max(b).max(a);
    let from_nearest = (r - near_r).abs().max((g - near_g).abs()).max((b - near_b).abs()).max((a - near_a).abs());
    Foreign::new(f32::from(covered), from_transparent.min(from_nearest) as f32 * (1.0 / (255.0 * 255.0)))
}

/// One level of the mips that are made row by row.
struct Stage {
    ring: Ring,
    /// The texel at which `row` starts.
    start: UVec2,
    row: Vec<Foreign>,
    /// Whether `row` holds the first of the two finer rows that it is the mean of.
    is_half_made: bool,
}

impl Stage {
    fn new(footprint: Footprint, window: TexelRect) -> Self {
        let row = vec![Foreign::ZERO; (window.size().x / footprint.step.x) as usize];
        Self { ring: Ring::new(footprint), start: window.min / footprint.step, row, is_half_made: false }
    }
}

/// Passes the finished row of the first stage down as far as it completes coarser rows.
#[inline(always)]
fn cascade(mut stages: &mut [Stage]) {
    while let [fine, coarser @ ..] = stages {
        fine.ring.push_row(fine.start, &fine.row);
        fine.start.y += 1;
        let Some(coarse) = coarser.first_mut() else { return };
        let ratio = coarse.ring.footprint.step / fine.ring.footprint.step;
        let (weight, kept) = (1.0 / ratio.element_product() as f32, f32::from(coarse.is_half_made));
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
        stages = coarser;
    }
}
