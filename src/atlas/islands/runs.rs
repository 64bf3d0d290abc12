//! A set of texels, held as runs along rows. Its size follows the length of its border, and not its area.

use std::ops::Range;

use glam::UVec2;

use crate::atlas::TexelRect;

/// Texels side by side in one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Run {
    pub y: u32,
    pub start: u32,
    pub end: u32,
}

impl Run {
    pub(crate) fn new(y: u32, columns: Range<u32>) -> Self {
        Self { y, start: columns.start, end: columns.end }
    }

    pub(crate) fn single(texel: UVec2) -> Self {
        Self::new(texel.y, texel.x..texel.x + 1)
    }

    pub(crate) fn columns(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Runs {
    /// In reading order. No two touch.
    runs: Vec<Run>,
    /// For each row of `bounds` and one more, where its runs start.
    row_starts: Vec<u32>,
    bounds: TexelRect,
}

impl Runs {
    /// `runs` may come in any order, overlap or be empty.
    pub(crate) fn new(mut runs: Vec<Run>) -> Self {
        runs.retain(|run| run.start < run.end);
        runs.sort_unstable();
        runs.dedup_by(|next, kept| {
            let touches = next.y == kept.y && next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
        runs.shrink_to_fit();
        let rect_of = |run: &Run| TexelRect { min: UVec2::new(run.start, run.y), max: UVec2::new(run.end, run.y + 1) };
        let bounds = runs.iter().map(rect_of).reduce(TexelRect::union).unwrap_or_default();
        let mut row_starts = Vec::with_capacity(bounds.size().y as usize + 1);
        for (run, index) in runs.iter().zip(0..) {
            row_starts.resize((run.y - bounds.min.y) as usize + 1, index);
        }
        row_starts.push(runs.len() as u32);
        Self { runs, row_starts, bounds }
    }

    pub(crate) fn union<'a>(sets: impl IntoIterator<Item = &'a Self>) -> Self {
        Self::new(sets.into_iter().flat_map(|set| &set.runs).copied().collect())
    }

    pub(crate) fn all(&self) -> &[Run] {
        &self.runs
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// The least rect that holds them.
    pub(crate) fn bounds(&self) -> TexelRect {
        self.bounds
    }

    /// The number of texels.
    pub(crate) fn area(&self) -> usize {
        self.runs.iter().map(|run| run.columns().len()).sum()
    }

    #[inline(always)]
    pub(crate) fn row(&self, y: u32) -> &[Run] {
        if !self.bounds.rows().contains(&y) {
            return &[];
        }
        let row = (y - self.bounds.min.y) as usize;
        &self.runs[self.row_starts[row] as usize..self.row_starts[row + 1] as usize]
    }

    /// The parts of a row's runs that lie in these columns.
    #[inline(always)]
    pub(crate) fn within(&self, y: u32, columns: Range<u32>) -> impl Iterator<Item = Range<usize>> {
        let Range { start, end } = columns;
        let row = self.row(y);
        let from_first = &row[row.partition_point(|run| run.end <= start)..];
        let touching = from_first.iter().take_while(move |run| run.start < end);
        touching.map(move |run| run.start.max(start) as usize..run.end.min(end) as usize)
    }

    pub(crate) fn contains(&self, texel: UVec2) -> bool {
        self.within(texel.y, texel.x..texel.x + 1).next().is_some()
    }

    /// How many of a rect's texels are in the set.
    #[inline(always)]
    pub(crate) fn count_in(&self, rect: TexelRect) -> usize {
        let in_row = |y: u32| self.within(y, rect.min.x..rect.max.x).map(|part| part.len()).sum::<usize>();
        rect.within(self.bounds).rows().map(in_row).sum()
    }

    /// The columns of a row this wide that aren't in the set. The first and the last gap may be empty.
    pub(crate) fn gaps(&self, y: u32, width: u32) -> impl Iterator<Item = Range<u32>> {
        let row = self.row(y);
        let starts = std::iter::once(0).chain(row.iter().map(|run| run.end));
        let ends = row.iter().map(|run| run.start).chain([width]);
        starts.zip(ends).map(|(start, end)| start..end)
    }
}
