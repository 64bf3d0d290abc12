//! Scaling lines of blocks across the mask.
//!
//! One byte shuffle scales the eight rows of a line at once, and each bit of the result, gathered across the bytes,
//! is a strip of 64 pixels of a row.

#[cfg(target_arch = "x86_64")]
mod avx512;

use fearless_simd::{Bytes, Simd, SimdBase, SimdMask, i8x64, i32x16, u8x16, u8x64, u16x32};

use super::lines::Lines;
use super::open_mask::Row;
use super::pixel_lattice::{FRACTION, PixelLattice};

/// Bits after the point, of the place along a line of a group of 16 pixels, and of a pixel's within its group.
const GROUP_FRACTION: u32 = 20;
const PIXEL_FRACTION: u32 = 12;

/// For each row of blocks in each line, finds the pixels whose whole width it covers. Strips that have none of
/// `columns` may be left as they are.
#[inline(always)]
pub(crate) fn scale<S: Simd>(
    simd: S,
    lines: &Lines<'_>,
    lattice: &PixelLattice,
    columns: &Row,
    covered: &mut [[Row; 8]],
) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = simd.level().as_avx512() {
        return avx512::scale(avx512, lines, lattice, covered);
    }

    let fine = |blocks: i64| (blocks >> (lines.halvings + FRACTION - GROUP_FRACTION)) as i32;
    let groups = i32x16::from_fn(simd, |group| group as i32) * fine(16 * lattice.step) + fine(lattice.origin.x);
    let windows = (groups >> GROUP_FRACTION).to_array();
    let starts = ((groups >> (GROUP_FRACTION - PIXEL_FRACTION)) & ((1 << PIXEL_FRACTION) - 1)).to_array();
    // Every place was rounded down, which suits a pixel's first byte. Its last gets back all that was lost.
    let coarse = |blocks: i64| (blocks >> (lines.halvings + FRACTION - PIXEL_FRACTION)) as u16;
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
        let windows = [0, 1, 2, 3].map(|group| lines.locate(windows[4 * strip + group]));
        for (band, rows) in covered.iter_mut().enumerate() {
            let low = simd.combine_u8x16(window(simd, lines, band, windows[0]), window(simd, lines, band, windows[1]));
            let high = simd.combine_u8x16(window(simd, lines, band, windows[2]), window(simd, lines, band, windows[3]));
            let bytes = simd.combine_u8x32(low, high);
            let both = bytes.swizzle_dyn_within_blocks(firsts) & bytes.swizzle_dyn_within_blocks(lasts);
            let mut bits: i8x64<S> = both.bitcast();
            for row in rows.iter_mut().rev() {
                row.0[strip] = bits.simd_lt(0).to_bitmask();
                bits += bits;
            }
        }
    }
}

#[inline(always)]
fn window<S: Simd>(simd: S, lines: &Lines<'_>, band: usize, place: u32) -> u8x16<S> {
    u8x16::from_slice(simd, lines.read::<16>(band, place))
}

/// The whole parts of the places of the even and the odd pixels, as alternate bytes.
#[inline(always)]
fn byte_indices<S: Simd>([even, odd]: [u16x32<S>; 2], starts: u16x32<S>) -> u8x64<S> {
    (((even + starts) >> PIXEL_FRACTION) | (((odd + starts) >> (PIXEL_FRACTION - 8)) & 0x0f00)).bitcast()
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch, u8x32};
    use glam::{DVec2, IVec2};
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;
    use crate::world::cull::sweep::lines::Bitmaps;
    use crate::world::cull::sweep::pixel_lattice::LayerEye;
    use crate::world::cull::tests::older_instruction_sets;

    const SECTIONS: usize = 40;

    /// `line` is the lower band of a row of sections.
    fn scaled<S: Simd>(simd: S, line: &[u8], depth: f64, lattice: &PixelLattice) -> [Row; 8] {
        let mut bitmaps = Bitmaps::new();
        bitmaps.lay_out(depth, SECTIONS);
        bitmaps.clear(1, 2);
        let starts: Vec<u32> = (0..SECTIONS as i32).map(|x| bitmaps.start_of(IVec2::new(x, 0)) as u32).collect();
        let slices = line.chunks(16).map(|bytes| u8x32::from_fn(simd, |byte| bytes[byte % 16]));
        bitmaps.write(0, starts.into_iter().zip(slices));
        let mut covered = [[Row::default(); 8]];
        scale(simd, &bitmaps.lines(simd, 0, 0..1), lattice, &Row([u64::MAX; 4]), &mut covered);
        covered[0]
    }

    #[test]
    fn a_pixel_is_covered_only_if_every_block_under_it_is_opaque() {
        let mut random = Pcg32::seed_from_u64(1);
        for level in older_instruction_sets().chain([Level::new()]) {
            let mut covered_pixels = 0;
            for _ in 0..500 {
                let depth = 900_f64.powf(random.random());
                let mut band = || (0..8).map(|row| u8::from(random.random_bool(0.9)) << row).sum();
                let line: Vec<u8> = (0..16 * SECTIONS).map(|_| band()).collect();
                let eye = DVec2::new(random.random_range(300.0..340.0), 0.0);
                let lattice = LayerEye::new(eye, depth).lattice(0);

                for (y, row) in dispatch!(level, simd => scaled(simd, &line, depth, &lattice)).iter().enumerate() {
                    for x in (0..256).filter(|x| row.has(*x)) {
                        let left = lattice.origin.x + lattice.step * x as i64;
                        let right = left + lattice.step + lattice.margins;
                        let mut blocks = (left >> FRACTION)..=((right - 1) >> FRACTION);
                        let is_opaque = |block: i64| line.get(block as usize).is_some_and(|band| band >> y & 1 != 0);
                        assert!(blocks.all(is_opaque), "pixel {x} of row {y} at depth {depth} with {level:?}");
                        covered_pixels += 1;
                    }
                }
            }
            assert!(covered_pixels > 500 * 8 * 128, "{covered_pixels} with {level:?}");
        }
    }
}
