//! A layer of sections as an occluder: scaling one of its planes onto the mask.
//!
//! The slices of neighbouring sections are first joined into lines, so that their borders leave no
//! crack. A line has a byte for each block along u, holding eight rows. One byte shuffle then scales
//! all eight at once, and each bit of the result, gathered across the bytes, is 64 pixels of a row.

use std::ops::Range;

use fearless_simd::{Bytes, Simd, SimdBase, SimdMask, i8x64, u8x16, u8x32, u8x64, u16x16};
use glam::{DVec2, IVec2};

use super::open_mask::{HALF, OpenMask, ROUNDING, Row};
use crate::world::chunk::Chunk;
use crate::world::neighbourhood::Face;
use crate::world::slices::Slice;

/// The widest that a pixel can be, in bytes of a line, for 16 pixels to lie within 16 bytes. Farther
/// out, lines are halved until it holds.
const WIDEST_PIXEL: f64 = 0.92;
/// Past this many halvings a pixel is wider than half a section, and nothing is closed.
const MOST_HALVINGS: u32 = 3;
/// In blocks. Nearer planes, and those behind the eye, close nothing.
const NEAREST_PLANE: f64 = 1e-3;
/// Bits after the point, of a place along a line and of one within a shuffle.
const FRACTION: u32 = 32;
const LANE_FRACTION: u32 = 12;

#[derive(Default)]
pub struct Layer<'a> {
    axis: usize,
    /// In blocks from the lowest corner of the first section.
    eye: DVec2,
    halvings: u32,
    /// Bytes from one line to the next. Each has clear bytes on both sides, which stand for all beyond.
    pitch: usize,
    /// Each section's slices, with its place from the first. Solid sections have none.
    sections: Vec<(IVec2, &'a [Slice; 16])>,
    solids: Vec<IVec2>,
    /// One past the highest row of blocks that may be opaque.
    top: usize,
    /// Two for each row of sections.
    lines: Vec<u8>,
    halved: Vec<u8>,
    /// For each row of blocks, the pixels whose whole width it covers.
    covered: Vec<Row>,
}

impl<'a> Layer<'a> {
    #[inline(always)]
    pub fn begin(&mut self, face: Face, eye: DVec2, near: f64, sections_along_u: usize) {
        let halvings = (((near + 15.0) / HALF / WIDEST_PIXEL).ceil() as u32).next_power_of_two().ilog2();
        (self.axis, self.eye, self.halvings, self.top) = (face.axis, eye, halvings, 0);
        let padding = 16 << halvings.min(MOST_HALVINGS);
        self.pitch = (16 * sections_along_u).next_multiple_of(2 * padding) + 2 * padding;
        self.sections.clear();
        self.solids.clear();
    }

    #[inline(always)]
    pub fn add(&mut self, place: IVec2, chunk: &'a Chunk) {
        let height = usize::from(chunk.opaque_heights[self.axis]);
        if height > 0 {
            self.sections.push((place, &chunk.slices.opaque[self.axis]));
            self.top = self.top.max(place.y as usize * 16 + height);
        }
    }

    #[inline(always)]
    pub fn add_solid(&mut self, place: IVec2) {
        self.solids.push(place);
        self.top = self.top.max(place.y as usize * 16 + 16);
    }

    /// Writes what is the same at every plane.
    #[inline(always)]
    pub fn finish(&mut self) {
        if self.halvings > MOST_HALVINGS {
            self.top = 0;
            return;
        }
        let rows = self.top.next_multiple_of(16);
        self.lines.clear();
        self.lines.resize(rows / 8 * self.pitch, 0);
        self.halved.resize(self.halved.len().max(self.lines.len() / 2), 0);
        self.covered.resize(self.covered.len().max(rows), Row::default());
        for index in 0..self.solids.len() {
            self.write(self.solids[index], &[u8::MAX; 32]);
        }
    }

    #[inline(always)]
    fn write(&mut self, place: IVec2, slice: &Slice) {
        let start = 2 * place.y as usize * self.pitch + (16 << self.halvings) + 16 * place.x as usize;
        self.lines[start..][..16].copy_from_slice(&slice[..16]);
        self.lines[start + self.pitch..][..16].copy_from_slice(&slice[16..]);
    }

    /// Closes each pixel whose whole footprint, on the plane between two slices, lies against opaque
    /// blocks of either. Returns the rows of the mask that may have changed.
    #[inline(always)]
    pub fn close<S: Simd>(&mut self, simd: S, open: &mut OpenMask, slices: [usize; 2], depth: f64) -> Range<usize> {
        if depth < NEAREST_PLANE {
            return 0..0;
        }
        // In blocks: a pixel's size, its margin, and where the mask's first pixel starts.
        let (size, origin) = (depth / HALF, self.eye - depth);
        let margin = size * f64::from(ROUNDING) + 1e-6;
        let first = (((2.0 * margin - origin.y) / size).ceil() as usize).max(open.live.start);
        let end = (((self.top as f64 - 2.0 * margin - origin.y) / size) as usize).min(open.live.end);
        if first >= end {
            return 0..0;
        }
        let (step, reach) = (fixed(size), fixed(size + 2.0 * margin));
        let lowest = fixed(origin.y + first as f64 * size - margin);
        let highest = lowest + step * (end - 1 - first) as i64 + reach;
        let bands = whole(lowest) / 8..whole(highest) / 8 + 1;

        self.join(simd, slices, &bands);
        for strip in 0..4 {
            if open.columns.0[strip] != 0 {
                self.scale(simd, strip, [origin.x - margin, size, margin], &bands);
            }
        }
        let mut low = lowest;
        for row in &mut open.rows[first..end] {
            let (from, to) = (whole(low), whole(low + reach));
            let mut covered = self.covered[from].load(simd) & self.covered[to].load(simd);
            if self.halvings > 0 {
                for between in from + 1..to {
                    covered &= self.covered[between].load(simd);
                }
            }
            row.0 = (row.load(simd) & !covered).to_array();
            low += step;
        }
        first..end
    }

    #[inline(always)]
    fn join<S: Simd>(&mut self, simd: S, [before, after]: [usize; 2], bands: &Range<usize>) {
        let section_rows = bands.start as i32 / 2..(bands.end as i32 + 1) / 2;
        for index in 0..self.sections.len() {
            let (place, slices) = self.sections[index];
            if section_rows.contains(&place.y) {
                let either = u8x32::load_array_ref(simd, &slices[before]) | u8x32::load_array_ref(simd, &slices[after]);
                self.write(place, &either.to_array());
            }
        }
        for halving in 1..=self.halvings {
            let pitch = self.pitch >> halving;
            for at in (bands.start * pitch..bands.end * pitch).step_by(16) {
                let source = if halving == 1 { &self.lines } else { &self.halved };
                let (low, high) = simd.split_u8x32(u8x32::from_slice(simd, &source[2 * at..][..32]));
                let both = simd.unzip_low_u8x16(low, high) & simd.unzip_high_u8x16(low, high);
                both.store_slice(&mut self.halved[at..][..16]);
            }
        }
    }

    /// Fills one word of [`Self::covered`] for the rows of `bands`. The numbers are in blocks: where
    /// the mask's first pixel starts with its margin, a pixel's size, and the margin.
    #[inline(always)]
    fn scale<S: Simd>(&mut self, simd: S, strip: usize, blocks: [f64; 3], bands: &Range<usize>) {
        let [origin, step, margin] = blocks.map(|blocks| fixed(blocks) >> self.halvings);
        let (lines, pitch) = (if self.halvings == 0 { &self.lines } else { &self.halved }, self.pitch >> self.halvings);
        // Each group of 16 pixels reads 16 bytes. A pixel's first byte is rounded down and its last up.
        let coarse = |value: i64| (value >> (FRACTION - LANE_FRACTION)) as u16;
        let lanes = u16x16::from_fn(simd, |lane| lane as u16);
        let ramps = [lanes * coarse(step), (lanes + 1) * (coarse(step) + 1) + (coarse(2 * margin) + 2)];
        let (mut windows, mut starts) = ([0; 4], [0; 4]);
        for group in 0..4 {
            let start = origin + step * (64 * strip + 16 * group) as i64;
            windows[group] = ((start >> FRACTION) + 16).clamp(0, pitch as i64 - 16) as usize;
            starts[group] = coarse(start) & ((1 << LANE_FRACTION) - 1);
        }
        let (firsts, lasts) = (byte_indices(simd, ramps[0], starts), byte_indices(simd, ramps[1], starts));
        for band in bands.clone() {
            let line = &lines[band * pitch..][..pitch];
            let low = simd.combine_u8x16(window(simd, line, windows[0]), window(simd, line, windows[1]));
            let high = simd.combine_u8x16(window(simd, line, windows[2]), window(simd, line, windows[3]));
            let bytes = simd.combine_u8x32(low, high);
            let both = simd.swizzle_dyn_within_blocks_u8x64(bytes, firsts)
                & simd.swizzle_dyn_within_blocks_u8x64(bytes, lasts);
            let mut rows: i8x64<S> = both.bitcast();
            for covered in self.covered[8 * band..][..8].iter_mut().rev() {
                covered.0[strip] = rows.simd_lt(0).to_bitmask();
                rows += rows;
            }
        }
    }
}

#[inline(always)]
fn window<S: Simd>(simd: S, line: &[u8], start: usize) -> u8x16<S> {
    u8x16::from_slice(simd, &line[start..][..16])
}

#[inline(always)]
fn byte_indices<S: Simd>(simd: S, ramp: u16x16<S>, starts: [u16; 4]) -> u8x64<S> {
    let low = simd.combine_u16x16(ramp + starts[0], ramp + starts[1]);
    let high = simd.combine_u16x16(ramp + starts[2], ramp + starts[3]);
    simd.relaxed_narrow_u16x32(low >> LANE_FRACTION, high >> LANE_FRACTION)
}

#[inline(always)]
fn fixed(blocks: f64) -> i64 {
    (blocks * (1_u64 << FRACTION) as f64) as i64
}

#[inline(always)]
fn whole(fixed: i64) -> usize {
    (fixed >> FRACTION) as usize
}
