//! Built sections by position: all that a culler reads.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::Simd;
use glam::{IVec2, IVec3};
use rustc_hash::FxHashMap;

use super::built_section::BuiltSection;
use super::column_tile::{self, ColumnTile};
use super::patch::Patch;
use super::prefetch::prefetch;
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
    Shown {
        built: Arc<BuiltSection>,
        /// A copy of [`BuiltSection::silhouettes`], so that the sweep never fetches a section that is hidden.
        silhouettes: [Patch; 3],
    },
}

impl SectionState {
    /// `built` is `None` for a section that shows nothing.
    #[inline]
    pub(crate) fn new(built: Option<Arc<BuiltSection>>, opaque: &BlockMask) -> Self {
        match built {
            Some(built) => Self::Shown { silhouettes: built.silhouettes, built },
            None if opaque.contains(IVec3::ZERO) => Self::Solid,
            None => Self::Clear,
        }
    }

    #[inline]
    pub(crate) fn built_section(&self) -> Option<&Arc<BuiltSection>> {
        if let Self::Shown { built, .. } = self { Some(built) } else { None }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BuiltColumn<'a> {
    pub(super) lowest: i32,
    /// From the bottom up.
    pub(super) states: &'a [SectionState],
}

impl<'a> BuiltColumn<'a> {
    /// The y of the sections outside which all is air.
    #[inline]
    pub(crate) fn layers(self) -> Range<i32> {
        self.lowest..self.lowest + self.states.len() as i32
    }

    #[inline]
    pub(crate) fn state(self, y: i32) -> &'a SectionState {
        self.states.get(y.wrapping_sub(self.lowest) as usize).unwrap_or(&SectionState::Clear)
    }

    /// Those of [`Self::layers`].
    #[inline]
    pub(crate) fn states(self) -> &'a [SectionState] {
        self.states
    }

    /// As much of it as is within `layers`.
    #[inline]
    pub(crate) fn part(self, layers: Range<i32>) -> Self {
        let lowest = layers.start.max(self.lowest);
        let end = layers.end.min(self.layers().end);
        let indices = (lowest - self.lowest) as usize..(end - self.lowest).max(0) as usize;
        Self { lowest, states: self.states.get(indices).unwrap_or_default() }
    }

    /// From the bottom up.
    pub(crate) fn built_sections(self) -> impl DoubleEndedIterator<Item = &'a Arc<BuiltSection>> {
        self.states.iter().filter_map(SectionState::built_section)
    }
}

/// Copies share each tile until one of them changes it.
#[derive(Clone, Debug, Default)]
pub(crate) struct BuiltColumns {
    tiles: FxHashMap<IVec2, Arc<ColumnTile>>,
    extent: [IVec3; 2],
}

impl BuiltColumns {
    #[inline(always)]
    pub(crate) fn column(&self, position: ColumnPos) -> Option<BuiltColumn<'_>> {
        let (tile, index) = column_tile::locate(position);
        self.tiles.get(&tile)?.column(index)
    }

    /// Starts to fetch what is needed to find the columns near one, all at once.
    #[inline(always)]
    pub(crate) fn prefetch_around<S: Simd>(&self, simd: S, centre: ColumnPos) {
        let (middle, _) = column_tile::locate(centre);
        let mut tiles = [None; 9];
        for (tile, index) in tiles.iter_mut().zip(0..) {
            *tile = self.tiles.get(&(middle + IVec2::new(index % 3, index / 3) - 1));
        }
        for tile in tiles.into_iter().flatten() {
            prefetch::<S, ColumnTile>(simd, tile);
        }
    }

    #[inline(always)]
    pub(crate) fn finder(&self) -> ColumnFinder<'_> {
        ColumnFinder { columns: self, place: IVec2::MAX, tile: None }
    }

    /// What isn't built is not.
    #[inline]
    pub(crate) fn is_opaque(&self, block: BlockPos) -> bool {
        let section = block.section();
        match self.column(section.column()).unwrap_or_default().state(section.0.y) {
            SectionState::Clear => false,
            SectionState::Solid => true,
            SectionState::Shown { built, .. } => {
                let [x, y, z] = (block.0 & 15).as_usizevec3().to_array();
                built.slices[2].is_opaque(x, y, z)
            }
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (ColumnPos, BuiltColumn<'_>)> {
        self.tiles.iter().flat_map(|(place, tile)| tile.columns(*place))
    }

    pub(crate) fn within(
        &self,
        centre: ColumnPos,
        distance: u32,
    ) -> impl Iterator<Item = (ColumnPos, BuiltColumn<'_>)> {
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

    /// Makes a column span `layers`, and gives some of those new states. The rest keep theirs, or start clear.
    pub(crate) fn update(
        &mut self,
        position: ColumnPos,
        layers: Range<i32>,
        states: impl IntoIterator<Item = (i32, SectionState)>,
    ) {
        if !layers.is_empty() {
            let first = position.section(layers.start).0;
            let end = position.section(layers.end - 1).0 + 1;
            let [all_first, all_end] = if self.layers().is_empty() { [first, end] } else { self.extent };
            self.extent = [all_first.min(first), all_end.max(end)];
        }
        let (tile, index) = column_tile::locate(position);
        let column = Arc::make_mut(self.tiles.entry(tile).or_default()).resize(index, layers.clone());
        for (y, state) in states.into_iter().filter(|(y, _)| layers.contains(y)) {
            column[(y - layers.start) as usize] = state;
        }
    }

    /// Drops the clear sections from both ends of a column, and the column if nothing else is left.
    pub(crate) fn trim(&mut self, position: ColumnPos) {
        let Some(column) = self.column(position) else { return };
        let mut filled = column.layers().filter(|y| !matches!(column.state(*y), SectionState::Clear));
        let Some(lowest) = filled.next() else { return self.remove(position) };
        let layers = lowest..filled.next_back().unwrap_or(lowest) + 1;
        if layers != column.layers() {
            self.update(position, layers, []);
        }
    }

    fn remove(&mut self, position: ColumnPos) {
        let (place, index) = column_tile::locate(position);
        let Some(tile) = self.tiles.get_mut(&place) else { return };
        Arc::make_mut(tile).remove(index);
        if tile.is_empty() {
            self.tiles.remove(&place);
        }
    }

    pub(crate) fn retain(&mut self, is_kept: impl Fn(ColumnPos) -> bool) {
        let positions = self.iter().map(|(position, _)| position);
        for position in Vec::from_iter(positions.filter(|position| !is_kept(*position))) {
            self.remove(position);
        }
    }
}

/// Finds columns quickly if each is near the last.
pub(crate) struct ColumnFinder<'a> {
    columns: &'a BuiltColumns,
    /// The last column's tile, and its place.
    tile: Option<&'a ColumnTile>,
    place: IVec2,
}

impl<'a> ColumnFinder<'a> {
    /// One that isn't built is all clear.
    #[inline(always)]
    pub(crate) fn column(&mut self, position: ColumnPos) -> BuiltColumn<'a> {
        let (place, index) = column_tile::locate(position);
        if place != self.place {
            self.place = place;
            self.tile = self.columns.tiles.get(&place).map(Arc::as_ref);
        }
        match self.tile {
            Some(tile) => tile.column_or_empty(index),
            None => BuiltColumn::default(),
        }
    }
}
