//! The ways in which a table's words might name slots, and then what its other words and bits mean.

use glam::UVec3;
use rustc_hash::FxHashSet;

use super::survey::Survey;
use crate::volume::bricks::description::{BitField, EntryFields, SlotGrid, all_ones};
use crate::volume::bricks::dump::DumpTextures;
use crate::volume::svt::StoredEntry;

/// The bits of x and of y, the likeliest first. z has as many as y, or what is left.
const AXIS_BITS: [[u32; 2]; 20] = [
    [8, 8],
    [10, 10],
    [16, 16],
    [32, 32],
    [5, 5],
    [11, 11],
    [4, 4],
    [6, 6],
    [7, 7],
    [9, 9],
    [12, 12],
    [21, 21],
    [3, 3],
    [2, 2],
    [5, 6],
    [6, 5],
    [10, 11],
    [11, 10],
    [4, 5],
    [5, 4],
];
/// How many of those are usual.
const USUAL_AXIS_BITS: usize = 7;
/// Where the number of a slot may end, the likeliest first.
const NUMBER_ENDS: [u32; 10] = [32, 31, 30, 28, 24, 20, 16, 15, 12, 8];

/// One way to read a slot from a word.
pub(super) struct SlotReading {
    pub entry: EntryFields,
    /// Whether its fields are of usual widths, with nothing that varies below them.
    pub is_usual: bool,
    /// The slots of the survey's sample in an atlas of one endless row, or their x, y and z.
    places: Vec<UVec3>,
}

impl SlotReading {
    /// As it would be for this atlas, if nearly every entry then points inside it.
    pub(super) fn within(&self, grid: &SlotGrid) -> Option<EntryFields> {
        let is_number = self.entry.slot.is_some();
        let limit = if is_number { UVec3::new(grid.slots.element_product(), 1, 1) } else { grid.slots };
        let fits = |unit: UVec3| {
            let outside = self.places.iter().filter(|place| !(**place / unit).cmplt(limit).all()).count();
            outside <= tolerated(self.places.len())
        };
        if fits(UVec3::ONE) {
            return Some(self.entry);
        }
        let pitch = grid.pitch();
        let in_slot = self.places[0] % pitch;
        let unaligned = || self.places.iter().filter(|place| **place % pitch != in_slot).count();
        let is_in_texels =
            !is_number && self.entry.first == 0 && fits(pitch) && unaligned() <= tolerated(self.places.len());
        is_in_texels.then_some(EntryFields { in_texels: true, ..self.entry })
    }
}

/// How many of so many entries may be broken.
fn tolerated(count: usize) -> usize {
    (count + 4) / 10
}

/// Every different reading that gives the survey's words different slots, the plainest first.
pub(super) fn slot_readings(survey: &Survey) -> Vec<SlotReading> {
    let sample = survey.sample();
    let varying = sample.iter().fold(0, |bits, word| bits | (word ^ sample[0]));
    let mut lows = vec![0, varying.trailing_zeros().min(survey.bits - 1), 1, 2, 4, 8, 16];
    lows.retain(|low| *low < survey.bits);

    let mut entries = Vec::new();
    for low in lows {
        let ends = NUMBER_ENDS.map(|end| end.min(survey.bits)).into_iter().filter(|end| *end > low);
        let number = |end| EntryFields { slot: Some(BitField::new(low, end - low)), ..EntryFields::default() };
        let is_usual = low <= varying.trailing_zeros() && survey.valid.is_none_or(|valid| valid.low > 0);
        entries.extend(ends.map(|end| (number(end), is_usual)));
        let listed = AXIS_BITS.into_iter().enumerate().map(|(rank, widths)| (widths, rank < USUAL_AXIS_BITS));
        for (widths, are_usual) in listed.chain(widths_between_gaps(varying, low).map(|widths| (widths, true))) {
            entries
                .extend(axis_entries(low, widths, survey.bits).into_iter().map(|entry| (entry, is_usual && are_usual)));
        }
    }
    // Of readings that give the same slots, the first is kept.
    entries.sort_by_key(|(_, is_usual)| !is_usual);

    let least_word = survey.rare.iter().copied().min().unwrap_or(0);
    let endless_row = UVec3::new(u32::MAX, 1, 1);
    let mut seen = FxHashSet::default();
    let mut readings = Vec::new();
    let is_clear_of_valid =
        |entry: &EntryFields| survey.valid.is_none_or(|valid| valid.mask() & entry.slot_mask() == 0);
    let clear = entries.into_iter().filter(|(entry, _)| is_clear_of_valid(entry));
    for (entry, is_usual) in clear.flat_map(|(entry, is_usual)| with_each_first(entry).map(|entry| (entry, is_usual))) {
        if entry.first > least_word {
            continue;
        }
        let places: Vec<UVec3> = sample.iter().map(|word| entry.slot_among(*word, endless_row, UVec3::ONE)).collect();
        let different = places.iter().collect::<FxHashSet<_>>().len();
        if different + tolerated(sample.len()) < sample.len() || !seen.insert((entry.slot.is_some(), places.clone())) {
            continue;
        }
        let entry = EntryFields { valid: survey.valid, ..entry };
        readings.push(SlotReading { entry, is_usual, places: places.clone() });
        if entry.slot.is_some() {
            readings.push(SlotReading { entry: EntryFields { z_fastest: true, ..entry }, is_usual, places });
        }
    }
    readings
}

/// Fields of any widths leave bits that never vary between them, unless they are full.
fn widths_between_gaps(varying: u128, low: u32) -> Option<[u32; 2]> {
    let starts = varying & !(varying << 1);
    let mut starts = (low + 1..u128::BITS).filter(|bit| starts >> bit & 1 == 1);
    let (second, third) = (starts.next()?, starts.next()?);
    Some([second - low, third - second]).filter(|widths| widths.iter().all(|width| *width <= 32))
}

/// With x lowest and with z lowest, and for a 2D atlas with no z.
fn axis_entries(low: u32, [first, second]: [u32; 2], bits: u32) -> Vec<EntryFields> {
    let field = |low: u32, width: u32| (low < bits).then(|| BitField::new(low, width.min(bits - low)));
    let [lowest, middle] = [field(low, first), field(low + first, second)];
    if middle.is_none() {
        return Vec::new();
    }
    let mut entries = Vec::new();
    for width in [second, second - 1, 8] {
        if let highest @ Some(_) = field(low + first + second, width.max(1)) {
            entries.extend([[lowest, middle, highest], [highest, middle, lowest]].map(EntryFields::from_axes));
        }
    }
    entries.push(EntryFields::from_axes([lowest, middle, None]));
    entries
}

/// Slots may be counted from 1, so that 0 can stand for empty: the whole word, or each of its fields.
fn with_each_first(entry: EntryFields) -> [EntryFields; 3] {
    let mask = entry.slot_mask();
    let fields = entry.axes().into_iter().chain([entry.slot]).flatten();
    let in_each_field = fields.fold(0, |first, field| first | 1 << field.low);
    [0, 1 << mask.trailing_zeros(), in_each_field].map(|first| EntryFields { first, ..entry })
}

/// The fields that may tell valid entries from others, whatever else those hold.
pub(super) fn valid_fields(textures: &DumpTextures) -> Vec<Option<BitField>> {
    let bits = textures.entry_bits();
    let lane_bits = bits / textures.table.texel.lanes as u32;
    let mut fields = vec![BitField::new(bits - 1, 1), BitField::new(0, 1)];
    if lane_bits < bits {
        fields[0] = BitField::new(bits - lane_bits, lane_bits);
    }
    // If every invalid entry is 0, that is found as the empty value.
    let hides_other_words =
        |field: &BitField| textures.entries(0).any(|entry| entry.word != 0 && field.read(entry.word) == 0);
    std::iter::once(None).chain(fields.into_iter().filter(hides_other_words).map(Some)).collect()
}

/// Adds the mip field, the empty value and the valid bits to a reading of the slots.
pub(super) fn completed(entry: EntryFields, survey: &Survey, textures: &DumpTextures, grid: &SlotGrid) -> EntryFields {
    let entry = with_mip_field(entry, textures);
    if entry.valid.is_some() {
        return entry;
    }
    let known = entry.slot_mask() | entry.mip.map_or(0, BitField::mask);
    let always_set = survey.rare.iter().fold(all_ones(survey.bits), |bits, word| bits & word) & !known;
    let ever_set = survey.rare.iter().fold(known, |bits, word| bits | word);
    let names_no_tile = |word: &u128| {
        let is_outside = !grid.contains(entry.slot_of(*word, grid));
        is_outside || word & always_set != always_set || word & !ever_set != 0 || *word == all_ones(survey.bits)
    };
    match survey.common.iter().map(|(word, _)| *word).find(names_no_tile) {
        Some(word) if always_set != 0 && word & always_set == 0 => {
            EntryFields { valid: Some(highest_run(always_set)), ..entry }
        }
        Some(word) if word == all_ones(survey.bits) => EntryFields { empty: -1, ..entry },
        Some(word) => EntryFields { empty: word as i128, ..entry },
        None if survey.count_of(0) > 1 && textures.ranges.is_none() => entry,
        // No page is empty, so this is a value that none has.
        None => EntryFields { empty: -1, ..entry },
    }
}

fn highest_run(bits: u128) -> BitField {
    let length = (bits << bits.leading_zeros()).leading_ones().min(32);
    BitField::new(u128::BITS - bits.leading_zeros() - length, length)
}

/// In a table with several levels, the top bits may name the mip of each tile: its page's, or a coarser one.
fn with_mip_field(entry: EntryFields, textures: &DumpTextures) -> EntryFields {
    let bits = textures.entry_bits();
    let levels = textures.table_levels();
    let named_mips = |field: BitField, mip: u32| {
        let words = textures.entries(mip).map(|entry| entry.word);
        words.filter(move |word| *word != 0 && *word != all_ones(bits)).map(move |word| field.read(word))
    };
    let names_mips = |field: &BitField| {
        let is_possible = |mip: u32| named_mips(*field, mip).all(|named| (mip..levels).contains(&named));
        let is_clear = entry.slot.map_or(entry.slot_mask() & field.mask() == 0, |slot| slot.low < field.low);
        levels > 1 && is_clear && named_mips(*field, 1).next().is_some() && (0..levels).all(is_possible)
    };
    let lane_bits = bits / textures.table.texel.lanes as u32;
    let top_fields = [lane_bits.min(bits / 4), 8, 4, 2].map(|width| BitField::new(bits - width, width));
    let Some(mip) = top_fields.into_iter().find(names_mips) else { return entry };
    let slot = entry.slot.map(|slot| BitField::new(slot.low, slot.bits.min(mip.low - slot.low)));
    EntryFields { mip: Some(mip), slot, ..entry }
}

/// How many levels of the table have tiles of their own. Coarser levels may hold something else, such as occupancy.
pub(super) fn tiled_levels(entry: &EntryFields, textures: &DumpTextures, grid: &SlotGrid) -> u32 {
    let slots_at = |mip: u32| {
        let is_own = move |stored: &StoredEntry| !entry.is_empty(*stored) && entry.mip_of(stored.word, mip) == mip;
        let own = textures.entries(mip).filter(is_own);
        own.map(|stored| entry.slot_of(stored.word, grid)).collect::<FxHashSet<UVec3>>()
    };
    let finest = slots_at(0);
    let has_own_tiles = |mip: &u32| {
        let slots = slots_at(*mip);
        let is_new = |slot: &&UVec3| grid.contains(**slot) && !finest.contains(*slot);
        entry.mip.is_some() || 2 * slots.iter().filter(is_new).count() > slots.len()
    };
    1 + (1..textures.table_levels()).take_while(has_own_tiles).count() as u32
}
