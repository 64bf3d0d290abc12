//! A frame's mips as they would be with no neighbours.

use std::sync::Arc;

use glam::UVec2;
use image::RgbaImage;
use rayon::prelude::*;

use super::extend::ExtendedArt;
use super::footprint::Footprint;
use crate::atlas::sheet::StoredLevels;
use crate::atlas::{MapImage, TexelRect};
use crate::support::{Progress, Result};
use crate::texture::mips::{self, Kernel, Recipe};
use crate::texture::texels::{Texel, Texels};
use crate::texture::{Addressing, deep};

/// How many frames' mips are held at once.
pub(crate) const FRAMES_PER_BATCH: usize = 256;

/// The mips of part of a page, addressed as the page's own are.
pub(crate) struct WindowMips {
    corner: UVec2,
    levels: Vec<RgbaImage>,
}

impl WindowMips {
    /// The part of a page that `area` is filtered from up to this LOD, in whole blocks of the last level.
    pub(crate) fn window(area: TexelRect, page: UVec2, lod: u32, block: UVec2, kernel: Kernel) -> TexelRect {
        let in_whole = |rect: TexelRect, step: UVec2| rect.in_steps(step).scaled(step);
        let blocks = in_whole(Footprint::reach(area, page, lod), block << lod);
        in_whole(blocks.grown(kernel.spread(lod)), UVec2::splat(1 << lod)).within(TexelRect::sized(UVec2::ZERO, page))
    }

    /// `base` is the image of a [`Self::window`] for `last_lod`.
    pub(crate) fn new(base: RgbaImage, window: TexelRect, recipe: Recipe, last_lod: u32) -> Self {
        let mips = Recipe { addressing: Addressing::Clamp, ..recipe }.chain(&base, last_lod);
        Self { corner: window.min, levels: std::iter::once(base).chain(mips).collect() }
    }

    /// Past the window's edge, the edge's texel.
    pub(crate) fn at(&self, lod: u32, texel: UVec2) -> Texel {
        let level = &self.levels[(lod as usize).min(self.levels.len() - 1)];
        level.at(texel.saturating_sub(self.corner >> lod).min(level.size() - 1))
    }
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

    fn mips(&self, page: UVec2, recipe: Recipe, last_lod: u32) -> WindowMips {
        let area = self.cell.unwrap_or(self.art.rect);
        let window = WindowMips::window(area, page, last_lod, UVec2::ONE, recipe.kernel);
        WindowMips::new(self.art.image(window), window, recipe, last_lod)
    }
}

/// Gives a page the mips that are shipped with it, as [`filtered_apart`] makes them, at its own depth.
pub(crate) fn give_mips(
    texture: &mut MapImage,
    frames: &[IsolatedFrame<'_>],
    recipe: Recipe,
    max_lod: u32,
    progress: &Progress,
) -> Result<()> {
    let stored = filtered_apart(&texture.image, frames, recipe, max_lod, progress)?;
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
) -> Result<StoredLevels> {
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
    for batch in frames.chunks(FRAMES_PER_BATCH) {
        let isolate = |frame: &IsolatedFrame<'_>| {
            progress.advance(1)?;
            Ok(frame.mips(size, recipe, last_lod))
        };
        let isolated: Vec<WindowMips> = batch.par_iter().map(isolate).collect::<Result<_>>()?;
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
    Ok(StoredLevels { mips: levels.into_iter().map(Arc::new).collect(), block: UVec2::ONE })
}
