//! The report of `atlas check`: each frame's numbers, and the LOD up to which the atlas is clean.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use super::diagnose::{self, Finding, FindingKind};
use super::verdict::{self, Unknown};
use super::workarounds::{self, Workaround};
use crate::atlas::measure::{BleedMethod, FrameMeasurement, MapMeasurement, Measurement};
use crate::atlas::{Conditions, Engine, Frame, Map, ResolvedSettings, Sheet, TextureReport};
use crate::support::{Verdict, finding, text};

/// The verdict on an atlas, with the numbers behind it. It serialises as `atlas check --json` prints it.
#[derive(Debug, Serialize)]
pub struct Report {
    /// What the check comes to.
    pub verdict: Verdict,
    /// Whether the frames are a guess that the user has yet to confirm.
    pub guessed: bool,
    /// What the answer depends on that isn't known. With any of these, it is never clean.
    pub unknowns: Vec<Unknown>,
    /// The engine that was named, or else the one that the files belong to.
    pub engine: Option<Engine>,
    /// The settings that it was checked with and where they came from, in a line.
    pub settings: String,
    /// Where each setting came from: `set`, a file's name, an engine's default, or `assumed`.
    pub sources: BTreeMap<&'static str, String>,
    /// For a model, each image that its meshes use.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub textures: Vec<TextureReport>,
    /// Each frame's numbers, in the sheet's order.
    pub frames: Vec<FrameReport>,
    /// LODs 0 to this were checked.
    pub max_lod: u32,
    /// The bleed above which a frame fails.
    pub threshold: f32,
    /// What the frames were measured under.
    pub conditions: Conditions,
    /// How bleed was told from a frame's own art.
    pub method: BleedMethod,
    /// The highest LOD up to which no frame bleeds; null if one does at LOD 0.
    pub clean_to_lod: Option<u32>,
    /// How many frames bleed in any map, per LOD.
    pub bleeding_frames: Vec<usize>,
    /// How many bleed at any LOD.
    pub bleeding_total: usize,
    /// Worst first.
    pub findings: Vec<Finding>,
    /// The kinds of those that would be faults, had they not been waived.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub waived: Vec<FindingKind>,
    /// A setting in the engine that clears every fault with no file changed, if there is one.
    pub workaround: Option<Workaround>,
}

/// One frame's worst samples. Each list has one number per LOD, from 0 to 1.
#[derive(Debug, Serialize)]
pub struct FrameReport {
    /// The frame's name.
    pub name: String,
    /// An index into the sheet's pages.
    pub page: usize,
    /// The share of a sample that comes from other frames' rects.
    pub reach: Vec<f32>,
    /// The numbers of its colour map.
    #[serde(flatten)]
    pub colour: MapReport,
    /// The fringe from colour under transparent texels. This and the next two are empty for a model.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub halo: Vec<f32>,
    /// The halo that would be left after dilation.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dilated_halo: Vec<f32>,
    /// The alpha that an opaque tile's edge loses.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fade: Vec<f32>,
    /// The share of what passes the alpha test in level 0 that no longer does. Empty with no alpha test.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lost_coverage: Vec<f32>,
    /// The numbers of its other maps.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub maps: BTreeMap<Map, MapReport>,
}

/// The worst samples in one of a frame's maps. Each list has one number per LOD, from 0 to 1 unless it is a count.
#[derive(Debug, Serialize)]
pub struct MapReport {
    /// The foreign colour that shows.
    pub bleed: Vec<f32>,
    /// How many texels of the level the frame's samples read whose bleed is over the threshold. For an
    /// island, how many texels of its border.
    pub texels_over: Vec<usize>,
    /// The largest change that the encoder makes to a texel that the frame reads. Empty with no compression.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub compression_error: Vec<f32>,
    /// The most alpha that compression gives a transparent texel.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub added_alpha: Vec<f32>,
}

impl MapReport {
    fn new(measured: &MapMeasurement, lods: usize, threshold: f32) -> Self {
        let texels_over = |lod: usize| match measured.rings.get(lod) {
            Some(ring) => ring.values.iter().filter(|value| value.bleed() > threshold).count(),
            None => measured.border.as_ref().map_or(0, |border| border.count_over(lod as u32, threshold)),
        };
        let damage = || measured.compression.iter().take(lods);
        Self {
            bleed: measured.worst[..lods].iter().map(|worst| worst.bleed()).collect(),
            texels_over: (0..lods).map(texels_over).collect(),
            compression_error: damage().map(|damage| damage.error).collect(),
            added_alpha: damage().map(|damage| damage.added_alpha).collect(),
        }
    }
}

impl FrameReport {
    fn new(sheet: &Sheet, frame: &Frame, measured: &FrameMeasurement, lods: usize, threshold: f32) -> Self {
        let lods_of_rects = if sheet.model.is_some() { 0 } else { lods };
        let of_map = |measured: &MapMeasurement| MapReport::new(measured, lods, threshold);
        Self {
            name: frame.name.clone(),
            page: frame.page,
            reach: measured.map(Map::Colour).worst[..lods].iter().map(|worst| worst.reach()).collect(),
            colour: of_map(measured.map(Map::Colour)),
            halo: measured.halo[..lods_of_rects].to_vec(),
            dilated_halo: measured.dilated_halo[..lods_of_rects].to_vec(),
            fade: measured.fade[..lods_of_rects].to_vec(),
            lost_coverage: measured.lost_coverage.iter().copied().take(lods).collect(),
            maps: measured.maps.iter().skip(1).map(|(map, measured)| (*map, of_map(measured))).collect(),
        }
    }

    /// This map's, or the colour map's if the frame has no such map.
    pub fn map(&self, map: Map) -> &MapReport {
        self.maps.get(&map).unwrap_or(&self.colour)
    }

    /// The bleed at this LOD, in whichever map it is worst.
    pub fn bleed_at(&self, lod: usize) -> f32 {
        self.maps.values().map(|map| map.bleed[lod]).fold(self.colour.bleed[lod], f32::max)
    }

    /// Whether it counts as bleeding at this LOD. An island does only in a texture whose seams show there.
    fn bleeds_at(&self, lod: usize, threshold: f32, textures: &[TextureReport]) -> bool {
        if textures.is_empty() {
            return self.bleed_at(lod) > threshold;
        }
        let from_page = &textures[textures.partition_point(|texture| texture.page < self.page)..];
        let mut on_page = from_page.iter().take_while(|texture| texture.page == self.page);
        on_page.any(|texture| texture.seams[lod] && self.map(texture.map_on_page).bleed[lod] > texture.threshold)
    }

    fn bleeds(&self, threshold: f32, textures: &[TextureReport]) -> bool {
        (0..self.reach.len()).any(|lod| self.bleeds_at(lod, threshold, textures))
    }

    /// The most bleed at any LOD, in any map.
    pub fn worst_bleed(&self) -> f32 {
        (0..self.reach.len()).map(|lod| self.bleed_at(lod)).fold(0.0, f32::max)
    }
}

impl Report {
    /// `measurement` goes at least as far as the settings' maximum LOD, and `findings` are those of it.
    pub(crate) fn new(
        sheet: &Sheet,
        measurement: &Measurement,
        settings: &ResolvedSettings,
        mut findings: Vec<Finding>,
    ) -> Self {
        let ResolvedSettings { max_lod, threshold, .. } = *settings;
        let lods = max_lod as usize + 1;
        let frames = sheet.frames.par_iter().zip(&measurement.frames);
        let frames: Vec<_> =
            frames.map(|(frame, measured)| FrameReport::new(sheet, frame, measured, lods, threshold)).collect();
        let of_model = sheet.model.as_ref().map(|model| model.texture_reports(sheet, measurement, max_lod, threshold));
        let textures = of_model.unwrap_or_default();
        let bleeding_at = |lod: usize| frames.iter().filter(|frame| frame.bleeds_at(lod, threshold, &textures)).count();
        let bleeding_frames: Vec<usize> = (0..lods).map(bleeding_at).collect();
        let clean_lods = bleeding_frames.iter().take_while(|count| **count == 0).count() as u32;
        let clean_to_lod = clean_lods.checked_sub(1);
        let waived = settings.waive.apply(&mut findings);
        let (verdict, unknowns) = verdict::judge(sheet, settings, &findings);
        let workaround = match verdict {
            Verdict::Fault => workarounds::find(sheet, measurement, settings, &findings, clean_to_lod),
            Verdict::Clean | Verdict::NotChecked => None,
        };
        Self {
            verdict,
            guessed: sheet.guess_to_confirm().is_some()
                || sheet.model.as_ref().is_some_and(|model| model.file.is_guess),
            unknowns,
            engine: settings.engine,
            settings: settings.summary(sheet),
            sources: settings.sources(sheet),
            workaround,
            waived,
            bleeding_total: frames.iter().filter(|frame| frame.bleeds(threshold, &textures)).count(),
            textures,
            frames,
            max_lod,
            threshold,
            conditions: measurement.conditions,
            method: BleedMethod::needed_for(sheet, &measurement.conditions),
            clean_to_lod,
            bleeding_frames,
            findings,
        }
    }

    /// Whether the verdict is clean.
    pub fn passes(&self) -> bool {
        self.verdict == Verdict::Clean
    }

    /// The verdict in a line, such as "37 frames bleed from LOD 2". Only a clean one has the word "Clean".
    pub fn headline(&self) -> String {
        let first_fault = self.findings.iter().find(|finding| finding.fails);
        match (self.verdict, first_fault) {
            (Verdict::Clean, _) if !self.waived.is_empty() => finding::passes_with(&self.waived),
            (Verdict::Clean, _) if self.only_tiles() => {
                "Clean: its textures tile, and have nothing to bleed".to_owned()
            }
            (Verdict::Fault, _) if let Some(seams) = self.first_seams() => seams,
            (Verdict::Clean, _) if self.max_lod == 0 => "Clean, with no mips".to_owned(),
            (Verdict::Clean, _) => format!("Clean to LOD {}", self.max_lod),
            (Verdict::NotChecked, _) | (_, None) => Verdict::NotChecked.to_string(),
            (Verdict::Fault, _) if self.bleeding_total > 0 => {
                let first_lod = self.clean_to_lod.map_or(0, |lod| lod + 1);
                format!("{} from LOD {first_lod}", diagnose::frames_that(self.bleeding_total, "bleed"))
            }
            (Verdict::Fault, Some(fault)) if fault.kind == FindingKind::Halo && self.max_lod == 0 => {
                "Halos, but no bleeding".to_owned()
            }
            (Verdict::Fault, Some(fault)) if fault.kind == FindingKind::Halo => {
                format!("Halos, but no bleeding to LOD {}", self.max_lod)
            }
            (Verdict::Fault, Some(fault)) => fault.symptom.clone(),
        }
    }

    /// What was measured, as a sentence.
    pub fn scope(&self) -> String {
        if self.method == BleedMethod::Border {
            return self.scope_of_model();
        }
        let frames = text::counted(self.frames.len(), if self.guessed { "guessed frame" } else { "frame" });
        format!("Measured {frames}, with a threshold of {}.", text::percent(self.threshold))
    }

    /// The indices of the frames that bleed, worst first.
    pub fn worst_frames(&self) -> Vec<usize> {
        let bleeds = self.frames.iter().map(FrameReport::worst_bleed).enumerate();
        let mut frames: Vec<(usize, f32)> =
            bleeds.filter(|(index, _)| self.frames[*index].bleeds(self.threshold, &self.textures)).collect();
        frames.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        frames.into_iter().map(|(index, _)| index).collect()
    }
}
