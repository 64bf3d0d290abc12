//! Tiles that each have a scale of their own.

use glam::IVec3;
use rayon::prelude::*;

use super::Diagnosis;
use super::overlap::Overlap;
use super::patch::Patch;
use super::tiles::{Regression, Tile, Tiles};
use crate::volume::check::SeamCause;
use crate::volume::grid::bounds::Bounds;

/// How far values are known to jump between tiles.
#[derive(Clone, Copy)]
pub(super) enum Jumps {
    Unseen,
    Slight,
    Clear,
}

/// Whether every tile was stretched to the top of the range by itself.
///
/// That each touches the top in one voxel is proof enough. The tiles of a saturated volume may all reach it too, in
/// more voxels each, and the more those are, the clearer the jumps must be.
pub(super) fn is_normalised(tiles: &Tiles<'_>, jumps: Jumps) -> bool {
    const SAMPLED_TILES: usize = 128;
    const FEWEST_TILES: usize = 8;
    let all: Vec<Tile> = tiles.svt.table.occupied(0).filter_map(|(page, _)| tiles.tile_of(page)).collect();
    let sampled = all.iter().step_by(all.len() / SAMPLED_TILES + 1);
    let varied = sampled.filter(|tile| tiles.constant(**tile).is_none());
    let peaks: Vec<Peak> = varied.map(|tile| Peak::measure(tiles, *tile)).collect();
    let count = |is_counted: fn(&&Peak) -> bool| peaks.iter().filter(is_counted).count();
    let short_of_top = count(|peak| peak.at_top == 0.0);
    let is_graded = 2 * count(|peak| peak.has_midtones) > peaks.len();
    let are_most = |count: usize| 10 * count > 8 * peaks.len();
    let pointed = count(|peak| peak.is_pointed);
    let do_all_reach_top = 20 * short_of_top < peaks.len();
    let is_likely = are_most(count(|peak| peak.at_top > 0.0 && peak.at_top < 0.03))
        // Where a saturated volume fades out, more tiles fall short of the top than just touch it.
        || (do_all_reach_top && pointed >= 6 + 3 * short_of_top);
    let is_shown = match jumps {
        Jumps::Unseen => are_most(pointed) || (do_all_reach_top && 5 * pointed > 2 * peaks.len()),
        Jumps::Slight => is_likely,
        Jumps::Clear => is_likely || do_all_reach_top,
    };
    peaks.len() >= FEWEST_TILES && is_graded && is_shown
}

/// How the values of a slot stand to the top of the range.
struct Peak {
    /// The share of them that are at the top. 0 if any is well above it.
    at_top: f32,
    /// Whether just one or two are, among others that are well below.
    is_pointed: bool,
    has_midtones: bool,
}

impl Peak {
    fn measure(tiles: &Tiles<'_>, tile: Tile) -> Self {
        /// An engine may widen each range a little, so that it can be stored in fewer bits.
        const NEAR_TOP: f32 = 0.02;
        const HAIR: f32 = 0.003;
        let slot = Bounds::cube(IVec3::splat(-(tiles.svt.border.before as i32)), tiles.svt.slot_side());
        let depths: Vec<f32> = slot.cells().map(|voxel| tiles.top() - tiles.stored(tile, voxel)).collect();
        let least = depths.iter().copied().fold(f32::MAX, f32::min);
        let at_peak = depths.iter().filter(|depth| **depth < least + HAIR).count();
        let at_top = if least.abs() < NEAR_TOP { at_peak } else { 0 };
        let has_midtones = depths.iter().any(|depth| (0.1..0.9).contains(depth));
        Self {
            at_top: at_top as f32 / depths.len() as f32,
            is_pointed: (1..=2).contains(&at_top) && has_midtones,
            has_midtones,
        }
    }
}

/// How well a scale and bias for each face explain some faces.
struct FaceScales {
    /// The share of their weight.
    explained: f32,
    /// Whether some go up and others down. If not, it is borders that all fade alike.
    do_differ: bool,
}

impl Diagnosis<'_> {
    /// It takes no exact factors, which a coarse format hides and a saturated tile hasn't got.
    pub(super) fn blame_normalised_tiles(&mut self) {
        let unblamed = || self.patches.iter().filter(|patch| patch.blame.is_none() && patch.is_between_tiles());
        let Some(channel) = unblamed().next().map(|patch| patch.channel) else { return };
        let mut likeness = Regression::default();
        unblamed().for_each(|patch| likeness.merge(&patch.likeness));
        let faces = self.open_faces();
        // Every tile of white noise reaches the top too, but only compression sets its copies apart.
        let are_many_wrong = faces.len() >= 4 && likeness.correlation() > 0.3;
        let scales = self.scales_across(&faces);
        let do_all_fade = scales.explained > 0.7 && !scales.do_differ;
        let jumps = if scales.explained > 0.3 && scales.do_differ { Jumps::Clear } else { Jumps::Slight };
        if are_many_wrong && !do_all_fade && is_normalised(&self.tiles(channel), jumps) {
            self.blame_every_scale();
        }
    }

    pub(super) fn blame_scales(&mut self) {
        let scales = self.scales_across(&self.open_faces());
        if scales.explained >= 0.7 && scales.do_differ {
            self.blame_every_scale();
        }
    }

    fn open_faces(&self) -> Vec<&Patch> {
        self.open_patches().filter(|patch| patch.is_face() && patch.is_between_tiles()).collect()
    }

    fn scales_across(&self, faces: &[&Patch]) -> FaceScales {
        let scale_across = |patch: &&Patch| {
            let tiles = self.tiles(patch.channel);
            let scale = Overlap::measure(&tiles, patch.page, patch.side, [0, 1, 2])?.scale(tiles.code_step())?;
            Some((scale, patch.weight))
        };
        let scales: Vec<(f64, f32)> = faces.par_iter().filter_map(scale_across).collect();
        let weight_of = |is_counted: fn(f64) -> bool| -> f32 {
            scales.iter().filter(|(scale, _)| is_counted(*scale)).map(|(_, weight)| weight).sum()
        };
        let scaled = weight_of(|_| true);
        let total: f32 = faces.iter().map(|patch| patch.weight).sum();
        FaceScales {
            explained: scaled / total.max(f32::MIN_POSITIVE),
            do_differ: weight_of(|scale| scale > 1.0).min(weight_of(|scale| scale < 1.0)) > 0.05 * scaled,
        }
    }

    fn blame_every_scale(&mut self) {
        let culprits = self.suspects().into_iter().map(|(page, _)| page).collect();
        self.blame_pages(&culprits, SeamCause::PerTileScale);
        self.blame_rest(SeamCause::PerTileScale, |_| true);
    }
}
