//! Tiles that are wrong as a whole, so that they and their neighbours disagree in both directions.

use glam::IVec3;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Diagnosis;
use super::patch::Patch;
use super::turned;
use crate::volume::check::SeamCause;
use crate::volume::svt::SvtPage;

/// The share of what is still unexplained that some tiles must account for, to be blamed for it.
const MOST: f32 = 0.8;
const MANY_TILES: usize = 8;
const BLANK_WORDS: &str = "The page has a slot, but its tile is blank.";

impl Diagnosis<'_> {
    /// For each page, the weight of the open patches that it holds or is copied into.
    fn weight_around(&self) -> FxHashMap<SvtPage, f32> {
        let mut weights = FxHashMap::default();
        for patch in self.open_patches() {
            for page in [patch.page, patch.neighbour()] {
                *weights.entry(page).or_default() += patch.weight;
            }
        }
        weights
    }

    /// Of the pages that point at one slot, the one that fits its neighbours best is taken for its owner.
    pub(super) fn blame_shared_slots(&mut self) {
        let Some(channel) = self.open_patches().next().map(|patch| patch.channel) else { return };
        let weights = self.weight_around();
        let weight = |page: &SvtPage| weights.get(page).copied().unwrap_or(0.0);
        let mut culprits = FxHashSet::default();
        for mut sharers in self.tiles(channel).slot_sharers() {
            sharers.sort_by(|a, b| weight(a).total_cmp(&weight(b)));
            culprits.extend(sharers[1..].iter().filter(|page| weight(page) > 0.0));
        }
        if self.blame_pages(&culprits, SeamCause::SharedSlot) {
            // Beside other intruders the true owner may seem to fit worst, and a constant tile may have one too.
            let sharers: FxHashSet<SvtPage> = self.tiles(channel).slot_groups().into_iter().flatten().collect();
            let misfits = self.suspects().into_iter().map(|(page, _)| page).filter(|page| sharers.contains(page));
            self.blame_pages(&misfits.collect(), SeamCause::SharedSlot);
        }
    }

    /// Slots that were never filled, if nothing else is wrong. Being even, their borders would follow any rule.
    pub(super) fn blame_blank_slots(&mut self) {
        let touched: FxHashSet<(SvtPage, usize)> = self
            .open_patches()
            .flat_map(|patch| [(patch.page, patch.channel), (patch.neighbour(), patch.channel)])
            .collect();
        let is_blank = |(page, channel): &(SvtPage, usize)| {
            let tiles = self.tiles(*channel);
            tiles.tile_of(*page).and_then(|tile| tiles.constant_slot(tile)).is_some_and(|value| tiles.is_cleared(value))
        };
        let blank: FxHashSet<SvtPage> = touched.into_iter().filter(is_blank).map(|(page, _)| page).collect();
        let witnesses = self.open_patches().filter(|patch| blank.contains(&patch.neighbour()));
        // A bug that fills borders from their own tiles leaves the fringe blank too.
        let is_of_borders = super::rule_in_detail(witnesses.clone(), self.svt.is_inexact()).is_some();
        let has_witness = witnesses.count() > 0;
        if has_witness && !is_of_borders && self.share_around(&blank) >= 0.98 {
            self.blame_pages(&blank, SeamCause::MissingTile);
            self.details.insert(SeamCause::MissingTile, BLANK_WORDS.to_owned());
        }
    }

    /// A tile whose inside was never filled, or that is transposed or scaled by itself.
    pub(super) fn blame_odd_tiles(&mut self) {
        let blank = self.suspects().into_iter().filter(|(page, channel)| {
            let tiles = self.tiles(*channel);
            tiles.tile_of(*page).and_then(|tile| tiles.constant(tile)).is_some_and(|value| tiles.is_cleared(value))
        });
        // A fringe tile is blank too, but then no border says otherwise.
        let contradicted: FxHashSet<SvtPage> = self.open_patches().map(Patch::neighbour).collect();
        let blank: FxHashSet<SvtPage> =
            blank.map(|(page, _)| page).filter(|page| contradicted.contains(page)).collect();
        if self.is_mostly_around(&blank) && self.blame_pages(&blank, SeamCause::MissingTile) {
            self.details.insert(SeamCause::MissingTile, BLANK_WORDS.to_owned());
        }

        let transposed: FxHashMap<SvtPage, [usize; 3]> = self
            .suspects()
            .into_par_iter()
            .filter_map(|(page, channel)| Some((page, turned::by_copies(&self.tiles(channel), page)?)))
            .collect();
        let pages = transposed.keys().copied().collect();
        if let Some(axes) = transposed.values().min().filter(|_| self.is_mostly_around(&pages)) {
            self.details.insert(SeamCause::TransposedTiles, super::axes_in_words(*axes));
            self.blame_pages(&pages, SeamCause::TransposedTiles);
            // Of many, some lie among their like, where no face can prove them.
            self.blame_rest(SeamCause::TransposedTiles, |_| pages.len() >= MANY_TILES);
        }
        self.blame_scales();
    }

    /// The pages that disagree with at least two of the six beside them, each with a channel in which it does.
    pub(super) fn suspects(&self) -> Vec<(SvtPage, usize)> {
        let mut sides: FxHashMap<SvtPage, (FxHashSet<IVec3>, usize)> = FxHashMap::default();
        for patch in self.open_patches().filter(|patch| patch.is_face()) {
            for (page, side) in [(patch.page, patch.side), (patch.neighbour(), -patch.side)] {
                sides.entry(page).or_insert_with(|| (FxHashSet::default(), patch.channel)).0.insert(side);
            }
        }
        sides
            .into_iter()
            .filter(|(_, (sides, _))| sides.len() > 1)
            .map(|(page, (_, channel))| (page, channel))
            .collect()
    }

    fn is_mostly_around(&self, pages: &FxHashSet<SvtPage>) -> bool {
        self.share_around(pages) >= MOST
    }

    fn share_around(&self, pages: &FxHashSet<SvtPage>) -> f32 {
        self.share_of_open(|patch| pages.contains(&patch.page) || pages.contains(&patch.neighbour()))
    }
}
