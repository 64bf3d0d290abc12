//! Reach, bleed, halo, fade and compression error of every frame at every LOD.
//!
//! Each is the worst over all samples whose centre is in the frame's rect, and at best 0.

mod bleed;
mod compared;
mod coverage;
pub mod explain;
mod halo;
mod kernels;
pub mod neighbours;
pub mod ring;
mod tint;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use glam::{DVec2, UVec2};
use image::RgbaImage;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

pub use self::bleed::Quantity;
use self::bleed::Surroundings;
use self::coverage::Coverage;
use self::ring::{Foreign, Ring};
use super::sampling::extend::Edge;
use super::sampling::levels::LevelCache;
use super::{Compression, Conditions, Map, Sheet, TexelRect};
use crate::support::{Progress, Result};
use crate::texture::mips::Kernel;
use crate::texture::{Addressing, texels};

#[derive(Debug)]
pub struct Measurement {
    pub conditions: Conditions,
    /// LODs 0 to this were measured.
    pub last_lod: u32,
    /// Past this one, bleed leaves out tint.
    pub last_tinted_lod: u32,
    /// In the sheet's order. Frames with the same rect share one.
    pub frames: Vec<Arc<FrameMeasurement>>,
}

/// How bleed was told from a frame's own art.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    #[strum(to_string = "by filtering what is foreign to each frame")]
    Filtered,
    #[strum(to_string = "against each frame processed alone")]
    Alone,
}

/// Each list has a value per LOD.
#[derive(Debug)]
pub struct FrameMeasurement {
    pub maps: BTreeMap<Map, MapMeasurement>,
    pub halo: Vec<f32>,
    /// The halo that would be left after dilation.
    pub dilated_halo: Vec<f32>,
    /// The part of the halo that is a neighbour's colour, where that is the worst of the bleed.
    pub tint: Vec<f32>,
    pub fade: Vec<f32>,
}

#[derive(Debug)]
pub struct MapMeasurement {
    /// None for a frame with an empty rect.
    pub rings: Vec<Ring>,
    pub worst: Vec<Foreign>,
    /// The bleed that plain mips of level 0 would have.
    pub filtered_bleed: Vec<f32>,
    /// The compression error in x, and in y the alpha that it adds to transparent texels. Empty with no
    /// compression.
    pub error: Vec<glam::Vec2>,
}

impl MapMeasurement {
    fn new(mut rings: Vec<Ring>, lods: usize) -> Self {
        rings.iter_mut().for_each(Ring::shed_if_clear);
        let mut worst: Vec<Foreign> = rings.iter().map(Ring::worst).collect();
        worst.resize(lods, Foreign::ZERO);
        Self { filtered_bleed: worst.iter().map(|worst| worst.y).collect(), worst, rings, error: Vec::new() }
    }

    /// The trilinear sample at a position in the frame's rect, if its LODs were measured.
    pub fn sample(&self, position: DVec2, page: UVec2, lod: f32) -> Option<Foreign> {
        let at = |lod: f32| Some(self.rings.get(lod as usize)?.sample(position, page));
        Some(at(lod.floor())?.lerp(at(lod.ceil())?, lod.fract()))
    }
}

impl FrameMeasurement {
    /// This map's, or the colour map's if the frame has no such map.
    pub fn map(&self, map: Map) -> &MapMeasurement {
        self.maps.get(&map).unwrap_or_else(|| &self.maps[&Map::Colour])
    }

    /// The map that bleeds most at this LOD, and by how much.
    pub fn worst_bleed(&self, lod: u32) -> (Map, f32) {
        let bleeds = self.maps.iter().map(|(map, measured)| (*map, measured.worst[lod as usize].y));
        bleeds.fold((Map::Colour, 0.0), |worst, other| if other.1 > worst.1 { other } else { worst })
    }

    /// Whether dilation would lower the halo at this LOD enough to count as a fault.
    pub fn lacks_dilation(&self, lod: u32, threshold: f32) -> bool {
        /// Dilations differ in which of two equally near colours they pick, which alone moves a frame's worst
        /// halo. Only a gain of more than this share of it shows that a page lacks dilation.
        const LEAST_CURED_SHARE: f32 = 1.0 / 3.0;
        let halo = self.halo[lod as usize];
        let left = self.dilated_halo[lod as usize];
        halo - left > threshold.max(halo * LEAST_CURED_SHARE)
    }

    fn empty(lods: usize) -> Self {
        let maps = [(Map::Colour, MapMeasurement::new(Vec::new(), lods))].into();
        let zeros = vec![0.0; lods];
        Self { maps, halo: zeros.clone(), dilated_halo: zeros.clone(), tint: zeros.clone(), fade: zeros }
    }
}

impl Method {
    pub fn of(sheet: &Sheet, conditions: &Conditions) -> Self {
        let is_stored = sheet.pages.iter().flat_map(|page| page.maps.values()).any(|texture| texture.stored.is_some());
        if is_stored || conditions.compress != Compression::None { Self::Alone } else { Self::Filtered }
    }
}

/// `levels` are those of this sheet under these conditions.
pub fn measure(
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
pub fn measure_ahead(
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
        measured.extend(rects.iter().map(|rect| (page, *rect)).zip(job.measure()?.into_iter().map(Arc::new)));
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
            frames.iter_mut().zip(measured).for_each(|(frame, measured)| _ = frame.maps.insert(map, measured));
        }
        let around = Surroundings { image: &page.colour().image, covered, quantity: Quantity::Fade };
        let mut conditions = *self.conditions;
        if page.colour().stored.is_some() {
            // A file's own mips may be filtered frame by frame, and then no kernel reaches further than a box.
            conditions.sampling.kernel = Kernel::Box;
        }
        let fades = self.each_rect("Measuring fade", |rect| match Edge::of(around.image, rect) {
            Edge::Tile => self.rings(&around, rect, &conditions).iter().map(|ring| ring.worst().y).collect(),
            Edge::CutOut => vec![0.0; lods],
        })?;
        frames.iter_mut().zip(fades).for_each(|(frame, fade)| frame.fade = fade);
        if !self.is_premultiplied() {
            halo::measure(self, &mut frames)?;
            tint::measure(self, &mut frames)?;
        }
        Ok(frames)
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
        self.rects.par_iter().map(|rect| self.progress.advance(1).map(|()| work(*rect))).collect()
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
