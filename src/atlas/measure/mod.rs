//! Reach, bleed, halo, fade and compression error of every frame at every LOD.
//!
//! Each is the worst over all samples whose centre is in the frame's rect, and at best 0.

mod alpha;
mod bleed;
pub(crate) mod explain;
mod foreign;
mod halo;
pub(crate) mod neighbours;
mod polygons;
mod results;
mod ring;

use std::sync::Arc;

use image::RgbaImage;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::bleed::coverage::Coverage;
use self::bleed::{FilteredMap, FrameSamples, MadeLevels, compared, tint};
pub(crate) use self::bleed::{Quantity, Surroundings, foreign_share};
pub(crate) use self::foreign::Foreign;
pub use self::results::{BleedMethod, Measurement, Place};
pub(crate) use self::results::{FrameMeasurement, MapBleed, MapMeasurement};
use super::sampling::extend::Edge;
use super::sampling::levels::{self, LevelCache};
use super::sampling::window::Chain;
use super::{Compression, Conditions, Map, Page, Sheet, TexelRect, model};
use crate::support::{Progress, Result};
use crate::texture::mips::Kernel;

/// `levels` are those of this sheet under these conditions.
pub(crate) fn measure(
    sheet: &Sheet,
    conditions: &Conditions,
    last_lod: u32,
    levels: &LevelCache,
    progress: &Progress,
) -> Result<Measurement> {
    measure_ahead(sheet, conditions, last_lod, last_lod, levels, progress)
}

/// As [`measure`] up to `last_tinted_lod`. The LODs after it get all but their halo and tint, which are slow, and
/// needless if they only have to show that something bleeds.
pub(crate) fn measure_ahead(
    sheet: &Sheet,
    conditions: &Conditions,
    last_tinted_lod: u32,
    last_lod: u32,
    levels: &LevelCache,
    progress: &Progress,
) -> Result<Measurement> {
    if let Some(model) = &sheet.model {
        let frames = model::measure::frames(sheet, model, conditions, last_lod, levels, progress)?;
        return Ok(Measurement { conditions: *conditions, last_lod, last_tinted_lod: last_lod, frames });
    }
    let mut measured = FxHashMap::default();
    for page in 0..sheet.pages.len() {
        let rects = sheet.rects_on(page);
        let conditions = &Conditions { sampling: conditions.sampling.for_page(&sheet.pages[page]), ..*conditions };
        let job = PageJob { sheet, page, rects: &rects, conditions, last_lod, last_tinted_lod, levels, progress };
        let mut frames = job.measure()?;
        polygons::measure(&job, &mut frames)?;
        for (rect, frame) in rects.iter().zip(frames) {
            measured.insert((page, *rect), Arc::new(frame));
        }
    }
    let empty = Arc::new(FrameMeasurement::empty(last_lod as usize + 1));
    let frames = sheet.frames.iter().map(|frame| measured.get(&(frame.page, frame.rect)).unwrap_or(&empty));
    Ok(Measurement { conditions: *conditions, last_lod, last_tinted_lod, frames: frames.cloned().collect() })
}

/// The measuring of one page. Every list that it makes follows `rects`.
struct PageJob<'a> {
    sheet: &'a Sheet,
    page: usize,
    rects: &'a [TexelRect],
    /// As they hold for this page.
    conditions: &'a Conditions,
    last_lod: u32,
    last_tinted_lod: u32,
    levels: &'a LevelCache,
    progress: &'a Progress,
}

impl PageJob<'_> {
    fn measure(&self) -> Result<Vec<FrameMeasurement>> {
        let page = self.page();
        let lods = self.last_lod as usize + 1;
        let covered = &Coverage::new(page.size(), self.rects);
        let colour = self.made_levels(Map::Colour);
        let mut frames: Vec<_> = self.rects.iter().map(|_| FrameMeasurement::empty(lods)).collect();
        for &map in page.maps.keys() {
            for (frame, measured) in frames.iter_mut().zip(self.measure_bleed(map, &colour, covered)?) {
                frame.maps.insert(map, measured);
            }
        }
        if page.holds_data {
            return Ok(frames);
        }
        self.measure_fade(&colour.base, &mut frames)?;
        alpha::measure_lost_coverage(self, &mut frames)?;
        if self.shows_hidden_colour() {
            alpha::measure_fringe(self, &colour, &mut frames)?;
        } else {
            halo::measure(self, &colour.base, &mut frames)?;
            tint::measure(self, &colour.base, &mut frames)?;
        }
        Ok(frames)
    }

    fn made_levels(&self, map: Map) -> MadeLevels {
        let sampling = self.conditions.sampling;
        MadeLevels::new(levels::imported(self.page(), map, sampling), sampling.recipe(map), self.last_lod)
    }

    fn measure_bleed(&self, map: Map, colour: &MadeLevels, covered: &Coverage) -> Result<Vec<MapMeasurement>> {
        let page = self.page();
        let sampling = self.conditions.sampling;
        let data = (map != Map::Colour).then(|| self.made_levels(map));
        let filtered = FilteredMap {
            conditions: self.conditions,
            chain: Chain { page: page.size(), recipe: sampling.recipe(map) },
            levels: data.as_ref().unwrap_or(colour),
            colour: data.as_ref().map(|_| colour),
            covered,
            quantity: Quantity::bleed_in(map, sampling.holds_premultiplied(page)),
            screen: sampling.screen(page, map),
        };
        let lods = self.last_lod as usize + 1;
        let mut measured =
            self.each_rect("Measuring bleed", |rect| MapMeasurement::new(filtered.rings(rect, self.last_lod), lods))?;
        if page.maps[&map].stored.is_some() || self.conditions.compress != Compression::None {
            compared::correct(self, map, &filtered, &mut measured)?;
        }
        Ok(measured)
    }

    fn measure_fade(&self, image: &RgbaImage, frames: &mut [FrameMeasurement]) -> Result<()> {
        let mut recipe = self.conditions.sampling.recipe(Map::Colour);
        if self.page().colour().stored.is_some() {
            // A file's own mips may be filtered frame by frame, and then no kernel reaches further than a box.
            recipe.kernel = Kernel::Box;
        }
        let chain = Chain { page: self.page().size(), recipe };
        let fades = self.each_rect("Measuring fade", |rect| match Edge::detect(image, rect) {
            Edge::Tile => FrameSamples::new(self.conditions, chain, rect, self.last_lod).fade(image),
            Edge::CutOut => vec![0.0; self.last_lod as usize + 1],
        })?;
        for (frame, fade) in frames.iter_mut().zip(fades) {
            frame.fade = fade;
        }
        Ok(())
    }

    fn page(&self) -> &Page {
        &self.sheet.pages[self.page]
    }

    /// Whether colour under alpha 0 would show, so that none is put there.
    fn shows_hidden_colour(&self) -> bool {
        self.conditions.sampling.holds_premultiplied(self.page()) || self.page().holds_data
    }

    fn each_rect<T: Send>(&self, stage: &'static str, work: impl Fn(TexelRect) -> T + Sync) -> Result<Vec<T>> {
        self.progress.begin(stage, self.rects.len())?;
        let step = |rect: &TexelRect| {
            self.progress.advance(1)?;
            Ok(work(*rect))
        };
        self.rects.par_iter().map(step).collect()
    }
}
