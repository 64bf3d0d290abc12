//! Bleed where the levels aren't plain filtered copies of level 0: a file's own mips, and compression.
//!
//! The page is compared with one from which all that is foreign to the frame has been erased, put through
//! the same mips and encoder. Only the blocks that the erasing changes are encoded again, so a frame that
//! shares no block scores exactly 0, whatever the encoder's own error.

use glam::{UVec2, Vec4};
use image::RgbaImage;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::bleed::Surroundings;
use super::foreign::Foreign;
use super::results::CompressionDamage;
use super::ring::Ring;
use super::{MapMeasurement, PageJob};
use crate::atlas::sampling::extend::ExtendedArt;
use crate::atlas::sampling::footprint::Footprint;
use crate::atlas::sampling::isolated::{FRAMES_PER_BATCH, WindowMips};
use crate::atlas::sampling::levels::Levels;
use crate::atlas::{Compression, Conditions, Map, MapImage, TexelRect};
use crate::support::Result;
use crate::texture::Addressing;
use crate::texture::texels::{self, Texel, Texels};

/// In a file that is compressed already, a gutter may stray this far from its frame's edge and still
/// count as that edge's own extension.
const COMPRESSION_NOISE: f32 = 0.25;

/// Replaces the bleed in `measured`, and adds the compression error.
pub(crate) fn correct(
    job: &PageJob<'_>,
    map: Map,
    around: &Surroundings<'_>,
    measured: &mut [MapMeasurement],
) -> Result<()> {
    let texture = &job.sheet.pages[job.page].maps[&map];
    let levels = &*job.levels.get_or_make(job.sheet, job.page, map, job.progress)?;
    let stored_block = texture.stored.as_ref().map_or(UVec2::ONE, |stored| stored.block);
    let comparison = PageComparison {
        job,
        conditions: job.conditions.clamping(),
        map,
        texture,
        around,
        levels,
        block: stored_block.max(UVec2::splat(levels.compression.block_side())),
    };
    for (rects, measured) in job.rects.chunks(FRAMES_PER_BATCH).zip(measured.chunks_mut(FRAMES_PER_BATCH)) {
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
    around: &'a Surroundings<'a>,
    levels: &'a Levels,
    block: UVec2,
}

/// One frame, with all that is foreign to it erased.
struct ErasedFrame {
    rect: TexelRect,
    /// The page with what is foreign erased.
    erased: WindowMips,
    /// For a file's own mips, which may have been filtered frame by frame: the frame and its extension.
    extended: Option<WindowMips>,
    /// For each LOD and block that something foreign reaches, where its texels start in `texels`.
    tainted: FxHashMap<(u32, UVec2), usize>,
    /// Those blocks without what is foreign.
    texels: Vec<Texel>,
}

impl PageComparison<'_> {
    fn footprint(&self, rect: TexelRect, lod: u32) -> Footprint {
        Footprint::under(&self.conditions, rect, self.texture.image.size(), lod)
    }

    /// Whether the frame's samples are those that the comparison takes: bilinear, and not wrapping round the page.
    fn sees_all(&self, rect: TexelRect) -> bool {
        let sampling = self.job.conditions.sampling;
        let page = self.texture.image.bounds();
        let reach =
            Footprint::reach(rect, page.max, self.job.last_lod).grown(sampling.kernel.spread(self.job.last_lod));
        let wraps = sampling.addressing == Addressing::Repeat && reach.within(page.shrunk(1)) != reach;
        sampling.anisotropy == 1 && !wraps
    }

    fn isolate(&self, rect: TexelRect) -> ErasedFrame {
        let image = self.around.image;
        let recipe = self.levels.recipe;
        let last_lod = self.levels.clamp(self.job.last_lod);
        let window = WindowMips::window(rect, image.size(), last_lod, self.block, recipe.kernel);
        let extended = ExtendedArt::cut_from(image, rect, self.map, self.job.is_premultiplied()).image(window);
        let page = image.cropped(window);
        let noise = if self.texture.is_compressed() { COMPRESSION_NOISE } else { 0.0 };
        let mut erased = page.clone();
        for ((texel, own), at) in erased.texels_mut().iter_mut().zip(extended.texels()).zip(window.texels()) {
            let foreign = self.around.value(rect, at);
            if foreign.bleed() > noise * (1.0 - foreign.reach()) {
                *texel = *own;
            }
        }
        let mips = |base: RgbaImage| WindowMips::new(base, window, recipe, last_lod);
        let is_changed = page.as_raw() != erased.as_raw();
        let mut frame = ErasedFrame {
            rect,
            erased: mips(erased),
            extended: self.texture.stored.is_some().then(|| mips(extended)),
            tainted: FxHashMap::default(),
            texels: Vec::new(),
        };
        if is_changed {
            self.find_tainted_blocks(&mut frame, &mips(page), last_lod);
        }
        frame
    }

    /// Notes each block that the frame reads and that erasing has changed from `page`.
    fn find_tainted_blocks(&self, frame: &mut ErasedFrame, page: &WindowMips, last_lod: u32) {
        for lod in 0..=last_lod {
            for block in self.footprint(frame.rect, lod).texels().in_steps(self.block).texels() {
                let in_block = || TexelRect::sized(block * self.block, self.block).texels();
                if in_block().any(|texel| page.at(lod, texel) != frame.erased.at(lod, texel)) {
                    frame.tainted.insert((lod, block), frame.texels.len());
                    frame.texels.extend(in_block().map(|texel| frame.erased.at(lod, texel)));
                }
            }
        }
    }

    /// Encodes all the frames' blocks as one tall image, since an encoder is slow to start.
    fn compress_together(&self, frames: &mut [ErasedFrame]) -> Result<()> {
        let count: usize = frames.iter().map(|frame| frame.texels.len()).sum();
        if self.levels.compression != Compression::None && count > 0 {
            let mut stack = RgbaImage::new(self.block.x, count as u32 / self.block.x);
            let blocks = frames.iter().flat_map(|frame| &frame.texels);
            stack.texels_mut().iter_mut().zip(blocks).for_each(|(to, from)| *to = *from);
            let stack = self.levels.compression.round_trip(&stack, self.map.meaning(), self.job.progress)?;
            let blocks = frames.iter_mut().flat_map(|frame| &mut frame.texels);
            blocks.zip(stack.texels()).for_each(|(to, from)| *to = *from);
        }
        Ok(())
    }

    /// The largest difference in a channel, as it shows on screen.
    fn distance(&self, a: Texel, b: Texel) -> f32 {
        let shown = |texel: Texel| {
            let stored = texels::unit(texel);
            let is_srgb = self.conditions.sampling.recipe(self.map).srgb;
            let value: Vec4 = if is_srgb { stored.map(texels::srgb_to_linear).with_w(stored.w) } else { stored };
            if self.map == Map::Colour && !self.job.is_premultiplied() { texels::premultiplied(value) } else { value }
        };
        if a == b { 0.0 } else { (shown(a) - shown(b)).abs().max_element() }
    }

    fn score(&self, frame: &ErasedFrame, measured: &mut MapMeasurement) {
        let is_compressing = self.levels.compression != Compression::None;
        for asked in 0..=self.job.last_lod {
            let lod = self.levels.clamp(asked);
            let footprint = self.footprint(frame.rect, lod);
            let filtered = &measured.rings[lod as usize];
            let plain = &self.levels.plain[lod as usize];
            let sampled = &self.levels.sampled[lod as usize];
            let unexplained = |texel: UVec2| {
                let isolated = std::iter::once(&frame.erased).chain(&frame.extended);
                isolated.map(|mips| self.distance(plain.at(texel), mips.at(lod, texel))).fold(1.0, f32::min)
            };
            // A file's own mips differ from the recipe's by this much even where nothing foreign can be.
            let mismatch = if frame.extended.is_some() && !self.texture.is_compressed() {
                let well_inside = footprint.own.shrunk(self.levels.recipe.kernel.overhang());
                well_inside.texels().map(unexplained).fold(0.0, f32::max)
            } else {
                1.0
            };
            let value = |texel: UVec2| {
                let within = texel % self.block;
                let bleed = match frame.tainted.get(&(lod, texel / self.block)) {
                    Some(_) if !is_compressing => unexplained(texel),
                    Some(start) => {
                        let apart = frame.extended.as_ref().map(|extended| extended.at(lod, texel));
                        let erased = frame.texels[start + (within.y * self.block.x + within.x) as usize];
                        let is_kept_apart = self.levels.recipe.kernel.overhang() > 0 && apart == Some(plain.at(texel));
                        if is_kept_apart { 0.0 } else { self.distance(sampled.at(texel), erased) }
                    }
                    None if mismatch < 1.0 => (unexplained(texel) - mismatch).max(0.0),
                    None => 0.0,
                };
                Foreign::new(filtered.texel(texel + filtered.footprint.shift).reach(), bleed)
            };
            let sampling = self.job.conditions.sampling;
            let overhang = self.levels.recipe.kernel.overhang().max(sampling.kernel.overhang());
            let intrusion = self.block.max_element() - 1 + overhang + sampling.anisotropy / 2;
            let compared = Ring::from_fn(footprint, intrusion, value);
            let ring = if self.sees_all(frame.rect) { compared } else { with_filtered(&compared, filtered, intrusion) };
            measured.worst[asked as usize] = ring.worst();
            measured.rings[asked as usize] = ring;
            if is_compressing {
                measured.compression.push(self.damage(footprint.texels(), lod));
            }
        }
    }

    /// What the encoder does to these texels of a level.
    fn damage(&self, read: TexelRect, lod: u32) -> CompressionDamage {
        let plain = &self.levels.plain[lod as usize];
        let sampled = &self.levels.sampled[lod as usize];
        let mut damage = CompressionDamage::default();
        for texel in read.texels() {
            let before = plain.at(texel);
            let after = sampled.at(texel);
            damage.error = damage.error.max(self.distance(before, after));
            if self.map == Map::Colour && before[3] == 0 {
                damage.added_alpha = damage.added_alpha.max(texels::unit(after).w);
            }
        }
        damage
    }
}

/// The greater of the two at each texel. Only `filtered` has what anisotropy and wrapping bring in.
fn with_filtered(compared: &Ring, filtered: &Ring, intrusion: u32) -> Ring {
    Ring::from_fn(filtered.footprint, intrusion, |texel| {
        let in_level = filtered.footprint.in_level(texel);
        let compared = if compared.outer.contains(in_level) { compared.texel(in_level) } else { Foreign::ZERO };
        filtered.texel(texel).max(compared)
    })
}
