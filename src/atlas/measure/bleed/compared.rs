//! Bleed where the levels aren't plain filtered copies of level 0: a file's own mips, and compression.
//!
//! The page is compared with one from which all that is foreign to the frame has been erased, put through
//! the same mips and encoder. Only the blocks that the erasing changes are encoded again, so a frame that
//! shares no block scores exactly 0, whatever the encoder's own error.

use glam::{IVec2, UVec2};
use image::RgbaImage;
use rayon::prelude::*;

use super::tainted::TaintedBlocks;
use super::{FilteredMap, Surroundings, own_samples};
use crate::atlas::measure::foreign::Foreign;
use crate::atlas::measure::results::CompressionDamage;
use crate::atlas::measure::ring::Ring;
use crate::atlas::measure::{MapMeasurement, PageJob};
use crate::atlas::sampling::extend::ExtendedArt;
use crate::atlas::sampling::footprint::Footprint;
use crate::atlas::sampling::isolated;
use crate::atlas::sampling::levels::Levels;
use crate::atlas::sampling::screen::{Contrast, Screen};
use crate::atlas::sampling::taps;
use crate::atlas::sampling::window::{self, Chain, Window, WindowMips};
use crate::atlas::{Compression, Conditions, Map, MapImage, TexelRect};
use crate::support::Result;
use crate::texture::Addressing;
use crate::texture::mips::Recipe;
use crate::texture::texels::{self, Texel, Texels};

/// In a file that is compressed already, a gutter may stray this far from its frame's edge and still
/// count as that edge's own extension.
const COMPRESSION_NOISE: f32 = 0.25;

/// Replaces the bleed in `measured`, and adds the compression error.
pub(in crate::atlas::measure) fn correct(
    job: &PageJob<'_>,
    map: Map,
    filtered: &FilteredMap<'_>,
    measured: &mut [MapMeasurement],
) -> Result<()> {
    let texture = &job.page().maps[&map];
    let levels = &*job.levels.get_or_make(job.sheet, job.page, map, job.progress)?;
    let stored_block = texture.stored.as_ref().map_or(UVec2::ONE, |stored| stored.block);
    let comparison = PageComparison {
        job,
        conditions: job.conditions.head_on(),
        map,
        texture,
        filtered,
        levels,
        chain: Chain { page: texture.image.size(), recipe: levels.recipe }.clamping(),
        screen: filtered.screen.without_hidden_colour(),
        block: stored_block.max(UVec2::splat(levels.compression.block_side())),
    };
    let windows = job.rects.iter().map(|rect| comparison.window(*rect, comparison.chain.recipe));
    for batch in isolated::batches(windows) {
        let rects = &job.rects[batch.clone()];
        let measured = &mut measured[batch];
        job.progress.begin("Comparing with each frame alone", rects.len())?;
        let isolate = |rect: &TexelRect| {
            job.progress.advance(1)?;
            Ok(comparison.isolate(*rect))
        };
        let mut frames: Vec<ErasedFrame> = rects.par_iter().map(isolate).collect::<Result<_>>()?;
        comparison.compress_together(&mut frames)?;
        measured.par_iter_mut().zip(frames).for_each(|(measured, frame)| comparison.score(&frame, measured));
    }
    Ok(())
}

struct PageComparison<'a> {
    job: &'a PageJob<'a>,
    conditions: Conditions,
    map: Map,
    texture: &'a MapImage,
    filtered: &'a FilteredMap<'a>,
    levels: &'a Levels,
    chain: Chain,
    screen: Screen,
    block: UVec2,
}

/// One frame, with all that is foreign to it erased.
struct ErasedFrame {
    rect: TexelRect,
    /// The page with what is foreign erased.
    erased: WindowMips<Texel>,
    /// For a file's own mips, the other ways in which they may have been made with nothing foreign in them. The first
    /// is from the frame and its extension, as they are if they were filtered frame by frame.
    alternatives: Vec<WindowMips<Texel>>,
    tainted: TaintedBlocks,
}

impl PageComparison<'_> {
    fn footprint(&self, rect: TexelRect, lod: u32) -> Footprint {
        Footprint::under(&self.conditions, rect, self.chain.page, lod)
    }

    /// The blocks of a level that a frame's samples read.
    fn blocks(&self, rect: TexelRect, lod: u32) -> TexelRect {
        self.footprint(rect, lod).texels().in_steps(self.block)
    }

    fn window(&self, rect: TexelRect, recipe: Recipe) -> Window {
        let last_lod = self.levels.clamp(self.job.last_lod);
        Chain { recipe, ..self.chain }.window(last_lod, |lod| self.blocks(rect, lod).scaled(self.block).into())
    }

    /// Whether the frame's samples are those that the comparison takes: bilinear, and not wrapping round the page.
    fn sees_all(&self, rect: TexelRect) -> bool {
        let sampling = self.job.conditions.sampling;
        let inside = self.texture.image.bounds().shrunk(1);
        let mut reaches =
            window::reaches(self.job.conditions, rect, self.chain.page).take(self.job.last_lod as usize + 1);
        let wraps = sampling.addressing == Addressing::Repeat && reaches.any(|reach| reach.within(inside) != reach);
        sampling.anisotropy == 1 && !wraps
    }

    fn isolate(&self, rect: TexelRect) -> ErasedFrame {
        let FilteredMap { levels, covered, quantity, .. } = *self.filtered;
        let image = &*levels.base;
        let recipe = self.chain.recipe;
        let window = self.window(rect, recipe);
        let around = Surroundings::new(image, quantity, rect);
        let extended = ExtendedArt::cut_from(image, rect, self.map, self.job.shows_hidden_colour()).alone_in(&window);
        let page = window.base_from(|y, columns, out| out.copy_from_slice(&image.row(y)[columns]));
        let noise = if self.texture.is_compressed() { COMPRESSION_NOISE } else { 0.0 };
        let mut erased = page.clone();
        let base = window.base_rect();
        for at in rect.ring_in(base) {
            if around.foreignness(at) > if covered.contains(at) { 0.0 } else { noise } {
                let index = base.index_of(at);
                erased[index] = extended[index];
            }
        }
        let mut alternatives = Vec::new();
        if self.texture.stored.is_some() {
            alternatives.push(window.mips(extended.clone()));
        }
        // Tools mark a file as sRGB however they filter its mips, and flat art doesn't tell which way that was.
        if self.texture.stored.is_some() && self.map.is_srgb() {
            let other = self.window(rect, Recipe { srgb: !recipe.srgb, premultiplied: false, ..recipe });
            alternatives.extend([other.mips(extended), other.mips(erased.clone())]);
        }
        let is_changed = page != erased;
        let erased = window.mips(erased);
        let mut tainted = TaintedBlocks::new(self.block);
        if is_changed {
            let page = window.mips(page);
            for lod in 0..=self.levels.clamp(self.job.last_lod) {
                tainted.add_level(self.blocks(rect, lod), page.level(lod), erased.level(lod));
            }
        }
        ErasedFrame { rect, erased, alternatives, tainted }
    }

    /// Encodes all the frames' blocks as one tall image, since an encoder is slow to start.
    fn compress_together(&self, frames: &mut [ErasedFrame]) -> Result<()> {
        let count: usize = frames.iter().map(|frame| frame.tainted.texels.len()).sum();
        if self.levels.compression != Compression::None && count > 0 {
            let mut stack = RgbaImage::new(self.block.x, count as u32 / self.block.x);
            let blocks = frames.iter().flat_map(|frame| &frame.tainted.texels);
            stack.texels_mut().iter_mut().zip(blocks).for_each(|(to, from)| *to = *from);
            let stack = self.levels.compression.round_trip(&stack, self.map.meaning(), self.job.progress)?;
            let blocks = frames.iter_mut().flat_map(|frame| &mut frame.tainted.texels);
            blocks.zip(stack.texels()).for_each(|(to, from)| *to = *from);
        }
        Ok(())
    }

    /// Of the values that a texel could have with nothing foreign in it, the nearest to its own, and how far that is.
    fn explanation(&self, frame: &ErasedFrame, lod: u32, texel: UVec2) -> (Texel, f32) {
        let plain = self.levels.plain[lod as usize].at(texel);
        let scored = |mips: &WindowMips<Texel>| (mips.at(lod, texel), self.screen.distance(plain, mips.at(lod, texel)));
        let nearer = |best: (Texel, f32), other: (Texel, f32)| if other.1 < best.1 { other } else { best };
        frame.alternatives.iter().map(scored).fold(scored(&frame.erased), nearer)
    }

    /// How far a file's own mip differs from the recipe's even where nothing foreign can be, if that can be told.
    fn mismatch(&self, frame: &ErasedFrame, lod: u32) -> Option<f32> {
        if self.texture.stored.is_none() || self.texture.is_compressed() {
            return None;
        }
        let well_inside = self.footprint(frame.rect, lod).own.shrunk(self.levels.recipe.kernel.overhang());
        Some(well_inside.texels().map(|texel| self.explanation(frame, lod, texel).1).fold(0.0, f32::max))
    }

    /// A texel of a level, against what it would be with nothing foreign.
    fn contrast(&self, frame: &ErasedFrame, lod: u32, texel: UVec2, mismatch: Option<f32>) -> Contrast {
        let plain = self.levels.plain[lod as usize].at(texel);
        let sampled = self.levels.sampled[lod as usize].at(texel);
        let is_compressing = self.levels.compression != Compression::None;
        let unchanged = self.screen.contrast(sampled, sampled);
        match (frame.tainted.at(lod, texel), mismatch) {
            (Some(_), _) if !is_compressing => self.screen.contrast(plain, self.explanation(frame, lod, texel).0),
            (Some(erased), _) => {
                let apart = frame.alternatives.first().map(|extended| extended.at(lod, texel));
                let is_kept_apart = self.levels.recipe.kernel.overhang() > 0 && apart == Some(plain);
                if is_kept_apart { unchanged } else { self.screen.contrast(sampled, erased) }
            }
            (None, Some(mismatch)) => match self.explanation(frame, lod, texel) {
                (nearest, distance) if distance > mismatch => {
                    let Contrast { real, ideal } = self.screen.contrast(plain, nearest);
                    Contrast { real, ideal: ideal.lerp(real, mismatch / distance) }
                }
                _ => unchanged,
            },
            (None, None) => unchanged,
        }
    }

    fn score(&self, frame: &ErasedFrame, measured: &mut MapMeasurement) {
        let filtered_rings = std::mem::take(&mut measured.rings);
        for asked in 0..=self.job.last_lod {
            let lod = self.levels.clamp(asked);
            let footprint = self.footprint(frame.rect, lod);
            let filtered = &filtered_rings[lod as usize];
            let mismatch = self.mismatch(frame, lod);
            let contrast = |texel: IVec2| self.contrast(frame, lod, texel.as_uvec2(), mismatch);
            let own = own_samples(&footprint, self.chain, frame.rect, lod).shrunk(self.block.max_element() - 1);
            let compared = Ring::from_stops(footprint, own, |column, row| {
                let bleed = self.screen.difference(taps::sample(column.plain, row.plain, contrast));
                Foreign::new(0.0, self.filtered.as_visible(bleed, lod, column, row))
            });
            let ring = filtered.merged_with(&compared, !self.sees_all(frame.rect));
            measured.worst[asked as usize] = ring.worst();
            measured.rings.push(ring);
            if self.levels.compression != Compression::None {
                measured.compression.push(self.damage(footprint.texels(), lod));
            }
        }
    }

    /// What the encoder does to these texels of a level.
    fn damage(&self, read: TexelRect, lod: u32) -> CompressionDamage {
        let plain = &self.levels.plain[lod as usize];
        let sampled = &self.levels.sampled[lod as usize];
        let mut damage = CompressionDamage::default();
        for y in read.rows() {
            let before = &plain.row(y)[read.columns()];
            let after = &sampled.row(y)[read.columns()];
            damage.error = damage.error.max(self.screen.greatest_distance(before, after));
            if self.map == Map::Colour {
                let added = before.iter().zip(after).map(|(before, after)| if before[3] == 0 { after[3] } else { 0 });
                damage.added_alpha = damage.added_alpha.max(texels::unit([added.fold(0, u8::max); 4]).w);
            }
        }
        damage
    }
}
