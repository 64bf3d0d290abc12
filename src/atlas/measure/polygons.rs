//! Sprites that are drawn as polygons. Their rects may overlap, so they are measured along their borders, as a model's
//! islands are.

use std::sync::Arc;

use glam::UVec2;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::foreign::Foreign;
use super::{FrameMeasurement, PageJob};
use crate::atlas::islands::border::{AlphaUse, BorderSampler, Effect, Reading};
use crate::atlas::islands::outline::{Corner, Outlines};
use crate::atlas::islands::results::{self, BorderBleed};
use crate::atlas::islands::runs::{Run, Runs};
use crate::atlas::islands::wrap::WrappedGrid;
use crate::atlas::{Filter, Island, Levels, Map, Polygon, TexelRect};
use crate::support::Result;

/// A polygon whose border is longer than this many times its rect's is measured as its rect.
const LONGEST_BORDER: f64 = 64.0;

/// Replaces the bleed of each rect that is drawn as a polygon.
pub(super) fn measure(job: &PageJob<'_>, frames: &mut [FrameMeasurement]) -> Result<()> {
    let islands = islands(job);
    if islands.iter().all(Option::is_none) {
        return Ok(());
    }
    let mut used = Vec::new();
    for (rect, island) in job.rects.iter().zip(&islands) {
        match island {
            Some(island) => used.extend_from_slice(island.own.all()),
            None => used.extend(rect.rows().map(|y| Run::new(y, rect.min.x..rect.max.x))),
        }
    }
    let used = Runs::new(used);
    let levels_of = |map: Map| job.levels.get_or_make(job.sheet, job.page, map, job.progress);
    let colour = levels_of(Map::Colour)?;
    let coverage = sampler(job, Map::Colour, &colour);
    for &map in job.page().maps.keys() {
        let levels = levels_of(map)?;
        let sampler =
            BorderSampler { coverage: (map != Map::Colour).then_some(&coverage), ..sampler(job, map, &levels) };
        frames.par_iter_mut().zip(&islands).for_each(|(frame, island)| {
            let Some(island) = island else { return };
            let reach = results::reach(island, &sampler.reading, &used, job.last_lod);
            take_border(job, frame, map, BorderBleed::measure(island, &[], &sampler, job.last_lod, reach));
        });
        job.progress.advance(0)?;
    }
    Ok(())
}

/// For each of the job's rects, its polygon, if every frame with that rect is drawn as one.
fn islands(job: &PageJob<'_>) -> Vec<Option<Arc<Island>>> {
    let mut polygons: FxHashMap<TexelRect, Option<&Polygon>> = FxHashMap::default();
    for (_, frame) in job.sheet.frames_on(job.page) {
        let polygon = frame.polygon.as_ref().filter(|polygon| !polygon.triangles.is_empty());
        polygons
            .entry(frame.rect)
            .and_modify(|shared| *shared = shared.filter(|_| *shared == polygon))
            .or_insert(polygon);
    }
    let grid = grid(job);
    job.rects.par_iter().map(|rect| island(polygons[rect]?, *rect, grid).map(Arc::new)).collect()
}

fn grid(job: &PageJob<'_>) -> WrappedGrid {
    WrappedGrid { size: job.page().size(), wrap: [job.conditions.sampling.addressing.into(); 2] }
}

fn island(polygon: &Polygon, rect: TexelRect, grid: WrappedGrid) -> Option<Island> {
    let page = grid.size.as_dvec2();
    let corner = |in_rect: &glam::DVec2| {
        let uv = ((rect.min.as_dvec2() + in_rect.clamp(UVec2::ZERO.into(), rect.size().into())) / page).as_vec2();
        Corner { place: uv.extend(0.0), uv }
    };
    let corners: Vec<Corner> = polygon.corners.iter().map(corner).collect();
    let triangles: Vec<[u32; 3]> =
        polygon.triangles.iter().map(|corners| corners.map(|corner| corner as u32)).collect();
    let mut pieces = Outlines::trace(&corners, &triangles).islands.into_iter();
    let mut outline = pieces.next()?;
    outline.edges.extend(pieces.flat_map(|piece| piece.edges));
    let is_sane = outline.length(page) <= LONGEST_BORDER * 2.0 * f64::from(rect.size().element_sum());
    is_sane.then(|| Island::new(&outline, grid)).filter(|island| !island.own.is_empty())
}

fn sampler<'a>(job: &PageJob<'_>, map: Map, levels: &'a Levels) -> BorderSampler<'a> {
    let sampling = job.conditions.sampling;
    let alpha = match sampling.alpha_test {
        _ if map != Map::Colour => AlphaUse::Ignored,
        Some(cutoff) => AlphaUse::Tested(cutoff),
        None if sampling.holds_premultiplied(job.page()) => AlphaUse::Premultiplied,
        None => AlphaUse::Blended,
    };
    let reading = Reading {
        grid: grid(job),
        last_level: levels.clamp(u32::MAX),
        is_nearest_up_close: sampling.filter == Filter::Nearest,
        is_nearest_in_mips: sampling.filter == Filter::Nearest,
        is_srgb: sampling.recipe(map).srgb,
        channels: [true, true, true, map != Map::Colour],
        effects: [Effect::Plain; 4],
        // A sprite's fade is a measure of its own.
        counts_fade: false,
        alpha,
    };
    BorderSampler { reading, levels: &levels.sampled, coverage: None }
}

/// Puts what a polygon's border measures in the place of what its rect does.
fn take_border(job: &PageJob<'_>, frame: &mut FrameMeasurement, map: Map, border: BorderBleed) {
    let Some(measured) = frame.maps.get_mut(&map) else { return };
    for (lod, of_rect) in measured.worst.iter_mut().enumerate() {
        let along_border = border.worst(lod as u32);
        *of_rect = if job.conditions.sampling.taps_at(lod as u32) > 1 {
            // Only the rect's measure follows anisotropy.
            of_rect.max(along_border)
        } else if along_border.reach() > 0.0 {
            along_border
        } else {
            // What is outside the polygon but the sprite's own, or its own gutter, is no bleed.
            Foreign::new(0.0, along_border.bleed().min(of_rect.bleed()))
        };
        if along_border.reach() > 0.0 {
            measured.filtered_bleed[lod] = of_rect.bleed();
        }
        if map == Map::Colour {
            frame.tint[lod] = frame.tint[lod].min(of_rect.bleed());
        }
    }
    measured.rings.clear();
    measured.border = Some(border);
}
