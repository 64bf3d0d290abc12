//! Tiles that each have a scale of their own.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Diagnosis;
use super::overlap::Overlap;
use super::patch::{Patch, ROUNDING};
use super::tiles::{Tile, Tiles};
use crate::volume::check::SeamCause;

/// How far values are known to jump between tiles.
#[derive(Clone, Copy)]
pub(super) enum Jumps {
    Unseen,
    Slight,
    Clear,
}

/// How a sample of the tiles stands to the top of the range.
pub(super) struct Peaks(Vec<Peak>);

impl Peaks {
    pub(super) fn measure(tiles: &Tiles<'_>) -> Self {
        const SAMPLED_TILES: usize = 128;
        let all: Vec<Tile> = tiles.svt.table.occupied(0).filter_map(|(page, _)| tiles.tile_of(page)).collect();
        let sampled = all.iter().step_by(all.len() / SAMPLED_TILES + 1);
        let varied = sampled.filter(|tile| tiles.constant(**tile).is_none());
        Self(varied.map(|tile| Peak::measure(tiles, *tile)).collect())
    }

    fn count(&self, is_counted: fn(&&Peak) -> bool) -> usize {
        self.0.iter().filter(is_counted).count()
    }

    fn can_tell(&self) -> bool {
        const FEWEST_TILES: usize = 8;
        self.0.len() >= FEWEST_TILES && 2 * self.count(|peak| peak.has_midtones) > self.0.len()
    }

    /// Whether every tile has the very top, and several only just. A volume that fades out leaves some tile short of it.
    fn prove_normalising(&self) -> bool {
        self.can_tell() && self.count(|peak| !peak.is_exact) == 0 && self.count(|peak| peak.is_pointed) >= 3
    }

    /// Whether every tile was stretched to the top of the range by itself.
    ///
    /// That each touches the top in one voxel is proof enough. The tiles of a saturated volume may all reach it too, in
    /// more voxels each, and the more those are, the clearer the jumps must be.
    pub(super) fn show_normalising(&self, jumps: Jumps) -> bool {
        let tiles = self.0.len();
        let short_of_top = self.count(|peak| peak.at_top == 0.0);
        let are_most = |count: usize| 10 * count > 8 * tiles;
        let pointed = self.count(|peak| peak.is_pointed);
        let do_all_reach_top = 20 * short_of_top < tiles;
        let is_likely = are_most(self.count(|peak| peak.at_top > 0.0 && peak.at_top < 0.03))
            // Where a saturated volume fades out, more tiles fall short of the top than just touch it.
            || (do_all_reach_top && pointed >= 6 + 3 * short_of_top);
        let is_shown = match jumps {
            Jumps::Unseen => are_most(pointed) || (do_all_reach_top && 5 * pointed > 2 * tiles),
            Jumps::Slight => is_likely,
            Jumps::Clear => is_likely || do_all_reach_top,
        };
        self.prove_normalising() || (self.can_tell() && is_shown)
    }
}

/// How the values of a slot stand to the top of the range.
struct Peak {
    /// The share of them that are at the top. 0 if any is well above it.
    at_top: f32,
    /// Whether just one or two are, among others that are well below.
    is_pointed: bool,
    has_midtones: bool,
    /// Whether its greatest is the top itself.
    is_exact: bool,
}

impl Peak {
    fn measure(tiles: &Tiles<'_>, tile: Tile) -> Self {
        /// An engine may widen each range a little, so that it can be stored in fewer bits.
        const NEAR_TOP: f32 = 0.02;
        const HAIR: f32 = 0.003;
        let depths: Vec<f32> = tiles.slot().cells().map(|voxel| tiles.top() - tiles.stored(tile, voxel)).collect();
        let least = depths.iter().copied().fold(f32::MAX, f32::min);
        let at_peak = depths.iter().filter(|depth| **depth < least + HAIR).count();
        let at_top = if least.abs() < NEAR_TOP { at_peak } else { 0 };
        let has_midtones = depths.iter().any(|depth| (0.1..0.9).contains(depth));
        Self {
            at_top: at_top as f32 / depths.len() as f32,
            is_pointed: (1..=2).contains(&at_top) && has_midtones,
            has_midtones,
            is_exact: least.abs() < ROUNDING,
        }
    }
}

/// How well a scale and bias for each face explain some faces.
struct FaceScales {
    /// The share of their weight.
    explained: f32,
    /// The share that doesn't speak against it, which includes faces that are even or too coarse to give a factor.
    allowed: f32,
    /// The share in which the two tiles have no detail in common.
    unrelated: f32,
    /// Whether some go up and others down, or insides are scaled too. If not, it is borders that all fade alike.
    do_differ: bool,
}

impl Diagnosis<'_> {
    /// It takes no exact factors, which a coarse format hides and a saturated tile hasn't got.
    pub(super) fn blame_normalised_tiles(&mut self) {
        let faces = self.open_faces();
        let Some(channel) = faces.first().map(|patch| patch.channel) else { return };
        let scales = self.scales_across(&faces);
        // Every tile of white noise reaches the top too, whatever its bug.
        let are_many_scaled = faces.len() >= 4 && scales.allowed > 0.6;
        let do_all_fade = scales.explained > 0.7 && !scales.do_differ;
        let jumps = if scales.explained > 0.0 && scales.do_differ { Jumps::Clear } else { Jumps::Slight };
        let peaks = Peaks::measure(&self.tiles(channel));
        // Borders full of junk reach the top in every slot as well.
        let is_proven = peaks.prove_normalising() && scales.unrelated < 0.9;
        if is_proven || (are_many_scaled && !do_all_fade && peaks.show_normalising(jumps)) {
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
        let measure = |patch: &&Patch| Overlap::measure(&self.tiles(patch.channel), patch.page, patch.side, [0, 1, 2]);
        let overlaps: Vec<Option<Overlap>> = faces.par_iter().map(measure).collect();
        let wrong: FxHashSet<_> = faces.iter().map(|patch| (patch.page, patch.side)).collect();
        let [mut total, mut allowed, mut unrelated, mut up, mut down, mut mutual] = [0.0_f32; 6];
        for (patch, overlap) in faces.iter().zip(overlaps) {
            total += patch.weight;
            let Some(overlap) = overlap else { continue };
            let code_step = self.tiles(patch.channel).code_step();
            allowed += if overlap.is_affine(code_step) { patch.weight } else { 0.0 };
            unrelated += if overlap.is_unrelated(code_step) { patch.weight } else { 0.0 };
            let Some(scale) = overlap.scale(code_step) else { continue };
            *if scale > 1.0 { &mut up } else { &mut down } += patch.weight;
            mutual += if wrong.contains(&(patch.neighbour(), -patch.side)) { patch.weight } else { 0.0 };
        }
        let scaled = up + down;
        FaceScales {
            explained: scaled / total.max(f32::MIN_POSITIVE),
            allowed: allowed / total.max(f32::MIN_POSITIVE),
            unrelated: unrelated / total.max(f32::MIN_POSITIVE),
            do_differ: up.min(down) > 0.05 * scaled || mutual > 0.5 * scaled,
        }
    }

    fn blame_every_scale(&mut self) {
        let culprits = self.suspects().into_iter().map(|(page, _)| page).collect();
        self.blame_pages(&culprits, SeamCause::PerTileScale);
        self.blame_rest(SeamCause::PerTileScale, |_| true);
    }
}
