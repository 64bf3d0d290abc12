//! Telling the causes of a fault apart, since each has a remedy of its own.

use std::collections::BTreeMap;

use glam::{UVec2, UVec3, Vec2Swizzles};
use image::RgbaImage;
use rayon::prelude::*;
use serde::Serialize;

use super::explain::Explanation;
use super::footprint::Footprint;
use super::measure::Measurement;
use super::mips::Recipe;
use super::rect::RectIndex;
use super::settings::Alpha;
use super::sheet::sides;
use super::texels::{self, Texel, Texels};
use super::{CheckSettings, Compression, Frame, Map, Sheet, TexelRect};
use crate::support::{finding, text};

/// Dilations differ in which of two equally near colours they pick, which alone moves a frame's worst
/// halo. Only a gain of more than this share of it shows that a page lacks dilation.
const LEAST_CURED_SHARE: f32 = 1.0 / 3.0;

pub type Finding = finding::Finding<Place, Remedy>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    /// An index into the frames.
    pub frame: usize,
    pub lod: u32,
    pub map: Map,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    Repair,
    Repack,
    SwapRotated,
    TreatAlphaAs(Alpha),
}

/// Why one frame bleeds at one LOD.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    SwappedSize,
    OnlyRotated,
    Compression,
    OwnMips,
    PageSize,
    NarrowGutter,
}

/// The frames that have a fault, and where it is worst.
#[derive(Clone, Copy)]
struct Tally {
    frames: usize,
    first_lod: u32,
    size: f32,
    place: Place,
}

impl Tally {
    /// Of faults that come frame by frame.
    fn of(faults: impl IntoIterator<Item = (Place, f32)>) -> Option<Self> {
        let (mut tally, mut last_frame): (Option<Self>, _) = (None, None);
        for (place, size) in faults {
            let tally = tally.get_or_insert(Self { frames: 0, first_lod: place.lod, size, place });
            tally.frames += usize::from(last_frame.replace(place.frame) != Some(place.frame));
            tally.first_lod = tally.first_lod.min(place.lod);
            if size > tally.size {
                (tally.size, tally.place) = (size, place);
            }
        }
        tally
    }

    fn finding(
        self,
        kind: &'static str,
        fails: bool,
        symptom: String,
        [cause, remedy]: [String; 2],
        cure: Remedy,
    ) -> Finding {
        Finding { kind, fails, symptom, size: self.size, cause, remedy, place: Some(self.place), cured: Some(cure) }
    }

    /// Such as "3 frames bleed, first at LOD 2, by up to 40%".
    fn symptom(self, verb: &str, object: &str) -> String {
        format!(
            "{}{object}, first at LOD {}, by up to {}",
            frames_that(self.frames, verb),
            self.first_lod,
            text::percent(self.size)
        )
    }
}

/// `1 frame bleeds`, `2 frames bleed`.
pub fn frames_that(count: usize, verb: &str) -> String {
    format!("{} {verb}{}", text::counted(count, "frame"), if count == 1 { "s" } else { "" })
}

/// Faults before notes. Within each, those that explain others come first, and then the largest.
pub fn findings(sheet: &Sheet, measurement: &Measurement, settings: &CheckSettings) -> Vec<Finding> {
    let case = Case { sheet, measurement, settings, max_lod: settings.max_lod(sheet) };
    let (halo, bleeding) = (case.halo(), case.bleeding());
    let mixed_up = case.alpha_mixed_up(halo.as_ref().is_some_and(|halo| halo.fails) || !bleeding.is_empty());
    let halo = halo.filter(|_| mixed_up.is_none());
    let others = [mixed_up, halo, case.fade(), case.added_alpha(), case.uv_shrink(), case.pinned_lod()];
    let mut findings: Vec<Finding> = bleeding.into_iter().chain(others.into_iter().flatten()).collect();
    findings.sort_by_key(|finding| {
        let explains_others = matches!(finding.cured, Some(Remedy::SwapRotated | Remedy::TreatAlphaAs(_)));
        (!finding.fails, !explains_others, std::cmp::Reverse(finding.size.to_bits()))
    });
    findings
}

struct Case<'a> {
    sheet: &'a Sheet,
    measurement: &'a Measurement,
    settings: &'a CheckSettings,
    max_lod: u32,
}

impl Case<'_> {
    /// Every frame at every LOD, in the colour map.
    fn places(&self) -> impl Iterator<Item = Place> {
        let max_lod = self.max_lod;
        (0..self.sheet.frames.len())
            .flat_map(move |frame| (0..=max_lod).map(move |lod| Place { frame, lod, map: Map::Colour }))
    }

    fn over_threshold(&self, size: impl Fn(Place) -> f32) -> Option<Tally> {
        Tally::of(self.places().map(|place| (place, size(place))).filter(|(_, size)| *size > self.settings.threshold))
    }

    fn bleeding(&self) -> Vec<Finding> {
        let worst_map = |place: Place| {
            let (map, bleed) = self.measurement.frames[place.frame].worst_bleed(place.lod);
            (bleed > self.settings.threshold).then_some((Place { map, ..place }, bleed))
        };
        let faults: Vec<(Place, f32)> = self.places().filter_map(worst_map).collect();
        if faults.is_empty() {
            return Vec::new();
        }
        let frames = &self.sheet.frames;
        let rects: Vec<_> = (0..self.sheet.pages.len()).map(|page| self.sheet.rects_on(page)).collect();
        let filed: Vec<_> = rects.iter().map(|rects| RectIndex::new(rects)).collect();
        let is_swapped = self.has_swapped_sizes(&filed);
        let is_only_rotated = faults.iter().all(|(place, _)| frames[place.frame].rotation != 0)
            && faults[0].0.frame != faults[faults.len() - 1].0.frame
            && frames.iter().filter(|frame| frame.rotation == 0).count() > 1;
        let cause_of = |place: Place| {
            let Frame { page, rect, rotation, .. } = frames[place.frame];
            let (texture, size) = (&self.sheet.pages[page].maps[&place.map], self.sheet.pages[page].size());
            let filtered = self.measurement.frames[place.frame].map(place.map).filtered_bleed[place.lod as usize];
            let if_divisible =
                Footprint::reach(rect, size.map(|side| side.next_multiple_of(1 << place.lod)), place.lod);
            if is_swapped && (rotation != 0 || filed[page].has_other(rect, Footprint::reach(rect, size, place.lod))) {
                Cause::SwappedSize
            } else if filtered <= self.settings.threshold {
                let is_compressed =
                    texture.is_compressed() || self.measurement.conditions.compress != Compression::None;
                if is_compressed { Cause::Compression } else { Cause::OwnMips }
            } else if if_divisible != Footprint::reach(rect, size, place.lod)
                && !filed[page].has_other(rect, if_divisible)
            {
                Cause::PageSize
            } else if is_only_rotated {
                Cause::OnlyRotated
            } else {
                Cause::NarrowGutter
            }
        };
        let mut by_cause: BTreeMap<Cause, Vec<(Place, f32)>> = BTreeMap::new();
        let causes: Vec<Cause> = faults.par_iter().map(|(place, _)| cause_of(*place)).collect();
        causes.into_iter().zip(&faults).for_each(|(cause, fault)| by_cause.entry(cause).or_default().push(*fault));
        by_cause.into_iter().filter_map(|(cause, faults)| Some(self.bleeding_from(cause, Tally::of(faults)?))).collect()
    }

    /// Whether rotated frames overlap others, and would overlap none with their sides swapped.
    fn has_swapped_sizes(&self, filed: &[RectIndex<'_>]) -> bool {
        let is_turned = |frame: &Frame| frame.rotation % 180 == 90;
        let swapped = |frame: &Frame| match is_turned(frame) {
            true => TexelRect::sized(frame.rect.min, frame.rect.size().yx()),
            false => frame.rect,
        };
        let fits_swapped = |page: usize| {
            let rects: Vec<_> = self.sheet.frames_on(page).map(|(_, frame)| swapped(frame)).collect();
            let (filed, size) = (RectIndex::new(&rects), self.sheet.pages[page].size());
            rects.iter().all(|rect| rect.max.cmple(size).all() && !filed.has_other(*rect, *rect))
        };
        self.sheet.frames.iter().any(|frame| is_turned(frame) && filed[frame.page].has_other(frame.rect, frame.rect))
            && (0..self.sheet.pages.len()).all(fits_swapped)
    }

    fn bleeding_from(&self, cause: Cause, tally: Tally) -> Finding {
        let (Place { frame, lod, map }, frames) = (tally.place, &self.sheet.frames);
        let explained = Explanation::of_worst(self.sheet, self.measurement, tally.place);
        let culprit = explained.and_then(|explained| explained.culprit);
        let culprit = culprit.map_or("the gutter".to_owned(), |other| format!("{:?}", frames[other].label()));
        let worst = format!("At LOD {lod}, {:?} takes {map} from {culprit}.", frames[frame].label());
        let step = 1 << self.max_lod;
        let repack = format!("Repack into cells aligned to {step} texels, with {} free on each side.", step / 2 + 1);
        let (kind, why, remedy, cure) = match cause {
            Cause::SwappedSize => (
                "rotated_frames",
                "Rotated frames overlap their neighbours: the metadata has their width and height the wrong way round."
                    .to_owned(),
                "Read it with their sides swapped (--swap-rotated), and repair it to write them rightly.".to_owned(),
                Remedy::SwapRotated,
            ),
            Cause::OnlyRotated => (
                "rotated_frames",
                "Only rotated frames are wrong: the packer didn't turn their padding with them.".to_owned(),
                repack,
                Remedy::Repack,
            ),
            Cause::Compression => (
                "compression",
                "It is clean until it is compressed: frames share blocks, and a block has few colours.".to_owned(),
                format!("Repack with cells aligned to the blocks of LOD {}.", self.max_lod),
                Remedy::Repack,
            ),
            Cause::OwnMips => (
                "own_mips",
                "The gutter is wide enough, but the file's own mips have foreign colour in them.".to_owned(),
                "Repair it, which filters the mips again, frame by frame.".to_owned(),
                Remedy::Repair,
            ),
            Cause::PageSize => (
                "page_size",
                format!(
                    "The page is {}, which {} doesn't divide, so its mips slide against the UVs.",
                    sides(self.sheet.pages[frames[frame].page].size()),
                    1 << lod
                ),
                format!("Repack onto a page whose sides are multiples of {step}."),
                Remedy::Repack,
            ),
            Cause::NarrowGutter => {
                ("narrow_gutter", "The gutter is too narrow for the LOD.".to_owned(), repack, Remedy::Repack)
            }
        };
        tally.finding(kind, true, tally.symptom("bleed", ""), [format!("{why} {worst}"), remedy], cure)
    }

    fn halo(&self) -> Option<Finding> {
        let curable = |place: Place| {
            let (measured, lod) = (&self.measurement.frames[place.frame], place.lod as usize);
            let (halo, left) = (measured.halo[lod], measured.dilated_halo[lod]);
            f32::from(halo - left > self.settings.threshold.max(halo * LEAST_CURED_SHARE)) * halo
        };
        let tally = self.over_threshold(curable)?;
        let left = self.measurement.frames[tally.place.frame].dilated_halo[tally.place.lod as usize];
        let words = [
            "The colour under transparent texels isn't the art's own, and filtering mixes it into the edge.".to_owned(),
            format!("Repair in place: dilation lowers the worst to {}, and moves no rect.", text::percent(left)),
        ];
        // An encoder changes the colour under transparent texels, however well it was dilated.
        let fails = !self.sheet.pages[self.sheet.frames[tally.place.frame].page].colour().is_compressed();
        Some(tally.finding("halo", fails, tally.symptom("show", " a halo"), words, Remedy::Repair))
    }

    fn alpha_mixed_up(&self, fails: bool) -> Option<Finding> {
        let halo = |place: Place| self.measurement.frames[place.frame].halo[place.lod as usize];
        let has_halo = self.over_threshold(halo).is_some();
        let sampling = self.settings.sampling;
        let (index, page, (truth, share)) = self.sheet.pages.iter().enumerate().find_map(|(index, page)| {
            let is_premultiplied = sampling.is_premultiplied(page);
            let evidence = (is_premultiplied || has_halo).then(|| alpha_evidence(&page.colour().image))??;
            ((evidence.0 == Alpha::Premultiplied) != is_premultiplied).then_some((index, page, evidence))
        })?;
        let (frame, _) = self.sheet.frames_on(index).max_by(|(a, _), (b, _)| {
            self.measurement.frames[*a].halo[0].total_cmp(&self.measurement.frames[*b].halo[0])
        })?;
        let tally = Tally { frames: 0, first_lod: 0, size: share, place: Place { frame, lod: 0, map: Map::Colour } };
        let file = &page.colour().file;
        let (symptom, cause, name) = match truth {
            Alpha::Premultiplied => (
                "Dark edges",
                "looks premultiplied, since no colour exceeds its alpha, but is read as straight",
                "premultiplied",
            ),
            _ => (
                "Bright edges",
                "has colours that exceed their alpha, so it is straight, but is read as premultiplied",
                "straight",
            ),
        };
        let words = [
            format!("{file} {cause}."),
            format!("Blend it as {name} in the engine, and check it with --alpha {name}."),
        ];
        let symptom = format!("{symptom}: straight and premultiplied alpha are mixed up");
        Some(tally.finding("alpha_mixed_up", fails, symptom, words, Remedy::TreatAlphaAs(truth)))
    }

    fn fade(&self) -> Option<Finding> {
        let tally = self.over_threshold(|place| self.measurement.frames[place.frame].fade[place.lod as usize])?;
        let words = [
            "Their edges are opaque and the gutter is transparent, so seams show between tiles.".to_owned(),
            "Repair in place, which extends each tile's edge into the gutter.".to_owned(),
        ];
        Some(tally.finding("fade", false, tally.symptom("fade", " at the edge"), words, Remedy::Repair))
    }

    fn added_alpha(&self) -> Option<Finding> {
        let errors = |place: Place| &self.measurement.frames[place.frame].map(Map::Colour).error;
        let tally = self.over_threshold(|place| errors(place).get(place.lod as usize).map_or(0.0, |error| error.y))?;
        let words = [
            format!(
                "{} gives alpha to transparent texels that share a block with visible ones.",
                self.measurement.conditions.compress
            ),
            "Use BC3, whose alpha keeps an exact 0, or smaller blocks, or clip low alpha in the shader.".to_owned(),
        ];
        let finding = tally.finding("added_alpha", false, tally.symptom("gain", " stray alpha"), words, Remedy::Repack);
        Some(Finding { cured: None, ..finding })
    }

    /// The frames of which more than the threshold is lost, by a measure of their colour maps.
    fn losses(&self, lod: u32, lost: impl Fn(&RgbaImage, TexelRect) -> f32) -> Option<Tally> {
        self.over_threshold(|place| {
            let frame = &self.sheet.frames[place.frame];
            let is_measured = place.lod == lod.min(self.max_lod) && !frame.rect.is_empty();
            if is_measured { lost(&self.sheet.pages[frame.page].colour().image, frame.rect) } else { 0.0 }
        })
    }

    fn uv_shrink(&self) -> Option<Finding> {
        let conditions = Some(self.measurement.conditions).filter(|conditions| conditions.uv_shrink > 0)?;
        let tally = self.losses(0, |image, rect| {
            let alpha = |rect: TexelRect| rect.texels().map(|texel| u64::from(image.at(texel)[3])).sum::<u64>() as f32;
            (alpha(rect) - alpha(conditions.sampled(rect))) / alpha(rect).max(1.0)
        })?;
        let symptom = format!("{} up to {} of the art", frames_that(tally.frames, "lose"), text::percent(tally.size));
        let words = [
            format!(
                "A UV shrink of {} hides bleeding by cropping each frame.",
                text::counted(conditions.uv_shrink as usize, "texel")
            ),
            "Repack with gutters, and let the UVs address the whole rect.".to_owned(),
        ];
        Some(tally.finding("uv_shrink", false, symptom, words, Remedy::Repack))
    }

    fn pinned_lod(&self) -> Option<Finding> {
        let lod = self.settings.pin_lod(self.sheet).filter(|lod| *lod > 0)?;
        let tally = self.losses(lod, |image, rect| {
            let art = image.cropped(rect);
            let Some(level) = Recipe::default().chain(&art, lod).pop() else { return 0.0 };
            let shown = |texel: Texel| texels::premultiplied(texels::unit(texel));
            let blurred = |texel: UVec2| shown(level.at((texel >> lod).min(level.size() - 1)));
            let errors = art.bounds().texels().map(|texel| (shown(art.at(texel)) - blurred(texel)).abs().max_element());
            errors.sum::<f32>() / rect.area() as f32
        })?;
        let symptom =
            format!("{} by up to {} on average", frames_that(tally.frames, "blur"), text::percent(tally.size));
        let words = [
            format!("The LOD is pinned at {lod}, so even close up one texel stands for {0}x{0}.", 1 << lod),
            "Repack with gutters, and limit the LOD instead of pinning it.".to_owned(),
        ];
        Some(tally.finding("pinned_lod", false, symptom, words, Remedy::Repack))
    }
}

/// The alpha convention that an image's texels bear out, if they are clear on it, and the share that do.
fn alpha_evidence(image: &RgbaImage) -> Option<(Alpha, f32)> {
    /// Rounding and lossy files put a premultiplied colour this far over its alpha.
    const SLACK: u32 = 8;
    const FEWEST_SOFT_TEXELS: u32 = 64;
    let count = |texels: &[Texel]| {
        let mut counts = [0_u32; 3];
        for bits in texels.iter().map(|texel| u32::from_le_bytes(*texel)) {
            let (colour, alpha) = ((bits & 255).max(bits >> 8 & 255).max(bits >> 16 & 255), bits >> 24);
            let is_soft = (16..192).contains(&alpha);
            counts[0] += u32::from(is_soft);
            counts[1] += u32::from(is_soft & (colour > alpha + SLACK));
            // Black is the same either way, so only colours that follow their alpha up count.
            counts[2] += u32::from(is_soft & (colour > alpha / 2));
        }
        UVec3::from(counts)
    };
    let [soft, over, bright] = image.texels().par_chunks(1 << 16).map(count).sum::<UVec3>().to_array();
    let [over, bright] = [over, bright].map(|count| count as f32 / soft.max(1) as f32);
    match soft >= FEWEST_SOFT_TEXELS {
        true if over > 0.25 => Some((Alpha::Straight, over)),
        true if over == 0.0 && bright > 0.25 => Some((Alpha::Premultiplied, bright)),
        _ => None,
    }
}
