//! A caller's own blocks, known only by their opacity, built as far as the sweep needs them.

use glam::IVec3;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::built_columns::{BuiltColumn, BuiltColumns, Cullable, SectionState};
use super::built_section::BuiltSection;
use super::neighbourhood::PaddedOpacity;
use crate::support::Result;
use crate::world::blocks::face::Face;
use crate::world::{BlockMask, BlockPos, ColumnPos, SectionPos, limits};

/// Fewer take less time to rebuild than another thread takes to wake.
const COLUMNS_A_THREAD: usize = 8;

/// What one section holds, as far as culling cares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SectionOpacity {
    /// The full opaque cubes. They are drawn, and hide what is behind them.
    pub opaque: BlockMask,
    /// Where anything else is drawn, such as water, glass, a plant or an entity. These hide nothing.
    pub see_through: BlockMask,
}

impl SectionOpacity {
    /// All air.
    pub const EMPTY: Self = Self { opaque: BlockMask::EMPTY, see_through: BlockMask::EMPTY };
}

/// Your own blocks, ready for [`sweep`](crate::world::sweep). It holds no names and builds no meshes.
///
/// A section that it hasn't been given is air.
#[derive(Clone, Debug, Default)]
pub struct OpacityGrid {
    sections: FxHashMap<SectionPos, SectionOpacity>,
    built: BuiltColumns,
}

impl OpacityGrid {
    /// Asks about every block of these sections, by its position in the world. Those that aren't opaque are air.
    ///
    /// Fails as [`Self::set`] does.
    pub fn from_fn(
        sections: impl IntoIterator<Item = SectionPos>,
        is_opaque: impl Fn(IVec3) -> bool + Sync,
    ) -> Result<Self> {
        let positions: Vec<SectionPos> = sections.into_iter().collect();
        let ask = |position: SectionPos| {
            check_position(position)?;
            let corner = position.corner().0;
            let opaque = BlockMask::from_fn(|within| is_opaque(corner + within));
            Ok((position, SectionOpacity { opaque, ..SectionOpacity::EMPTY }))
        };
        let sections: Vec<_> = positions.into_par_iter().map(ask).collect::<Result<_>>()?;
        let mut grid = Self::default();
        grid.set(sections)?;
        Ok(grid)
    }

    /// Adds or replaces sections; [`SectionOpacity::EMPTY`] removes one. Only they are rebuilt, and the neighbours
    /// that a changed block touches. It is quickest to give all that have changed in one call.
    ///
    /// Fails, and changes nothing, if one starts more than 8,192 blocks above or below the origin, or beyond
    /// [`FARTHEST`](crate::world::FARTHEST).
    pub fn set(&mut self, sections: impl IntoIterator<Item = (SectionPos, SectionOpacity)>) -> Result<()> {
        let sections: Vec<_> = sections.into_iter().collect();
        for (position, _) in &sections {
            check_position(*position)?;
        }
        let mut touched: FxHashMap<ColumnPos, FxHashSet<i32>> = FxHashMap::default();
        for (position, opacity) in sections {
            let old = self.sections.get(&position).map_or(&BlockMask::EMPTY, |old| &old.opaque);
            let changed = old.differences_from(&opacity.opaque).bounds();
            let is_reached = |face: &Face| {
                changed
                    .is_some_and(|[min, max]| if face.is_positive { max[face.axis] == 16 } else { min[face.axis] == 0 })
            };
            if opacity == SectionOpacity::EMPTY {
                self.sections.remove(&position);
            } else {
                self.sections.insert(position, opacity);
            }
            for step in Face::all().filter(is_reached).map(Face::normal).chain([IVec3::ZERO]) {
                let section = SectionPos(position.0 + step);
                touched.entry(section.column()).or_default().insert(section.0.y);
            }
        }
        let touched = Vec::from_iter(touched).into_par_iter().with_min_len(COLUMNS_A_THREAD);
        let rebuilt: Vec<_> = touched.map(|(position, layers)| (position, self.rebuild(position, &layers))).collect();
        for (position, column) in rebuilt {
            match column {
                Some(column) => self.built.insert(position, column),
                None => self.built.remove(position),
            }
        }
        Ok(())
    }

    /// A column with the sections at these heights built anew. `None` if nothing is left in it.
    fn rebuild(&self, position: ColumnPos, touched: &FxHashSet<i32>) -> Option<BuiltColumn> {
        let old = self.built.column(position);
        let known = old.map_or(0..0, BuiltColumn::layers).chain(touched.iter().copied());
        let held = known.filter(|y| self.sections.contains_key(&position.section(*y)));
        let lowest = held.clone().min()?;
        let highest = held.max()?;
        Some(BuiltColumn::from_fn(lowest..highest + 1, |y| match old {
            Some(old) if !touched.contains(&y) => old.state(y).clone(),
            _ => self.build(position.section(y)),
        }))
    }

    fn build(&self, position: SectionPos) -> SectionState {
        let Some(section) = self.sections.get(&position) else { return SectionState::Clear };
        let around = PaddedOpacity::new(|offset| Some(&self.sections.get(&SectionPos(position.0 + offset))?.opaque));
        // What is drawn inside a cell can be seen from within it, however the cell is walled in.
        let mut shown = section.see_through.clone();
        for face in Face::all() {
            shown = shown.union(&around.uncovered(&section.opaque, face));
        }
        SectionState::new(BuiltSection::for_sweep(position, &section.opaque, &shown), &section.opaque)
    }
}

impl Cullable for OpacityGrid {
    fn built_columns(&self) -> &BuiltColumns {
        &self.built
    }

    fn is_opaque(&self, block: BlockPos) -> bool {
        self.sections.get(&block.section()).is_some_and(|section| section.opaque.contains(block.0 & 15))
    }
}

fn check_position(position: SectionPos) -> Result<()> {
    limits::check_placed(position.0.as_i64vec3() * 16)
}
