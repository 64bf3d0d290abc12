//! What a page table tells before anything is known of its entries.

use std::hash::BuildHasher;

use glam::IVec3;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::volume::bricks::description::{BitField, BrickRange, RangeLanes, all_ones};
use crate::volume::bricks::dump::DumpTextures;

/// Enough that one broken tile hardly moves a figure.
const MOST_PAIRS_PER_AXIS: usize = 200;
/// A word that comes more often stands for empty space or for a shared tile, and says nothing of its neighbours.
const MOST_REPEATS: usize = 2;

/// The first level of a page table, less the pages that a valid bit or a flat range rules out.
pub(super) struct Survey {
    pub bits: u32,
    pub valid: Option<BitField>,
    pub range_lanes: Option<RangeLanes>,
    /// The words that name a tile of their own, shuffled.
    pub rare: Vec<u128>,
    /// The others and their counts, the commonest first.
    pub common: Vec<(u128, usize)>,
    /// Neighbours that both have rare words. The axes take turns, so any start of the list is a fair sample.
    pub pairs: Vec<Pair>,
}

/// Two pages that share a face.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub axis: usize,
    /// The lower along the axis first, as the file has them.
    pub pages: [SurveyedPage; 2],
}

#[derive(Clone, Copy)]
pub(super) struct SurveyedPage {
    pub word: u128,
    pub range: BrickRange,
}

impl Survey {
    pub(super) fn new(textures: &DumpTextures, valid: Option<BitField>, range_lanes: Option<RangeLanes>) -> Self {
        let bits = textures.entry_bits();
        let pages = || {
            let words = textures.entries(0).map(|entry| entry.word).enumerate();
            let valid_words = words.filter(move |(_, word)| valid.is_none_or(|valid| valid.read(*word) != 0));
            let page =
                move |(place, word)| (place, SurveyedPage { word, range: textures.range_at(range_lanes, 0, place) });
            valid_words.map(page).filter(|(_, page)| page.range.scale != 0.0)
        };
        let mut counts: FxHashMap<u128, usize> = FxHashMap::default();
        for (_, page) in pages() {
            *counts.entry(page.word).or_default() += 1;
        }
        let is_zero_a_slot = counts.contains_key(&all_ones(bits)) || range_lanes.is_some();
        // What engines mark an empty page with, however few there are.
        let sentinels =
            [all_ones(bits), all_ones(bits - 1), 1 << (bits - 1), all_ones(bits.min(16)), all_ones(bits.min(24))];
        let is_rare = |word: u128| {
            let may_be_empty = sentinels.contains(&word) || (word == 0 && !is_zero_a_slot);
            !may_be_empty && counts[&word] <= MOST_REPEATS
        };

        let (mut rare, common): (Vec<u128>, Vec<u128>) = counts.keys().partition(|word| is_rare(**word));
        rare.sort_unstable_by_key(|word| (shuffle_key(*word), *word));
        let mut common: Vec<(u128, usize)> = common.into_iter().map(|word| (word, counts[&word])).collect();
        common.sort_unstable_by_key(|(word, count)| (std::cmp::Reverse(*count), *word));
        let tiled = pages().filter(|(_, page)| is_rare(page.word)).collect();
        Self { bits, valid, range_lanes, rare, common, pairs: neighbours(textures, &tiled) }
    }

    /// Few enough to try every reading on.
    pub(super) fn sample(&self) -> &[u128] {
        &self.rare[..self.rare.len().min(256)]
    }

    pub(super) fn count_of(&self, word: u128) -> usize {
        self.common.iter().find(|(other, _)| *other == word).map_or(0, |(_, count)| *count)
    }
}

/// `tiled` are the pages with rare words, by their places in the table.
fn neighbours(textures: &DumpTextures, tiled: &FxHashMap<usize, SurveyedPage>) -> Vec<Pair> {
    let table = textures.pages_at(0);
    let mut places: Vec<usize> = tiled.keys().copied().collect();
    places.sort_unstable_by_key(|place| (shuffle_key(*place as u128), *place));
    let mut pairs = Vec::new();
    for (axis, step) in IVec3::AXES.into_iter().enumerate() {
        let pair_from = |place: &usize| {
            let next = Some(table.cell_at(*place) + step).filter(|next| table.contains(*next))?;
            Some(Pair { axis, pages: [tiled[place], *tiled.get(&table.index_of(next))?] })
        };
        pairs.extend(places.iter().filter_map(pair_from).take(MOST_PAIRS_PER_AXIS).enumerate());
    }
    pairs.sort_by_key(|(turn, _)| *turn);
    pairs.into_iter().map(|(_, pair)| pair).collect()
}

/// The same order in every run, with no likeness to that of the table.
pub(super) fn shuffle_key(number: u128) -> u64 {
    FxBuildHasher.hash_one(FxBuildHasher.hash_one(number))
}
