//! A layer of sections as an occluder: closing the pixels that one of its sixteen planes covers.
//!
//! Plane n lies in front of slice n, counted from the eye's side, and stands for the slices on both its
//! sides: a ray that crosses it has met both.

use std::ops::Range;

use fearless_simd::{Select, Simd, SimdBase, SimdFloat, f32x16, u8x32, u16x16, u64x4};
use glam::{DVec2, IVec2};

use super::lines::Lines;
use super::open_mask::{HALF, OpenMask, ROUNDING, Row, SIDE, is_empty};
use super::pixel_lattice::{LayerEye, PixelLattice, block_at};
use crate::world::blocks::face::Face;
use crate::world::store::slices::{SLAB_SLICES, SectionSlices, SliceBits};

/// In blocks. Nearer planes, and those behind the eye, close nothing.
const NEAREST_PLANE: f32 = 1e-3;
/// Beyond this many blocks only every second plane is used, which still takes in every slice.
const EVERY_SECOND_BEYOND: f64 = 64.0;
/// Beyond this many, where a block is less than a pixel, only one plane of each slab is.
const EVERY_FOURTH_BEYOND: f64 = 128.0;

pub(crate) struct Layer<'a> {
    face: Face,
    /// In blocks from the lowest corner of the first section.
    eye: DVec2,
    /// The depth of the first plane.
    near: f64,
    fixed_eye: LayerEye,
    /// Each section's slices, with their start in the lines. Solid sections have none.
    sections: Vec<(usize, &'a [SliceBits; 16])>,
    solids: Vec<usize>,
    /// For each slice, one past the highest row of blocks that may be opaque.
    tops: [u16; 16],
    /// The open columns of the mask that the sections lie over.
    columns: Row,
    /// For each plane, the first row of the mask that it may close, and one past the last.
    first_rows: [i32; 16],
    end_rows: [i32; 16],
    lines: Lines,
    /// For each row of blocks, the pixels whose whole width it covers.
    covered: Vec<Row>,
}

impl<'a> Layer<'a> {
    /// With room for what most views need.
    pub(crate) fn new() -> Self {
        Self {
            face: Face::from_index(0),
            eye: DVec2::ZERO,
            near: 0.0,
            fixed_eye: LayerEye::default(),
            sections: Vec::with_capacity(64),
            solids: Vec::with_capacity(64),
            tops: [0; 16],
            columns: Row::default(),
            first_rows: [0; 16],
            end_rows: [0; 16],
            lines: Lines::new(),
            covered: Vec::with_capacity(256),
        }
    }

    #[inline(always)]
    pub(crate) fn begin(&mut self, face: Face, eye: DVec2, near: f64, sections_along_u: usize) {
        self.face = face;
        self.eye = eye;
        self.near = near;
        self.fixed_eye = LayerEye::new(eye, near);
        self.tops = [0; 16];
        self.columns = Row::default();
        self.lines.lay_out(near + 15.0, sections_along_u);
        self.sections.clear();
        self.solids.clear();
    }

    /// Takes a section that lies over `columns`, with its place from the first. A solid one has no slices.
    #[inline(always)]
    pub(crate) fn add<S: Simd>(&mut self, simd: S, place: IVec2, slices: Option<&'a SectionSlices>, columns: u64x4<S>) {
        let own = slices.map_or([16; 16], |slices| slices.tops[self.face.axis]);
        if own == [0; 16] || self.lines.is_too_far() {
            return;
        }
        let own = u16x16::from_fn(simd, |slice| own[slice].into());
        let tops = own.simd_eq(0).select(own, own + 16 * place.y as u16);
        self.tops = tops.max(u16x16::load_array(simd, self.tops)).to_array();
        self.columns.0 = (self.columns.load(simd) | columns).to_array();
        match slices {
            Some(slices) => self.sections.push((self.lines.start_of(place), &slices.opaque[self.face.axis])),
            None => self.solids.push(self.lines.start_of(place)),
        }
    }

    /// Works out the rows of all the planes at once, and writes what is the same in each.
    #[inline(always)]
    pub(crate) fn finish<S: Simd>(&mut self, simd: S) {
        let tops = u16x16::load_array(simd, self.tops);
        let tops = if self.face.is_positive { tops } else { tops.reverse() };
        let tops = tops.max(tops.shift_elements_right::<1>(0));
        let depths = f32x16::from_fn(simd, |plane| plane as f32) + self.near as f32;
        let scales = f32x16::splat(simd, HALF as f32) / depths.max(NEAREST_PLANE);
        // Both ends are drawn in by more than the margins and rounding, so no row looks past the lines.
        let bottom = -self.eye.y as f32;
        let inset = 4.0 * ROUNDING;
        let heights = f32x16::from_fn(simd, |plane| tops[plane].into()) + (bottom - NEAREST_PLANE);
        let first = (scales * (bottom + NEAREST_PLANE) + (HALF as f32 + inset)).ceil();
        let end = depths.simd_ge(NEAREST_PLANE).select(scales * heights + (HALF as f32 - inset), first);
        for (rows, edge) in [(&mut self.first_rows, first), (&mut self.end_rows, end)] {
            *rows = simd.cvt_i32_f32x16(edge.max(0.0).min(SIDE as f32)).to_array();
        }

        let block_rows = usize::from(tops.reduce_max()).next_multiple_of(16);
        self.covered.resize(self.covered.len().max(block_rows), Row::default());
        self.lines.clear(block_rows / 8);
        self.lines.write(self.solids.iter().map(|start| (*start, [u8::MAX; 32])));
    }

    /// A bit for each plane of a slab that is worth its time.
    #[inline(always)]
    pub(crate) fn planes_of(&self, slab: usize) -> u16 {
        let first = slab * SLAB_SLICES;
        let planes = match self.near + first as f64 {
            // The one that reaches higher, since that is where a thin wall would be.
            EVERY_FOURTH_BEYOND.. if self.end_rows[first + 1] > self.end_rows[first + 3] => 0b0010,
            EVERY_FOURTH_BEYOND.. => 0b1000,
            EVERY_SECOND_BEYOND.. => 0b1010,
            _ => 0b1111,
        };
        planes << first
    }

    /// Closes each pixel whose whole footprint on a plane lies against opaque blocks. Returns the rows
    /// of the mask that may have changed.
    #[inline(always)]
    pub(crate) fn close<S: Simd>(&mut self, simd: S, open: &mut OpenMask, plane: usize) -> Range<usize> {
        let first = (self.first_rows[plane] as usize).max(open.live.start);
        let end = (self.end_rows[plane] as usize).min(open.live.end);
        if first >= end {
            return 0..0;
        }
        // The slice before the first is in another layer, so that one stands alone.
        let sides = [plane.saturating_sub(1), plane];
        let [before, after] = sides.map(|slice| if self.face.is_positive { slice % 16 } else { 15 - slice % 16 });
        self.lines.write(self.sections.iter().map(
            #[inline(always)]
            |(start, slices)| {
                let either = u8x32::load_array_ref(simd, &slices[before]) | u8x32::load_array_ref(simd, &slices[after]);
                (*start, either.to_array())
            },
        ));

        let lattice = self.fixed_eye.lattice(plane);
        let [lowest, _] = lattice.edges_of(first);
        let [_, highest] = lattice.edges_of(end - 1);
        let bands = block_at(lowest) / 8..block_at(highest) / 8 + 1;
        self.lines.scale(simd, &lattice, bands.clone(), &self.columns, &mut self.covered);
        // What made the plane this high is often out of view, or covers no whole pixel.
        let mut top = 8 * bands.end;
        while top > 8 * bands.start && is_empty(self.covered[top - 1].load(simd) & self.columns.load(simd)) {
            top -= 1;
        }
        self.close_rows(simd, &mut open.rows[first..end], &lattice, first, &self.covered[..top]);
        open.trim(simd);
        first..end
    }

    /// Closes the pixels that every row of blocks under them covers. `rows` start at row `first`.
    #[inline(always)]
    fn close_rows<S: Simd>(&self, simd: S, rows: &mut [Row], lattice: &PixelLattice, first: usize, covered: &[Row]) {
        let columns = self.columns.load(simd);
        let is_halved = self.lines.is_halved();
        let [mut low, mut high] = lattice.edges_of(first);
        for row in rows {
            let Some(highest) = covered.get(block_at(high)) else { return };
            let mut closed = columns & covered[block_at(low)].load(simd) & highest.load(simd);
            if is_halved {
                for between in &covered[block_at(low)..block_at(high)] {
                    closed &= between.load(simd);
                }
            }
            row.0 = (row.load(simd) & !closed).to_array();
            low += lattice.step;
            high += lattice.step;
        }
    }
}
