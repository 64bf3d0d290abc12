//! Repair in place: the remedy that moves no rect, so that meshes and projectors keep their UVs.

use clap::Args;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::alone::filtered_apart;
use super::export::{self, OutputSettings};
use super::extend::Extended;
use super::gutters::{self, Claim};
use super::settings::Usage;
use super::sheet::Format;
use super::{CheckSettings, Compression, Sheet, Texture};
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
    for (index, page) in sheet.pages.iter_mut().enumerate() {
        let rects = source.rects_on(index);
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
            let frames: Vec<_> = claims.iter().map(|claim| (&claim.art, None)).collect();
            let recipe = conditions.sampling.recipe(map).careful(map, page.premultiplied);
            let ships_mips = settings.output.container_for(&texture.file, conditions.compress).is_some();
            let stored = ships_mips.then(|| filtered_apart(&image, &frames, recipe, max_lod, progress)).transpose()?;
            *texture = Texture { stored, ..Texture::new(&texture.file, image) };
        }
    }
    Ok(sheet)
}
