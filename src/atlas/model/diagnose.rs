//! Why a model's seams show. Each remedy is tried, and a cause is named for what its remedy cures.

use std::collections::BTreeMap;

use image::RgbaImage;

use super::Model;
use super::layout::pixels_across;
use super::measure::PageBorders;
use super::repair::{Outcome, Trial};
use super::seams::{FAILING_SHARE, Seams, from_where};
use crate::atlas::islands::padding::{Fill, spacing_for};
use crate::atlas::sampling::levels::LevelCache;
use crate::atlas::{
    Compression, Finding, FindingKind, Map, Measurement, Place, Remedy, ResolvedSettings, SampleExplanation, Sheet,
};
use crate::support::{Progress, Result, text};
use crate::texture::texels::{Texel, Texels};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum SeamCause {
    ThinPadding,
    OwnMips,
    UnusedArt,
    Compression,
    IslandsTooClose,
}

/// The seams that one cause makes in one texture.
struct Symptom {
    cause: SeamCause,
    /// At the first LOD at which they show.
    place: Place,
    /// At that LOD.
    seams: Seams,
    /// What is left of them with its remedy.
    left: Seams,
    /// For thin padding, what lies past it.
    gutter: Option<String>,
}

struct Diagnosis<'a> {
    sheet: &'a Sheet,
    model: &'a Model,
    measurement: &'a Measurement,
    settings: &'a ResolvedSettings,
}

/// One for each cause, with those that show from nearest first.
pub(crate) fn findings(
    sheet: &Sheet,
    model: &Model,
    measurement: &Measurement,
    settings: &ResolvedSettings,
    levels: &LevelCache,
    progress: &Progress,
) -> Result<Vec<Finding>> {
    let diagnosis = Diagnosis { sheet, model, measurement, settings };
    let conditions = &measurement.conditions;
    let mut by_cause: BTreeMap<SeamCause, Vec<Symptom>> = BTreeMap::new();
    progress.begin("Trying padding", sheet.textures().count())?;
    for (page, layout) in model.layouts.iter().enumerate() {
        let job = PageBorders { sheet, layout, page, conditions, last_lod: settings.max_lod, levels, progress };
        for &map in layout.textures.keys() {
            for symptom in diagnosis.symptoms(&job, map)? {
                by_cause.entry(symptom.cause).or_default().push(symptom);
            }
            progress.advance(1)?;
        }
    }
    let mut findings: Vec<Finding> = by_cause.into_values().map(|symptoms| diagnosis.finding(symptoms)).collect();
    findings.sort_by_key(|finding| finding.place.map(|place| place.lod));
    Ok(findings)
}

impl Diagnosis<'_> {
    /// Tries the remedies from the gentlest on, for as long as seams are left.
    fn symptoms(&self, job: &PageBorders<'_>, map: Map) -> Result<Vec<Symptom>> {
        let ResolvedSettings { max_lod, threshold, .. } = *self.settings;
        let as_it_is = Seams::measured(job.layout, map, self.measurement, max_lod, threshold);
        let mut left = as_it_is.clone();
        let mut symptoms = Vec::new();
        let symptom = |cause: SeamCause, before: &[Seams], after: Option<&[Seams]>| {
            let is_helped = |lod: &usize| {
                let is_better = |after: &[Seams]| {
                    !after[*lod].fails() || after[*lod].bleeding <= before[*lod].bleeding - FAILING_SHARE
                };
                as_it_is[*lod].fails() && before[*lod].fails() && after.is_none_or(is_better)
            };
            let lod = (0..before.len()).find(is_helped)?;
            let frame = job.layout.frame_of(job.layout.stacks[before[lod].worst_stack].first);
            let left = after.unwrap_or(before)[lod];
            Some(Symptom {
                cause,
                place: Place { frame, lod: lod as u32, map },
                seams: before[lod],
                left,
                gutter: None,
            })
        };
        for fill in [Fill::Background, Fill::Unused] {
            if !left.iter().any(Seams::fails) {
                return Ok(symptoms);
            }
            let Outcome::Padded(trial) = job.try_padding(map, fill, threshold, || Ok(as_it_is.clone()))? else {
                continue;
            };
            let cause = if fill == Fill::Unused { SeamCause::UnusedArt } else { SeamCause::ThinPadding };
            if let Some(mut found) = symptom(cause, &left, Some(&trial.seams)) {
                found.gutter = self.gutter(found.place, &job.levels_of(map)?.plain[0], &trial);
                if fill == Fill::Background
                    && found.gutter.is_none()
                    && self.sheet.pages[job.page].maps[&map].level_count() > 1
                {
                    found.cause = SeamCause::OwnMips;
                }
                symptoms.push(found);
                left = trial.seams;
            }
        }
        let levels = job.levels_of(map)?;
        if levels.compression != Compression::None && left.iter().any(Seams::fails) {
            let uncompressed = job.seams_in(map, &levels.plain, threshold)?;
            if let Some(found) = symptom(SeamCause::Compression, &left, Some(&uncompressed)) {
                symptoms.push(found);
                left = uncompressed;
            }
        }
        symptoms.extend(symptom(SeamCause::IslandsTooClose, &left, None));
        Ok(symptoms)
    }

    /// A sentence on the nearest texel that padding changes visibly, of those that the worst sample reads.
    fn gutter(&self, place: Place, before: &RgbaImage, trial: &Trial) -> Option<String> {
        let SampleExplanation { position, taps, .. } =
            SampleExplanation::at_worst(self.sheet, self.measurement, place)?;
        let changes = |texel: &glam::UVec2| {
            let pairs = before.at(*texel).into_iter().zip(trial.shown.at(*texel));
            pairs.map(|(old, new)| old.abs_diff(new)).any(|change| f32::from(change) / 255.0 > self.settings.threshold)
        };
        let distance = |texel: &glam::UVec2| (texel.as_dvec2() + 0.5).distance(position) as usize;
        let nearest = taps.iter().flat_map(|tap| tap.base.texels()).filter(changes).min_by_key(distance)?;
        let colour = colour_name(before.at(nearest));
        Some(match distance(&nearest) {
            width if (2..2 * spacing_for(place.lod) as usize).contains(&width) => {
                format!("The padding ends after about {width} texels, and past it the gutter is {colour}.")
            }
            _ => format!("The gutter is {colour}."),
        })
    }

    /// `symptoms` have one cause.
    fn finding(&self, mut symptoms: Vec<Symptom>) -> Finding {
        // A seam in the colour map is the plainest to see.
        symptoms.sort_by_key(|symptom| {
            (symptom.place.lod, symptom.place.map, std::cmp::Reverse(symptom.seams.over.to_bits()))
        });
        let first = &symptoms[0];
        let max_lod = self.settings.max_lod;
        let then = match first.left.fails() {
            true => format!("That leaves {} of the border with foreign colour there.", text::percent(first.left.over)),
            false => "No seam shows there then.".to_owned(),
        };
        let (kind, cause, remedy, change) = match first.cause {
            SeamCause::ThinPadding => (
                FindingKind::ThinPadding,
                first.gutter.clone().unwrap_or_else(|| "The islands have too little padding.".to_owned()),
                format!("Repair it, which pads the islands and changes no UV. {then}"),
                Some(Remedy::Repair),
            ),
            SeamCause::OwnMips => (
                FindingKind::OwnMips,
                "The padding is wide enough, but the file's own mips have foreign colour in them.".to_owned(),
                format!("Repair it, which makes the mips again. {then}"),
                Some(Remedy::Repair),
            ),
            SeamCause::UnusedArt => (
                FindingKind::UnusedArt,
                "The texels round the islands are of other colours, and aren't a flat background: they may be art that \
                 other meshes use."
                    .to_owned(),
                format!("If no other mesh uses them, repair it with --fill unused. {then}"),
                Some(Remedy::FillUnused),
            ),
            SeamCause::Compression => (
                FindingKind::Compression,
                "The seams come with compression: islands share blocks, and a block has few colours.".to_owned(),
                format!("Leave it uncompressed, or take a format with more colours. {then}"),
                Some(Remedy::Uncompressed),
            ),
            SeamCause::IslandsTooClose => {
                let spacing = spacing_for(max_lod);
                let size = self.sheet.pages[self.sheet.frames[first.place.frame].page].size();
                let share = text::percent(spacing as f32 / size.min_element() as f32);
                (
                    FindingKind::IslandsTooClose,
                    "The islands are too close together for that LOD, so no padding helps.".to_owned(),
                    format!(
                        "For LOD {max_lod}, ask the UV packer for {spacing} texels between islands ({share} of the \
                         texture), and bake again."
                    ),
                    None,
                )
            }
        };
        let cause = format!("{cause} {}", self.where_worst(first.place));
        let size =
            self.measurement.frames[first.place.frame].map(first.place.map).worst[first.place.lod as usize].bleed();
        Finding {
            kind,
            fails: true,
            symptom: self.symptom(&symptoms),
            size,
            cause,
            remedy,
            place: Some(first.place),
            change,
        }
    }

    fn file_of(&self, place: Place) -> &str {
        &self.sheet.pages[self.sheet.frames[place.frame].page].maps[&place.map].file
    }

    fn symptom(&self, symptoms: &[Symptom]) -> String {
        let Symptom { place, seams, .. } = symptoms[0];
        let distance = self.model.layouts[self.sheet.frames[place.frame].page].distance_for(place.lod as f32);
        let extent = if seams.are_long() {
            format!("along {} of the border", text::percent(seams.over))
        } else {
            "glaringly along one island".to_owned()
        };
        let others = match symptoms {
            [_] => String::new(),
            [_, other] => format!(", and in {}", self.file_of(other.place)),
            _ => format!(", and in {}", text::counted(symptoms.len() - 1, "other texture")),
        };
        format!("Seams show {}, {extent} in {}{others}", from_where(place.lod, distance), self.file_of(place))
    }

    fn where_worst(&self, place: Place) -> String {
        let frame = &self.sheet.frames[place.frame];
        let [min, max] = self.model.bounds;
        let distance = self.model.layouts[frame.page].distance_for(place.lod as f32).filter(|_| place.lod > 0);
        let pixels = distance.map(|distance| pixels_across((max - min).max_element(), distance).round() as usize);
        let size = pixels
            .map(|pixels| format!(" At LOD {} the model is about {} long.", place.lod, text::counted(pixels, "pixel")));
        format!("It is worst on {:?}.{}", frame.name, size.unwrap_or_default())
    }
}

fn colour_name(texel: Texel) -> String {
    const NEARLY: u8 = 24;
    let colour = &texel[..3];
    if texel[3] == 0 {
        "transparent".to_owned()
    } else if colour.iter().all(|value| *value <= NEARLY) {
        "black".to_owned()
    } else if colour.iter().all(|value| *value >= u8::MAX - NEARLY) {
        "white".to_owned()
    } else {
        format!("RGB {}", text::list(colour))
    }
}
