//! One plane of a layer as a bitmap of blocks, and scaling it across the mask.
//!
//! The slices of neighbouring sections are joined into lines, so that their borders leave no crack. A
//! line has a byte for each block along u, holding a band of eight rows. One byte shuffle then scales
//! all eight at once, and each bit of the result, gathered across the bytes, is 64 pixels of a row.

use std::ops::Range;

use fearless_simd::{Bytes, Simd, SimdBase, SimdMask, i8x64, i32x16, u8x16, u8x32, u8x64, u16x32};
use glam::IVec2;

use super::open_mask::{HALF, Row};
use super::pixel_lattice::{FRACTION, PixelLattice};
use crate::world::store::slices::SliceBits;

/// The widest that a pixel can be, in bytes of a line, for a group of 16 pixels to lie within 16 bytes.
/// Farther out, lines are halved until it holds.
const WIDEST_PIXEL: f64 = 0.92;
/// Past this many halvings a pixel is wider than half a section, and nothing is closed.
const MOST_HALVINGS: u32 = 3;
/// Bits after the point, of a group's place along a line and of a pixel's within its group.
const GROUP_FRACTION: u32 = 20;
const PIXEL_FRACTION: u32 = 12;

pub(crate) struct Lines {
    halvings: u32,
    /// Bytes from one line to the next. Each has clear bytes on both sides, which stand for all beyond.
    pitch: usize,
    bytes: Vec<u8>,
    halved: Vec<u8>,
}

impl Lines {
    /// With room for what most views need.
    pub(crate) fn new() -> Self {
        Self { halvings: 0, pitch: 0, bytes: Vec::with_capacity(8192), halved: Vec::with_capacity(4096) }
    }

    /// Lays the lines out for planes as deep as `far`.
    #[inline(always)]
    pub(crate) fn lay_out(&mut self, far: f64, sections_along_u: usize) {
        self.halvings = ((far / HALF / WIDEST_PIXEL).ceil() as u32).next_power_of_two().ilog2();
        let padding = 16 << self.halvings.min(MOST_HALVINGS);
        self.pitch = (16 * sections_along_u).next_multiple_of(2 * padding) + 2 * padding;
    }

    #[inline(always)]
    pub(crate) fn is_too_far(&self) -> bool {
        self.halvings > MOST_HALVINGS
    }

    /// Whether a pixel can be wider than a block.
    #[inline(always)]
    pub(crate) fn is_halved(&self) -> bool {
        self.halvings > 0
    }

    /// Where the slices go of a section at this place from the first.
    #[inline(always)]
    pub(crate) fn start_of(&self, place: IVec2) -> usize {
        2 * place.y as usize * self.pitch + (16 << self.halvings) + 16 * place.x as usize
    }

    /// Leaves this many lines, all clear.
    #[inline(always)]
    pub(crate) fn clear(&mut self, count: usize) {
        self.bytes.clear();
        self.bytes.resize(count * self.pitch, 0);
        self.halved.resize(self.halved.len().max(self.bytes.len() / 2), 0);
    }

    /// Takes each slice with its start.
    #[inline(always)]
    pub(crate) fn write(&mut self, slices: impl Iterator<Item = (usize, SliceBits)>) {
        let bytes = &mut self.bytes[..];
        let pitch = self.pitch;
        for (start, slice) in slices {
            let lines = &mut bytes[start..];
            lines[pitch..][..16].copy_from_slice(&slice[16..]);
            lines[..16].copy_from_slice(&slice[..16]);
        }
    }

    /// For each row of blocks in `bands`, finds the pixels whose whole width it covers. Only the
    /// strips of 64 pixels that have any of `columns` are filled in.
    #[inline(always)]
    pub(crate) fn scale<S: Simd>(
        &mut self,
        simd: S,
        lattice: &PixelLattice,
        bands: Range<usize>,
        columns: &Row,
        covered: &mut [Row],
    ) {
        self.halve(simd, &bands);
        let lines = if self.is_halved() { &self.halved } else { &self.bytes };
        let pitch = self.pitch >> self.halvings;
        let lines = &lines[bands.start * pitch..bands.end * pitch];
        let covered = &mut covered.as_chunks_mut::<8>().0[bands];

        let fine = |blocks: i64| (blocks >> (self.halvings + FRACTION - GROUP_FRACTION)) as i32;
        let groups = i32x16::from_fn(simd, |group| group as i32) * fine(16 * lattice.step) + fine(lattice.origin.x);
        let windows = ((groups >> GROUP_FRACTION) + 16).max(0).min(pitch as i32 - 16).to_array();
        let starts = ((groups >> (GROUP_FRACTION - PIXEL_FRACTION)) & ((1 << PIXEL_FRACTION) - 1)).to_array();
        // Every place was rounded down, which suits a pixel's first byte. Its last gets back all that was lost.
        let coarse = |blocks: i64| (blocks >> (self.halvings + FRACTION - PIXEL_FRACTION)) as u16;
        let step = coarse(lattice.step);
        let slack = coarse(lattice.margins) + 3;
        let even = u16x32::from_fn(simd, |lane| (lane % 8 * 2) as u16);
        let firsts = [even * step, (even + 1) * step];
        let lasts = [(even + 1) * (step + 1) + slack, (even + 2) * (step + 1) + slack];

        for strip in 0..4 {
            if columns.0[strip] == 0 {
                continue;
            }
            let starts = u16x32::from_fn(simd, |lane| starts[4 * strip + lane / 8] as u16);
            let firsts = byte_indices(firsts, starts);
            let lasts = byte_indices(lasts, starts);
            let windows = [0, 1, 2, 3].map(|group| windows[4 * strip + group] as u32 as usize);
            let mut line = lines;
            for band in covered.iter_mut() {
                let low = simd.combine_u8x16(window(simd, line, windows[0]), window(simd, line, windows[1]));
                let high = simd.combine_u8x16(window(simd, line, windows[2]), window(simd, line, windows[3]));
                let bytes = simd.combine_u8x32(low, high);
                let both = bytes.swizzle_dyn_within_blocks(firsts) & bytes.swizzle_dyn_within_blocks(lasts);
                let mut rows: i8x64<S> = both.bitcast();
                for row in band.iter_mut().rev() {
                    row.0[strip] = rows.simd_lt(0).to_bitmask();
                    rows += rows;
                }
                line = &line[pitch..];
            }
        }
    }

    /// A halved byte is opaque where both of its two are.
    #[inline(always)]
    fn halve<S: Simd>(&mut self, simd: S, bands: &Range<usize>) {
        let bytes = &self.bytes[..];
        let halved = &mut self.halved[..];
        for halving in 1..=self.halvings {
            let pitch = self.pitch >> halving;
            for at in (bands.start * pitch..bands.end * pitch).step_by(16) {
                let source = if halving == 1 { bytes } else { &*halved };
                let (low, high) = simd.split_u8x32(u8x32::from_slice(simd, &source[2 * at..][..32]));
                (low.unzip_low(high) & low.unzip_high(high)).store_slice(&mut halved[at..][..16]);
            }
        }
    }
}

#[inline(always)]
fn window<S: Simd>(simd: S, line: &[u8], start: usize) -> u8x16<S> {
    u8x16::from_slice(simd, &line[start..start + 16])
}

/// The whole parts of the places of the even and the odd pixels, as alternate bytes.
#[inline(always)]
fn byte_indices<S: Simd>([even, odd]: [u16x32<S>; 2], starts: u16x32<S>) -> u8x64<S> {
    (((even + starts) >> PIXEL_FRACTION) | (((odd + starts) >> (PIXEL_FRACTION - 8)) & 0x0f00)).bitcast()
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use glam::DVec2;
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;
    use crate::world::cull::sweep::pixel_lattice::LayerEye;

    const SECTIONS: usize = 40;

    #[test]
    fn a_pixel_is_covered_only_if_every_block_under_it_is_opaque() {
        let mut random = Pcg32::seed_from_u64(1);
        let mut covered_pixels = 0;
        for _ in 0..2000 {
            let depth = 900_f64.powf(random.random());
            let is_opaque: Vec<bool> = (0..16 * SECTIONS).map(|_| random.random_bool(0.9)).collect();
            let slice = |section: usize| std::array::from_fn(|byte| u8::from(is_opaque[16 * section + byte % 16]));
            let mut lines = Lines::new();
            lines.lay_out(depth, SECTIONS);
            lines.clear(2);
            let starts: Vec<usize> = (0..SECTIONS as i32).map(|x| lines.start_of(IVec2::new(x, 0))).collect();
            lines.write(starts.into_iter().zip((0..SECTIONS).map(slice)));

            let eye = DVec2::new(random.random_range(300.0..340.0), 0.0);
            let lattice = LayerEye::new(eye, depth).lattice(0);
            let mut rows = [Row::default(); 16];
            dispatch!(Level::new(), simd => lines.scale(simd, &lattice, 0..2, &Row([u64::MAX; 4]), &mut rows));

            for x in (0..256).filter(|x| rows[0].has(*x)) {
                let left = lattice.origin.x + lattice.step * x as i64;
                let right = left + lattice.step + lattice.margins;
                let mut blocks = (left >> FRACTION)..=((right - 1) >> FRACTION);
                assert!(blocks.all(|block| is_opaque.get(block as usize) == Some(&true)), "pixel {x} at depth {depth}");
                covered_pixels += 1;
            }
        }
        assert!(covered_pixels > 2000 * 128, "{covered_pixels}");
    }

    #[test]
    fn nothing_closes_once_a_pixel_is_about_half_a_section_wide() {
        let is_too_far = |depth: f64| {
            let mut lines = Lines::new();
            lines.lay_out(depth, 1);
            lines.is_too_far()
        };
        assert_eq!([900.0, 1000.0].map(is_too_far), [false, true]);
    }
}
