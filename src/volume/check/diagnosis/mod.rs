//! Naming the bug behind wrong borders, from all the pages together, so that one bug gives one finding.
//!
//! Every wrong [`Patch`] of a border is blamed on something, the surest explanations first. What none of them accounts
//! for is called unexplained.

mod borderless;
mod fading;
mod odd_tiles;
mod overlap;
mod patch;
mod scales;
mod stale;
mod tiles;
mod turned;

use std::iter::Filter;
use std::slice::Iter;

use glam::IVec3;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::patch::{Patch, RULES, RuleFit};
use self::tiles::Tiles;
use super::{Seam, SeamCause};
use crate::volume::formats::texture::BLOCK_SIDE;
use crate::volume::grid::bounds::{Bounds, faces};
use crate::volume::svt::{InteriorFit, Svt, SvtPage, TrueMips};

/// For some causes, a sentence on where or how the texels are wrong.
pub(crate) type CauseDetails = FxHashMap<SeamCause, String>;

#[derive(Clone, Copy, PartialEq)]
struct Blame {
    cause: SeamCause,
    /// Whether the patch is wrong only because a neighbouring page is.
    is_knock_on: bool,
}

struct Diagnosis<'a> {
    svt: &'a Svt,
    truth: &'a TrueMips,
    patches: Vec<Patch>,
    /// The pages that are wrong as a whole.
    culprits: FxHashMap<SvtPage, SeamCause>,
    details: CauseDetails,
}

/// Gives a cause to the seams that one page couldn't explain, and adds those that no sample shows.
pub(super) fn explain(svt: &Svt, truth: &TrueMips, seams: &mut Vec<Seam>) -> CauseDetails {
    let is_open = |seam: &&Seam| matches!(seam.cause, SeamCause::Unexplained | SeamCause::NoFringe);
    let patches_of = |seam: &Seam| Patch::find_all(&Tiles::new(svt, truth, seam.channel), seam.page);
    let patches = seams.par_iter().filter(is_open).flat_map_iter(patches_of).collect();
    let mut diagnosis =
        Diagnosis { svt, truth, patches, culprits: FxHashMap::default(), details: CauseDetails::default() };

    let interior = svt.dump.as_ref().map_or(InteriorFit::AsStored, |dump| dump.interior);
    for cause in [SeamCause::NonFinite, SeamCause::BadEntry] {
        diagnosis.blame_pages(&seams.iter().filter(|seam| seam.cause == cause).map(|seam| seam.page).collect(), cause);
    }
    if let InteriorFit::Transposed(axes) = interior {
        diagnosis.details.insert(SeamCause::TransposedTiles, axes_in_words(axes));
        diagnosis.blame_rest(SeamCause::TransposedTiles, |_| true);
    }
    diagnosis.blame_normalised_tiles();
    diagnosis.blame_blank_slots();
    diagnosis.blame_rules(Certainty::ExplainsNearlyAll);
    diagnosis.blame_shared_slots();
    diagnosis.blame_odd_tiles();
    diagnosis.blame_rules(Certainty::ExplainsMuch);
    diagnosis.blame_rule_towards_empty_pages();
    diagnosis.blame_empty_pages();
    diagnosis.blame_leftovers();
    diagnosis.apply(seams);

    if !svt.filter.is_hardware() {
        let in_channel = |channel| borderless::find_seams(&Tiles::new(svt, truth, channel), interior);
        let mut known: FxHashSet<SvtPage> = seams.iter().map(|seam| seam.page).collect();
        seams.extend((0..svt.channels().count()).flat_map(in_channel).filter(|seam| known.insert(seam.page)));
    }
    diagnosis.details
}

fn axes_in_words(axes: [usize; 3]) -> String {
    let name = |axis: usize| ["x", "y", "z"][axis];
    match (0..3).filter(|axis| axes[*axis] != *axis).collect::<Vec<_>>()[..] {
        [first, second] => format!("They join up once {} and {} are exchanged.", name(first), name(second)),
        _ => format!("The table's x, y and z are a tile's {}, {} and {}.", name(axes[0]), name(axes[1]), name(axes[2])),
    }
}

/// What a rule must do to be believed.
#[derive(Clone, Copy, PartialEq)]
enum Certainty {
    ExplainsNearlyAll,
    /// Half of what is left, or most of one side.
    ExplainsMuch,
}

impl<'a> Diagnosis<'a> {
    fn tiles(&self, channel: usize) -> Tiles<'a> {
        Tiles::new(self.svt, self.truth, channel)
    }

    /// Those of tiles that nothing is blamed for yet, and that are more than the format's noise.
    fn open_patches(&self) -> Filter<Iter<'_, Patch>, fn(&&Patch) -> bool> {
        self.patches.iter().filter(|patch| patch.blame.is_none() && !patch.is_in_empty_page && !patch.is_noise())
    }

    fn open_weight(&self) -> f32 {
        self.open_patches().map(|patch| patch.weight).sum()
    }

    fn blamed_weight(&self) -> f32 {
        self.patches.iter().filter(|patch| patch.blame.is_some()).map(|patch| patch.weight).sum()
    }

    fn share_of_open(&self, is_counted: impl Fn(&Patch) -> bool) -> f32 {
        share(self.open_patches(), is_counted)
    }

    fn blame_rest(&mut self, cause: SeamCause, is_chosen: impl Fn(&Patch) -> bool) {
        for patch in self.patches.iter_mut().filter(|patch| patch.blame.is_none() && is_chosen(patch)) {
            patch.blame = Some(Blame { cause, is_knock_on: patch.is_in_empty_page });
        }
    }

    /// Blames whole pages, and with them whatever was copied from them. Returns whether there were any.
    fn blame_pages(&mut self, pages: &FxHashSet<SvtPage>, cause: SeamCause) -> bool {
        self.culprits.extend(pages.iter().map(|page| (*page, cause)));
        for patch in self.patches.iter_mut().filter(|patch| patch.blame.is_none()) {
            let is_own = pages.contains(&patch.page);
            if is_own || pages.contains(&patch.neighbour()) {
                patch.blame = Some(Blame { cause, is_knock_on: !is_own });
            }
        }
        !pages.is_empty()
    }

    /// Takes the rule that explains most, again and again. Only borders between two tiles have a say: one that faces
    /// an empty page may be right, and the page missing.
    fn blame_rules(&mut self, certainty: Certainty) {
        let is_between_tiles = |patch: &&Patch| patch.is_between_tiles();
        loop {
            let clear = self.open_patches().filter(is_between_tiles);
            // Compression can hide a bug's every patch in its noise.
            let may_tell = |patch: &&Patch| patch.blame.is_none() && (self.svt.is_compressed() || !patch.is_noise());
            let all = self.patches.iter().filter(may_tell).filter(is_between_tiles);
            let support = |rule: usize| {
                let is_tested = |patch: &&Patch| patch.rules[rule] != RuleFit::Untested;
                let is_mostly_untested = share(clear.clone(), |patch| is_tested(&patch)) < 0.2;
                let of_all = share(clear.clone().filter(is_tested), |patch| patch.follows(rule));
                let of_all = if is_mostly_untested { 0.0 } else { of_all };
                let is_believed = match certainty {
                    Certainty::ExplainsNearlyAll => of_all >= 0.8,
                    Certainty::ExplainsMuch => {
                        of_all >= 0.5 || faces().any(|face| explains_side(all.clone().filter(is_tested), rule, face))
                    }
                };
                // Among rules that are believed, borders that face empty pages may decide.
                let telling = self.patches.iter().filter(may_tell).filter(|patch| patch.is_telling());
                let explained = telling.map(|patch| f64::from(patch.explained_by(rule)));
                (is_believed && self.is_beyond_chance(rule)).then(|| explained.sum::<f64>())
            };
            // Of equals, the last is kept, so they are tried from the end.
            let believed = (0..RULES.len()).rev().filter_map(|rule| Some((rule, support(rule)?)));
            let Some((rule, _)) = believed.max_by(|a, b| a.1.total_cmp(&b.1)) else { return };
            self.blame_rest(RULES[rule], |patch| patch.rules[rule] != RuleFit::Breaks);
        }
    }

    /// In a noisy format, a corner or an edge has so few texels that some always follow some rule.
    fn is_beyond_chance(&self, rule: usize) -> bool {
        let unblamed = self.patches.iter().filter(|patch| patch.blame.is_none() && patch.is_between_tiles());
        let on_side = |side: IVec3| unblamed.clone().filter(move |patch| patch.side == side);
        let mut faces_and_edges = Bounds::cube(IVec3::NEG_ONE, 3).cells().filter(|side| side.abs().element_sum() < 3);
        !self.svt.is_inexact()
            || self.open_patches().any(|patch| patch.is_face() && patch.follows(rule))
            || faces_and_edges.any(|side| share(on_side(side), |patch| patch.follows(rule)) >= 0.5)
            || self.share_of_open(|patch| patch.follows(rule) && patch.is_past_noise()) >= 0.8
    }

    /// A border that faces an empty page is no witness for a missing tile if it repeats other voxels in detail.
    fn blame_rule_towards_empty_pages(&mut self) {
        if let Some(rule) = rule_in_detail(self.open_patches(), self.svt.is_inexact()) {
            self.blame_rest(RULES[rule], |patch| patch.follows(rule));
        }
    }

    /// An empty page is missing if its neighbours' borders hold data for it, and otherwise only lacks a fringe.
    fn blame_empty_pages(&mut self) {
        let leaks =
            || self.patches.iter().filter(|patch| patch.blame.is_none() && patch.is_in_empty_page && !patch.is_noise());
        let cut_off: FxHashSet<SvtPage> = leaks().map(|patch| patch.page).collect();
        let witnesses = self.open_patches().filter(|patch| patch.faces_empty_page);
        let witnessed: FxHashSet<SvtPage> = witnesses.map(Patch::neighbour).collect();
        // If borders are wrong all over, one alone is no witness.
        let between_tiles = self.open_patches().filter(|patch| patch.is_face() && !patch.faces_empty_page).count();
        let is_shared = self.svt.border.overlap() == 1 && between_tiles < 3;
        // A shared layer belongs to both pages. Data that only ever leaks one way is a fringe on that side.
        let with_data_all_round = witnessed.intersection(&cut_off).count();
        if is_shared && witnessed.len() > 1 && 2 * with_data_all_round < witnessed.len() && !self.does_data_run_on() {
            self.blame_pages(&witnessed, SeamCause::NoFringe);
            return;
        }
        let is_missing = |page: &SvtPage| is_shared || cut_off.contains(page);
        let missing = witnessed.iter().copied().filter(is_missing).collect();
        self.blame_pages(&missing, SeamCause::MissingTile);
    }

    /// Whether the borders that face empty pages show little sign of the data fading out.
    fn does_data_run_on(&self) -> bool {
        let (mut held, mut running_on) = (0.0, 0.0);
        for patch in self.open_patches().filter(|patch| patch.is_face() && patch.faces_empty_page) {
            let tiles = self.tiles(patch.channel);
            let Some(tile) = tiles.tile_of(patch.page) else { continue };
            for voxel in tiles.inside().layer_towards(patch.side).cells() {
                let [edge, border] = [voxel, voxel + patch.side].map(|voxel| tiles.stored(tile, voxel));
                held += border;
                running_on += fading::run_on(edge, border);
            }
        }
        running_on > 0.7 * held
    }

    /// What is left is the format's noise, borders that still look like their voxels, or unknown.
    fn blame_leftovers(&mut self) {
        let left = self.open_patches();
        let blamed = self.patches.iter().filter_map(|patch| Some((patch.blame?.cause, patch.weight)));
        let heaviest_bug = blamed.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(cause, _)| cause);
        let left_weight = self.open_weight();
        let left_noise: f32 = left.clone().map(|patch| patch.noise).sum();

        let is_compressed = self.svt.is_compressed();
        let is_inexact = self.svt.is_inexact();
        let has_clear_face = left.clone().any(|patch| patch.is_face() && patch.is_past_noise());
        let cause = match heaviest_bug {
            // Noise hides a bug's rule in a few of the patches that it spoils.
            Some(bug) if is_inexact && left_weight < 0.5 * self.blamed_weight() => bug,
            _ if is_compressed && !has_clear_face && left_weight < 5.0 * left_noise => SeamCause::Compression,
            _ if self.looks_stale() => SeamCause::StaleBorder,
            _ => SeamCause::Unexplained,
        };
        let has_left = left_weight > 0.0;
        self.blame_rest(cause, |patch| !patch.is_in_empty_page && !patch.is_noise());

        // Blocks that line up with the tiles decode alike, unless a bug has changed what is in them.
        let is_aligned =
            [self.svt.layout.tile, self.svt.slot_side()].iter().all(|side| side.is_multiple_of(BLOCK_SIDE));
        let has_ranges = self.svt.dump.as_ref().is_some_and(|dump| dump.rounding > 0.0);
        let noise_cause = match heaviest_bug.or(has_left.then_some(cause)) {
            Some(bug) if !is_compressed || (is_aligned && !has_ranges) => bug,
            _ if is_compressed => SeamCause::Compression,
            _ => SeamCause::Unexplained,
        };
        let is_knock_on = noise_cause != SeamCause::Compression;
        for patch in self.patches.iter_mut().filter(|patch| patch.blame.is_none()) {
            let own = Blame { cause: SeamCause::NoFringe, is_knock_on: false };
            patch.blame = Some(if patch.is_noise() { Blame { cause: noise_cause, is_knock_on } } else { own });
        }
    }

    /// Each page takes the blame of its worst patch.
    fn apply(&mut self, seams: &mut [Seam]) {
        let mut worst: FxHashMap<SvtPage, &Patch> = FxHashMap::default();
        let rank = |patch: &Patch| (!patch.is_noise(), patch.peak);
        for patch in &self.patches {
            let kept = worst.entry(patch.page).or_insert(patch);
            if rank(patch) > rank(kept) {
                *kept = patch;
            }
        }
        for seam in seams.iter_mut() {
            let Some(blame) = worst.get(&seam.page).and_then(|patch| patch.blame) else { continue };
            let own = self.culprits.get(&seam.page).map(|cause| Blame { cause: *cause, is_knock_on: false });
            Blame { cause: seam.cause, is_knock_on: seam.is_knock_on } = own.unwrap_or(blame);
        }

        let of_borders = [SeamCause::StaleBorder, SeamCause::Compression, SeamCause::Unexplained];
        for cause in RULES.into_iter().chain(of_borders) {
            let blamed = self.patches.iter().filter(|patch| patch.blame == Some(Blame { cause, is_knock_on: false }));
            let is_clear = |patch: &&Patch| cause == SeamCause::Compression || !patch.is_noise();
            let has_clear = blamed.clone().any(|patch| is_clear(&patch));
            let telling = blamed.filter(|patch| !has_clear || is_clear(patch));
            let sides = patch::sides_in_words(telling, self.svt.voxels_read(), self.svt.layout.tile as i32);
            self.details.extend(sides.map(|sides| (cause, format!("Wrong texels: {sides}."))));
        }
    }
}

/// The share of the patches' weight that is in those that are counted. 0 if there are none.
fn share<'a>(patches: impl Iterator<Item = &'a Patch>, is_counted: impl Fn(&Patch) -> bool) -> f32 {
    let mut counted = 0.0;
    let mut total = f64::MIN_POSITIVE;
    for patch in patches {
        total += f64::from(patch.weight);
        counted += if is_counted(patch) { f64::from(patch.weight) } else { 0.0 };
    }
    (counted / total) as f32
}

/// The rule that nearly all the patches follow, and not just by being even.
fn rule_in_detail<'a>(patches: impl Iterator<Item = &'a Patch> + Clone, is_inexact: bool) -> Option<usize> {
    // Within a format's noise, a sound border is like the layers beside it too.
    let is_telling = |rule: &usize| !is_inexact || !patch::copies_nearby(RULES[*rule]);
    let is_followed = |rule: &usize| {
        share(patches.clone(), |patch| patch.follows(*rule)) >= 0.95
            && share(patches.clone(), |patch| patch.follows(*rule) && patch.is_varied()) >= 0.5
    };
    (0..RULES.len()).filter(is_telling).find(is_followed)
}

/// Whether a rule explains most of what is wrong on one side of many tiles, which chance doesn't.
fn explains_side<'a>(patches: impl Iterator<Item = &'a Patch> + Clone, rule: usize, face: IVec3) -> bool {
    let on_side = patches.clone().filter(|patch| patch.side == face);
    let is_many = on_side.clone().filter(|patch| patch.follows(rule)).count() >= 3;
    is_many && share(on_side, |patch| patch.follows(rule)) >= 0.6 && share(patches, |patch| patch.side == face) >= 0.05
}
