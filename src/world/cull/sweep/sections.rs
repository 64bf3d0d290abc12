//! The sections of a layer that take part in the sweep, and fetching them from memory.
//!
//! With cold caches most of a cull is spent waiting here. So each step is a short loop of its own, in which the waits
//! for several sections overlap.

use fearless_simd::{Bytes, Simd, SimdBase, f32x16, u32x16, u64x4};
use glam::IVec2;
use smallvec::SmallVec;

use super::layer_area::LayerArea;
use super::open_mask::{OpenMask, Row};
use super::patch_projector::PatchProjector;
use crate::world::SectionPos;
use crate::world::store::built_columns::{BuiltColumns, SectionState};
use crate::world::store::patch::Patch;
use crate::world::store::prefetch::prefetch;
use crate::world::store::slices::Slices;

/// What most layers need.
const USUAL_SECTIONS: usize = 96;
/// Silhouettes are projected this many at a time.
const BATCH: usize = 16;

/// A list whose two parts are kept apart, so that a batch of silhouettes is one load.
pub(crate) struct Sections<'a> {
    count: usize,
    /// Each is a [`Patch`] around all that is opaque or drawn, and above it a byte each for the place's u and v.
    silhouettes: SmallVec<[u32; USUAL_SECTIONS]>,
    slices: SmallVec<[&'a Slices; USUAL_SECTIONS]>,
}

impl<'a> Sections<'a> {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self {
            count: 0,
            silhouettes: SmallVec::from_buf([0; USUAL_SECTIONS]),
            slices: SmallVec::from_buf([&Slices::SOLID; USUAL_SECTIONS]),
        }
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Each with its place.
    #[inline(always)]
    pub(crate) fn iter(&self) -> impl Iterator<Item = (IVec2, &'a Slices)> {
        self.silhouettes[..self.count].iter().copied().map(place_of).zip(self.slices[..self.count].iter().copied())
    }

    /// Lists those of an area that aren't clear. It reads none of them, only their columns.
    #[inline(always)]
    pub(crate) fn gather<S: Simd>(&mut self, simd: S, columns: &'a BuiltColumns, area: &LayerArea) {
        let axis = area.face.axis;
        // Seen from the side, v is up, so a column holds all the places with one u. Seen along y, it holds one.
        let [columns_along_v, height] = if axis == 1 { [area.size.y, 1] } else { [1, area.size.y] };
        let heights = area.first.0.y..area.first.0.y + height;
        let mut finder = columns.finder();
        let mut count = 0;
        for v in 0..columns_along_v {
            for u in 0..area.size.x {
                let column = finder.column(area.section(IVec2::new(u, v)).column()).part(heights.clone());
                self.make_room(count + column.states().len());
                let silhouettes = &mut self.silhouettes[..];
                let all_slices = &mut self.slices[..];
                for (state, v) in column.states().iter().zip(v + column.layers().start - heights.start..) {
                    let (silhouette, slices) = match state {
                        SectionState::Clear => continue,
                        SectionState::Solid => (Patch::WHOLE, &Slices::SOLID),
                        SectionState::Shown { built, silhouettes } => (silhouettes[axis], &built.slices[axis]),
                    };
                    silhouettes[count] = u32::from(silhouette.0) | (u as u32) << 16 | (v as u32) << 24;
                    all_slices[count] = slices;
                    count += 1;
                }
            }
        }
        self.count = count;

        // The next layer has much the same places, in the next row of columns.
        for u in 0..if axis == 1 { 0 } else { area.size.x } {
            let next = SectionPos(area.section(IVec2::new(u, 0)).0 + area.face.normal());
            let column = finder.column(next.column());
            if let Some(lowest) = column.states().get((heights.start - column.layers().start).max(0) as usize) {
                prefetch(simd, lowest);
                prefetch(simd, &column.states()[column.states().len() - 1]);
            }
        }
    }

    /// Drops those that are behind closed pixels, which can neither show nor close any more, and starts to fetch the
    /// rest. Returns the open columns of the mask that they lie over.
    #[inline(always)]
    pub(crate) fn keep_exposed<S: Simd>(&mut self, simd: S, open: &OpenMask, area: &LayerArea) -> Row {
        let projector = PatchProjector::new(area.near, area.near + 16.0, open);
        let silhouettes = &mut self.silhouettes[..];
        let slices = &mut self.slices[..];
        let mut columns = u64x4::splat(simd, 0);
        let mut kept = 0;
        for first in (0..self.count).step_by(BATCH) {
            let batch = u32x16::from_slice(simd, &silhouettes[first..][..BATCH]);
            let corners: [f32x16<S>; 2] = [
                simd.cvt_f32_i32x16(((batch >> 16 & 255) << 4).bitcast()) - area.eye.x as f32,
                simd.cvt_f32_i32x16((batch >> 24 << 4).bitcast()) - area.eye.y as f32,
            ];
            let listed = u16::MAX >> (first + BATCH).saturating_sub(self.count);
            for (lane, pixels) in projector.project(simd, batch, corners).touching(listed) {
                if open.meets(simd, pixels) {
                    columns |= pixels.columns(simd);
                    silhouettes[kept] = silhouettes[first + lane];
                    slices[kept] = slices[first + lane];
                    kept += 1;
                }
            }
        }
        self.count = kept;

        for slices in &slices[..kept] {
            prefetch(simd, *slices);
        }
        Row((columns & open.columns.load(simd)).to_array())
    }

    #[inline(always)]
    pub(crate) fn retain(&mut self, mut is_kept: impl FnMut(IVec2, &'a Slices) -> bool) {
        let silhouettes = &mut self.silhouettes[..self.count];
        let slices = &mut self.slices[..self.count];
        let mut kept = 0;
        for index in 0..self.count {
            if is_kept(place_of(silhouettes[index]), slices[index]) {
                silhouettes[kept] = silhouettes[index];
                slices[kept] = slices[index];
                kept += 1;
            }
        }
        self.count = kept;
    }

    /// For this many, and for the last batch to run past them.
    #[inline(always)]
    fn make_room(&mut self, count: usize) {
        if self.slices.len() < count + BATCH {
            self.grow(2 * (count + BATCH));
        }
    }

    #[cold]
    fn grow(&mut self, length: usize) {
        self.silhouettes.resize(length, 0);
        self.slices.resize(length, &Slices::SOLID);
    }
}

#[inline(always)]
fn place_of(silhouette: u32) -> IVec2 {
    IVec2::new((silhouette >> 16 & 255) as i32, (silhouette >> 24) as i32)
}
