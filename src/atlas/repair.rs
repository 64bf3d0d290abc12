//! Repair in place: the remedy that moves no rect, so that meshes and projectors keep their UVs.

use clap::Args;
use image::RgbaImage;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::alone::filtered_apart;
use super::export::{self, OutputSettings};
use super::extend::{Edge, Extended};
use super::gutters::{self, Claim};
use super::levels::LevelCache;
use super::measure::{self, FrameMeasurement, Quantity};
use super::settings::Usage;
use super::sheet::Format;
use super::texels::Texels;
use super::{CheckSettings, Compression, Conditions, Frame, Map, Sheet, TexelRect, Texture, explain};
use crate::support::error::invalid;
use crate::support::parse::default_from_flags;
use crate::support::{Progress, Result};

#[derive(Args, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RepairSettings {
    #[command(flatten)]
    #[serde(flatten)]
    pub check: CheckSettings,
    #[command(flatten)]
    #[serde(flatten)]
    pub output: OutputSettings,
}

default_from_flags!(RepairSettings);

impl RepairSettings {
    /// The settings by which the repaired sheet is judged: those by which its source was.
    pub fn check_of(&self, source: &Sheet) -> CheckSettings {
        CheckSettings { usage: Usage { max_lod: Some(self.check.max_lod(source)), ..self.check.usage }, ..self.check }
    }
}

/// Dilates under transparent texels, extends edges into the gutter that no frame's rect has, and for a
/// DDS or KTX2 file filters the mips frame by frame.
pub fn repair(source: &Sheet, settings: &RepairSettings, progress: &Progress) -> Result<Sheet> {
    if source.format == Format::Loose {
        return Err(invalid!("loose images have no gutter to repair; pack them"));
    }
    let (max_lod, conditions) = (settings.check.max_lod(source), settings.check.conditions(source));
    let mut sheet =
        Sheet { notes: Vec::from_iter(export::decompression_note(source, conditions.compress)), ..source.clone() };
    sheet.usage.uv_shrink = Some(conditions.uv_shrink).filter(|texels| *texels > 0);
    sheet.usage.compress = Some(conditions.compress).filter(|format| *format != Compression::None);
    let is_renamed = export::name_files(&mut sheet, source, &settings.output)?;
    if source.format != Format::Plist || is_renamed || settings.output.metadata.is_some() {
        export::convert(&mut sheet, settings.output.format_for(source))?;
    }
    let clean = clean_frames(source, &settings.check, progress)?;
    for (index, page) in sheet.pages.iter_mut().enumerate() {
        let rects = source.rects_on(index);
        let kept = |(frame, _): (usize, _)| {
            let lod = if clean.get(frame) == Some(&true) { max_lod } else { 0 };
            Kept { rect: source.frames[frame].rect, reach: explain::reach(source, &conditions, frame, lod) }
        };
        let frames = source.frames_on(index).filter(|(_, frame)| !frame.rect.is_empty() && !clean.is_empty());
        let kept_clean: Vec<Kept> = frames.map(kept).collect();
        page.premultiplied = conditions.sampling.is_premultiplied(page);
        for (&map, texture) in &mut page.maps {
            progress.begin("Extending edges", rects.len())?;
            let mut image = (*texture.image).clone();
            let claim = |rect: &_| {
                let art = Extended::cut_from(&image, *rect, map, page.premultiplied);
                progress.advance(1).map(|()| {
                    Claim::new(art, image.dimensions().into(), max_lod, |lod| conditions.sampling.spread(lod))
                })
            };
            let claims: Vec<Claim> = rects.par_iter().map(claim).collect::<Result<_>>()?;
            gutters::paint_page(&claims, &mut image, map);
            if map == Map::Colour {
                kept_clean.iter().for_each(|kept| kept.restore(&mut image, &texture.image, page.premultiplied));
            }
            let frames: Vec<_> = claims.iter().map(|claim| (&claim.art, None)).collect();
            let recipe = conditions.sampling.recipe(map).careful(map, page.premultiplied);
            let ships_mips = settings.output.container_for(&texture.file, conditions.compress).is_some();
            let stored = ships_mips.then(|| filtered_apart(&image, &frames, recipe, max_lod, progress)).transpose()?;
            *texture = Texture { stored, ..Texture::new(&texture.file, image) };
        }
    }
    Ok(sheet)
}

/// For each frame, whether its colour is clean to the max LOD before compression. Empty if there is no tile,
/// since only a tile's edge makes a gutter visible.
fn clean_frames(sheet: &Sheet, settings: &CheckSettings, progress: &Progress) -> Result<Vec<bool>> {
    let is_tile = |frame: &Frame| {
        !frame.rect.is_empty() && Edge::of(&sheet.pages[frame.page].colour().image, frame.rect) == Edge::Tile
    };
    if !sheet.frames.iter().any(is_tile) {
        return Ok(Vec::new());
    }
    let conditions = Conditions { compress: Compression::None, ..settings.conditions(sheet) };
    let measured =
        measure::measure(sheet, &conditions, settings.max_lod(sheet), &LevelCache::new(&conditions), progress)?;
    let is_clean = |frame: &FrameMeasurement| {
        frame.map(Map::Colour).filtered_bleed.iter().all(|bleed| *bleed <= settings.threshold)
    };
    Ok(measured.frames.iter().map(|frame| is_clean(frame)).collect())
}

/// Texels that another tile's edge mustn't bleed into: all that a clean frame reads, and what any other reads
/// at LOD 0. Bleeding is a fault, and the fade that this leaves is only a note.
struct Kept {
    rect: TexelRect,
    reach: TexelRect,
}

impl Kept {
    fn restore(&self, repaired: &mut RgbaImage, source: &RgbaImage, is_premultiplied: bool) {
        let bleed = |texel, edge| Quantity::Colour { is_premultiplied }.of(texel, edge);
        for at in self.reach.texels().filter(|at| !self.rect.contains(*at)) {
            let (old, new, edge) =
                (source.at(at), repaired.at(at), source.at(at.clamp(self.rect.min, self.rect.max - 1)));
            if bleed(old, edge) == 0.0 && bleed(new, edge) > 0.0 {
                let cleared = if is_premultiplied { [0; 4] } else { [new[0], new[1], new[2], 0] };
                repaired.put_pixel(at.x, at.y, cleared.into());
            }
        }
    }
}
