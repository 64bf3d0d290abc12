//! The worst halo among a frame's samples in one level of a tile. Each lane of a vector is a column.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::UVec2;

use super::levels::{Planes, WIDEST};
use crate::atlas::TexelRect;
use crate::atlas::sampling::footprint::Footprint;
use crate::texture::mips::srgb;

/// What is left under this is rounding.
const LEAST_HALO: f32 = 1e-5;

/// The worst halo among some samples.
#[derive(Clone, Copy)]
pub(crate) struct Halo {
    pub as_it_is: f32,
    /// What dilation leaves of it.
    pub dilated: f32,
}

impl Halo {
    pub(crate) const ZERO: Self = Self { as_it_is: 0.0, dilated: 0.0 };

    #[inline(always)]
    pub(crate) fn max(self, other: Self) -> Self {
        Self { as_it_is: self.as_it_is.max(other.as_it_is), dilated: self.dilated.max(other.dilated) }
    }

    pub(crate) fn without_rounding(self) -> Self {
        let significant = |halo: f32| if halo > LEAST_HALO { halo } else { 0.0 };
        Self { as_it_is: significant(self.as_it_is), dilated: significant(self.dilated) }
    }
}

/// A frame's samples along one axis, counted from the corner of the tile's window.
pub(crate) struct Spans {
    /// The texels at which the tile's samples have their first tap.
    texels: Range<usize>,
    first: f64,
    last: f64,
    /// How far between two texels the half-texel grid has a sample.
    middle: f32,
}

impl Spans {
    /// `tile` and `corner` are in the level's texels.
    pub(crate) fn across_and_down(footprint: &Footprint, tile: TexelRect, corner: UVec2) -> [Self; 2] {
        let first = footprint.first_sample;
        let last = footprint.last_sample;
        let own = TexelRect { min: first.as_uvec2(), max: last.as_uvec2() + 1 }.within(tile);
        [0, 1].map(|axis| Self {
            texels: (own.min[axis] - corner[axis]) as usize..(own.max[axis] - corner[axis]) as usize,
            first: first[axis] - f64::from(corner[axis]),
            last: last[axis] - f64::from(corner[axis]),
            middle: if footprint.is_nearest { 0.0 } else { 0.5 },
        })
    }

    /// How far from a texel towards the next each sample is. Some may be the same.
    #[inline(always)]
    fn fractions(&self, texel: usize) -> [f32; 3] {
        let from = (self.first - texel as f64).max(0.0) as f32;
        let to = (self.last - texel as f64) as f32;
        let middle = self.middle.min(to).max(from);
        [from, middle, if to < 1.0 { to } else { middle }]
    }
}

#[inline(always)]
pub(crate) fn worst<S: Simd>(simd: S, level: &impl Planes, frames: &[[Spans; 2]], is_srgb: bool) -> Vec<Halo> {
    /// From the scale of a byte times a byte to that of 0 to 1.
    const SCALE: f32 = 1.0 / (255.0 * 255.0);
    let mut halos = Vec::with_capacity(frames.len());
    for [columns, rows] in frames {
        let mut halo = Halo::ZERO;
        if !rows.texels.is_empty() {
            for x in columns.texels.clone().step_by(S::f32s::LEN) {
                halo = halo.max(if is_srgb {
                    in_columns::<S, _, true>(simd, level, x, columns, rows)
                } else {
                    in_columns::<S, _, false>(simd, level, x, columns, rows)
                });
            }
        }
        halos.push(Halo { as_it_is: halo.as_it_is * SCALE, dilated: halo.dilated * SCALE }.without_rounding());
    }
    halos
}

/// In the vector of columns that starts at `x`, up to 255².
#[inline(always)]
fn in_columns<S: Simd, P: Planes, const IS_SRGB: bool>(
    simd: S,
    level: &P,
    x: usize,
    columns: &Spans,
    rows: &Spans,
) -> Halo {
    let lanes = S::f32s::LEN;
    let zero = S::f32s::splat(simd, 0.0);
    let count = lanes.min(columns.texels.end - x);
    let is_sampled = S::mask32s::from_bitmask(simd, (1 << count) - 1);
    let mut fractions = [[0.0; WIDEST]; 3];
    for (lane, x) in (x..x + count).enumerate() {
        [fractions[0][lane], fractions[1][lane], fractions[2][lane]] = columns.fractions(x);
    }
    let are_centres_clear = !P::IS_FILTERED && fractions[0] == [0.0; WIDEST];
    let has_third = fractions[1] != fractions[2];
    let mut across = [zero; 3];
    for (across, fractions) in across.iter_mut().zip(&fractions) {
        *across = S::f32s::from_slice(simd, &fractions[..lanes]);
    }

    let mut worst = HaloByColumn::<S> { as_it_is: zero, dilated: zero };
    for top in rows.texels.clone() {
        let bottom = (top + 1).min(level.size().y as usize - 1);
        let alphas = [
            level.alpha(simd, x, top),
            level.alpha(simd, x + 1, top),
            level.alpha(simd, x, bottom),
            level.alpha(simd, x + 1, bottom),
        ];
        // There is no halo among four transparent texels, or four opaque ones.
        let least = alphas[0].min(alphas[1]).min(alphas[2].min(alphas[3]));
        let most = alphas[0].max(alphas[1]).max(alphas[2].max(alphas[3]));
        let is_plain = least.simd_eq(most) & (most.simd_eq(0.0) | most.simd_eq(255.0));
        if (is_plain | !is_sampled).all_true() {
            continue;
        }
        let down = rows.fractions(top);
        for channel in 0..3 {
            let top_left = ChannelSample::<S> { channel: level.channel(simd, x, top, channel), alpha: alphas[0] };
            let top_right = ChannelSample::<S> { channel: level.channel(simd, x + 1, top, channel), alpha: alphas[1] };
            let bottom_left = ChannelSample::<S> { channel: level.channel(simd, x, bottom, channel), alpha: alphas[2] };
            let bottom_right = ChannelSample { channel: level.channel(simd, x + 1, bottom, channel), alpha: alphas[3] };
            for down in &down[..2 + usize::from(down[1] != down[2])] {
                let is_first_clear = are_centres_clear && *down == 0.0;
                let down = S::f32s::splat(simd, *down);
                let left = top_left.mix(bottom_left, down);
                let right = top_right.mix(bottom_right, down);
                if !is_first_clear {
                    left.mix(right, across[0]).raise::<IS_SRGB>(simd, &mut worst);
                }
                left.mix(right, across[1]).raise::<IS_SRGB>(simd, &mut worst);
                if has_third {
                    left.mix(right, across[2]).raise::<IS_SRGB>(simd, &mut worst);
                }
            }
        }
    }
    Halo {
        as_it_is: is_sampled.select(worst.as_it_is, zero).reduce_max(),
        dilated: is_sampled.select(worst.dilated, zero).reduce_max(),
    }
}

/// A [`Halo`] for each column of a vector.
struct HaloByColumn<S: Simd> {
    as_it_is: S::f32s,
    dilated: S::f32s,
}

/// One channel of a texel, or of a blend of texels, for each column of a vector.
#[derive(Clone, Copy)]
struct ChannelSample<S: Simd> {
    /// As [`Planes::channel`] gives it.
    channel: [S::f32s; 3],
    alpha: S::f32s,
}

impl<S: Simd> ChannelSample<S> {
    #[inline(always)]
    fn mix(self, other: Self, share: S::f32s) -> Self {
        let from = self.channel;
        let to = other.channel;
        let channel = [
            (to[0] - from[0]).mul_add(share, from[0]),
            (to[1] - from[1]).mul_add(share, from[1]),
            (to[2] - from[2]).mul_add(share, from[2]),
        ];
        Self { channel, alpha: (other.alpha - self.alpha).mul_add(share, self.alpha) }
    }

    #[inline(always)]
    fn raise<const IS_SRGB: bool>(self, simd: S, worst: &mut HaloByColumn<S>) {
        let [mut straight, mut premultiplied, mut dilated] = self.channel;
        if IS_SRGB {
            straight = srgb::encoded(simd, straight);
            dilated = srgb::encoded(simd, dilated);
            premultiplied = srgb::encoded(simd, (premultiplied / self.alpha.max(1e-6)).min(255.0)) * self.alpha;
        }
        worst.as_it_is = worst.as_it_is.max(straight.mul_sub(self.alpha, premultiplied).abs());
        worst.dilated = worst.dilated.max(dilated.mul_sub(self.alpha, premultiplied).abs());
    }
}
