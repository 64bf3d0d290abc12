//! Placing cells on pages: MaxRects (Jylänki, 2010) under several orders, keeping the smallest result.

use std::cmp::Reverse;

use binpack2d::Dimension;
use binpack2d::maxrects::{Heuristic, MaxRectsBin};
use glam::{UVec2, Vec2Swizzles};
use rayon::prelude::*;

use super::cells::CellRule;
use crate::atlas::limits;
use crate::support::{Progress, Result};

/// How many cells, over all its trials, the search for the tightest page may place.
const PLACEMENTS_TRIED: usize = 24_000;

/// A cell that needs a spot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CellRequest {
    /// A multiple of the rule's alignment.
    pub size: UVec2,
    pub may_turn: bool,
}

/// Where a cell goes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spot {
    pub page: usize,
    pub corner: UVec2,
    pub is_turned: bool,
}

pub(crate) struct CellArrangement {
    pub page_sizes: Vec<UVec2>,
    /// One for each cell.
    pub spots: Vec<Spot>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct PageRule {
    pub cells: CellRule,
    pub is_power_of_two: bool,
    /// A page is larger than this only for a cell that is.
    pub longest_side: u32,
}

impl PageRule {
    /// The least page side that holds this many texels.
    pub(crate) fn side_for(&self, texels: u32) -> u32 {
        let stepped = texels.next_multiple_of(self.cells.page_step);
        if self.is_power_of_two { stepped.next_power_of_two() } else { stepped }
    }

    /// The longest side that a page can really have. 0 if there is none.
    pub(crate) fn usable_side(&self) -> u32 {
        let side = if self.is_power_of_two { 1 << self.longest_side.ilog2() } else { self.longest_side };
        side - side % self.cells.page_step
    }
}

/// The same cells always give the same answer.
pub(crate) fn place(cells: &[CellRequest], rule: PageRule, progress: &Progress) -> Result<CellArrangement> {
    progress.begin("Placing frames", cells.len())?;
    let mut pages = Vec::new();
    let mut spots = vec![Spot::default(); cells.len()];
    let mut orders = orders(cells);
    let mut is_placed = vec![false; cells.len()];
    while !orders[0].is_empty() {
        let page = next_page(&orders, rule, progress)?;
        for (item, corner) in &page.placed {
            spots[item.cell] =
                Spot { page: pages.len(), corner: *corner, is_turned: item.size != cells[item.cell].size };
            is_placed[item.cell] = true;
        }
        orders.iter_mut().for_each(|order| order.retain(|item| !is_placed[item.cell]));
        pages.push(page.size);
        limits::PACKED_PAGES.check(pages.len() as u64)?;
        progress.advance(page.placed.len())?;
    }
    Ok(CellArrangement { page_sizes: pages, spots })
}

/// A cell, turned or not.
#[derive(Clone, Copy)]
struct PosedCell {
    cell: usize,
    size: UVec2,
}

struct FilledPage {
    /// The least that holds what was placed.
    size: UVec2,
    placed: Vec<(PosedCell, UVec2)>,
}

fn area(size: UVec2) -> u64 {
    size.as_u64vec2().element_product()
}

/// Upright orders come first, so that a frame is turned only where that gains something.
fn orders(cells: &[CellRequest]) -> Vec<Vec<PosedCell>> {
    // Whether to turn a cell: never, to lay it down, and to stand it up.
    let turnings: [fn(UVec2) -> bool; 3] = [|_| false, |size| size.y > size.x, |size| size.x > size.y];
    // Tallest, widest and largest first.
    let keys: [fn(UVec2) -> (u32, u32); 3] =
        [|size| (size.y, size.x), |size| (size.x, size.y), |size| (size.element_product(), size.y)];
    let turnings = &turnings[..if cells.iter().any(|cell| cell.may_turn) { 3 } else { 1 }];
    let order = |is_turned: fn(UVec2) -> bool, key: fn(UVec2) -> (u32, u32)| {
        let size = |cell: &CellRequest| if cell.may_turn && is_turned(cell.size) { cell.size.yx() } else { cell.size };
        let mut items: Vec<PosedCell> =
            cells.iter().map(size).enumerate().map(|(cell, size)| PosedCell { cell, size }).collect();
        items.sort_by_key(|item| Reverse(key(item.size)));
        items
    };
    turnings.iter().flat_map(|turning| keys.map(|key| order(*turning, key))).collect()
}

/// The smallest page that holds all that is left, or else the fullest of the largest size.
fn next_page(orders: &[Vec<PosedCell>], rule: PageRule, progress: &Progress) -> Result<FilledPage> {
    let left = &orders[0];
    let total: u64 = left.iter().map(|item| area(item.size)).sum();
    let needed = left.iter().fold(UVec2::ONE, |most, item| most.max(item.size)).map(|side| rule.side_for(side));
    let largest = needed.max(UVec2::splat(rule.usable_side()));
    let trials = |bins: &[UVec2]| -> Result<Vec<FilledPage>> {
        let pairs: Vec<_> = bins.iter().flat_map(|bin| orders.iter().map(move |order| (*bin, order))).collect();
        let trial = |&(bin, order): &(UVec2, &Vec<PosedCell>)| {
            progress.advance(0)?;
            Ok(fill(bin, order, rule))
        };
        pairs.par_iter().map(trial).collect()
    };
    if total <= area(largest) {
        // Any height may be used, so only the width is searched.
        let ideal = total.isqrt() as u32;
        let narrowest = if rule.is_power_of_two { ideal / 2 } else { ideal * 3 / 4 };
        let widest = if rule.is_power_of_two { ideal * 2 } else { ideal * 4 / 3 };
        let count = (PLACEMENTS_TRIED / (left.len() * orders.len())).clamp(3, 64) as u32;
        let width = |trial: u32| rule.side_for(narrowest + (widest - narrowest) * trial / (count - 1));
        let mut bins: Vec<UVec2> =
            (0..count).map(|trial| largest.with_x(width(trial).clamp(needed.x, largest.x))).collect();
        bins.dedup();
        let whole = trials(&bins)?.into_iter().filter(|page| page.placed.len() == left.len());
        if let Some(page) = whole.min_by_key(|page| (area(page.size), page.size.max_element(), page.size.y)) {
            return Ok(page);
        }
    }
    let placed_area = |page: &FilledPage| Reverse(page.placed.iter().map(|(item, _)| area(item.size)).sum::<u64>());
    let fullest = trials(&[largest])?.into_iter().min_by_key(placed_area);
    Ok(fullest.unwrap_or_else(|| fill(largest, left, rule)))
}

fn fill(bin: UVec2, order: &[PosedCell], rule: PageRule) -> FilledPage {
    let unit = rule.cells.alignment;
    let units = |size: UVec2| (size / unit).as_ivec2();
    let mut packer = MaxRectsBin::new(units(bin).x, units(bin).y);
    let mut placed = Vec::new();
    let mut used = UVec2::ONE;
    let mut refused = UVec2::MAX;
    for item in order.iter() {
        // What is no smaller than the last cell that didn't fit won't fit either.
        if item.size.cmplt(refused).any() {
            let wanted = Dimension::with_id(0, units(item.size).x, units(item.size).y, 0);
            match packer.insert(&wanted, Heuristic::BottomLeftRule) {
                Some(found) => {
                    let corner = glam::ivec2(found.x(), found.y()).as_uvec2() * unit;
                    used = used.max(corner + item.size);
                    placed.push((*item, corner));
                }
                None => refused = item.size,
            }
        }
    }
    FilledPage { size: used.map(|side| rule.side_for(side)), placed }
}
