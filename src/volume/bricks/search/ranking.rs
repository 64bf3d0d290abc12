//! The search itself: a glance at every reading, and a long look at the best.

use glam::{IVec3, UVec3};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use strum::VariantArray;

use super::candidates::{self, Addressing, Breadth, STRAY_COST};
use super::insides::ramp;
use super::joins::{self, Joins};
use super::layers::AtlasLines;
use super::rhythm::SlotRhythm;
use super::survey::Survey;
use super::{entries, flipbook, shared_layer};
use crate::support::{Progress, Result};
use crate::volume::bricks::description::{BrickLayout, EntryFields, RangeLanes, SlotGrid};
use crate::volume::bricks::dump::DumpTextures;
use crate::volume::grid::bounds::Bounds;
use crate::volume::svt::{SlotBorder, StoredEntry, TileFilter};

/// The likeliest first.
const BORDERS: [SlotBorder; 8] = [
    SlotBorder::even(1),
    SlotBorder { before: 0, after: 1 },
    SlotBorder::NONE,
    SlotBorder::even(2),
    SlotBorder { before: 1, after: 0 },
    SlotBorder { before: 1, after: 2 },
    SlotBorder::even(3),
    SlotBorder::even(4),
];
/// How many pairs of tiles are compared in a glance at all the readings, and the fewest for each reading.
const GLANCED_PAIRS: usize = 4000;
const FEWEST_PAIRS: usize = 15;
/// How many readings go on to each later round, and the pairs that it gives each.
const ROUNDS: [(usize, usize); 2] = [(40, 75), (10, usize::MAX)];
const MOST_READINGS: usize = 4;

/// A layout, and how well it fits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ScoredLayout {
    pub layout: BrickLayout,
    pub(super) joins: Joins,
    /// The share of the pages that point outside the atlas, or crowd into one tile that isn't constant.
    pub(super) strays: f32,
    /// That of the joins, the strays and the layout's oddity together.
    pub(super) cost: f32,
}

/// What came of trying every layout.
#[derive(Debug)]
pub(crate) struct LayoutSearch {
    /// The best first, and no two alike. The first may not fit either.
    pub readings: Vec<ScoredLayout>,
    /// The ways to find a slot that were tried, each with every border.
    pub tried: usize,
    /// Whether any two neighbouring pages have tiles of their own.
    pub has_neighbours: bool,
}

impl LayoutSearch {
    pub(super) fn run(textures: &DumpTextures, progress: &Progress) -> Result<Self> {
        let mut surveys = Vec::new();
        for valid in entries::valid_fields(textures) {
            surveys.extend(possible_range_lanes(textures).into_iter().map(|lanes| Survey::new(textures, valid, lanes)));
        }
        let has_neighbours = surveys.iter().any(|survey| !survey.pairs.is_empty());
        let mut search = Self { readings: Vec::new(), tried: 0, has_neighbours };
        let rhythm = SlotRhythm::new(&textures.atlases[0]);
        let slices = flipbook::likely_slices(&textures.atlases[0]);
        let mut scored = Vec::new();
        for (breadth, good_enough) in [(Breadth::Filled, 0.75), (Breadth::Roomy, 1.3), (Breadth::Unusual, 0.0)] {
            let addressings = candidates::addressings(&surveys, textures.atlases[0].size, &rhythm, &slices, breadth);
            search.tried += addressings.len();
            // Among so many odd readings some fit a little by chance, as do small slots in a corner of the atlas.
            let is_believable = |found: &ScoredLayout| match breadth {
                Breadth::Filled => true,
                Breadth::Roomy => found.cost < 0.8 || found.layout.side() >= 8,
                Breadth::Unusual => found.cost < 0.8 && found.joins.pairs >= 24,
            };
            scored.extend(rank(textures, addressings, progress)?.into_iter().filter(is_believable));
            search.readings = best_different(&mut scored);
            if search.best().is_some_and(|best| best.cost < good_enough) {
                break;
            }
        }
        Ok(search)
    }

    /// `None` if no layout fits.
    pub(crate) fn best(&self) -> Option<&ScoredLayout> {
        self.readings.first().filter(|best| best.fits())
    }
}

/// Those under which hardly any brick's range is upside down.
fn possible_range_lanes(textures: &DumpTextures) -> Vec<Option<RangeLanes>> {
    if textures.ranges.is_none() {
        return vec![None];
    }
    let pages = textures.table.texel_count();
    let is_possible = |lanes: &Option<RangeLanes>| {
        (0..pages).filter(|page| textures.range_at(*lanes, 0, *page).scale < 0.0).count() <= pages / 100
    };
    RangeLanes::VARIANTS.iter().copied().map(Some).filter(is_possible).collect()
}

fn rank(
    textures: &DumpTextures,
    mut addressings: Vec<Addressing<'_>>,
    progress: &Progress,
) -> Result<Vec<ScoredLayout>> {
    let mut pairs = (GLANCED_PAIRS / addressings.len().max(1)).clamp(FEWEST_PAIRS, ROUNDS[0].1);
    for (kept, next_pairs) in ROUNDS {
        progress.begin("Trying layouts", addressings.len())?;
        let least_cost = |addressing: &Addressing<'_>| {
            let joins = joins::measure(textures, addressing, &borders_in(addressing), pairs);
            progress.advance(1)?;
            let cost = |joins: &Joins| joins.cost + if joins.has_copies { 0.0 } else { addressing.doubt_of_side() };
            Ok(joins.iter().map(cost).fold(f32::MAX, f32::min) + addressing.oddity() + addressing.doubt_of_entries())
        };
        let costs: Vec<f32> = addressings.par_iter().map(least_cost).collect::<Result<_>>()?;
        let mut ranked: Vec<_> = costs.into_iter().zip(addressings).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        addressings = ranked.into_iter().take(kept).map(|(_, addressing)| addressing).collect();
        pairs = pairs.max(next_pairs);
    }

    let score = |addressing: &Addressing<'_>| {
        let entry = entries::completed(addressing.entry, addressing.survey, textures, &addressing.grid);
        let entry = with_background_tile(&Addressing { entry, ..*addressing }, textures);
        score_borders(textures, &Addressing { entry, ..*addressing }, &borders_in(addressing))
    };
    Ok(addressings.par_iter().flat_map_iter(score).collect())
}

fn best_different(scored: &mut [ScoredLayout]) -> Vec<ScoredLayout> {
    scored.sort_by(|a, b| b.fits().cmp(&a.fits()).then(a.cost.total_cmp(&b.cost)));
    let mut readings: Vec<ScoredLayout> = Vec::new();
    for &reading in &*scored {
        if readings.len() < MOST_READINGS && !readings.iter().any(|better| better.stands_for(&reading)) {
            readings.push(reading);
        }
    }
    readings
}

/// Those that leave a tile at least as wide as themselves, and of at least 3 voxels.
fn borders_in(addressing: &Addressing<'_>) -> Vec<SlotBorder> {
    let leaves_tile = |border: &SlotBorder| addressing.grid.side >= border.overlap() + border.overlap().max(3);
    BORDERS.into_iter().filter(leaves_tile).collect()
}

pub(super) fn score_borders(
    textures: &DumpTextures,
    addressing: &Addressing<'_>,
    borders: &[SlotBorder],
) -> Vec<ScoredLayout> {
    let Addressing { survey, entry, grid, packing, flip_y, side_doubt } = *addressing;
    let strays = stray_share(addressing, textures);
    let signs_of_shift = signs_of_being_one_slot_off(addressing, textures);
    let measured = joins::measure(textures, addressing, borders, usize::MAX);
    let is_shared_before = shared_layer::is_before(textures, addressing, &measured);
    let scored = |joins: Joins| {
        let border = joins.border;
        let filter = if border == SlotBorder::NONE { TileFilter::Manual } else { TileFilter::Hardware };
        let tile = grid.side - border.overlap();
        let layout = BrickLayout { tile, border, filter, entry, packing, flip_y, range_lanes: survey.range_lanes };
        let of_border = match (border.before, border.after) {
            // The two shared borders are one layout moved by a voxel, unless a bug tells them apart.
            (1, 0) if !is_shared_before => 0.1,
            (0, 1) if is_shared_before => 0.1,
            // It is rare, and half fits any border that is copied from a voxel too far.
            (1, 2) => 0.25 * ramp(joins.cost, 0.2..0.5),
            _ => 0.0,
        };
        let of_strays = if strays > 0.0 { STRAY_COST } else { 0.0 };
        let of_slots = addressing.doubt_of_side() + 0.2 * signs_of_shift as f32;
        // Against copies it only breaks a tie, and an exact reading beats one that is nearly so.
        let of_slots = match (joins.has_exact_copies, joins.has_copies) {
            (true, _) => 0.05 * of_slots,
            (false, true) => 0.03 + 0.1 * of_slots,
            (false, false) => 0.03 + of_slots,
        };
        let cost = joins.cost + strays + of_border + of_strays + of_slots + addressing.oddity();
        // A bug in the borders can upset the atlas's rhythm, so close joins in many pairs count for more.
        let is_side_credible = side_doubt < 0.9 || (joins.is_beyond_chance && joins.cost < 0.7);
        // Tiles of 3 have too few layers to tell their insides from chance.
        let is_plausible = is_side_credible && tile > 3;
        let joins = Joins { holds: joins.holds && (joins.has_copies || is_plausible), ..joins };
        ScoredLayout { layout, joins, strays, cost }
    };
    measured.iter().copied().map(scored).collect()
}

/// Tiles that were stored in the order of the table nearly all join under a reading that is one slot off. But then
/// the first or the last page reads a slot that was never filled, or empty pages read a tile.
fn signs_of_being_one_slot_off(addressing: &Addressing<'_>, textures: &DumpTextures) -> usize {
    let Addressing { survey, entry, grid, flip_y, .. } = *addressing;
    // An engine with a valid bit has no reason to count slots from anything but 0.
    if entry.valid.is_some() && entry.first == 0 {
        return 0;
    }
    let lines = AtlasLines::new(&textures.atlases[0], grid, flip_y);
    let ends = [survey.rare.iter().min(), survey.rare.iter().max()];
    let is_unfilled = |word: &&u128| {
        let slot = entry.slot_of(**word, &grid);
        !grid.contains(slot) || lines.is_constant(slot)
    };
    // A bug in the borders leaves every fringe tile blank, and then one more says nothing.
    let others = || survey.rare.iter().filter(|word| !ends.contains(&Some(word))).take(32);
    let are_blanks_rare = 8 * others().filter(is_unfilled).count() < others().count();
    let unfilled_ends = if are_blanks_rare { ends.into_iter().flatten().filter(is_unfilled).count() } else { 0 };
    unfilled_ends + usize::from(entry.has_background_tile() && !lines.is_constant(UVec3::ZERO))
}

fn stray_share(addressing: &Addressing<'_>, textures: &DumpTextures) -> f32 {
    const MOST_SHARED_TILES: usize = 16;
    let Addressing { survey, entry, grid, flip_y, .. } = *addressing;
    let lines = AtlasLines::new(&textures.atlases[0], grid, flip_y);
    let rare = survey.rare.iter().map(|word| (*word, 1));
    let words = survey.common.iter().copied().take(MOST_SHARED_TILES).chain(rare);
    let mut pages_in: FxHashMap<UVec3, usize> = FxHashMap::default();
    for (word, count) in words {
        if !entry.is_empty(StoredEntry { word, bits: survey.bits }) && entry.mip_of(word, 0) == 0 {
            *pages_in.entry(entry.slot_of(word, &grid)).or_default() += count;
        }
    }
    let strays_in = |(slot, pages): (&UVec3, &usize)| match pages {
        _ if !grid.contains(*slot) => *pages,
        2.. if !lines.is_constant(*slot) => pages - 1,
        _ => 0,
    };
    pages_in.iter().map(strays_in).sum::<usize>() as f32 / pages_in.values().sum::<usize>().max(1) as f32
}

/// An entry of 0 reads slot 0, unless a tile lives there, or the atlas's free slots were never cleared: then the
/// shader must be branching on it.
fn with_background_tile(addressing: &Addressing<'_>, textures: &DumpTextures) -> EntryFields {
    let Addressing { survey, entry, grid, flip_y, .. } = *addressing;
    let lines = AtlasLines::new(&textures.atlases[0], grid, flip_y);
    if !entry.has_background_tile() || (lines.is_constant(UVec3::ZERO) && !is_slot_0_in_use(addressing)) {
        return entry;
    }
    let used: FxHashSet<IVec3> = slots_in_use(survey, &entry, &grid).collect();
    let mut free = Bounds::sized(IVec3::ZERO, grid.slots).cells().skip(1).filter(|slot| !used.contains(slot));
    let is_uncleared = textures.table_levels() == 1 && free.any(|slot| !lines.is_constant(slot.as_uvec3()));
    if is_uncleared || is_slot_0_in_use(addressing) {
        EntryFields { background_tile: Some(false), ..entry }
    } else {
        entry
    }
}

fn slots_in_use(survey: &Survey, entry: &EntryFields, grid: &SlotGrid) -> impl Iterator<Item = IVec3> {
    let words = survey.rare.iter().chain(survey.common.iter().map(|(word, _)| word));
    words.filter(|word| **word != 0).map(|word| entry.slot_of(*word, grid).as_ivec3())
}

fn is_slot_0_in_use(addressing: &Addressing<'_>) -> bool {
    slots_in_use(addressing.survey, &addressing.entry, &addressing.grid).any(|slot| slot == IVec3::ZERO)
}

impl ScoredLayout {
    pub(crate) fn fits(&self) -> bool {
        let most_strays = match self.joins.cost {
            ..0.7 => 0.5,
            0.7..1.1 => 0.15,
            _ => 0.06,
        };
        // Small slots within large ones join a little by chance.
        let is_well_attested = self.joins.is_beyond_chance || self.joins.pairs >= 300;
        let most_cost = if self.layout.side() < 6 && !is_well_attested { 1.0 } else { 1.5 };
        self.joins.holds && self.joins.cost < most_cost && self.strays < most_strays
    }

    /// Its cost, less what only breaks ties.
    fn misfit(&self) -> f32 {
        self.joins.cost + self.strays
    }

    /// Whether the other is this one said in other words, which the textures can't tell apart.
    pub(super) fn stands_for(&self, other: &Self) -> bool {
        let has_same_tiles = self.layout.tile == other.layout.tile && self.layout.side() == other.layout.side();
        let has_same_slots = self.layout.entry == other.layout.entry
            && self.layout.packing == other.layout.packing
            && self.layout.flip_y == other.layout.flip_y;
        has_same_tiles && (has_same_slots || (self.misfit() - other.misfit()).abs() < 0.003)
    }

    /// From 1 for exact copies in many pairs, to 0 for tiles that have nothing to do with each other.
    pub(crate) fn score(&self) -> f32 {
        (1.0 - self.misfit() / joins::WORST_COST).clamp(0.0, 1.0)
    }

    /// Whether it has borders, and every one that was compared is a copy.
    pub(super) fn is_proven(&self) -> bool {
        self.joins.holds && self.joins.has_copies && self.strays < 0.02
    }
}
