//! A texture's levels as a GPU holds them: made or the file's own, and compressed if asked.

use std::sync::{Arc, Mutex, PoisonError};

use glam::UVec2;
use image::RgbaImage;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use strum::VariantArray;

use super::footprint::Footprint;
#[cfg(feature = "gpu")]
use super::screen::{Screen, Weighting};
use super::settings::Sampling;
use crate::atlas::{Compression, Conditions, Map, MapImage, Page, Sheet, TexelRect, Usage};
use crate::support::{Progress, Result};
use crate::texture::compression::decode;
use crate::texture::mips::{Kernel, Recipe};
#[cfg(feature = "gpu")]
use crate::texture::texels;
use crate::texture::texels::Texels;

/// Recipes are tried against a page's own mips in up to this many frames, on this much of each's level 1.
const TRIAL_FRAMES: usize = 8;
const TRIAL_SIDE: u32 = 32;

/// The mip levels of one map of one page, as the engine's GPU holds them.
pub struct Levels {
    /// From level 0, after the engine's import and before [`Self::compression`].
    pub(crate) plain: Vec<Arc<RgbaImage>>,
    /// From level 0, as sampled.
    pub(crate) sampled: Vec<Arc<RgbaImage>>,
    /// What the encoder made of each level, kept for the export. Empty with no compression.
    pub(crate) blocks: Vec<Vec<u8>>,
    /// None for a file that is compressed already.
    pub(crate) compression: Compression,
    /// How the mips were made; for a file's own, the recipe that comes nearest.
    pub(crate) recipe: Recipe,
}

/// One sheet's levels under one set of conditions, each made when it is first asked for.
pub(crate) struct LevelCache {
    compress: Compression,
    sampling: Sampling,
    made: Mutex<FxHashMap<(usize, Map), Arc<Levels>>>,
}

impl LevelCache {
    pub(crate) fn new(conditions: &Conditions) -> Self {
        Self { compress: conditions.compress, sampling: conditions.sampling, made: Mutex::default() }
    }

    pub(crate) fn holds_for(&self, conditions: &Conditions) -> bool {
        self.compress == conditions.compress
            && self.sampling.on_import == conditions.sampling.on_import
            && self.sampling.alpha == conditions.sampling.alpha
            && self.sampling.overrides == conditions.sampling.overrides
            && self.sampling.recipe(Map::Colour) == conditions.sampling.recipe(Map::Colour)
    }

    /// Makes the levels of every page now, if they are compressed, so that two users don't each encode them.
    pub(crate) fn compress_all(&self, sheet: &Sheet, progress: &Progress) -> Result<()> {
        if self.compress == Compression::None {
            return Ok(());
        }
        sheet.pages.par_iter().enumerate().try_for_each(|(index, page)| {
            page.maps.keys().try_for_each(|map| self.get_or_make(sheet, index, *map, progress).map(drop))
        })
    }

    pub(crate) fn get_or_make(&self, sheet: &Sheet, page: usize, map: Map, progress: &Progress) -> Result<Arc<Levels>> {
        let made = || self.made.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(levels) = made().get(&(page, map)) {
            return Ok(Arc::clone(levels));
        }
        let levels = Arc::new(self.make(sheet, page, map, &sheet.pages[page].maps[&map], progress)?);
        made().insert((page, map), Arc::clone(&levels));
        Ok(levels)
    }

    /// They aren't kept. `texture` is that map of the page, or for a model one that is tried in its place.
    pub(crate) fn make(
        &self,
        sheet: &Sheet,
        page: usize,
        map: Map,
        texture: &MapImage,
        progress: &Progress,
    ) -> Result<Levels> {
        let sampling = self.sampling.for_page(&sheet.pages[page]);
        let asked = sampling.recipe(map);
        let mut recipe = asked;
        let plain: Vec<Arc<RgbaImage>> = match &texture.stored {
            _ if let Some(usage) = sheet.texture_use(page, map) => {
                recipe = usage.recipe(self.sampling);
                usage.levels(texture, self.sampling)
            }
            Some(stored) => {
                let is_premultiplied = sampling.is_premultiplied(&sheet.pages[page]);
                recipe = nearest_recipe(texture, map, asked, is_premultiplied, &sheet.rects_on(page)).unwrap_or(asked);
                let mips = stored.mips.iter().take(*Usage::LODS.end() as usize);
                std::iter::once(&texture.image).chain(mips).cloned().collect()
            }
            None => with_mips(imported(&sheet.pages[page], map, sampling), asked),
        };
        let compression =
            if texture.is_compressed() { Compression::None } else { self.compress.suited_to(map.meaning()) };
        if compression == Compression::None {
            return Ok(Levels { sampled: plain.clone(), plain, blocks: Vec::new(), compression, recipe });
        }
        let compress = |level: &Arc<RgbaImage>| {
            let blocks = compression.encode(level, map.meaning(), progress)?;
            Ok((Arc::new(decode(&blocks, level.size(), compression.format_names().dds)?), blocks))
        };
        let compressed: Vec<_> = plain.par_iter().map(compress).collect::<Result<_>>()?;
        let (sampled, blocks) = compressed.into_iter().unzip();
        Ok(Levels { plain, sampled, blocks, compression, recipe })
    }
}

impl Levels {
    /// The levels of the premultiplied art, against which a halo shows. In an sRGB texture, it is the light that is
    /// multiplied by alpha.
    #[cfg(feature = "gpu")]
    pub(crate) fn premultiplied(&self, is_stored: bool, srgb: bool) -> Vec<Arc<RgbaImage>> {
        let screen = Screen::new(srgb, Weighting::BeforeFiltering);
        let premultiply = |level: &Arc<RgbaImage>| {
            let mut level = RgbaImage::clone(level);
            for texel in level.texels_mut() {
                let light = screen.light(*texel);
                *texel = texels::rounded(if srgb { texels::encoded(light) } else { light });
            }
            Arc::new(level)
        };
        // Against anything but themselves, these levels would show their own error as a halo.
        if is_stored || self.compression != Compression::None {
            return self.sampled.iter().map(premultiply).collect();
        }
        with_mips(premultiply(&self.plain[0]), self.recipe)
    }

    /// A sampler stops at the last level that there is.
    pub(crate) fn clamp(&self, lod: u32) -> u32 {
        lod.min(self.sampled.len() as u32 - 1)
    }
}

/// Level 0 of one of a page's maps, as the engine holds it.
pub(crate) fn imported(page: &Page, map: Map, sampling: Sampling) -> Arc<RgbaImage> {
    let image = &page.maps[&map].image;
    if map == Map::Colour { sampling.for_page(page).on_import.applied_to(image) } else { Arc::clone(image) }
}

/// An image and its mips, as far as they can be measured.
pub(crate) fn with_mips(base: Arc<RgbaImage>, recipe: Recipe) -> Vec<Arc<RgbaImage>> {
    let mips = recipe.chain(&base, *Usage::LODS.end());
    std::iter::once(base).chain(mips.into_iter().map(Arc::new)).collect()
}

/// The recipe whose level 1 is nearest to the file's own. Only texels well inside a frame count, since those
/// round it may have been filtered apart from their neighbours.
fn nearest_recipe(
    texture: &MapImage,
    map: Map,
    asked: Recipe,
    is_premultiplied: bool,
    rects: &[TexelRect],
) -> Option<Recipe> {
    let own = texture.stored.as_ref()?.mips.first()?;
    let margin = Kernel::Lanczos.overhang().div_ceil(2);
    let inside = rects.iter().map(|rect| Footprint::new(*rect, texture.image.size(), 1).own);
    let inside: Vec<_> = inside.filter(|inside| !inside.shrunk(margin).is_empty()).collect();
    let trial = |inside: &TexelRect| {
        let part = TexelRect::sized(inside.min, inside.size().min(UVec2::splat(TRIAL_SIDE)));
        (texture.image.cropped(part.scaled(UVec2::splat(2))), own.cropped(part.shrunk(margin)))
    };
    let trials: Vec<_> = inside.iter().step_by(inside.len().div_ceil(TRIAL_FRAMES).max(1)).map(trial).collect();
    let others = Kernel::VARIANTS.iter().flat_map(|&kernel| [false, true].map(|srgb| Recipe { kernel, srgb, ..asked }));
    let with_care = |plain: Recipe| {
        let careful = plain.suited_to(map.meaning(), is_premultiplied);
        std::iter::once(careful).chain((careful != plain).then_some(plain))
    };
    let recipes = std::iter::once(asked).chain(others).flat_map(with_care);
    recipes.min_by_key(|recipe| {
        let error = |(fine, own): &(RgbaImage, RgbaImage)| -> u32 {
            let made = recipe.halved(fine).cropped(TexelRect::sized(UVec2::splat(margin), own.size()));
            made.iter().zip(own.iter()).map(|(made, own)| u32::from(made.abs_diff(*own))).sum()
        };
        // Another kernel than the engine's has to be twice as near.
        let handicap = if recipe.kernel == asked.kernel { 1 } else { 2 };
        trials.iter().map(error).sum::<u32>() * handicap
    })
}
