//! What a pack or a repair came to.

use glam::UVec2;
use serde::Serialize;

use crate::atlas::measure::{self, Measurement};
use crate::atlas::report::check::Report;
use crate::atlas::report::diagnose::Finding;
use crate::atlas::sampling::footprint::Footprint;
use crate::atlas::sampling::levels::LevelCache;
use crate::atlas::sheet::{Format, sides};
use crate::atlas::{CheckSettings, Compression, Map, Sheet, TexelRect};
use crate::support::{Progress, Result, text};
use crate::texture::rect::RectIndex;

#[derive(Debug, Serialize)]
pub struct Outcome {
    pub max_lod: u32,
    /// The highest LOD up to `max_lod` to which no frame bleeds; null if one does at LOD 0.
    pub clean_to_lod: Option<u32>,
    /// The first LOD at which a frame bleeds, which may be past `max_lod`; null if none does up to LOD 8.
    pub first_bleeding_lod: Option<u32>,
    /// The texels in all pages of one map.
    pub area: u64,
    pub source_area: u64,
    /// Whether rects have moved, so that UVs stored anywhere else must change.
    pub moved: bool,
    /// What an engine must be told on import for the result to hold.
    pub import_settings: Vec<String>,
    pub findings: Vec<Finding>,
    /// Every file that was taken as a map, and not as art of its own.
    pub source_maps: Vec<SourceMap>,
    /// The files in a folder of loose images that weren't packed.
    pub left_out: Vec<String>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct SourceMap {
    pub file: String,
    pub map: Map,
    /// The colour image that it belongs to.
    pub of: String,
}

impl Outcome {
    /// `sheet` was made from `source`. More LODs are measured if none of `measurement`'s bleeds.
    pub fn of(
        sheet: &Sheet,
        source: &Sheet,
        (measurement, levels): (&Measurement, &LevelCache),
        report: &Report,
        progress: &Progress,
    ) -> Result<Self> {
        let first_in = |measurement: &Measurement| {
            let bleeds =
                |lod: &u32| measurement.frames.iter().any(|frame| frame.worst_bleed(*lod).1 > report.threshold);
            (0..=measurement.last_lod).find(bleeds)
        };
        let has_neighbours = (0..sheet.pages.len()).any(|page| sheet.rects_on(page).len() > 1);
        let mut first_bleeding_lod = first_in(measurement);
        let mut measured = measurement.last_tinted_lod;
        while first_bleeding_lod.is_none() && has_neighbours && measured < *CheckSettings::LODS.end() {
            measured += 1;
            first_bleeding_lod =
                first_in(&measure::measure(sheet, &measurement.conditions, measured, levels, progress)?);
        }
        Ok(Self {
            max_lod: report.max_lod,
            clean_to_lod: report.clean_to_lod,
            first_bleeding_lod,
            area: sheet.area(),
            source_area: source.area(),
            moved: sheet.has_moved_from(source) && source.format != Format::Loose,
            import_settings: import_settings(sheet, source, report, first_bleeding_lod),
            findings: report.findings.clone(),
            source_maps: source_maps(source),
            left_out: source.left_out.clone(),
        })
    }

    /// What the user should know, a sentence each.
    pub fn advice(&self) -> impl Iterator<Item = String> {
        let first = self.first_bleeding_lod.filter(|lod| *lod > self.max_lod);
        let moved =
            self.moved.then(|| "Rects have moved: the _uv.csv file has each frame's old and new UVs.".to_owned());
        let short = (self.findings.iter().any(|finding| finding.kind == "narrow_gutter")).then(|| {
            format!("The gutters are too narrow for LOD {}: repack, or crop the art with a UV shrink.", self.max_lod)
        });
        let maps = self.source_maps.iter().map(|taken| format!("{} ({} of {})", taken.file, taken.map, taken.of));
        let maps = (!self.source_maps.is_empty()).then(|| format!("Taken as maps: {}.", text::list(maps)));
        first
            .map(|lod| format!("The first LOD that bleeds is {lod}."))
            .into_iter()
            .chain(maps)
            .chain(short)
            .chain(moved)
            .chain(self.import_settings.clone())
    }
}

fn source_maps(source: &Sheet) -> Vec<SourceMap> {
    let mut maps = Vec::new();
    // The layers of an array all have the first one's files.
    for page in source.pages.iter().take(if source.pages[0].is_layer() { 1 } else { usize::MAX }) {
        for (map, texture) in page.maps.iter().skip(1) {
            maps.push(SourceMap { file: texture.file.clone(), map: *map, of: page.colour().file.clone() });
        }
    }
    maps
}

fn import_settings(sheet: &Sheet, source: &Sheet, report: &Report, first_bleeding_lod: Option<u32>) -> Vec<String> {
    let page = &sheet.pages[0];
    let sampling = report.conditions.sampling;
    let longest = sheet.pages.iter().map(|page| page.size().max_element()).max().unwrap_or(1);
    let mut settings = Vec::new();
    if let Some(last) = first_bleeding_lod.and_then(|lod| lod.checked_sub(1)) {
        settings.push(format!("Limit sampling to LOD {last}, and anisotropy to {}.", sampling.anisotropy));
    }
    settings.push(format!("Don't rescale the pages: allow a size of {longest}."));
    settings.push(match &page.colour().stored {
        Some(stored) if stored.mips.is_empty() => "Make no mips: the DDS or KTX2 file has none, as before.".to_owned(),
        Some(_) => "Load the DDS or KTX2 file, and keep its own mips.".to_owned(),
        None => format!("Make mips with the {} filter.", sampling.kernel),
    });
    let is_sharing = |lod: u32| (0..sheet.pages.len()).any(|page| shares_blocks(sheet, page, lod));
    if report.conditions.compress == Compression::None && report.clean_to_lod.is_some_and(is_sharing) {
        settings.push("Don't block-compress: frames would share blocks.".to_owned());
    }
    settings.extend(part_blocks(sheet, report.conditions.compress));
    settings.extend(page.premultiplied.then(|| "Blend as premultiplied alpha.".to_owned()));
    settings.extend(
        page.maps
            .keys()
            .any(|map| !map.is_srgb() && !map.is_other())
            .then(|| "Import normal and data maps as linear.".to_owned()),
    );
    if let [first, second, ..] = &sheet.frames[..]
        && source.format == Format::Grid
        && sheet.pages.len() == 1
        && !sheet.is_guess
    {
        let spacing = (second.rect.min - first.rect.min).max_element()
            - first.rect.size()[usize::from(second.rect.min.x == first.rect.min.x)];
        settings.push(format!(
            "Cut it as a grid of {} with margin {} and spacing {spacing}.",
            sides(first.rect.size()),
            first.rect.min.x
        ));
    }
    settings
}

/// For a page that a repair can't make larger, since UVs are shares of its size.
fn part_blocks(sheet: &Sheet, compress: Compression) -> Option<String> {
    let block = compress.block_side();
    let page = sheet.pages.iter().find(|page| page.size() % block != UVec2::ZERO)?;
    Some(format!(
        "Level 0 is not whole blocks: {} is no multiple of {block}x{block}, so WebGPU and Direct3D 11 won't load it \
         as {compress}. A repack makes it whole.",
        sides(page.size())
    ))
}

/// Whether two frames' samples read the same block of the usual size, in any level up to this one.
fn shares_blocks(sheet: &Sheet, page: usize, max_lod: u32) -> bool {
    let rects = sheet.rects_on(page);
    let size = sheet.pages[page].size();
    let block = UVec2::splat(Compression::USUAL_BLOCK);
    (0..=max_lod).any(|lod| {
        let blocks = |rect: &TexelRect| Footprint::new(*rect, size, lod).texels().in_steps(block).scaled(block << lod);
        let blocks: Vec<_> = rects.iter().map(blocks).collect();
        let filed = RectIndex::new(&blocks);
        blocks.iter().enumerate().any(|(own, area)| filed.overlapping(*area).any(|other| other != own))
    })
}
