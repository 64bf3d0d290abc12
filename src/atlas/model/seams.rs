//! Whether a texture's seams show, from the samples along all its islands' borders.

use serde::Serialize;

use super::Model;
use super::layout::{PageLayout, Stack};
use crate::atlas::islands::results::BorderBleed;
use crate::atlas::{Map, Measurement, Report, Sheet};
use crate::support::text;

/// The foreign colour above which a sample shows, unless another threshold is set. A seam is a line about a pixel wide
/// on a shaded surface, so it takes more than on a flat sprite.
pub(crate) const USUAL_THRESHOLD: f32 = 8.0 / 255.0;
/// A texture fails once this share of its border is over the threshold.
pub(super) const FAILING_SHARE: f32 = 0.05;
/// It takes this share of it standing out from the art, too.
const STANDING_OUT_SHARE: f32 = 0.04;
/// With bleed along this share, the lines are long enough to be seen in any art.
const WIDESPREAD_SHARE: f32 = 0.25;
/// One island fails it too, with this much foreign colour. Black beside white has 26%, and white beside black 73%.
const GLARING: f32 = 0.25;
/// That is never less than this many times the threshold.
const GLARING_THRESHOLDS: f32 = 4.0;
/// It has to glare along this many pixels on screen.
const GLARING_PIXELS: usize = 12;
/// Those have to be this share of its own border.
const GLARING_SHARE: f32 = 0.125;

/// One texture at one LOD. Each share is of its border.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Seams {
    /// The share whose foreign colour is over the threshold.
    pub over: f32,
    /// The share whose bleed is.
    pub bleeding: f32,
    /// The share where that stands out from the art.
    pub standing_out: f32,
    pub is_glaring: bool,
    /// The stack whose seam glares along the most samples, or else bleeds along the most.
    pub worst_stack: usize,
}

impl Seams {
    /// `borders` follow `stacks`.
    pub(super) fn tally(stacks: &[Stack], borders: &[&BorderBleed], lod: u32, threshold: f32) -> Self {
        let mut seams = Self::default();
        let mut whole = 0;
        let mut over = 0;
        let mut bleeding = 0;
        let mut standing_out = 0;
        let mut worst = (0, 0);
        for (index, (stack, border)) in stacks.iter().zip(borders).enumerate() {
            let length = border.length(lod);
            let own_bleeding = border.count_over(lod, threshold);
            let standing_over = |least: f32| match own_bleeding == 0 || stack.wraps_a_picture {
                true => 0,
                false => border.length_over(lod, least, |shown| shown.standing_out),
            };
            whole += length * stack.copies;
            over += border.length_over(lod, threshold, |shown| shown.foreign) * stack.copies;
            bleeding += own_bleeding * stack.copies;
            standing_out += standing_over(threshold) * stack.copies;

            let glaring = standing_over(GLARING.max(GLARING_THRESHOLDS * threshold));
            let pixels = glaring >> lod.min(border.reading.last_level);
            let is_glaring = pixels >= GLARING_PIXELS && glaring as f32 >= GLARING_SHARE * length as f32;
            seams.is_glaring |= is_glaring;
            let rank = (if is_glaring { glaring } else { 0 }, own_bleeding);
            if rank > worst {
                worst = rank;
                seams.worst_stack = index;
            }
        }
        let share = |length: usize| length as f32 / whole.max(1) as f32;
        Self { over: share(over), bleeding: share(bleeding), standing_out: share(standing_out), ..seams }
    }

    /// LODs 0 to `max_lod` of one map of a page, as it was measured.
    pub(super) fn measured(
        layout: &PageLayout,
        map: Map,
        measurement: &Measurement,
        max_lod: u32,
        threshold: f32,
    ) -> Vec<Self> {
        let threshold = layout.textures[&map].threshold(threshold);
        let border = |stack: &Stack| measurement.frames[layout.frame_of(stack.first)].map(map).border.as_ref();
        let borders: Vec<&BorderBleed> = layout.stacks.iter().filter_map(border).collect();
        (0..=max_lod).map(|lod| Self::tally(&layout.stacks, &borders, lod, threshold)).collect()
    }

    /// Whether it fails for the length of its seams.
    pub(super) fn are_long(&self) -> bool {
        (self.over >= FAILING_SHARE && self.standing_out >= STANDING_OUT_SHARE) || self.bleeding >= WIDESPREAD_SHARE
    }

    pub(super) fn fails(&self) -> bool {
        self.are_long() || self.is_glaring
    }
}

/// One image of a model. Each list has one value per LOD.
#[derive(Debug, Serialize)]
pub struct TextureReport {
    /// The image's name. An embedded one that has none is called after the model.
    pub file: String,
    /// What it holds.
    pub map: Map,
    /// An index into the sheet's pages.
    pub page: usize,
    /// Under which of that page's maps it is.
    #[serde(skip)]
    pub map_on_page: Map,
    /// How many islands lie on it.
    pub islands: usize,
    /// Whether it tiles or is used whole, and so has nothing to bleed.
    pub tiles: bool,
    /// The foreign colour above which a sample shows. A map of data has a higher one than a colour map.
    pub threshold: f32,
    /// The share of the samples along the islands' borders whose foreign colour is over the threshold.
    pub border_over: Vec<f32>,
    /// The share at which that neither blends into the surface across the border nor is lost in the art's contrast.
    pub border_standing_out: Vec<f32>,
    /// Whether its seams show: along enough of the border, or glaringly along one island.
    pub seams: Vec<bool>,
    /// The metres from which it is drawn at each LOD, on a screen 1080 pixels high with a field of view of 60°.
    /// Empty if its islands have no area.
    pub distances: Vec<f32>,
}

impl TextureReport {
    /// Whether it passes at a LOD where `border_over` alone would fail it.
    fn has_harmless_foreign_colour(&self) -> bool {
        self.border_over.iter().zip(&self.seams).any(|(share, shows)| *share >= FAILING_SHARE && !shows)
    }
}

impl Model {
    /// Page by page, and map by map.
    pub(crate) fn texture_reports(
        &self,
        sheet: &Sheet,
        measurement: &Measurement,
        max_lod: u32,
        threshold: f32,
    ) -> Vec<TextureReport> {
        let mut reports = Vec::new();
        for (page, layout) in self.layouts.iter().enumerate() {
            for (&map, usage) in &layout.textures {
                let seams = Seams::measured(layout, map, measurement, max_lod, threshold);
                reports.push(TextureReport {
                    file: sheet.pages[page].maps[&map].file.clone(),
                    map: usage.map,
                    page,
                    map_on_page: map,
                    islands: layout.unwrap.outlines.islands.len(),
                    tiles: layout.tiles(),
                    threshold: usage.threshold(threshold),
                    border_over: seams.iter().map(|seams| seams.over).collect(),
                    border_standing_out: seams.iter().map(|seams| seams.standing_out).collect(),
                    seams: seams.iter().map(Seams::fails).collect(),
                    distances: (0..=max_lod).filter_map(|lod| layout.distance_for(lod as f32)).collect(),
                });
            }
        }
        reports
    }
}

impl Report {
    /// Whether it is of a model whose textures all tile.
    pub(crate) fn only_tiles(&self) -> bool {
        !self.textures.is_empty() && self.textures.iter().all(|texture| texture.tiles)
    }

    /// A table with a title and a cell for each LOD: each texture's `border_over`, and each page's distances.
    #[cfg(feature = "cli")]
    pub(crate) fn texture_rows(&self) -> Vec<Vec<String>> {
        let mut rows = Vec::new();
        for on_page in self.textures.chunk_by(|one, other| one.page == other.page).filter(|on_page| !on_page[0].tiles) {
            for texture in on_page {
                let shares = texture.border_over.iter().zip(&texture.seams);
                let cells = shares.map(|(share, shows)| text::percent(*share) + if *shows { " !" } else { "" });
                rows.push(std::iter::once(format!("{} ({})", texture.file, texture.map)).chain(cells).collect());
            }
            let distances = on_page[0].distances.iter().map(|metres| text::length(*metres));
            rows.push(std::iter::once("  drawn so at".to_owned()).chain(distances).collect());
        }
        rows
    }

    /// What was measured, as a sentence or two.
    pub(crate) fn scope_of_model(&self) -> String {
        let (tiling, measured): (Vec<_>, Vec<_>) = self.textures.iter().partition(|texture| texture.tiles);
        let mut sentences = Vec::new();
        if !measured.is_empty() {
            let on_pages = measured.chunk_by(|one, other| one.page == other.page);
            sentences.push(format!(
                "Measured the borders of {} in {}, seen head-on, with a threshold of {}.",
                text::counted(on_pages.map(|textures| textures[0].islands).sum(), "island"),
                text::counted(measured.len(), "texture"),
                text::percent(self.threshold)
            ));
        }
        let harmless: Vec<_> = measured.iter().filter(|texture| texture.has_harmless_foreign_colour()).collect();
        if !harmless.is_empty() {
            sentences.push(format!(
                "Foreign colour that blends into the surface across the border, or is lost in the art, makes no seam: {}.",
                text::first_few(harmless.iter().map(|texture| &texture.file))
            ));
        }
        if !tiling.is_empty() {
            let files = text::first_few(tiling.iter().map(|texture| &texture.file));
            sentences.push(format!("Tiled or used whole, with nothing to bleed: {files}."));
        }
        if sentences.is_empty() { "Nothing was measured.".to_owned() } else { sentences.join(" ") }
    }

    /// Such as "Seams show from about 6 m (LOD 4)". `None` if none does, or if the sheet is no model.
    pub(crate) fn first_seams(&self) -> Option<String> {
        let lod = self.clean_to_lod.map_or(0, |lod| lod as usize + 1);
        let failing = self.textures.iter().filter(|texture| texture.seams.get(lod) == Some(&true));
        let nearest = failing
            .map(|texture| texture.distances.get(lod).copied())
            .reduce(|one, other| one.into_iter().chain(other).reduce(f32::min))?;
        Some(format!("Seams show {}", from_where(lod as u32, nearest)))
    }
}

/// Such as "from about 6 m (LOD 4)".
pub(super) fn from_where(lod: u32, distance: Option<f32>) -> String {
    match distance {
        _ if lod == 0 => "even close up (LOD 0)".to_owned(),
        Some(metres) => format!("from about {} (LOD {lod})", text::length(metres)),
        None => format!("from LOD {lod}"),
    }
}
