//! Repairing a model: padding each of its maps, which changes no own texel and no UV.

use std::sync::Arc;

use image::{DynamicImage, RgbaImage};

use super::Model;
use super::measure::PageBorders;
use super::seams::Seams;
use crate::atlas::formats::images;
use crate::atlas::formats::names::split_extension;
use crate::atlas::islands::border::AlphaUse;
use crate::atlas::islands::padding::{Fill, Noise, PaddingJob};
use crate::atlas::sampling::levels::LevelCache;
use crate::atlas::{Map, MapImage, OutputSettings, ResolvedSettings, Sheet, StoredLevels};
use crate::support::error::invalid;
use crate::support::{Progress, Result, text};
use crate::texture::deep;
use crate::texture::mips::Recipe;
use crate::texture::texels::Texels;

/// One map of a page, padded, and how its seams then show at each LOD.
pub(super) struct Trial {
    pub texture: MapImage,
    /// Level 0, as it is displayed.
    pub shown: Arc<RgbaImage>,
    pub seams: Vec<Seams>,
}

/// What padding one map comes to.
pub(super) enum Outcome {
    NoChange,
    /// It would show more seams.
    Worse,
    Padded(Trial),
}

pub(crate) fn repair(
    source: &Sheet,
    model: &Model,
    settings: &ResolvedSettings,
    fill: Fill,
    output: &OutputSettings,
    progress: &Progress,
) -> Result<Sheet> {
    let why = source.unmeasured.first().map_or("", |unknown| &unknown.cause);
    if model.layouts.iter().all(|layout| layout.textures.is_empty()) {
        return Err(invalid!("there is no texture to pad. {}", why.trim_end_matches('.')));
    }
    if model.file.lacks_meshes {
        return Err(invalid!(
            "padding could paint over the texels of a mesh that wasn't read. {}",
            why.trim_end_matches('.')
        ));
    }
    if output.metadata.is_some() {
        return Err(invalid!("a model's islands can't be written as an atlas's metadata; leave --metadata out"));
    }
    source.ensure_wholly_read()?;
    let mut sheet = Sheet { notes: Vec::new(), ..source.clone() };
    let mut held_back = Vec::new();
    progress.begin("Padding", source.textures().count())?;
    for (page, layout) in model.layouts.iter().enumerate().filter(|(_, layout)| !layout.tiles()) {
        let conditions = &settings.conditions;
        let levels = &LevelCache::new(conditions);
        let job = PageBorders { sheet: source, layout, page, conditions, last_lod: settings.max_lod, levels, progress };
        for &map in layout.textures.keys() {
            let texture = &source.pages[page].maps[&map];
            let as_it_is = || job.seams_in(map, &job.levels_of(map)?.sampled, settings.threshold);
            // Blocks can't be kept round new texels, so a compressed image is only replaced if it has to be.
            let is_wanted = !texture.is_compressed() || as_it_is()?.iter().any(Seams::fails);
            if is_wanted {
                match job.try_padding(map, fill, settings.threshold, as_it_is)? {
                    Outcome::NoChange => {}
                    Outcome::Worse => held_back.push(texture.file.clone()),
                    Outcome::Padded(trial) => {
                        sheet.notes.extend(note_on_kind(texture, &trial.texture));
                        sheet.pages[page].maps.insert(map, trial.texture);
                    }
                }
            }
            progress.advance(1)?;
        }
    }
    if !held_back.is_empty() {
        sheet
            .notes
            .push(format!("Left as it was, since padding would show more seams: {}.", text::first_few(held_back)));
    }
    super::export::name_files(&mut sheet, model, output)?;
    Ok(sheet)
}

/// Whether a LOD that passed now fails, or more of the border bleeds in all.
fn is_worse(after: &[Seams], before: &[Seams]) -> bool {
    let total = |seams: &[Seams]| seams.iter().map(|seams| seams.bleeding).sum::<f32>();
    after.iter().zip(before).any(|(after, before)| after.fails() && !before.fails()) || total(after) > total(before)
}

fn note_on_kind(old: &MapImage, new: &MapImage) -> Option<String> {
    let reason = "since encoding it again would change its islands' own texels";
    if old.file != new.file {
        Some(format!("{} is written as a PNG, {reason}.", old.file))
    } else {
        old.is_compressed().then(|| format!("{} is written without block compression, {reason}.", old.file))
    }
}

impl PageBorders<'_> {
    pub(super) fn seams_in(&self, map: Map, levels: &[Arc<RgbaImage>], threshold: f32) -> Result<Vec<Seams>> {
        let threshold = self.usage(map).threshold(threshold);
        let borders = self.borders(map, levels, &[])?;
        let borders: Vec<_> = borders.iter().collect();
        Ok((0..=self.last_lod).map(|lod| Seams::tally(&self.layout.stacks, &borders, lod, threshold)).collect())
    }

    /// `as_it_is` gives the seams with no padding. It isn't asked if none is left.
    pub(super) fn try_padding(
        &self,
        map: Map,
        fill: Fill,
        threshold: f32,
        as_it_is: impl Fn() -> Result<Vec<Seams>>,
    ) -> Result<Outcome> {
        let Some(trial) = self.trial(map, fill, None, threshold)? else { return Ok(Outcome::NoChange) };
        if !trial.seams.iter().any(Seams::fails) {
            return Ok(Outcome::Padded(trial));
        }
        let before = as_it_is()?;
        if !is_worse(&trial.seams, &before) {
            return Ok(Outcome::Padded(trial));
        }
        // Padding brings each island's colour nearer to its neighbours, so less of it may do better.
        let narrower = match before.iter().rposition(Seams::fails) {
            Some(last_failing) => self.trial(map, fill, Some(last_failing as u32), threshold)?,
            None => None,
        };
        Ok(narrower.filter(|trial| !is_worse(&trial.seams, &before)).map_or(Outcome::Worse, Outcome::Padded))
    }

    /// With `only_for_lod`, the background is padded no further than that LOD needs. `None` if nothing would change.
    fn trial(&self, map: Map, fill: Fill, only_for_lod: Option<u32>, threshold: f32) -> Result<Option<Trial>> {
        let Some(texture) = self.padded(map, fill, only_for_lod)? else { return Ok(None) };
        let levels = self.levels.make(self.sheet, self.page, map, &texture, &self.progress.for_step())?;
        let seams = self.seams_in(map, &levels.sampled, threshold)?;
        Ok(Some(Trial { texture, shown: Arc::clone(&levels.plain[0]), seams }))
    }

    fn padded(&self, map: Map, fill: Fill, only_for_lod: Option<u32>) -> Result<Option<MapImage>> {
        let texture = &self.sheet.pages[self.page].maps[&map];
        let usage = self.usage(map);
        let layout = self.layout;
        let is_jpeg = ["jpg", "jpeg"].contains(&split_extension(&texture.file).extension.to_lowercase().as_str());
        let shown = match usage.exposure {
            Some(_) => Arc::clone(&self.levels_of(map)?.plain[0]),
            None => Arc::clone(&texture.image),
        };
        // Far from the islands, a page that is transparent stays so.
        let is_see_through = layout.stacks.iter().any(|stack| self.reading(map, stack).alpha != AlphaUse::Ignored);
        let job = PaddingJob {
            image: &shown,
            grid: self.reading(map, &layout.stacks[0]).grid,
            used: &layout.used,
            kept: &layout.under_specks,
            noise: if is_jpeg || texture.is_compressed() { Noise::LOSSY } else { Noise::LOSSLESS },
            alpha_is_data: usage.channels[3],
            stays_near: only_for_lod.is_some() || is_see_through,
            max_lod: only_for_lod.unwrap_or(self.last_lod),
        };
        let (padding, mut image) = rayon::join(|| job.plan(fill, self.progress), || RgbaImage::clone(&texture.image));
        let padding = padding?;
        let mut has_changed = padding.apply(texture.image.texels(), image.texels_mut());
        let mut padded =
            MapImage { image: Arc::new(image), stored: None, deep: Vec::new(), read_from: None, ..texture.clone() };
        if let Some(exact) = texture.deep.first() {
            let exact = deep::as_floats(exact);
            let mut copy = exact.clone().into_owned();
            has_changed |= padding.apply(deep::texels_of(&exact), copy.as_chunks_mut().0);
            padded.deep.push(Arc::new(copy.into()));
        }

        let is_basis = texture.encoding.container.as_ref().is_some_and(|header| header.is_basis);
        let name = split_extension(&texture.file);
        if (is_basis && padded.deep.is_empty()) || !images::can_write(&texture.file) {
            padded.file = format!("{}.png", name.stem);
        } else if texture.stored.is_some() {
            let mut recipe = usage.recipe(self.conditions.sampling);
            // Floats hold linear light already.
            recipe.srgb &= usage.exposure.is_none();
            remake_mips(&mut padded, texture.level_count(), recipe);
        }
        Ok((has_changed || texture.level_count() > 1).then_some(padded))
    }
}

/// Gives a DDS or KTX2 file as many levels as it had, each at its own depth.
fn remake_mips(texture: &mut MapImage, level_count: usize, recipe: Recipe) {
    let mips = if texture.deep.is_empty() {
        recipe.chain(&texture.image, level_count as u32 - 1)
    } else {
        for finer in 0..level_count - 1 {
            let coarser = recipe.halved_exactly(&deep::as_floats(&texture.deep[finer]));
            texture.deep.push(Arc::new(DynamicImage::from(coarser)));
        }
        texture.deep[1..].iter().map(|level| deep::narrowed_image(&deep::as_floats(level))).collect()
    };
    texture.stored = Some(StoredLevels { mips: mips.into_iter().map(Arc::new).collect(), block: glam::UVec2::ONE });
}
