//! The report of `atlas check`: each frame's numbers, and the LOD up to which the atlas is clean.

use serde::Serialize;

use super::bleed::Measurement;
use super::{CheckSettings, Sheet};
use crate::support::{finding, text};

pub type Finding = finding::Finding<Place, CheckSettings>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    /// An index into the frames.
    pub frame: usize,
    pub lod: u32,
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub frames: Vec<FrameReport>,
    /// The highest LOD up to which no frame bleeds; null if one does at LOD 0.
    pub clean_to_lod: Option<u32>,
    /// How many frames bleed, per LOD.
    pub bleeding_frames: Vec<usize>,
    pub findings: Vec<Finding>,
}

/// Each list has one number from 0 to 1 per LOD.
#[derive(Debug, Serialize)]
pub struct FrameReport {
    pub name: String,
    pub reach: Vec<f32>,
    pub bleed: Vec<f32>,
}

impl FrameReport {
    pub fn worst_bleed(&self) -> f32 {
        self.bleed.iter().copied().fold(0.0, f32::max)
    }
}

impl Report {
    /// `measurement` goes at least as far as the settings' maximum LOD.
    pub fn of(sheet: &Sheet, measurement: &Measurement, settings: &CheckSettings) -> Self {
        let lods = settings.max_lod as usize + 1;
        let frames = sheet.frames.iter().zip(&measurement.frames).map(|(frame, measured)| {
            let (reach, bleed) = measured.worst[..lods].iter().map(|worst| (worst.x, worst.y)).unzip();
            FrameReport { name: frame.name.clone(), reach, bleed }
        });
        let frames: Vec<FrameReport> = frames.collect();
        let bleeding_at = |lod: usize| frames.iter().filter(|frame| frame.bleed[lod] > settings.threshold).count();
        let bleeding_frames: Vec<usize> = (0..lods).map(bleeding_at).collect();
        let clean_lods = bleeding_frames.iter().take_while(|count| **count == 0).count() as u32;
        let mut report =
            Self { frames, clean_to_lod: clean_lods.checked_sub(1), bleeding_frames, findings: Vec::new() };
        report.findings.extend(report.narrow_gutter(settings));
        report
    }

    pub fn passes(&self) -> bool {
        !self.findings.iter().any(|finding| finding.fails)
    }

    /// Such as "Clean to LOD 1; 37 frames bleed at LOD 2".
    pub fn headline(&self) -> String {
        let first_bad = self.clean_to_lod.map_or(0, |lod| lod + 1);
        let bleeding = self
            .bleeding_frames
            .get(first_bad as usize)
            .map(|count| format!("{} at LOD {first_bad}", bleeding(*count)));
        let clean = self.clean_to_lod.map(|lod| format!("Clean to LOD {lod}"));
        clean.into_iter().chain(bleeding).collect::<Vec<_>>().join("; ")
    }

    fn narrow_gutter(&self, settings: &CheckSettings) -> Option<Finding> {
        let at_each_lod = |(frame, report): (usize, &FrameReport)| {
            report.bleed.iter().zip(0..).map(|(bleed, lod)| (*bleed, Place { frame, lod })).collect::<Vec<_>>()
        };
        let (size, place) = self.frames.iter().enumerate().flat_map(at_each_lod).max_by(|a, b| a.0.total_cmp(&b.0))?;
        let count = self.frames.iter().filter(|frame| frame.worst_bleed() > settings.threshold).count();
        let step = 1 << settings.max_lod;
        let pin = self.clean_to_lod.map(|lod| format!(", or limit the texture to LOD {lod}")).unwrap_or_default();
        (count > 0).then(|| Finding {
            kind: "narrow_gutter",
            fails: true,
            symptom: format!("{} by LOD {}, up to {}", bleeding(count), settings.max_lod, text::percent(size)),
            size,
            cause: format!(
                "The gutter is too narrow: at LOD {} samples in {:?} read texels of the art around it.",
                place.lod, self.frames[place.frame].name
            ),
            remedy: format!(
                "Pack frames in cells aligned to {step} texels with {} free on each side{pin}.",
                (step / 2).max(1)
            ),
            place: Some(place),
            cured: self.clean_to_lod.map(|max_lod| CheckSettings { max_lod, ..*settings }),
        })
    }
}

fn bleeding(frames: usize) -> String {
    format!("{} {}", text::counted(frames, "frame"), if frames == 1 { "bleeds" } else { "bleed" })
}
