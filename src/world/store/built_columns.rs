//! Built sections by position: all that a culler reads.

use std::ops::Range;
use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::built_section::BuiltSection;
use crate::world::{BlockMask, BlockPos, ColumnPos};

/// Blocks that can be culled: a world's snapshot, or a caller's own opacity.
pub(crate) trait Cullable {
    fn built_columns(&self) -> &BuiltColumns;

    /// What isn't known is not.
    fn is_opaque(&self, block: BlockPos) -> bool;
}

/// A section as the cullers see it. One that shows nothing is opaque throughout or nowhere.
#[derive(Clone, Debug)]
pub(crate) enum SectionState {
    Clear,
    Solid,
    Shown(Arc<BuiltSection>),
}

impl SectionState {
    /// `built` is `None` for a section that shows nothing.
    pub(crate) fn new(built: Option<BuiltSection>, opaque: &BlockMask) -> Self {
        match built {
            Some(built) => Self::Shown(Arc::new(built)),
            None if opaque.contains(IVec3::ZERO) => Self::Solid,
            None => Self::Clear,
        }
    }

    pub(crate) fn built_section(&self) -> Option<&Arc<BuiltSection>> {
        if let Self::Shown(built) = self { Some(built) } else { None }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct BuiltColumn {
    lowest: i32,
    /// From the bottom up.
    states: Arc<[SectionState]>,
}

impl BuiltColumn {
    pub(crate) fn from_fn(layers: Range<i32>, state: impl FnMut(i32) -> SectionState) -> Self {
        Self { lowest: layers.start, states: layers.map(state).collect() }
    }

    /// The y of the sections outside which all is air.
    pub(crate) fn layers(&self) -> Range<i32> {
        self.lowest..self.lowest + self.states.len() as i32
    }

    #[inline]
    pub(crate) fn state(&self, y: i32) -> &SectionState {
        self.states.get(y.wrapping_sub(self.lowest) as usize).unwrap_or(&SectionState::Clear)
    }

    /// From the bottom up.
    pub(crate) fn built_sections(&self) -> impl DoubleEndedIterator<Item = &Arc<BuiltSection>> {
        self.states.iter().filter_map(SectionState::built_section)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BuiltColumns {
    columns: FxHashMap<ColumnPos, BuiltColumn>,
    extent: [IVec3; 2],
}

impl BuiltColumns {
    #[inline]
    pub(crate) fn column(&self, position: ColumnPos) -> Option<&BuiltColumn> {
        self.columns.get(&position)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (ColumnPos, &BuiltColumn)> {
        self.columns.iter().map(|(position, column)| (*position, column))
    }

    pub(crate) fn within(&self, centre: ColumnPos, distance: u32) -> impl Iterator<Item = (ColumnPos, &BuiltColumn)> {
        self.iter().filter(move |(position, _)| position.distance(centre) <= distance)
    }

    /// The y of the sections outside which all is air.
    pub(crate) fn layers(&self) -> Range<i32> {
        self.extent[0].y..self.extent[1].y
    }

    /// The lowest section, and one past the highest, of a box around all that has ever been inserted.
    pub(crate) fn extent(&self) -> [IVec3; 2] {
        self.extent
    }

    pub(crate) fn insert(&mut self, position: ColumnPos, column: BuiltColumn) {
        let layers = column.layers();
        if !layers.is_empty() {
            let first = position.section(layers.start).0;
            let end = position.section(layers.end - 1).0 + 1;
            let [all_first, all_end] = if self.layers().is_empty() { [first, end] } else { self.extent };
            self.extent = [all_first.min(first), all_end.max(end)];
        }
        self.columns.insert(position, column);
    }

    pub(crate) fn remove(&mut self, position: ColumnPos) {
        self.columns.remove(&position);
    }

    pub(crate) fn retain(&mut self, is_kept: impl Fn(ColumnPos) -> bool) {
        self.columns.retain(|position, _| is_kept(*position));
    }
}
