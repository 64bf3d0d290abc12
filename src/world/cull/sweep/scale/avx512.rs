//! Scaling with two instructions that only AVX-512 has: a shuffle across 64 bytes, and a transpose of bits.

use std::arch::x86_64::{_mm512_gf2p8affine_epi64_epi8, _mm512_mulhi_epu16};

use fearless_simd::x86::Avx512;
use fearless_simd::{Bytes, SimdBase, SimdInto, kernel, u8x64, u16x32, u64x8};

use crate::world::cull::sweep::lines::Lines;
use crate::world::cull::sweep::open_mask::Row;
use crate::world::cull::sweep::pixel_lattice::{FRACTION, PixelLattice};

/// Bits after the point, of a pixel's place within the 64 bytes that its strip lies over.
const PIXEL_FRACTION: u32 = 10;
/// In those bits. The step, its multiples, a strip's start and a pixel's width are each rounded down.
const ROUNDED_OFF: u16 = 4;

/// Where the pixels of a strip fall on a line.
struct Strip {
    /// The first of the 64 bytes that they lie over.
    start: u32,
    /// For each pixel, the first and the last byte of those that it touches.
    firsts: u8x64<Avx512>,
    lasts: u8x64<Avx512>,
}

#[inline(always)]
pub(super) fn scale(simd: Avx512, lines: &Lines<'_>, lattice: &PixelLattice, covered: &mut [[Row; 8]]) {
    let lattice = &lattice.halved(lines.halvings);
    let strips = [
        Strip::new(simd, lines, lattice, 0),
        Strip::new(simd, lines, lattice, 64),
        Strip::new(simd, lines, lattice, 128),
        Strip::new(simd, lines, lattice, 192),
    ];
    for (band, rows) in covered.iter_mut().enumerate() {
        let even = [strips[0].scale(simd, lines, band), strips[2].scale(simd, lines, band)];
        let odd = [strips[1].scale(simd, lines, band), strips[3].scale(simd, lines, band)];
        for (half, rows) in rows.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let (low, high) = four_rows(simd, even, 4 * half).interleave(four_rows(simd, odd, 4 * half));
            *rows = bytemuck::cast([low.to_array(), high.to_array()]);
        }
    }
}

impl Strip {
    #[inline(always)]
    fn new(simd: Avx512, lines: &Lines<'_>, lattice: &PixelLattice, first_pixel: i64) -> Self {
        let in_bytes = |blocks: i64, fraction: u32| blocks >> (FRACTION - fraction);
        let place = in_bytes(lattice.origin.x + first_pixel * lattice.step, PIXEL_FRACTION);
        let within_byte = place as u16 % (1 << PIXEL_FRACTION);
        let width = in_bytes(lattice.step + lattice.margins, PIXEL_FRACTION) as u16 + ROUNDED_OFF;
        let step = u16x32::splat(simd, in_bytes(lattice.step, 16) as u16);
        let pixels = u16x32::from_fn(simd, |pixel| (pixel as u16) << PIXEL_FRACTION);
        let left = high_product(simd, pixels, step) + within_byte;
        let right = high_product(simd, pixels + (32 << PIXEL_FRACTION), step) + within_byte;
        Self {
            start: lines.locate((place >> PIXEL_FRACTION) as i32),
            firsts: whole_parts(simd, left, right),
            lasts: whole_parts(simd, left + width, right + width),
        }
    }

    /// For each eight pixels, a byte for each row with a bit for each pixel.
    #[inline(always)]
    fn scale(&self, simd: Avx512, lines: &Lines<'_>, band: usize) -> u8x64<Avx512> {
        let bytes = u8x64::from_slice(simd, lines.read::<64>(band, self.start));
        transpose_bits(simd, bytes.swizzle_dyn(self.firsts) & bytes.swizzle_dyn(self.lasts))
    }
}

/// Each eight are in reverse, as [`transpose_bits`] takes them.
#[inline(always)]
fn whole_parts(simd: Avx512, left: u16x32<Avx512>, right: u16x32<Avx512>) -> u8x64<Avx512> {
    let high_bytes = u8x64::from_fn(simd, |pixel| 2 * (pixel as u8 ^ 7) + 1);
    left.concat_swizzle_dyn(right, high_bytes).to_bytes() >> (PIXEL_FRACTION - 8)
}

/// Row after row, the pixels of one scaled strip and then of the other.
#[inline(always)]
fn four_rows(simd: Avx512, [one, other]: [u8x64<Avx512>; 2], first_row: usize) -> u64x8<Avx512> {
    one.concat_swizzle_dyn(other, u8x64::from_fn(simd, |byte| (byte % 16 * 8 + first_row + byte / 16) as u8)).bitcast()
}

kernel!(
    /// The upper 16 bits of each product.
    #[inline(always)]
    fn high_product(simd: Avx512, one: u16x32<Avx512>, other: u16x32<Avx512>) -> u16x32<Avx512> {
        _mm512_mulhi_epu16(one.into(), other.into()).simd_into(simd)
    }
);

kernel!(
    /// In each eight bytes, bit i of byte j becomes bit 7 - j of byte i.
    #[inline(always)]
    fn transpose_bits(simd: Avx512, bytes: u8x64<Avx512>) -> u8x64<Avx512> {
        let identity = u8x64::from_fn(simd, |byte| 1 << (byte % 8));
        _mm512_gf2p8affine_epi64_epi8::<0>(identity.into(), bytes.into()).simd_into(simd)
    }
);
