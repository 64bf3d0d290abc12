//! Tint: a neighbour's colour under transparent texels, where it shows. It counts as bleed.
//!
//! A straight-alpha sampler filters colour and alpha apart, so a frame's soft edge takes on the colours hidden round
//! it. Dilation gives those texels the nearest frame's colour, which may be a neighbour's. The page is compared with
//! one that has the frame's own colour there.

use glam::{DVec2, UVec2, Vec3};
use image::RgbaImage;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::ring::{Foreign, Ring};
use super::{FrameMeasurement, PageJob};
use crate::atlas::alone::WindowMips;
use crate::atlas::extend::{self, Extended};
use crate::atlas::footprint::Footprint;
use crate::atlas::gutters::{self, Claim};
use crate::atlas::mips::Recipe;
use crate::atlas::rect::RectIndex;
use crate::atlas::texels::{self, Texel, Texels};
use crate::atlas::{Map, TexelRect, Texture};
use crate::support::Result;

/// A hidden colour is a neighbour's if it is this many times nearer to what dilating the neighbour gives than to the
/// frame's own. Other tools' dilations differ from ours, so it needn't be equal.
const NEARER_BY: u16 = 4;

pub fn measure(job: &PageJob<'_>, frames: &mut [FrameMeasurement]) -> Result<()> {
    let texture = job.sheet.pages[job.page].colour();
    let suspect_lods = suspect_lods(job, texture, frames);
    let hides_colour = || texture.image.texels().par_iter().any(|texel| is_hidden_colour(*texel));
    if suspect_lods.iter().all(Vec::is_empty) || !hides_colour() {
        return Ok(());
    }
    let sampling = job.conditions.sampling;
    let claims = job.each_rect("Measuring hidden colours", |rect| {
        let art = Extended::cut_from(&texture.image, rect, Map::Colour, false);
        Claim::new(art, texture.image.size(), job.last_lod, |lod| sampling.spread(lod))
    })?;
    let mut dilated = RgbaImage::clone(&texture.image);
    gutters::paint_page(&claims, &mut dilated, extend::under_transparent);
    let recipe = match texture.stored {
        Some(_) => job.levels.of(job.sheet, job.page, Map::Colour, job.progress)?.recipe,
        None => sampling.recipe(Map::Colour),
    };
    let pass = Pass { job, texture, dilated, recipe };
    let work = frames.par_iter_mut().zip(&claims).zip(&suspect_lods);
    work.for_each(|((frame, claim), lods)| pass.measure_frame(frame, &claim.art, lods));
    Ok(())
}

/// For each frame, the LODs at which a neighbour is near enough, and the halo large enough, for tint to be its worst
/// bleed. Tint is a part of the halo.
fn suspect_lods(job: &PageJob<'_>, texture: &Texture, frames: &[FrameMeasurement]) -> Vec<Vec<u32>> {
    let last_held = texture.stored.as_ref().map_or(u32::MAX, |stored| stored.mips.len() as u32);
    let mut suspects = vec![Vec::new(); frames.len()];
    for lod in 0..=job.last_lod.min(last_held) {
        let has_room =
            |frame: &FrameMeasurement| frame.halo[lod as usize] > frame.map(Map::Colour).worst[lod as usize].y;
        if !frames.iter().any(has_room) {
            continue;
        }
        let spread = job.conditions.sampling.spread(lod);
        let reach = |rect: &TexelRect| Footprint::reach(*rect, texture.image.size(), lod).grown(spread);
        let reaches: Vec<TexelRect> = job.rects.iter().map(reach).collect();
        let filed = RectIndex::new(&reaches);
        for (index, _) in frames.iter().enumerate().filter(|(_, frame)| has_room(frame)) {
            if filed.overlapping(reaches[index]).any(|other| other != index) {
                suspects[index].push(lod);
            }
        }
    }
    suspects
}

struct Pass<'a> {
    job: &'a PageJob<'a>,
    texture: &'a Texture,
    /// The page with each frame's colour under the transparent texels that are nearest to it.
    dilated: RgbaImage,
    recipe: Recipe,
}

impl Pass<'_> {
    fn measure_frame(&self, frame: &mut FrameMeasurement, art: &Extended, lods: &[u32]) {
        let Some(&last_lod) = lods.last() else { return };
        let page = &*self.texture.image;
        let window = WindowMips::window(art.rect, page.size(), last_lod, UVec2::ONE, self.recipe.kernel);
        let Some(untinted) = self.untinted(art, window) else { return };
        let tinted = WindowMips::new(page.cropped(window), window, self.recipe, last_lod);
        let untinted = WindowMips::new(untinted, window, self.recipe, last_lod);
        let alone =
            self.texture.stored.as_ref().map(|_| WindowMips::new(art.image(window), window, self.recipe, last_lod));

        for &lod in lods {
            let footprint = Footprint::under(&self.job.conditions.clamping(), art.rect, page.size(), lod);
            let intrusion = self.recipe.kernel.overhang() + 1;
            let peaks = peaks(&footprint, intrusion, |texel| {
                let mut sampled = tinted.at(lod, texel);
                let mut tint = (texels::unit(sampled) - texels::unit(untinted.at(lod, texel))).truncate();
                if let Some(alone) = &alone {
                    // A file's own mips may have been filtered frame by frame.
                    let expected = sampled;
                    sampled = self.texture.level(lod as usize).at(texel);
                    let is_nearer =
                        |other: &WindowMips| distance(sampled, other.at(lod, texel)) <= distance(sampled, expected);
                    if is_nearer(alone) || is_nearer(&untinted) {
                        tint = Vec3::ZERO;
                    }
                }
                (texels::unit(sampled).w, tint)
            });
            let halo = frame.halo[lod as usize];
            let tint = peaks.values().copied().fold(0.0, f32::max).min(halo);
            frame.tint[lod as usize] = tint;
            if let Some(measured) = frame.maps.get_mut(&Map::Colour)
                && tint > measured.worst[lod as usize].y
            {
                let visible = &measured.rings[lod as usize];
                measured.rings[lod as usize] = Ring::from_fn(footprint, intrusion, |texel| {
                    let reach = visible.texel(texel + visible.footprint.shift).x;
                    Foreign::new(reach, peaks.get(&texel).map_or(0.0, |peak| peak.min(halo)))
                });
                measured.worst[lod as usize].y = tint;
            }
        }
    }

    /// This part of the page with the frame's own colour in place of its neighbours' hidden ones, if there are any.
    fn untinted(&self, art: &Extended, window: TexelRect) -> Option<RgbaImage> {
        let mut part = art.image(window);
        let mut is_tinted = false;
        for (row, y) in (0..).zip(window.rows()) {
            let found = &self.texture.image.row(y)[window.columns()];
            let nearest = &self.dilated.row(y)[window.columns()];
            for (x, ((own, found), nearest)) in
                (window.min.x..).zip(part.row_mut(row).iter_mut().zip(found).zip(nearest))
            {
                let is_neighbours = is_hidden_colour(*found)
                    && distance(*found, *nearest) * NEARER_BY < distance(*found, *own)
                    && !art.rect.contains(UVec2::new(x, y));
                *own = if is_neighbours { [own[0], own[1], own[2], 0] } else { *found };
                is_tinted |= is_neighbours;
            }
        }
        is_tinted.then_some(part)
    }
}

/// Black is what is there where nothing was put, so it makes a halo and is nobody's.
#[inline(always)]
fn is_hidden_colour(texel: Texel) -> bool {
    texel[3] == 0 && texel != [0; 4]
}

/// The largest difference in a colour channel.
#[inline(always)]
fn distance(a: Texel, b: Texel) -> u16 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2])).into()
}

/// For each texel that a tinted sample reads, the most that shows in any such sample. Filtered alpha times filtered
/// colour peaks between texel centres, so the samples are half a texel apart. Only the frame's outermost `intrusion`
/// texels can be tinted.
fn peaks(
    footprint: &Footprint,
    intrusion: u32,
    alpha_and_tint: impl Fn(UVec2) -> (f32, Vec3),
) -> FxHashMap<UVec2, f32> {
    let stops = |axis: usize| -> Vec<f64> {
        let first = footprint.first_sample[axis];
        let last = footprint.last_sample[axis];
        let halves = ((first * 2.0).ceil() as u32..=(last * 2.0) as u32).map(|half| f64::from(half) / 2.0);
        [first, last].into_iter().chain(halves).filter(|stop| !footprint.is_nearest || stop.fract() == 0.0).collect()
    };
    let inside = footprint.own.shrunk(intrusion);
    let is_inside =
        |axis: usize, stop: f64| stop > f64::from(inside.min[axis]) - 1.0 && stop < f64::from(inside.max[axis]);
    let columns = stops(0);
    let side_columns: Vec<f64> = columns.iter().copied().filter(|x| !is_inside(0, *x)).collect();

    let mut peaks: FxHashMap<UVec2, f32> = FxHashMap::default();
    for y in stops(1) {
        for x in if is_inside(1, y) { &side_columns } else { &columns } {
            let taps = footprint.taps(DVec2::new(*x, y));
            let mut alpha = 0.0;
            let mut tint = Vec3::ZERO;
            for (texel, weight) in taps.into_iter().filter(|(_, weight)| *weight > 0.0) {
                let (own_alpha, own_tint) = alpha_and_tint(texel);
                alpha += own_alpha * weight;
                tint += own_tint * weight;
            }
            let shown = alpha * tint.abs().max_element();
            for (texel, _) in taps.into_iter().filter(|_| shown > 0.0) {
                let peak = peaks.entry(texel).or_default();
                *peak = peak.max(shown);
            }
        }
    }
    peaks
}
