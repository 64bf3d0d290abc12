//! Seam error: a sample through the page table and atlas, minus a trilinear sample of the true mip
//! with the same quantisation. The best possible value is 0.
//!
//! Within a page both are trilinear on one lattice, so their difference is trilinear in the
//! differences of the texels, and is greatest at a texel's centre or on the page's faces. Looking at
//! those points gives the exact worst of all samples, where probing would only come near it.

use glam::{DVec3, IVec3};
use rayon::prelude::*;
use serde::Serialize;

use super::bounds::Bounds;
use super::svt::{Entry, Page, Svt, TrueMips};
use crate::support::{Progress, Result};

/// Where a page's samples are most wrong.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Seam {
    pub page: Page,
    pub channel: usize,
    /// In index space, where voxel i has its centre at i + 0.5.
    pub position: DVec3,
    /// As a share of the channel's range.
    pub error: f32,
}

#[derive(Debug, Default)]
pub struct Measurement {
    /// One for each page with any error, worst first.
    pub seams: Vec<Seam>,
    pub pages_checked: usize,
    /// The most that storing a voxel changes it, as a share of its channel's range.
    pub quantisation: f32,
}

#[derive(Default)]
struct Scratch {
    truth: Vec<f32>,
    quantised: Vec<f32>,
    stored: Vec<f32>,
    true_texels: Vec<u8>,
    stored_texels: Vec<u8>,
}

/// Measures every page of every mip.
pub fn measure(svt: &Svt, mips: &TrueMips, progress: &Progress) -> Result<Measurement> {
    let pages: Vec<Page> = (0..svt.layout.mips()).flat_map(|mip| pages_to_check(svt, mips, mip)).collect();
    progress.begin("Measuring seams", pages.len())?;
    let measure_page = |scratch: &mut Scratch, page: &Page| {
        let per_channel =
            (0..svt.channels().count()).map(|channel| measure_channel(svt, mips, *page, channel, scratch));
        let worst = per_channel.reduce(|a, b| (worse(a.0, b.0), a.1.max(b.1))).unwrap_or_default();
        progress.advance(1).map(|()| worst)
    };
    let measured: Vec<(Option<Seam>, f32)> =
        pages.par_iter().map_init(Scratch::default, measure_page).collect::<Result<_>>()?;
    let mut seams: Vec<Seam> = measured.iter().filter_map(|(seam, _)| *seam).collect();
    seams.sort_by(|a, b| b.error.total_cmp(&a.error));
    Ok(Measurement {
        seams,
        pages_checked: pages.len(),
        quantisation: measured.iter().map(|(_, error)| *error).fold(0.0, f32::max),
    })
}

fn worse(a: Option<Seam>, b: Option<Seam>) -> Option<Seam> {
    b.into_iter().chain(a).max_by(|a, b| a.error.total_cmp(&b.error))
}

/// Every page that has a tile or that the true data reaches. All others read slot 0 and should be
/// background, so one of them stands for the rest.
fn pages_to_check(svt: &Svt, mips: &TrueMips, mip: u32) -> Vec<Page> {
    let mut pages = mips.pages_near_data(mip, 1);
    let near: rustc_hash::FxHashSet<Page> = pages.iter().copied().collect();
    pages.extend(svt.table.occupied(mip).map(|(page, _)| page).filter(|page| !near.contains(page)));
    let mut all = svt.layout.pages_at(mip).cells().map(|index| Page { mip, index });
    pages.extend(all.find(|page| !near.contains(page) && svt.table.entry(*page) == Entry::EMPTY));
    pages
}

/// The page's worst seam in one channel, and its worst quantisation error.
fn measure_channel(
    svt: &Svt,
    mips: &TrueMips,
    page: Page,
    channel: usize,
    scratch: &mut Scratch,
) -> (Option<Seam>, f32) {
    let (coding, tile) = (svt.channel(channel), svt.layout.tile);
    let voxels = svt.layout.voxels_of(page);
    mips.level(channel, page.mip).gather(voxels.grown(1), &mut scratch.truth);
    coding.encode(&scratch.truth, &mut scratch.true_texels);
    coding.decode(&scratch.true_texels, &mut scratch.quantised);
    let quantisation = largest_difference(&scratch.truth, &scratch.quantised) / coding.span();

    let corner = svt.table.entry(page).slot().0 * svt.slot_side() + svt.border;
    svt.gather_texels(channel, Bounds::cube(corner.as_ivec3(), tile).grown(1), &mut scratch.stored_texels);
    if scratch.stored_texels == scratch.true_texels {
        return (None, quantisation);
    }
    coding.decode(&scratch.stored_texels, &mut scratch.stored);
    let differences = &mut scratch.stored;
    differences.iter_mut().zip(&scratch.quantised).for_each(|(stored, truth)| *stored -= truth);
    let (in_page, error) = worst_in_page(differences, tile);
    let position = (voxels.min.as_dvec3() + in_page) * f64::from(1 << page.mip) + svt.layout.origin.as_dvec3();
    ((error > 0.0).then_some(Seam { page, channel, position, error: error / coding.span() }), quantisation)
}

fn largest_difference(a: &[f32], b: &[f32]) -> f32 {
    // Magnitudes order as their bits do, and the greatest of integers is vectorised.
    f32::from_bits(a.iter().zip(b).map(|(a, b)| (a - b).abs().to_bits()).fold(0, u32::max))
}

/// The place (in voxels from the page's corner) and size of the largest trilinear sample of
/// `differences`, a block of the page's voxels and one more all round.
fn worst_in_page(differences: &mut [f32], tile: u32) -> (DVec3, f32) {
    let block = Bounds::cube(IVec3::ZERO, tile + 2);
    let side = tile as usize + 2;
    // A face lies half-way between the outer two layers.
    for [along, across, up] in [[1, side, side * side], [side, 1, side * side], [side * side, 1, side]] {
        for start in (0..side).flat_map(|v| (0..side).map(move |u| u * across + v * up)) {
            for (outer, inner) in [(0, 1), (side - 1, side - 2)] {
                differences[start + outer * along] =
                    0.5 * (differences[start + outer * along] + differences[start + inner * along]);
            }
        }
    }
    let (index, error) = differences
        .iter()
        .map(|difference| difference.abs())
        .enumerate()
        .max_by_key(|(_, size)| size.to_bits())
        .unwrap_or_default();
    // A hair inside, so that the place belongs to this page and not to the next.
    let in_page =
        (block.cell_at(index).as_dvec3() - 0.5).clamp(DVec3::splat(1e-4), DVec3::splat(f64::from(tile) - 1e-4));
    (in_page, error)
}
