//! The nearest texel of a set to every other texel, by an exact distance transform (Felzenszwalb and Huttenlocher, 2012).

use std::ops::Range;

use glam::IVec2;

use crate::atlas::islands::runs::Runs;
use crate::atlas::islands::wrap::{Wrap, WrappedGrid};

/// The distance in a column that has no texel of the set.
const NONE: u16 = u16::MAX;

pub(super) struct Nearest<'a> {
    seeds: &'a Runs,
    grid: WrappedGrid,
    /// For each texel, how far up its column the next seed is.
    up: Vec<u16>,
    /// The same downwards, with its rows from the bottom.
    down: Vec<u16>,
}

/// The nearest seed in one column.
#[derive(Clone, Copy)]
struct Candidate {
    x: i32,
    rise: i32,
    /// The first x of the row at which it is nearer than those on its left.
    nearest_from: i32,
}

impl<'a> Nearest<'a> {
    pub(super) fn new(seeds: &'a Runs, grid: WrappedGrid) -> Self {
        let rows = 0..grid.size.y;
        let (up, down) = rayon::join(|| sweep(seeds, grid, rows.clone()), || sweep(seeds, grid, rows.clone().rev()));
        Self { seeds, grid, up, down }
    }

    /// Calls `visit` with the x of each texel of a row that is no seed, and the way from it to the nearest one.
    #[inline(always)]
    pub(super) fn in_row(&self, y: u32, mut visit: impl FnMut(u32, IVec2)) {
        let width = self.grid.size.x as i32;
        let repeats = self.grid.wrap[0] == Wrap::Repeat;
        let row = self.seeds.row(y);
        let mut candidates = Vec::new();
        for gap in self.seeds.gaps(y, self.grid.size.x).filter(|gap| !gap.is_empty()) {
            let gap = gap.start as i32..gap.end as i32;
            // No seed past the two that end the gap can be nearer. At the page's edge, the next lies round it.
            let left = match row.last() {
                _ if gap.start > 0 => gap.start - 1,
                last if repeats => last.map_or(-width / 2, |run| run.end as i32 - 1 - width),
                _ => 0,
            };
            let right = match row.first() {
                _ if gap.end < width => gap.end,
                first if repeats => width + first.map_or(width / 2, |run| run.start as i32),
                _ => width - 1,
            };
            self.lower_envelope(y, left..right + 1, &mut candidates);
            for (index, candidate) in candidates.iter().enumerate() {
                let until = candidates.get(index + 1).map_or(gap.end, |next| next.nearest_from.min(gap.end));
                for x in candidate.nearest_from.max(gap.start)..until {
                    visit(x as u32, IVec2::new(candidate.x - x, candidate.rise));
                }
            }
        }
    }

    /// Of the nearest seeds in these columns, those that are the nearest of all to some part of the row.
    fn lower_envelope(&self, y: u32, columns: Range<i32>, kept: &mut Vec<Candidate>) {
        let width = self.grid.size.x as usize;
        let up = &self.up[y as usize * width..][..width];
        let down = &self.down[(self.grid.size.y - 1 - y) as usize * width..][..width];
        let height = |x: i32, rise: i32| f64::from(x) * f64::from(x) + f64::from(rise) * f64::from(rise);
        kept.clear();
        for x in columns {
            let column = Wrap::Repeat.texel(x.into(), width as u32) as usize;
            let rise = match (up[column], down[column]) {
                (NONE, NONE) => continue,
                (up, down) if up <= down => -i32::from(up),
                (_, down) => i32::from(down),
            };
            let mut nearest_from = i32::MIN;
            while let Some(last) = kept.last() {
                let tie = (height(x, rise) - height(last.x, last.rise)) / f64::from(2 * (x - last.x));
                // Ties left of the row may round either way.
                let from = (tie + 1.0) as i32;
                if from > last.nearest_from {
                    nearest_from = from;
                    break;
                }
                kept.pop();
            }
            kept.push(Candidate { x, rise, nearest_from });
        }
    }
}

/// For each of `rows` in turn, how many rows ago each column had a seed.
fn sweep(seeds: &Runs, grid: WrappedGrid, rows: impl Iterator<Item = u32> + Clone) -> Vec<u16> {
    let mut since = vec![NONE; grid.size.x as usize];
    let step = |since: &mut [u16], y: u32| {
        since.iter_mut().for_each(|distance| *distance = distance.saturating_add(1));
        seeds.row(y).iter().for_each(|run| since[run.columns()].fill(0));
    };
    if grid.wrap[1] == Wrap::Repeat {
        rows.clone().for_each(|y| step(&mut since, y));
    }
    let mut distances = Vec::with_capacity(grid.size.element_product() as usize);
    for y in rows {
        step(&mut since, y);
        distances.extend_from_slice(&since);
    }
    distances
}
