//! Sharing a page's free texels out among the frames that reach them.

use std::ops::Range;

use glam::UVec2;
use image::RgbaImage;

use super::extend::ExtendedArt;
use crate::atlas::sampling::window;
use crate::atlas::{Conditions, Filter, Sampling, TexelRect};
use crate::texture::texels::{self, Texel, Texels};

/// A frame with what it reaches. A texel that several frames reach goes to the one that reaches it at the
/// finest LOD, which keeps as many levels clean as the gutter allows. Of equals, the last has it.
pub(crate) struct Claim {
    pub art: ExtendedArt,
    /// Its rect, and then its reach at each LOD.
    shells: Vec<TexelRect>,
}

impl Claim {
    pub(crate) fn new(art: ExtendedArt, page: UVec2, max_lod: u32, sampling: Sampling) -> Self {
        // Even a sampler that reads nothing outside a frame needs slack for UVs that are rounded.
        let sampling = Sampling { filter: Filter::Trilinear, clamp_frames: false, ..sampling };
        let reaches = window::reaches(&Conditions { sampling, ..Conditions::default() }, art.rect, page)
            .take(max_lod as usize + 1);
        let shells = std::iter::once(art.rect).chain(reaches).collect();
        Self { art, shells }
    }

    pub(crate) fn reach(&self) -> TexelRect {
        self.shells[self.shells.len() - 1]
    }
}

/// Each texel that a frame reaches becomes `merge(old, new)`.
pub(crate) fn paint_page(claims: &[Claim], page: &mut RgbaImage, merge: impl Fn(u32, u32) -> u32 + Copy + Sync) {
    let size = page.size();
    texels::in_bands(page.texels_mut(), size, |band, texels| paint(claims.iter(), band, texels, merge));
}

/// `texels` are those of `window`. Each is written at most once, as `merge(old, new)`. All the claims go to
/// the same LOD.
#[inline(always)]
pub(crate) fn paint<'a>(
    claims: impl DoubleEndedIterator<Item = &'a Claim>,
    window: TexelRect,
    texels: &mut [Texel],
    merge: impl Fn(u32, u32) -> u32 + Copy,
) {
    let near: Vec<&Claim> = claims.rev().filter(|claim| claim.reach().overlaps(window)).collect();
    let width = window.size().x as usize;
    let height = window.size().y as usize;
    // A bit for each texel that is still free, in strips 64 texels wide.
    let mut free = vec![u64::MAX; width.div_ceil(64) * height];
    for shell in 0..near.first().map_or(0, |claim| claim.shells.len()) {
        for claim in &near {
            let area = claim.shells[shell].within(window);
            let min = (area.min - window.min).as_usizevec2();
            let max = (area.max - window.min).as_usizevec2();
            for strip in min.x / 64..max.x.div_ceil(64) {
                let left = strip * 64;
                let wanted = low_bits(max.x - left) & !low_bits(min.x.saturating_sub(left));
                let rows = &mut free[strip * height..][min.y..max.y];
                if rows.iter().fold(0, |any, row| any | row) & wanted == 0 {
                    continue;
                }
                // Rows that have the same texels free are painted together, which the CPU predicts far better.
                let mut top = min.y;
                for alike in rows.chunk_by_mut(|upper, lower| (upper ^ lower) & wanted == 0) {
                    for run in runs_of_ones(alike[0] & wanted) {
                        let x = window.min.x as usize + left + run.start;
                        for y in top..top + alike.len() {
                            let out = &mut texels[y * width + left..][run.clone()];
                            claim.art.paint_row(window.min.y + y as u32, x..x + run.len(), out, merge);
                        }
                    }
                    alike.iter_mut().for_each(|row| *row &= !wanted);
                    top += alike.len();
                }
            }
        }
    }
}

#[inline(always)]
fn runs_of_ones(mut bits: u64) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let start = bits.trailing_zeros();
        let end = (start + bits.checked_shr(start)?.trailing_ones()) as usize;
        bits &= !low_bits(end);
        Some(start as usize..end)
    })
}

#[inline(always)]
fn low_bits(count: usize) -> u64 {
    !u64::MAX.unbounded_shl(count as u32)
}
