//! A square of built columns in one piece of memory.
//!
//! With cold caches, a cull's time goes mostly on the pages that it touches, and neighbours share theirs.

use std::ops::Range;

use glam::IVec2;

use super::built_columns::{BuiltColumn, SectionState};
use crate::support::bits::set_bits;
use crate::world::ColumnPos;

/// A tile is 8x8 columns.
const SIDE_BITS: i32 = 3;
const SIDE: i32 = 1 << SIDE_BITS;
const COLUMNS: usize = (SIDE * SIDE) as usize;

/// A column's tile, and its index there.
#[inline(always)]
pub(super) fn locate(position: ColumnPos) -> (IVec2, usize) {
    let within = position.0 & (SIDE - 1);
    (position.0 >> SIDE_BITS, (within.y * SIDE + within.x) as usize)
}

#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct ColumnTile {
    /// A bit for each column that is built.
    present: u64,
    /// Column after column.
    states: Vec<SectionState>,
    spans: [Span; COLUMNS],
}

/// Where a column is among its tile's states. The limits on a world's height keep the last two small.
#[derive(Clone, Copy, Debug, Default)]
struct Span {
    start: u32,
    count: u16,
    /// The y of its first section.
    lowest: i16,
}

impl Span {
    #[inline(always)]
    fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.count)
    }
}

impl Default for ColumnTile {
    fn default() -> Self {
        Self { present: 0, states: Vec::new(), spans: [Span::default(); COLUMNS] }
    }
}

impl ColumnTile {
    pub(super) fn is_empty(&self) -> bool {
        self.present == 0
    }

    #[inline(always)]
    pub(super) fn column(&self, index: usize) -> Option<BuiltColumn<'_>> {
        (self.present >> index & 1 != 0).then(|| self.column_or_empty(index))
    }

    /// `place` is the tile's own, as [`locate`] gives it.
    #[inline]
    pub(super) fn columns(&self, place: IVec2) -> impl Iterator<Item = (ColumnPos, BuiltColumn<'_>)> {
        set_bits(self.present).map(move |index| {
            let within = IVec2::new(index as i32 % SIDE, index as i32 / SIDE);
            (ColumnPos(place * SIDE + within), self.column_or_empty(index))
        })
    }

    /// Makes a column span `layers`, and gives its states. Those that it didn't have are clear.
    pub(super) fn resize(&mut self, index: usize, layers: Range<i32>) -> &mut [SectionState] {
        self.present |= 1 << index;
        let old = self.column_or_empty(index);
        if old.layers() != layers {
            let states: Vec<_> = layers.clone().map(|y| old.state(y).clone()).collect();
            let count = states.len() as u16;
            let span = self.spans[index];
            self.states.splice(span.range(), states);
            for later in &mut self.spans[index + 1..] {
                later.start = later.start + u32::from(count) - u32::from(span.count);
            }
            self.spans[index] = Span { count, lowest: layers.start as i16, ..span };
        }
        &mut self.states[self.spans[index].range()]
    }

    pub(super) fn remove(&mut self, index: usize) {
        self.resize(index, 0..0);
        self.present &= !(1 << index);
    }

    #[inline(always)]
    pub(super) fn column_or_empty(&self, index: usize) -> BuiltColumn<'_> {
        let span = self.spans[index];
        BuiltColumn { lowest: span.lowest.into(), states: &self.states[span.range()] }
    }
}
