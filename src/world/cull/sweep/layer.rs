//! A layer of sections as an occluder: closing the pixels that one of its sixteen planes covers.
//!
//! Plane n lies in front of slice n, counted from the eye's side, and stands for the slices on both its
//! sides: a ray that crosses it has met both.

use std::ops::Range;

use fearless_simd::{Select, Simd, SimdBase, SimdFloat, SimdMask, SimdWiden, f32x16, i32x16, u8x16, u8x32, u16x16};
use smallvec::SmallVec;

use super::covered::Covered;
use super::layer_area::LayerArea;
use super::lines::Bitmaps;
use super::open_mask::{HALF, OpenMask, ROUNDING, Row, SIDE};
use super::pixel_lattice::LayerEye;
use super::scale::scale;
use super::sections::Sections;
use crate::support::bits::set_bits;
use crate::world::blocks::face::Face;
use crate::world::store::slices::{SLAB_SLICES, Slices};

/// In blocks. Nearer planes, and those behind the eye, close nothing.
const NEAREST_PLANE: f32 = 1e-3;
/// Beyond this many blocks only every second plane is used, which still takes in every slice.
const EVERY_SECOND_BEYOND: f64 = 48.0;
/// Beyond this many, where a block is about a pixel, only one plane of each slab is.
const EVERY_FOURTH_BEYOND: f64 = 96.0;

pub(crate) struct Layer<'a> {
    face: Face,
    /// The depth of the first plane.
    near: f64,
    fixed_eye: LayerEye,
    /// Those that have anything opaque, each with its start in a bitmap.
    sections: SmallVec<[(u32, &'a Slices); 64]>,
    /// The open columns of the mask that the sections lie over.
    columns: Row,
    /// For each plane, the first row of the mask that it may close, and one past the last.
    first_rows: [i32; 16],
    end_rows: [i32; 16],
    bitmaps: Bitmaps,
    /// How many rows of the mask `covered` has room for.
    rows_at_a_time: usize,
    /// A bit for each plane that has a bitmap, and for each of those that has yet to close its pixels.
    written: u16,
    waiting: u16,
    covered: Covered,
}

impl<'a> Layer<'a> {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self {
            face: Face::from_index(0),
            near: 0.0,
            fixed_eye: LayerEye::default(),
            sections: SmallVec::new(),
            columns: Row::default(),
            first_rows: [0; 16],
            end_rows: [0; 16],
            bitmaps: Bitmaps::new(),
            rows_at_a_time: 0,
            covered: Covered::new(),
            written: 0,
            waiting: 0,
        }
    }

    /// Takes the sections of an area, which lie over `columns`, and works out the rows of all the planes at once.
    #[inline(always)]
    pub(crate) fn begin<S: Simd>(&mut self, simd: S, area: &LayerArea, sections: &Sections<'a>, columns: Row) {
        self.face = area.face;
        self.near = area.near;
        self.fixed_eye = LayerEye::new(area.eye, area.near);
        self.columns = columns;
        self.bitmaps.lay_out(area.near + 15.0, area.size.x as usize);
        self.rows_at_a_time = Covered::pixel_rows(area.near + 16.0);

        let tops = self.take_sections(simd, sections);
        let tops = if self.face.is_positive { tops } else { tops.reverse() };
        let tops = tops.max(tops.shift_elements_right::<1>(0));
        let depths = f32x16::from_fn(simd, |plane| plane as f32) + self.near as f32;
        let scales = f32x16::splat(simd, HALF as f32) / depths.max(NEAREST_PLANE);
        // Both ends are drawn in by more than the margins and rounding, so no row looks past the lines.
        let bottom = -area.eye.y as f32;
        let inset = 4.0 * ROUNDING;
        let heights = f32x16::from_fn(simd, |plane| tops[plane].into()) + (bottom - NEAREST_PLANE);
        let first = (scales * (bottom + NEAREST_PLANE) + (HALF as f32 + inset)).ceil();
        let end = depths.simd_ge(NEAREST_PLANE).select(scales * heights + (HALF as f32 - inset), first);
        for (rows, edge) in [(&mut self.first_rows, first), (&mut self.end_rows, end)] {
            *rows = simd.cvt_i32_f32x16(edge.max(0.0).min(SIDE as f32)).to_array();
        }

        let lines = 2 * usize::from(tops.reduce_max()).div_ceil(16);
        self.bitmaps.clear(self.planes_of(0).count_ones() as usize, lines);
    }

    /// Returns, for each slice, one past the highest row of blocks that may be opaque.
    #[inline(always)]
    fn take_sections<S: Simd>(&mut self, simd: S, sections: &Sections<'a>) -> u16x16<S> {
        let mut tops = u16x16::splat(simd, 0);
        self.sections.clear();
        if self.bitmaps.is_too_far() {
            return tops;
        }
        for (place, slices) in sections.iter().filter(|(_, slices)| slices.tops != [0; 16]) {
            let (low, high) = u8x16::load_array_ref(simd, &slices.tops).widen();
            let own = simd.combine_u16x8(low, high);
            tops = tops.max(own.simd_eq(0).select(own, own + 16 * place.y as u16));
            self.sections.push((self.bitmaps.start_of(place) as u32, slices));
        }
        tops
    }

    /// A bit for each plane of a slab that is worth its time.
    #[inline(always)]
    fn planes_of(&self, slab: usize) -> u16 {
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

    /// Writes a bitmap for each plane of a slab that may close anything, in order.
    #[inline(always)]
    pub(crate) fn write_planes<S: Simd>(&mut self, simd: S, open: &OpenMask, slab: usize) {
        let first = i32x16::load_array_ref(simd, &self.first_rows).max(open.live.start as i32);
        let end = i32x16::load_array_ref(simd, &self.end_rows).min(open.live.end as i32);
        let planes = self.planes_of(slab) & first.simd_lt(end).to_bitmask() as u16;
        let mirror = if self.face.is_positive { 0 } else { 15 };
        for (bitmap, plane) in set_bits(planes).enumerate() {
            // The slice before the first is in another layer, so that one stands alone.
            let [before, after] = [plane.saturating_sub(1), plane].map(|slice| (slice ^ mirror) % 16);
            let slices = self.sections.iter().map(
                #[inline(always)]
                |(start, slices)| {
                    let slices = &slices.opaque;
                    let either =
                        u8x32::load_array_ref(simd, &slices[before]) | u8x32::load_array_ref(simd, &slices[after]);
                    (*start, either)
                },
            );
            self.bitmaps.write(bitmap, slices);
        }
        self.written = planes;
        self.waiting = planes;
    }

    /// For the nearest plane that waits, closes each pixel whose whole footprint lies against opaque blocks. A tall
    /// plane takes several calls. Returns the plane, and the rows of the mask that may have changed.
    #[inline(always)]
    pub(crate) fn close_next<S: Simd>(&mut self, simd: S, open: &mut OpenMask) -> Option<(usize, Range<usize>)> {
        let plane = set_bits(self.waiting).next()?;
        let first = (self.first_rows[plane] as usize).max(open.live.start);
        let mut end = (self.end_rows[plane] as usize).min(open.live.end);
        if end > first + self.rows_at_a_time {
            end = first + self.rows_at_a_time;
            self.first_rows[plane] = end as i32;
        } else {
            self.waiting &= self.waiting - 1;
        }
        if first < end {
            let bitmap = (self.written & ((1 << plane) - 1)).count_ones() as usize;
            let lattice = self.fixed_eye.lattice(plane);
            let lines = self.bitmaps.lines(simd, bitmap, lattice.bands_under(first..end));
            scale(simd, &lines, &lattice, &self.columns, self.covered.bands(lines.count));
            self.covered.close(simd, &mut open.rows[first..end], first, &lattice, &self.columns);
            open.trim(simd);
        }
        Some((plane, first..end))
    }
}
