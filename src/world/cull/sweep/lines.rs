//! Planes of a layer as bitmaps of blocks.
//!
//! The slices of neighbouring sections are joined into lines, so that their borders leave no crack. A
//! line has a byte for each block along u, holding a band of eight rows.

use std::ops::Range;

use fearless_simd::{Simd, SimdBase, u8x32, u8x64};
use glam::IVec2;
use smallvec::SmallVec;

use super::open_mask::HALF;

/// The clear bytes before and after each line, which stand for all beyond. No more is ever read at once.
const PADDING: usize = 64;
/// The widest that a pixel can be, in bytes of a line, for 16 pixels to lie within 16 bytes.
/// Farther out, lines are halved until it holds.
const WIDEST_PIXEL: f64 = 0.92;
/// Past this many halvings a pixel is wider than half a section, and nothing is closed.
const MOST_HALVINGS: u32 = 3;
/// What most views need.
const USUAL_BYTES: usize = 4096;

/// A bitmap for each plane of a slab. All are written before any is read, since a processor is slow to read
/// in one piece what it has just written in several.
pub(crate) struct Bitmaps {
    halvings: u32,
    /// It is [`PADDING`] once halved.
    padding: usize,
    /// Bytes from one line to the next, which shares the padding between them.
    pitch: usize,
    /// Bytes from one bitmap to the next.
    size: usize,
    /// Where the first bitmap starts. Before it is room to halve in.
    first: usize,
    bytes: SmallVec<[u8; USUAL_BYTES]>,
}

/// Some lines of a bitmap, ready to be scaled.
pub(crate) struct Lines<'a> {
    /// A byte stands for 2 to this power of blocks.
    pub halvings: u32,
    pub count: usize,
    pitch: u32,
    /// Of the padding before the lowest line.
    start: u32,
    bytes: &'a [u8],
}

impl Bitmaps {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self { halvings: 0, padding: 0, pitch: 0, size: 0, first: 0, bytes: SmallVec::from_buf([0; USUAL_BYTES]) }
    }

    /// Lays the lines out for planes as deep as `far`.
    #[inline(always)]
    pub(crate) fn lay_out(&mut self, far: f64, sections_along_u: usize) {
        self.halvings = ((far * (1.0 / HALF / WIDEST_PIXEL)).ceil() as u32).next_power_of_two().ilog2();
        let halvings = self.halvings.min(MOST_HALVINGS);
        self.padding = PADDING << halvings;
        self.pitch = (((16 * sections_along_u) >> halvings).next_multiple_of(PADDING) + PADDING) << halvings;
    }

    #[inline(always)]
    pub(crate) fn is_too_far(&self) -> bool {
        self.halvings > MOST_HALVINGS
    }

    /// Where the slices go of a section at this place from the first.
    #[inline(always)]
    pub(crate) fn start_of(&self, place: IVec2) -> usize {
        2 * place.y as usize * self.pitch + self.padding + 16 * place.x as usize
    }

    /// Leaves this many bitmaps of this many lines, all clear.
    #[inline(always)]
    pub(crate) fn clear(&mut self, bitmaps: usize, lines: usize) {
        self.size = lines * self.pitch + self.padding;
        self.first = if self.halvings > 0 { self.size } else { 0 };
        let end = self.first + bitmaps * self.size;
        if end > self.bytes.len() {
            self.bytes.resize(end, 0);
        }
        self.bytes[self.first..end].fill(0);
    }

    /// Takes each slice with its start.
    #[inline(always)]
    pub(crate) fn write<S: Simd>(&mut self, bitmap: usize, slices: impl Iterator<Item = (u32, u8x32<S>)>) {
        let lower = &mut self.bytes[self.first + bitmap * self.size..];
        let pitch = self.pitch as u32 as usize;
        for (start, slice) in slices {
            let lines = &mut lower[start as usize..start as usize + pitch + 16];
            lines[..16].copy_from_slice(&slice.to_array()[..16]);
            lines[pitch..].copy_from_slice(&slice.to_array()[16..]);
        }
    }

    /// A halved byte is opaque where both of its two are.
    #[inline(always)]
    pub(crate) fn lines<S: Simd>(&mut self, simd: S, bitmap: usize, bands: Range<usize>) -> Lines<'_> {
        let mut start = self.first + bitmap * self.size + bands.start * self.pitch;
        let mut length = bands.len() * self.pitch + self.padding;
        let bytes = &mut self.bytes[..];
        for _ in 0..self.halvings {
            length /= 2;
            for at in (0..length).step_by(64) {
                let low = u8x64::from_slice(simd, &bytes[start + 2 * at..][..64]);
                let high = u8x64::from_slice(simd, &bytes[start + 2 * at + 64..][..64]);
                (low.unzip_low(high) & low.unzip_high(high)).store_slice(&mut bytes[at..][..64]);
            }
            start = 0;
        }
        Lines {
            halvings: self.halvings,
            count: bands.end - bands.start,
            pitch: (self.pitch >> self.halvings) as u32,
            start: start as u32,
            bytes,
        }
    }
}

impl Lines<'_> {
    /// Where to read the lowest line from, for a byte of it. All that lie well beyond its ends read the padding.
    #[inline(always)]
    pub(crate) fn locate(&self, byte: i32) -> u32 {
        // One far to the left wraps round, and reads the padding on the right.
        self.start + ((byte + PADDING as i32) as u32).min(self.pitch)
    }

    /// Bytes of a line, from a place that [`Self::locate`] gave.
    #[inline(always)]
    pub(crate) fn read<const COUNT: usize>(&self, band: usize, place: u32) -> &[u8] {
        let start = (place + band as u32 * self.pitch) as usize;
        &self.bytes[start..start + COUNT]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_closes_once_a_pixel_is_about_half_a_section_wide() {
        let is_too_far = |depth: f64| {
            let mut bitmaps = Bitmaps::new();
            bitmaps.lay_out(depth, 1);
            bitmaps.is_too_far()
        };
        assert_eq!([900.0, 1000.0].map(is_too_far), [false, true]);
    }
}
