//! A frame's mips as they would be with no neighbours.

use std::ops::Range;
use std::sync::Arc;

use glam::UVec2;
use image::RgbaImage;
use rayon::prelude::*;

use super::cutoff::TestedArt;
use super::extend::ExtendedArt;
use crate::atlas::sampling::footprint::Footprint;
use crate::atlas::sampling::window::{Chain, Window, WindowMips};
use crate::atlas::sheet::StoredLevels;
use crate::atlas::{Map, MapImage, Page, Sampling, TexelRect};
use crate::support::{Progress, Result};
use crate::texture::mips::{self, Recipe};
use crate::texture::texels::{Texel, Texels};
use crate::texture::{Meaning, deep};

/// Runs of frames whose mips can be held at once, given the window of each.
pub(crate) fn batches(windows: impl Iterator<Item = Window>) -> Vec<Range<usize>> {
    const TEXELS_PER_BATCH: usize = 1 << 23;
    let mut batches: Vec<Range<usize>> = Vec::new();
    let mut held = 0;
    for (index, window) in windows.enumerate() {
        match batches.last_mut() {
            Some(batch) if held < TEXELS_PER_BATCH => batch.end += 1,
            _ => {
                batches.push(index..index + 1);
                held = 0;
            }
        }
        held += window.base().texel_count();
    }
    batches
}

/// A frame whose mips are filtered apart from its neighbours'.
pub(crate) struct IsolatedFrame<'a> {
    pub art: &'a ExtendedArt,
    /// The cell that a pack gave it.
    pub cell: Option<TexelRect>,
}

impl IsolatedFrame<'_> {
    /// The texels of a level that its samples read, and those of its cell.
    fn claimed_texels(&self, page: UVec2, lod: u32) -> TexelRect {
        let read = Footprint::new(self.art.rect, page, lod).texels();
        match self.cell.map(|cell| Footprint::new(cell, page, lod).own) {
            Some(in_cell) if !in_cell.is_empty() => in_cell.union(read),
            _ => read,
        }
    }

    fn window(&self, page: UVec2, recipe: Recipe, last_lod: u32) -> Window {
        Chain { page, recipe }.clamping().window(last_lod, |lod| self.claimed_texels(page, lod).into())
    }
}

/// How the mips that are shipped with one map of a page are made.
pub(crate) struct ShippedMips {
    recipe: Recipe,
    /// The last level in which frames are kept apart.
    max_lod: u32,
    /// The alpha test under which each frame keeps its coverage.
    alpha_test: Option<f32>,
    is_premultiplied: bool,
}

impl ShippedMips {
    /// For a page of the same kind as `like`.
    pub(crate) fn new(sampling: Sampling, max_lod: u32, like: &Page, map: Map, is_premultiplied: bool) -> Self {
        let meaning = if like.holds_data && map == Map::Colour { Meaning::Data } else { map.meaning() };
        Self {
            recipe: sampling.for_page(like).recipe(map).suited_to(meaning, is_premultiplied),
            max_lod,
            alpha_test: sampling.alpha_test.filter(|_| meaning == Meaning::Colour),
            is_premultiplied,
        }
    }

    /// Each level is scaled after the next is made from it, or the gains would mount up.
    fn keep_coverage(&self, base: &RgbaImage, levels: &mut [RgbaImage], rects: &[TexelRect]) {
        let Some(cutoff) = self.alpha_test else { return };
        levels.par_iter_mut().enumerate().for_each(|(index, level)| {
            for rect in rects {
                TestedArt::new(base, *rect, index as u32 + 1, cutoff).keep_coverage(level, self.is_premultiplied);
            }
        });
    }
}

/// Gives a page the mips that are shipped with it, at its own depth. `rects` are those of all its frames, and
/// `frames` those that are [filtered apart](filtered_apart).
pub(crate) fn give_mips(
    texture: &mut MapImage,
    rects: &[TexelRect],
    frames: &[IsolatedFrame<'_>],
    shipped: &ShippedMips,
    progress: &Progress,
) -> Result<()> {
    let recipe = shipped.recipe;
    let mut levels = filtered_apart(&texture.image, frames, recipe, shipped.max_lod, progress)?;
    shipped.keep_coverage(&texture.image, &mut levels, rects);
    let stored = StoredLevels { mips: levels.into_iter().map(Arc::new).collect(), block: UVec2::ONE };
    texture.deep.truncate(1);
    if let Some(base) = texture.deep.first().cloned() {
        // Float normals may be signed, and then aren't what renormalising takes them for.
        let exact_recipe = Recipe { renormalised: recipe.renormalised && !texture.encoding.depth.is_float(), ..recipe };
        let mut exact = deep::as_floats(&base).into_owned();
        for (apart, together) in stored.mips.iter().zip(recipe.chain(&texture.image, u32::MAX)) {
            exact = exact_recipe.halved_exactly(&exact);
            // Where filtering apart made no difference, the exact value holds.
            let level = deep::deepened(apart, |at, texel| {
                if texel == together.at(at) { deep::at(&exact, at) } else { deep::widened(texel) }
            });
            texture.deep.push(Arc::new(level.into()));
        }
    }
    texture.stored = Some(stored);
    Ok(())
}

/// A page's whole chain, in which each frame's texels up to `max_lod` are filtered from that frame alone.
/// They are those that its samples read, and those of its cell if it has one. A texel that two frames claim
/// stays a blend of both.
fn filtered_apart(
    page: &RgbaImage,
    frames: &[IsolatedFrame<'_>],
    recipe: Recipe,
    max_lod: u32,
    progress: &Progress,
) -> Result<Vec<RgbaImage>> {
    let size = page.size();
    let mut levels = recipe.chain(page, u32::MAX);
    let last_lod = max_lod.min(mips::last_level(size));
    let claims_at = |(lod, level): (u32, &RgbaImage)| {
        let mut claims = vec![0_u8; level.texels().len()];
        for texel in frames.iter().flat_map(|frame| frame.claimed_texels(size, lod).texels()) {
            let count = &mut claims[(texel.y * level.width() + texel.x) as usize];
            *count = count.saturating_add(1);
        }
        claims
    };
    let claims: Vec<Vec<u8>> = (1..=last_lod).zip(&levels).map(claims_at).collect();
    progress.begin("Filtering frames apart", frames.len())?;
    for batch in batches(frames.iter().map(|frame| frame.window(size, recipe, last_lod))) {
        let batch = &frames[batch];
        let isolate = |frame: &IsolatedFrame<'_>| {
            progress.advance(1)?;
            let window = frame.window(size, recipe, last_lod);
            Ok(window.mips(frame.art.alone_in(&window)))
        };
        let isolated: Vec<WindowMips<Texel>> = batch.par_iter().map(isolate).collect::<Result<_>>()?;
        for (frame, own_mips) in batch.iter().zip(isolated) {
            for ((lod, level), claims) in (1..).zip(&mut levels).zip(&claims) {
                for texel in frame.claimed_texels(size, lod).texels() {
                    let index = (texel.y * level.width() + texel.x) as usize;
                    if claims[index] == 1 {
                        level.texels_mut()[index] = own_mips.at(lod, texel);
                    }
                }
            }
        }
    }
    Ok(levels)
}
