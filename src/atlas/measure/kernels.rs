//! Reach, bleed and fade under any kernel, addressing and anisotropy. Slower than [`super::bleed`].
//!
//! Every filter here is separable, so each axis lists the texels that it needs of each level, working
//! down from the coarsest. The lists may have gaps, which is how a frame reads the page's opposite edge.

use glam::UVec2;

use super::bleed::Surroundings;
use super::foreign::Foreign;
use super::ring::Ring;
use crate::atlas::sampling::footprint::Footprint;
use crate::atlas::{Conditions, Map, TexelRect};
use crate::texture::mips::Recipe;
use crate::texture::texels::Texels;

#[inline(always)]
pub(crate) fn rings(around: &Surroundings<'_>, rect: TexelRect, conditions: &Conditions, last_lod: u32) -> Vec<Ring> {
    let recipe = conditions.sampling.recipe(Map::Colour);
    let anisotropy = conditions.sampling.anisotropy;
    let footprints: Vec<_> =
        (0..=last_lod).map(|lod| Footprint::under(conditions, rect, around.image.size(), lod)).collect();
    let columns = AxisTexels::for_each_level(&footprints, 0, recipe, anisotropy / 2);
    let rows = AxisTexels::for_each_level(&footprints, 1, recipe, anisotropy / 2);
    let weights = recipe.kernel.weights();
    let smear = smear(anisotropy);

    let mut level = vec![Foreign::ZERO; columns[0].needed.len() * rows[0].needed.len()];
    let runs: Vec<&[u32]> = columns[0].needed.chunk_by(|x, next| x + 1 == *next).collect();
    let mut filled = 0;
    for y in &rows[0].needed {
        for run in &runs {
            let first = run[0] as usize;
            around.base_row(rect, *y, first..first + run.len(), &mut level[filled..][..run.len()]);
            filled += run.len();
        }
    }
    let mut rings = Vec::new();
    for (lod, footprint) in footprints.iter().enumerate() {
        let across = &columns[lod];
        let down = &rows[lod];
        if lod > 0 {
            level = halved(&level, columns[lod - 1].needed.len(), across, down, &weights);
        }
        let corner = footprint.texels().min;
        let value = |texel: UVec2| {
            let at = (texel - corner).as_usizevec2();
            let middle = smear.len() / 2;
            // A negative lobe brings in what is foreign just as a positive one does.
            let read =
                |x: usize, y: usize| level[down.read[at.y + y] * across.needed.len() + across.read[at.x + x]].abs();
            let along_x: Foreign = smear.iter().enumerate().map(|(x, weight)| read(x, middle) * *weight).sum();
            let along_y: Foreign = smear.iter().enumerate().map(|(y, weight)| read(middle, y) * *weight).sum();
            along_x.max(along_y).min(Foreign::ONE)
        };
        rings.push(Ring::from_fn(*footprint, recipe.kernel.overhang() + anisotropy / 2, value));
    }
    rings
}

/// Down the columns and then along the rows. `fine` has rows of this width.
#[inline(always)]
fn halved(fine: &[Foreign], width: usize, across: &AxisTexels, down: &AxisTexels, weights: &[f32]) -> Vec<Foreign> {
    let mut coarse = Vec::with_capacity(across.needed.len() * down.needed.len());
    let mut row = vec![Foreign::ZERO; width];
    for rows in down.taps.chunks_exact(weights.len()) {
        row.fill(Foreign::ZERO);
        for (y, weight) in rows.iter().zip(weights) {
            for (sum, value) in row.iter_mut().zip(&fine[y * width..]) {
                *sum += *value * *weight;
            }
        }
        for columns in across.taps.chunks_exact(weights.len()) {
            coarse.push(columns.iter().zip(weights).map(|(x, weight)| row[*x] * *weight).sum());
        }
    }
    coarse
}

/// The weights, texel by texel, of this many bilinear taps in a line and one texel apart.
fn smear(anisotropy: u32) -> Vec<f32> {
    if anisotropy == 1 {
        return vec![1.0];
    }
    let taps_on = |texel: u32| if texel == 0 || texel == anisotropy { 0.5 } else { 1.0 };
    (0..=anisotropy).map(|texel| taps_on(texel) / anisotropy as f32).collect()
}

/// One axis of one level.
struct AxisTexels {
    /// The texels that are worked out, in order.
    needed: Vec<u32>,
    /// For each of those in turn, where the texels that it is filtered from are in the finer level's `needed`.
    taps: Vec<usize>,
    /// For each texel that the samples read, margin included, where it is in `needed`.
    read: Vec<usize>,
}

impl AxisTexels {
    fn for_each_level(footprints: &[Footprint], axis: usize, recipe: Recipe, margin: u32) -> Vec<Self> {
        let mut levels: Vec<Self> = Vec::new();
        for footprint in footprints.iter().rev() {
            let texels = footprint.texels();
            let length = footprint.level_size[axis];
            let first = i64::from(texels.min[axis]) - i64::from(footprint.shift + margin);
            let read = (first..first + i64::from(texels.size()[axis] + 2 * margin))
                .map(|texel| recipe.addressing.resolve(texel, length));
            let coarser = levels.last().into_iter().flat_map(|coarser| &coarser.needed);
            let mut needed: Vec<u32> = coarser.flat_map(|texel| recipe.sources(*texel, length)).collect();
            needed.extend(read.clone());
            needed.sort_unstable();
            needed.dedup();
            let place = |texel: u32| needed.partition_point(|other| *other < texel);
            if let Some(coarser) = levels.last_mut() {
                let taps = |texel: &u32| recipe.sources(*texel, length).map(place);
                coarser.taps = coarser.needed.iter().flat_map(taps).collect();
            }
            levels.push(Self { read: read.map(place).collect(), taps: Vec::new(), needed });
        }
        levels.reverse();
        levels
    }
}
