//! What mips do to a frame's alpha: the fringe of premultiplied sRGB mips, and the coverage that an alpha test loses.

use glam::UVec2;

use super::bleed::MadeLevels;
use super::{FrameMeasurement, PageJob};
use crate::atlas::Map;
use crate::atlas::sampling::art::cutoff::TestedArt;
use crate::atlas::sampling::footprint::Footprint;
use crate::support::Result;
use crate::texture::Meaning;
use crate::texture::texels::{Texel, Texels};

/// A mip can't cover a fraction of a texel, so a loss of fewer texels than this counts for none.
const FEWEST_LOST_TEXELS: f32 = 2.0;

/// The halo of a premultiplied page whose mips are filtered in linear light. Its colours were multiplied by alpha in
/// sRGB, so a mean of their light comes out brighter than its alpha allows. It is measured at the mips' own texels,
/// against mips in which the multiplying is undone first.
pub(super) fn measure_fringe(job: &PageJob<'_>, plain: &MadeLevels, frames: &mut [FrameMeasurement]) -> Result<()> {
    let base = &*plain.base;
    let recipe = job.conditions.sampling.recipe(Map::Colour);
    if !recipe.srgb || job.last_lod == 0 || base.texels().iter().all(|texel| texel[3] == u8::MAX) {
        return Ok(());
    }
    let stored = job.page().colour().stored.as_ref();
    let last_lod = stored.map_or(job.last_lod, |stored| job.last_lod.min(stored.mips.len() as u32));
    let ideal = recipe.suited_to(Meaning::Colour, true).chain(base, last_lod);
    let fringe_at = |mip: usize, texel: UVec2| {
        let plain = plain.level(mip as u32 + 1).at(texel);
        fringe(stored.map_or(plain, |stored| stored.mips[mip].at(texel)), plain, ideal[mip].at(texel))
    };
    let conditions = job.conditions.head_on();
    let halos = job.each_rect("Measuring halo", |rect| {
        let at_lod = |lod: u32| {
            let lod = lod.min(ideal.len() as u32);
            let Some(mip) = (lod as usize).checked_sub(1) else { return 0.0 };
            let footprint = Footprint::under(&conditions, rect, base.size(), lod);
            let is_centre_sampled = |texel: &UVec2| footprint.sample_nearest(*texel) == texel.as_dvec2();
            let texels = footprint.texels().texels().filter(is_centre_sampled);
            f32::from(texels.map(|texel| fringe_at(mip, texel)).max().unwrap_or(0)) / 255.0
        };
        (0..=job.last_lod).map(at_lod).collect::<Vec<f32>>()
    })?;
    for (frame, halo) in frames.iter_mut().zip(halos) {
        frame.halo = halo;
    }
    Ok(())
}

/// How much brighter a texel is than `ideal`, in the channels in which it is nearer to what a `plain` mean gives.
/// A file's own mips may differ from both for reasons of their own, such as a sharper kernel.
fn fringe(found: Texel, plain: Texel, ideal: Texel) -> u8 {
    /// The rounding that two chains of 8-bit mips pile up.
    const ROUNDING: u8 = 2;
    let in_channel = |channel: usize| {
        let [found, plain, ideal] = [found, plain, ideal].map(|texel| texel[channel]);
        let is_plain_mean = found.abs_diff(plain) <= ROUNDING && found.abs_diff(plain) < found.abs_diff(ideal);
        if is_plain_mean { found.saturating_sub(ideal) } else { 0 }
    };
    let is_same_coverage = found[3].abs_diff(ideal[3]) <= ROUNDING;
    if is_same_coverage { (0..3).map(in_channel).max().unwrap_or(0) } else { 0 }
}

/// The share of what passes the alpha test in level 0 that each mip loses.
pub(super) fn measure_lost_coverage(job: &PageJob<'_>, frames: &mut [FrameMeasurement]) -> Result<()> {
    let Some(cutoff) = job.conditions.sampling.alpha_test else { return Ok(()) };
    let levels = job.levels.get_or_make(job.sheet, job.page, Map::Colour, job.progress)?;
    let is_made_by_engine = job.page().colour().stored.is_none();
    let losses = job.each_rect("Measuring coverage", |rect| {
        let at_lod = |lod: u32| {
            let lod = levels.clamp(lod);
            let art = TestedArt::new(&levels.plain[0], rect, lod, cutoff);
            let lost = art.wanted - art.passing(&levels.sampled[lod as usize], is_made_by_engine) as f32;
            if lod == 0 || lost < FEWEST_LOST_TEXELS { 0.0 } else { lost / art.wanted }
        };
        (0..=job.last_lod).map(at_lod).collect::<Vec<f32>>()
    })?;
    for (frame, lost) in frames.iter_mut().zip(losses) {
        frame.lost_coverage = lost;
    }
    Ok(())
}
