//! The halo in cells: squares of four texels, between whose centres samples are taken. Each lane of a vector is a cell.

use fearless_simd::prelude::*;

use super::levels::{Forms, PLANES};
use crate::texture::mips::srgb;

/// How far from a cell's first texel towards the next its samples are, along one axis. Some may be the same.
#[derive(Clone, Copy)]
pub(super) struct Fractions<S: Simd> {
    pub first: S::f32s,
    pub middle: S::f32s,
    pub last: S::f32s,
}

impl<S: Simd> Fractions<S> {
    #[inline(always)]
    fn has_last(&self) -> bool {
        !self.last.simd_eq(self.middle).all_true()
    }
}

pub(super) struct Cells<S: Simd> {
    /// Top left, top right, bottom left and bottom right.
    pub corners: [Forms<S>; 4],
    pub across: Fractions<S>,
    pub down: Fractions<S>,
    /// Whether its texels are means of others. If not, a sample at a texel's centre has no halo.
    pub is_filtered: bool,
}

/// The worst halo in each lane so far, up to 255².
pub(super) struct HaloByLane<S: Simd> {
    pub as_it_is: S::f32s,
    pub dilated: S::f32s,
}

impl<S: Simd> HaloByLane<S> {
    #[inline(always)]
    pub(super) fn zero(simd: S) -> Self {
        let zero = S::f32s::splat(simd, 0.0);
        Self { as_it_is: zero, dilated: zero }
    }

    #[inline(always)]
    pub(super) fn raise<const IS_SRGB: bool>(&mut self, simd: S, cells: &Cells<S>) {
        let Cells { corners: [top_left, top_right, bottom_left, bottom_right], across, down, .. } = cells;
        let is_centre = across.first.simd_eq(0.0) & down.first.simd_eq(0.0);
        let is_repeated = across.first.simd_eq(across.middle) | down.first.simd_eq(down.middle);
        let skips_first = !cells.is_filtered && (is_centre | is_repeated).all_true();
        let columns = [across.first, across.middle, across.last];
        let columns = &columns[..2 + usize::from(across.has_last())];
        let rows = [down.first, down.middle, down.last];
        for (index, row) in rows[..2 + usize::from(down.has_last())].iter().enumerate() {
            let left = mix::<S>(top_left, bottom_left, *row);
            let right = mix::<S>(top_right, bottom_right, *row);
            for column in &columns[usize::from(skips_first && index == 0)..] {
                self.raise_to_sample::<IS_SRGB>(simd, &mix::<S>(&left, &right, *column));
            }
        }
    }

    #[inline(always)]
    fn raise_to_sample<const IS_SRGB: bool>(&mut self, simd: S, sample: &Forms<S>) {
        let alpha = sample[0];
        let per_alpha = S::f32s::splat(simd, 1.0) / alpha.max(1e-6);
        for &[mut straight, mut premultiplied, mut dilated] in sample[1..].as_chunks().0 {
            if IS_SRGB {
                straight = srgb::encoded(simd, straight);
                dilated = srgb::encoded(simd, dilated);
                premultiplied = srgb::encoded(simd, (premultiplied * per_alpha).min(255.0)) * alpha;
            }
            self.as_it_is = self.as_it_is.max(straight.mul_sub(alpha, premultiplied).abs());
            self.dilated = self.dilated.max(dilated.mul_sub(alpha, premultiplied).abs());
        }
    }
}

#[inline(always)]
fn mix<S: Simd>(from: &Forms<S>, to: &Forms<S>, share: S::f32s) -> Forms<S> {
    let mut mixed = *from;
    for plane in 0..PLANES {
        mixed[plane] = (to[plane] - from[plane]).mul_add(share, from[plane]);
    }
    mixed
}
