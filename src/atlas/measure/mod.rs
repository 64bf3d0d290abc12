//! Reach, bleed, halo, fade and compression error of every frame at every LOD.
//!
//! Each is the worst over all samples whose centre is in the frame's rect, and at best 0.

mod bleed;
mod compared;
mod coverage;
pub(crate) mod explain;
mod foreign;
mod halo;
mod kernels;
pub(crate) mod neighbours;
mod results;
mod ring;
mod tint;

use std::borrow::Cow;

use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use image::RgbaImage;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub(crate) use self::bleed::Quantity;
use self::bleed::Surroundings;
use self::coverage::Coverage;
pub use self::results::{BleedMethod, Measurement, Place};
pub(crate) use self::results::{FrameMeasurement, MapBleed, MapMeasurement};
use self::ring::Ring;
use super::sampling::extend::Edge;
use super::sampling::levels::LevelCache;
use super::{Compression, Conditions, Map, Sheet, TexelRect};
use crate::support::{Progress, Result};
use crate::texture::mips::Kernel;
use crate::texture::{Addressing, texels};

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

/// As [`measure`] up to `last_tinted_lod`. The LODs after it get all but their tint, which is slow, and needless
/// if they only have to show that something bleeds.
pub(crate) fn measure_ahead(
    sheet: &Sheet,
    conditions: &Conditions,
    last_tinted_lod: u32,
    last_lod: u32,
    levels: &LevelCache,
    progress: &Progress,
) -> Result<Measurement> {
    let mut measured = FxHashMap::default();
    for page in 0..sheet.pages.len() {
        let rects = sheet.rects_on(page);
        let job = PageJob { sheet, page, rects: &rects, conditions, last_lod, last_tinted_lod, levels, progress };
        for (rect, frame) in rects.iter().zip(job.measure()?) {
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
    conditions: &'a Conditions,
    last_lod: u32,
    last_tinted_lod: u32,
    levels: &'a LevelCache,
    progress: &'a Progress,
}

impl PageJob<'_> {
    fn measure(&self) -> Result<Vec<FrameMeasurement>> {
        let page = &self.sheet.pages[self.page];
        let lods = self.last_lod as usize + 1;
        let covered = &Coverage::new(page.size(), self.rects);
        let mut frames: Vec<_> = self.rects.iter().map(|_| FrameMeasurement::empty(lods)).collect();
        for (&map, texture) in &page.maps {
            let quantity = Quantity::bleed_in(map, self.is_premultiplied());
            let around = Surroundings { image: &self.as_filtered(&texture.image, map), covered, quantity };
            let mut measured = self.each_rect("Measuring bleed", |rect| {
                MapMeasurement::new(self.rings(&around, rect, self.conditions), lods)
            })?;
            if texture.stored.is_some() || self.conditions.compress != Compression::None {
                compared::correct(self, map, &Surroundings { image: &texture.image, ..around }, &mut measured)?;
            }
            for (frame, measured) in frames.iter_mut().zip(measured) {
                frame.maps.insert(map, measured);
            }
        }
        self.measure_fade(covered, &mut frames)?;
        if !self.is_premultiplied() {
            halo::measure(self, &mut frames)?;
            tint::measure(self, &mut frames)?;
        }
        Ok(frames)
    }

    fn measure_fade(&self, covered: &Coverage, frames: &mut [FrameMeasurement]) -> Result<()> {
        let page = &self.sheet.pages[self.page];
        let around = Surroundings { image: &page.colour().image, covered, quantity: Quantity::Fade };
        let mut conditions = *self.conditions;
        if page.colour().stored.is_some() {
            // A file's own mips may be filtered frame by frame, and then no kernel reaches further than a box.
            conditions.sampling.kernel = Kernel::Box;
        }
        let fades = self.each_rect("Measuring fade", |rect| match Edge::detect(around.image, rect) {
            // These rings carry fade in the place of bleed.
            Edge::Tile => self.rings(&around, rect, &conditions).iter().map(|ring| ring.worst().bleed()).collect(),
            Edge::CutOut => vec![0.0; self.last_lod as usize + 1],
        })?;
        for (frame, fade) in frames.iter_mut().zip(fades) {
            frame.fade = fade;
        }
        Ok(())
    }

    fn is_premultiplied(&self) -> bool {
        self.conditions.sampling.is_premultiplied(&self.sheet.pages[self.page])
    }

    /// The values that the filters work on.
    fn as_filtered<'a>(&self, image: &'a RgbaImage, map: Map) -> Cow<'a, RgbaImage> {
        if self.conditions.sampling.recipe(map).srgb {
            Cow::Owned(texels::linearised(image))
        } else {
            Cow::Borrowed(image)
        }
    }

    fn each_rect<T: Send>(&self, stage: &'static str, work: impl Fn(TexelRect) -> T + Sync) -> Result<Vec<T>> {
        self.progress.begin(stage, self.rects.len())?;
        let step = |rect: &TexelRect| {
            self.progress.advance(1)?;
            Ok(work(*rect))
        };
        self.rects.par_iter().map(step).collect()
    }

    fn rings(&self, around: &Surroundings<'_>, rect: TexelRect, conditions: &Conditions) -> Vec<Ring> {
        let sampling = conditions.sampling;
        if sampling.kernel == Kernel::Box && sampling.anisotropy == 1 && sampling.addressing == Addressing::Clamp {
            dispatch!(Level::new(), _simd => around.rings(rect, conditions, self.last_lod))
        } else {
            dispatch!(Level::new(), _simd => kernels::rings(around, rect, conditions, self.last_lod))
        }
    }
}
