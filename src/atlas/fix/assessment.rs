//! What a pack or a repair came to.

use glam::UVec2;
use serde::Serialize;

use crate::atlas::engine::advice;
use crate::atlas::measure::{self, Measurement};
use crate::atlas::report::check::Report;
use crate::atlas::report::checked::Checked;
use crate::atlas::report::diagnose::{Finding, FindingKind};
use crate::atlas::sampling::footprint::Footprint;
use crate::atlas::sheet::{Format, Usage, sides};
use crate::atlas::{Compression, Map, Sheet, TexelRect};
use crate::support::{Progress, Result, Verdict, text};
use crate::texture::rect::RectIndex;

/// What a repair or a pack came to, and what an engine must be told for that to hold.
#[derive(Debug, Serialize)]
pub struct Assessment {
    /// What the check of the result comes to.
    pub verdict: Verdict,
    /// The settings that it was made for and where they came from, in a line.
    pub settings: String,
    /// LODs 0 to this were checked.
    pub max_lod: u32,
    /// The highest LOD up to `max_lod` to which no frame bleeds; null if one does at LOD 0.
    pub clean_to_lod: Option<u32>,
    /// The first LOD at which a frame bleeds, which may be past `max_lod`; null if none does up to LOD 8, or
    /// for a model up to the one after `max_lod`.
    pub first_bleeding_lod: Option<u32>,
    /// The texels in all pages of one map.
    pub area: u64,
    /// The same of what it was made from.
    pub source_area: u64,
    /// Whether rects have moved, so that UVs stored anywhere else must change.
    pub moved: bool,
    /// What an engine must be told on import for the result to hold.
    pub import_settings: Vec<String>,
    /// What the check of the result found.
    pub findings: Vec<Finding>,
    /// Every file that was taken as a map, and not as art of its own.
    pub source_maps: Vec<SourceMap>,
    /// The files in a folder of loose images that weren't packed.
    pub left_out: Vec<String>,
}

/// An input that was taken as a map of another.
#[derive(Debug, PartialEq, Serialize)]
pub struct SourceMap {
    /// Its name.
    pub file: String,
    /// What it was taken to hold.
    pub map: Map,
    /// The colour image that it belongs to.
    pub of: String,
}

impl Assessment {
    /// `checked` is a check of `sheet`, which was made from `source`.
    pub(crate) fn new(sheet: &Sheet, source: &Sheet, checked: &Checked, progress: &Progress) -> Result<Self> {
        let report = &checked.report;
        let first_bleeding_lod = first_bleeding_lod(sheet, checked, progress)?;
        Ok(Self {
            verdict: report.verdict,
            settings: report.settings.clone(),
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
    pub fn advice(&self) -> Vec<String> {
        let max_lod = self.max_lod;
        let mut advice = Vec::new();
        if let Some(lod) = self.first_bleeding_lod.filter(|lod| *lod > max_lod) {
            advice.push(format!("The first LOD that bleeds is {lod}."));
        }
        if !self.source_maps.is_empty() {
            let maps = self.source_maps.iter().map(|taken| format!("{} ({} of {})", taken.file, taken.map, taken.of));
            advice.push(format!("Taken as maps: {}.", text::list(maps)));
        }
        if self
            .findings
            .iter()
            .any(|finding| matches!(finding.kind, FindingKind::NarrowGutter | FindingKind::DirtyGutter))
        {
            advice.push(format!(
                "The gutters are too narrow for LOD {max_lod}: repack, or crop the art with a UV shrink."
            ));
        }
        if self.moved {
            advice.push("Rects have moved: the _uv.csv file has each frame's old and new UVs.".to_owned());
        }
        advice.extend_from_slice(&self.import_settings);
        advice
    }
}

/// More LODs are measured if none of those that were bleeds.
fn first_bleeding_lod(sheet: &Sheet, checked: &Checked, progress: &Progress) -> Result<Option<u32>> {
    let Checked { report, measurement, level_cache } = checked;
    if let Some(model) = &sheet.model {
        let textures = model.texture_reports(sheet, measurement, measurement.last_lod, report.threshold);
        return Ok((0..=measurement.last_lod).find(|lod| textures.iter().any(|texture| texture.seams[*lod as usize])));
    }
    let first_in = |measurement: &Measurement| {
        let bleeds =
            |lod: &u32| measurement.frames.iter().any(|frame| frame.worst_bleed(*lod).bleed > report.threshold);
        (0..=measurement.last_lod).find(bleeds)
    };
    let has_neighbours = (0..sheet.pages.len()).any(|page| sheet.rects_on(page).len() > 1);
    let mut first = first_in(measurement);
    let mut last_lod = measurement.last_tinted_lod;
    while first.is_none() && has_neighbours && last_lod < *Usage::LODS.end() {
        last_lod += 1;
        let further = measure::measure(sheet, &measurement.conditions, last_lod, level_cache, progress)?;
        first = first_in(&further);
    }
    Ok(first)
}

fn source_maps(source: &Sheet) -> Vec<SourceMap> {
    let mut maps = Vec::new();
    if source.model.is_some() {
        return maps;
    }
    // The layers of an array all have the first one's files.
    let pages = if source.pages[0].is_layer() { &source.pages[..1] } else { &source.pages[..] };
    for page in pages {
        for (map, texture) in page.maps.iter().skip(1) {
            maps.push(SourceMap { file: texture.file.clone(), map: *map, of: page.colour().file.clone() });
        }
    }
    maps
}

fn import_settings(sheet: &Sheet, source: &Sheet, report: &Report, first_bleeding_lod: Option<u32>) -> Vec<String> {
    if let Some(model) = &sheet.model {
        return model.import_advice();
    }
    let page = &sheet.pages[0];
    let sampling = report.conditions.sampling;
    let longest = sheet.pages.iter().map(|page| page.size().max_element()).max().unwrap_or(1);
    let engine = report.engine;
    let mut settings = Vec::new();
    // The limit is the one that the verdict names, even if the next LOD happens to be clean too.
    if let Some(limit) = report.clean_to_lod.filter(|_| first_bleeding_lod.is_some()) {
        settings.push(advice::limit_lod(engine, limit));
        settings.extend((limit > 0).then(|| advice::limit_anisotropy(engine, sampling.anisotropy)));
    }
    settings.push(advice::keep_size(engine, longest));
    match &page.colour().stored {
        Some(stored) if !stored.mips.is_empty() => settings.push(advice::keep_own_mips(engine)),
        None if report.clean_to_lod > Some(0) => settings.push(advice::make_mips(engine, sampling.kernel)),
        _ => {}
    }
    let is_sharing = |lod: u32| (0..sheet.pages.len()).any(|page| shares_blocks(sheet, page, lod));
    if report.conditions.compress == Compression::None && report.clean_to_lod.is_some_and(is_sharing) {
        settings.push(advice::do_not_compress(engine));
    }
    settings.extend(part_blocks(sheet, report.conditions.compress));
    if page.premultiplied {
        settings.push(advice::blend_premultiplied(engine));
    }
    if page.maps.keys().any(|map| !map.is_srgb() && !map.is_other()) {
        settings.push(advice::import_data_as_linear(engine));
    }
    if source.format == Format::Grid && sheet.pages.len() == 1 && !sheet.is_guess {
        settings.extend(how_to_cut(sheet));
    }
    settings
}

/// For a sheet that is a grid of several cells.
fn how_to_cut(sheet: &Sheet) -> Option<String> {
    let first = sheet.frames.first()?.rect;
    let second = sheet.frames.get(1)?.rect;
    let is_one_column = second.min.x == first.min.x;
    let spacing = if is_one_column { second.min.y - first.max.y } else { second.min.x - first.max.x };
    Some(format!("Cut it as a grid of {} with margin {} and spacing {spacing}.", sides(first.size()), first.min.x))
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
