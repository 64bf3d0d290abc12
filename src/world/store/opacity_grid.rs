//! A caller's own blocks, known only by their opacity, built as far as the sweep needs them.

use std::sync::Arc;

use fearless_simd::{Level, Simd, dispatch};
use glam::IVec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::built_columns::{BuiltColumns, Cullable, SectionState};
use super::built_section::BuiltSection;
use crate::support::Result;
use crate::world::blocks::face::Face;
use crate::world::{BlockMask, BlockPos, SectionPos, limits};

/// Fewer take less time to rebuild than another thread takes to wake.
const SECTIONS_A_THREAD: usize = 128;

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
        let mut touched = Vec::new();
        for (position, opacity) in &sections {
            dispatch!(Level::new(), simd => self.replace(simd, *position, opacity, &mut touched));
        }
        touched.sort_unstable_by_key(|SectionPos(at)| [at.z, at.x, at.y]);
        touched.dedup();
        let build = |position: &SectionPos| dispatch!(Level::new(), simd => self.build(simd, *position));
        let states: Vec<_> = touched.par_iter().with_min_len(SECTIONS_A_THREAD).map(build).collect();
        let mut states = states.into_iter();
        for column in touched.chunk_by(|one, other| one.column() == other.column()) {
            self.update_column(column, &mut states);
        }
        Ok(())
    }

    /// Stores a section, and adds to `touched` it and the neighbours that a changed block touches.
    #[inline(always)]
    fn replace<S: Simd>(
        &mut self,
        simd: S,
        position: SectionPos,
        opacity: &SectionOpacity,
        touched: &mut Vec<SectionPos>,
    ) {
        touched.push(position);
        let held = self.sections.entry(position).or_insert(SectionOpacity::EMPTY);
        if let Some([min, max]) = held.opaque.differences_from(&opacity.opaque).bounds(simd) {
            let is_reached = |face: &Face| if face.is_positive { max[face.axis] == 16 } else { min[face.axis] == 0 };
            touched.extend(Face::all().filter(is_reached).map(|face| SectionPos(position.0 + face.normal())));
        }
        held.clone_from(opacity);
        if *opacity == SectionOpacity::EMPTY {
            self.sections.remove(&position);
        }
    }

    /// Gives the next of `states` to each of some sections of a column, which go from the bottom up.
    fn update_column(&mut self, sections: &[SectionPos], states: &mut impl Iterator<Item = SectionState>) {
        let position = sections[0].column();
        let heights = sections.iter().map(|section| section.0.y);
        let old = self.built.column(position).unwrap_or_default().layers();
        let states = heights.clone().zip(states);
        let ends = heights.chain(old.clone().next()).chain(old.clone().next_back());
        let lowest = ends.clone().min().unwrap_or_default();
        let highest = ends.max().unwrap_or_default();
        self.built.update(position, lowest..highest + 1, states);
        self.built.trim(position);
    }

    #[inline(always)]
    fn build<S: Simd>(&self, simd: S, position: SectionPos) -> SectionState {
        let Some(SectionOpacity { opaque, see_through }) = self.sections.get(&position) else {
            return SectionState::Clear;
        };
        let mut walled_in = BlockMask::FULL;
        for face in Face::all() {
            let next = self.sections.get(&SectionPos(position.0 + face.normal()));
            let next = next.map_or(&BlockMask::EMPTY, |next| &next.opaque);
            walled_in = walled_in.intersection(&opaque.touched_on(simd, face, next));
        }
        // What is drawn inside a cell can be seen from within it, however the cell is walled in.
        let shown = opaque.without(&walled_in).union(see_through);
        SectionState::new(BuiltSection::for_sweep(simd, position, opaque, &shown).map(Arc::new), opaque)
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
