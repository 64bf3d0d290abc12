//! The report of `atlas check`: each frame's numbers, and the LOD up to which the atlas is clean.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use super::diagnose::{self, Finding};
use crate::atlas::measure::{self, FrameMeasurement, MapMeasurement, Measurement, Method};
use crate::atlas::sampling::levels::LevelCache;
use crate::atlas::{CheckSettings, Conditions, Map, Sheet};
use crate::support::{Progress, Result, text};

#[derive(Debug, Serialize)]
pub struct Report {
    pub frames: Vec<FrameReport>,
    pub max_lod: u32,
    pub threshold: f32,
    pub conditions: Conditions,
    pub method: Method,
    /// The highest LOD up to which no frame bleeds; null if one does at LOD 0.
    pub clean_to_lod: Option<u32>,
    /// How many frames bleed in any map, per LOD.
    pub bleeding_frames: Vec<usize>,
    /// How many bleed at any LOD.
    pub bleeding_total: usize,
    /// Worst first.
    pub findings: Vec<Finding>,
}

/// Each list has one number per LOD, from 0 to 1 unless it is a count.
#[derive(Debug, Serialize)]
pub struct FrameReport {
    pub name: String,
    pub reach: Vec<f32>,
    #[serde(flatten)]
    pub colour: MapReport,
    pub halo: Vec<f32>,
    /// The halo that would be left after dilation.
    pub dilated_halo: Vec<f32>,
    pub fade: Vec<f32>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub maps: BTreeMap<Map, MapReport>,
}

#[derive(Debug, Serialize)]
pub struct MapReport {
    pub bleed: Vec<f32>,
    /// How many texels of the level the frame's samples read whose bleed is over the threshold.
    pub texels_over: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub compression_error: Vec<f32>,
    /// The most alpha that compression gives a transparent texel.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub added_alpha: Vec<f32>,
}

impl FrameReport {
    fn of(name: &str, measured: &FrameMeasurement, lods: usize, threshold: f32) -> Self {
        let of_map = |measured: &MapMeasurement| {
            let over = |lod: usize| {
                measured.rings.get(lod).map_or(0, |ring| ring.values.iter().filter(|value| value.y > threshold).count())
            };
            let (compression_error, added_alpha) =
                measured.error.iter().take(lods).map(|error| (error.x, error.y)).unzip();
            let bleed = measured.worst[..lods].iter().map(|worst| worst.y).collect();
            MapReport { bleed, texels_over: (0..lods).map(over).collect(), compression_error, added_alpha }
        };
        Self {
            name: name.to_owned(),
            reach: measured.map(Map::Colour).worst[..lods].iter().map(|worst| worst.x).collect(),
            colour: of_map(measured.map(Map::Colour)),
            halo: measured.halo[..lods].to_vec(),
            dilated_halo: measured.dilated_halo[..lods].to_vec(),
            fade: measured.fade[..lods].to_vec(),
            maps: measured.maps.iter().skip(1).map(|(map, measured)| (*map, of_map(measured))).collect(),
        }
    }

    /// This map's, or the colour map's if the frame has no such map.
    pub fn map(&self, map: Map) -> &MapReport {
        self.maps.get(&map).unwrap_or(&self.colour)
    }

    /// In whichever map it is worst.
    pub fn bleed_at(&self, lod: usize) -> f32 {
        self.maps.values().map(|map| map.bleed[lod]).fold(self.colour.bleed[lod], f32::max)
    }

    pub fn worst_bleed(&self) -> f32 {
        (0..self.reach.len()).map(|lod| self.bleed_at(lod)).fold(0.0, f32::max)
    }
}

/// A sheet's measurements with the report on them.
pub struct Checked {
    pub levels: LevelCache,
    pub measurement: Measurement,
    pub report: Report,
}

pub fn check(sheet: &Sheet, settings: &CheckSettings, progress: &Progress) -> Result<Checked> {
    let conditions = settings.conditions(sheet);
    let levels = LevelCache::new(&conditions);
    let measurement = measure::measure(sheet, &conditions, settings.max_lod(sheet), &levels, progress)?;
    Ok(Checked { report: Report::of(sheet, &measurement, settings), levels, measurement })
}

impl Report {
    /// `measurement` goes at least as far as the settings' maximum LOD.
    pub fn of(sheet: &Sheet, measurement: &Measurement, settings: &CheckSettings) -> Self {
        let max_lod = settings.max_lod(sheet);
        let threshold = settings.threshold;
        let lods = max_lod as usize + 1;
        let frames = sheet.frames.par_iter().zip(&measurement.frames);
        let frames: Vec<_> =
            frames.map(|(frame, measured)| FrameReport::of(&frame.name, measured, lods, threshold)).collect();
        let bleeding_at = |lod: usize| frames.iter().filter(|frame| frame.bleed_at(lod) > threshold).count();
        let bleeding_frames: Vec<usize> = (0..lods).map(bleeding_at).collect();
        let clean_lods = bleeding_frames.iter().take_while(|count| **count == 0).count() as u32;
        Self {
            bleeding_total: frames.iter().filter(|frame| frame.worst_bleed() > threshold).count(),
            frames,
            max_lod,
            threshold,
            conditions: measurement.conditions,
            method: Method::of(sheet, &measurement.conditions),
            clean_to_lod: clean_lods.checked_sub(1),
            bleeding_frames,
            findings: diagnose::findings(sheet, measurement, settings),
        }
    }

    pub fn passes(&self) -> bool {
        !self.findings.iter().any(|finding| finding.fails)
    }

    /// Such as "Clean to LOD 1; 37 frames bleed at LOD 2".
    pub fn headline(&self) -> String {
        let first_bad = self.clean_to_lod.map_or(0, |lod| lod + 1);
        let Some(count) = self.bleeding_frames.get(first_bad as usize) else {
            let verdict = if self.passes() { "Clean to" } else { "Halos, but no bleeding to" };
            return format!("{verdict} LOD {}", self.max_lod);
        };
        let clean = self.clean_to_lod.map(|lod| format!("Clean to LOD {lod}; ")).unwrap_or_default();
        format!("{clean}{} at LOD {first_bad}", diagnose::frames_that(*count, "bleed"))
    }

    /// What was checked and how, as a sentence.
    pub fn scope(&self) -> String {
        let Conditions { compress, sampling, .. } = self.conditions;
        let compressed = (compress != crate::atlas::Compression::None).then(|| format!(" after {compress}"));
        let estimate =
            (sampling.anisotropy > 1).then(|| format!(" Anisotropy {} is an estimate.", sampling.anisotropy));
        format!(
            "Measured every sample of {} at LOD 0 to {}{}, {}, with a threshold of {}.{}",
            text::counted(self.frames.len(), "frame"),
            self.max_lod,
            compressed.unwrap_or_default(),
            self.method,
            text::percent(self.threshold),
            estimate.unwrap_or_default()
        )
    }

    /// The indices of the frames that bleed, worst first.
    pub fn worst_frames(&self) -> Vec<usize> {
        let bleeds = self.frames.iter().map(FrameReport::worst_bleed).enumerate();
        let mut frames: Vec<(usize, f32)> = bleeds.filter(|(_, bleed)| *bleed > self.threshold).collect();
        frames.sort_by(|a, b| b.1.total_cmp(&a.1));
        frames.into_iter().map(|(index, _)| index).collect()
    }
}
