//! Every way to find a page's texels in the atlas that is worth a try.

use glam::{UVec2, UVec3};

use super::entries::{self, SlotReading};
use super::rhythm::SlotRhythm;
use super::survey::{Pair, Survey};
use crate::volume::bricks::description::{BrickRange, EntryFields, Packing, SlotGrid};

/// The sides of slots that are tried.
pub(super) const SIDES: std::ops::RangeInclusive<u32> = 3..=136;

/// What it costs to believe in entries that point at no tile of their own.
pub(super) const STRAY_COST: f32 = 0.06;

/// How a page's slot is found. The border is not part of it.
#[derive(Clone, Copy)]
pub(super) struct Addressing<'a> {
    pub survey: &'a Survey,
    pub entry: EntryFields,
    pub grid: SlotGrid,
    pub packing: Option<Packing>,
    pub flip_y: bool,
    /// From 0 to 1: how far the atlas itself speaks against slots of this side.
    pub side_doubt: f32,
}

impl Addressing<'_> {
    /// The slot and range of the lower page, and of the upper. `None` unless both have tiles of mip 0 in the atlas.
    pub(super) fn tiles_of(&self, pair: &Pair) -> Option<[(UVec3, BrickRange); 2]> {
        let mut tiles = pair.pages.map(|page| (self.entry.slot_of(page.word, &self.grid), page.range));
        if self.flip_y && pair.axis == 1 {
            tiles.reverse();
        }
        let are_finest = pair.pages.iter().all(|page| self.entry.mip_of(page.word, 0) == 0);
        (are_finest && tiles.iter().all(|(slot, _)| self.grid.contains(*slot))).then_some(tiles)
    }

    /// The share of the atlas's slots that have a tile.
    fn fill(&self) -> f32 {
        (self.survey.rare.len() as f32 / self.grid.slots.as_vec3().element_product()).clamp(f32::MIN_POSITIVE, 1.0)
    }

    /// What it costs to believe in it, unless its borders are copies.
    pub(super) fn doubt_of_side(&self) -> f32 {
        0.6 * self.side_doubt
    }

    /// Even one entry that points outside the atlas is rarer than a reading that is a little off.
    pub(super) fn doubt_of_entries(&self) -> f32 {
        let is_inside = |word: &u128| self.grid.contains(self.entry.slot_of(*word, &self.grid));
        if self.survey.sample().iter().all(is_inside) { 0.0 } else { STRAY_COST }
    }

    /// A small cost that favours the plainest. Tiny slots, which leave most of the atlas unread, often fit by chance.
    pub(super) fn oddity(&self) -> f32 {
        let entry = &self.entry;
        let has_z_lowest = entry.z_fastest || entry.z.zip(entry.x).is_some_and(|(z, x)| z.low < x.low);
        let is_flipbook = matches!(self.packing, Some(Packing::AtlasSlice(_)));
        let is_unevenly_filled = self.grid.spare_texels() != UVec3::ZERO;
        let oddities = [self.flip_y, has_z_lowest, entry.first != 0, is_flipbook, is_unevenly_filled];
        // A lone 0 is more often the first slot than the only empty page.
        let of_lone_zero = if entry.first != 0 && self.survey.count_of(0) == 1 { 0.03 } else { 0.0 };
        of_lone_zero + 0.002 * oddities.into_iter().filter(|is_odd| *is_odd).count() as f32 - 0.01 * self.fill().log2()
    }
}

/// The search widens by these steps, until a layout fits well.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Breadth {
    /// Usual entries, in an atlas that is well filled.
    Filled,
    /// The same in one that is mostly free, with slots that fill its width or whose tile or side is a power of two.
    Roomy,
    Unusual,
}

/// For an atlas of this size, the plainest first. `slices` are those that it is likely to have if it is a flipbook.
pub(super) fn addressings<'a>(
    surveys: &'a [Survey],
    size: UVec3,
    rhythm: &SlotRhythm,
    slices: &[UVec2],
    breadth: Breadth,
) -> Vec<Addressing<'a>> {
    /// So that textures which fit nothing are soon given up on.
    const MOST: usize = 2000;
    let breadth_of = |addressing: &Addressing<'_>, reading: &SlotReading| {
        let side = addressing.grid.side;
        let is_round = [0, 1, 2, 4].into_iter().any(|overlap| side.saturating_sub(overlap).is_power_of_two());
        // A 2D atlas is cut to fit its bricks, to within a block, or has a round size of its own.
        let spare = addressing.grid.spare_texels();
        let is_snug = [0, 1].iter().all(|axis| spare[*axis] < 4 || size[*axis].is_multiple_of(64));
        let is_odd_sheet = matches!(addressing.packing, Some(Packing::SlicesPerRow(_))) && !is_snug;
        match side {
            _ if !reading.is_usual || is_odd_sheet => Breadth::Unusual,
            4.. if addressing.fill() >= 0.15 => Breadth::Filled,
            5.. if is_round || size.x.is_multiple_of(side) => Breadth::Roomy,
            _ => Breadth::Unusual,
        }
    };
    let with_packings =
        SIDES.flat_map(|side| packings(size, side, slices).into_iter().map(move |packing| (side, packing)));
    let grids: Vec<(SlotGrid, Option<Packing>)> =
        with_packings.filter_map(|(side, packing)| Some((SlotGrid::new(size, side, packing)?, packing))).collect();
    let side_doubts: Vec<f32> = grids.iter().map(|(grid, packing)| rhythm.doubt_of(grid.side, *packing)).collect();

    let mut found = Vec::new();
    for survey in surveys.iter().filter(|survey| !survey.pairs.is_empty()) {
        for reading in entries::slot_readings(survey) {
            for (&(grid, packing), &side_doubt) in grids.iter().zip(&side_doubts) {
                let upright = Addressing { survey, entry: reading.entry, grid, packing, flip_y: false, side_doubt };
                if breadth_of(&upright, &reading) == breadth
                    && let Some(entry) = reading.within(&grid)
                    && !is_miscounted(entry, survey, &grid)
                {
                    found.extend([false, true].map(|flip_y| Addressing { entry, flip_y, ..upright }));
                }
            }
        }
    }
    let cost = |addressing: &Addressing<'_>| addressing.oddity() + addressing.doubt_of_side();
    found.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
    found.truncate(MOST);
    found
}

/// Whether counting slots from 1 puts more entries outside the atlas than counting from 0 does. Tiles that were stored
/// in the table's order would still join under such a reading, each in its neighbour's place.
fn is_miscounted(entry: EntryFields, survey: &Survey, grid: &SlotGrid) -> bool {
    let count_outside = |entry: EntryFields| {
        let slots = survey.sample().iter().map(|word| entry.slot_of(*word, grid));
        slots.filter(|slot| !grid.contains(*slot)).count()
    };
    entry.first != 0 && count_outside(entry) > count_outside(EntryFields { first: 0, ..entry })
}

fn packings(size: UVec3, side: u32, likely_slices: &[UVec2]) -> Vec<Option<Packing>> {
    if size.z >= side {
        return vec![None];
    }
    // A volume that is too thin for the slot may still be an array of 2D pages, but hardly a deep one.
    if size.z > 8 {
        return Vec::new();
    }
    let root = f64::from(side).sqrt();
    let is_tidy = |columns: &u32| side.is_multiple_of(*columns) || (f64::from(*columns) - root).abs() < 1.0;
    let by_brick = (1..=side).rev().filter(is_tidy).map(Packing::SlicesPerRow);

    let slice_sides =
        |whole: u32| (1..=whole / side).map(|slots| slots * side).filter(move |part| whole.is_multiple_of(*part));
    let slices = slice_sides(size.x).flat_map(|x| slice_sides(size.y).map(move |y| UVec2::new(x, y)));
    let is_roughly_square = |slice: &UVec2| size.z == 1 && slice.max_element() <= 2 * slice.min_element();
    let other_slices = slices.filter(is_roughly_square).filter(|slice| !likely_slices.contains(slice));
    by_brick.chain(likely_slices.iter().copied().chain(other_slices).map(Packing::AtlasSlice)).map(Some).collect()
}
