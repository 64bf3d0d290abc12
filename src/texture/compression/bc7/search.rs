//! Trying each mode on a batch of blocks, and keeping the best for each.

use fearless_simd::prelude::*;

use super::line::{Line, Point, Points, Scatter, replace};
use super::modes::{FittedBlock, FittedLine, Lines, MODES, Precision};
use super::shapes::{self, PARTITIONS};
use super::{ALPHA, Block, Lanes, TEXELS};

/// Makes any change to an alpha count for more than the worst error in everything else.
const FIXED_ALPHA_STAKE: f32 = 1e7;

type PerTexel<S> = [Lanes<S>; TEXELS];

pub(super) struct Search<S: Simd> {
    simd: S,
    texels: [Point<S, 4>; TEXELS],
    /// What each texel's squared error in alpha is multiplied by.
    stakes: PerTexel<S>,
    ones: PerTexel<S>,
    best: Candidate<S>,
}

/// A [`FittedBlock`] in each lane.
struct Candidate<S: Simd> {
    error: Lanes<S>,
    /// Its place in [`MODES`].
    mode: Lanes<S>,
    shape: Lanes<S>,
    lines: [Line<S, 4>; 2],
}

impl<S: Simd> Search<S> {
    /// There is at most one block for each lane.
    #[inline(always)]
    pub(super) fn run(simd: S, blocks: &[Block], is_opaque: bool) -> Self {
        let mut search = Self::new(simd, blocks);
        let scatter = Points { values: &search.texels, shares: &search.ones, stakes: &search.ones }.scatter(simd);
        search.try_whole();
        search.try_channel_apart(&scatter);
        let partition = shapes::likeliest_partition(simd, &search.texels, &scatter);
        if is_opaque {
            search.try_subsets::<3>(partition);
        } else {
            search.try_subsets::<4>(partition);
        }
        search
    }

    #[inline(always)]
    pub(super) fn best_in(&self, lane: usize) -> FittedBlock {
        let Candidate { mode, shape, lines, .. } = &self.best;
        let mut fitted = [FittedLine::default(); 2];
        for (fitted, line) in fitted.iter_mut().zip(lines) {
            for (byte, lanes) in fitted.ends.as_flattened_mut().iter_mut().zip(line.ends.as_flattened()) {
                *byte = byte_in::<S>(lanes, lane);
            }
            for (byte, lanes) in fitted.indices.iter_mut().zip(&line.indices) {
                *byte = byte_in::<S>(lanes, lane);
            }
        }
        FittedBlock { mode: MODES[mode[lane] as usize], shape: shape[lane] as usize, lines: fitted }
    }

    #[inline(always)]
    fn new(simd: S, blocks: &[Block]) -> Self {
        let zero = Lanes::<S>::splat(simd, 0.0);
        let ones = [zero + 1.0; TEXELS];
        let mut words = [S::u32s::splat(simd, 0); TEXELS];
        for (lane, block) in blocks.iter().enumerate() {
            for (word, texel) in words.iter_mut().zip(block) {
                word[lane] = u32::from_le_bytes(*texel);
            }
        }
        let mut texels = [[zero; 4]; TEXELS];
        let mut most_alpha = zero;
        for (texel, word) in texels.iter_mut().zip(words) {
            for (shift, channel) in [0, 8, 16, 24].into_iter().zip(&mut *texel) {
                *channel = (word >> shift & 255).bitcast::<S::i32s>().to_float();
            }
            most_alpha = most_alpha.max(texel[ALPHA]);
        }
        // An opaque texel stays opaque, and a transparent block transparent.
        let mut stakes = ones;
        for (stake, texel) in stakes.iter_mut().zip(&texels) {
            let is_fixed = texel[ALPHA].simd_eq(255.0) | most_alpha.simd_eq(0.0);
            *stake = is_fixed.select(zero + FIXED_ALPHA_STAKE, *stake);
        }
        let line = Line { ends: [[zero; 4]; 2], indices: [zero; TEXELS], error: zero };
        let best = Candidate { error: zero + f32::MAX, mode: zero, shape: zero, lines: [line; 2] };
        Self { simd, texels, stakes, ones, best }
    }

    #[inline(always)]
    fn try_whole(&mut self) {
        let points = Points { values: &self.texels, shares: &self.ones, stakes: &self.stakes };
        let line = fit(self.simd, &points, &extremes(self.simd, &points), MODES[0].precision);
        let is_better = self.best.offer(self.simd, 0, self.best.shape, line.error);
        self.best.take_line(is_better, 0, &line);
    }

    /// The channel is alpha, or a colour where all have one alpha.
    #[inline(always)]
    fn try_channel_apart(&mut self, scatter: &Scatter<S, 4>) {
        let simd = self.simd;
        let zero = Lanes::<S>::splat(simd, 0.0);
        let has_one_alpha = scatter.products[ALPHA][ALPHA].simd_eq(0.0);
        // A colour's ends are too coarse for any other alpha.
        let may_rotate = has_one_alpha & self.stakes[0].simd_gt(1.0);
        let rotation = may_rotate.select(shapes::likeliest_rotation(simd, scatter), zero);
        let mut together = [[zero; 3]; TEXELS];
        let mut apart = [[zero; 1]; TEXELS];
        for (index, texel) in self.texels.iter().enumerate() {
            apart[index][0] = texel[ALPHA];
            for channel in 0..ALPHA {
                let is_apart = rotation.simd_eq(channel as f32 + 1.0);
                together[index][channel] = is_apart.select(texel[ALPHA], texel[channel]);
                apart[index][0] = is_apart.select(texel[channel], apart[index][0]);
            }
        }
        let mut stakes = self.stakes;
        replace::<S>(may_rotate, &mut stakes, &self.ones);
        let together = Points { values: &together, shares: &self.ones, stakes: &self.ones };
        let apart = Points { values: &apart, shares: &self.ones, stakes: &stakes };
        let together_extremes = extremes(simd, &together);
        let apart_extremes = extremes(simd, &apart);
        for (place, mode) in MODES.iter().enumerate() {
            let Lines::Channels(precision) = mode.lines else { continue };
            let first = fit(simd, &together, &together_extremes, mode.precision);
            let second = fit(simd, &apart, &apart_extremes, precision);
            let is_better = self.best.offer(simd, place, rotation, first.error + second.error);
            self.best.take_line(is_better, 0, &first);
            self.best.take_line(is_better, 1, &second);
        }
    }

    /// With the modes whose lines go through `N` channels.
    #[inline(always)]
    fn try_subsets<const N: usize>(&mut self, partition: Lanes<S>) {
        let simd = self.simd;
        let mut values = [[partition; N]; TEXELS];
        for (value, texel) in values.iter_mut().zip(&self.texels) {
            value.copy_from_slice(&texel[..N]);
        }
        let mut shares = [[Lanes::<S>::splat(simd, 0.0); TEXELS]; 2];
        for (lane, index) in partition.as_slice().iter().enumerate() {
            for texel in 0..TEXELS {
                shares[PARTITIONS[*index as usize].subset_of(texel)][texel][lane] = 1.0;
            }
        }
        let subsets = shares.each_ref().map(|shares| Points { values: &values, shares, stakes: &self.stakes });
        let starts = [extremes(simd, &subsets[0]), extremes(simd, &subsets[1])];
        for (place, mode) in MODES.iter().enumerate() {
            if !matches!(mode.lines, Lines::Subsets { channels } if channels == N) {
                continue;
            }
            let first = fit(simd, &subsets[0], &starts[0], mode.precision);
            let second = fit(simd, &subsets[1], &starts[1], mode.precision);
            let is_better = self.best.offer(simd, place, partition, first.error + second.error);
            self.best.take_line(is_better, 0, &first);
            self.best.take_line(is_better, 1, &second);
        }
    }
}

impl<S: Simd> Candidate<S> {
    /// Takes the mode in the lanes where it has less error, and says which they are.
    #[inline(always)]
    fn offer(&mut self, simd: S, mode: usize, shape: Lanes<S>, error: Lanes<S>) -> S::mask32s {
        let is_better = error.simd_lt(self.error);
        self.error = is_better.select(error, self.error);
        self.mode = is_better.select(Lanes::<S>::splat(simd, mode as f32), self.mode);
        self.shape = is_better.select(shape, self.shape);
        is_better
    }

    #[inline(always)]
    fn take_line<const N: usize>(&mut self, lanes: S::mask32s, place: usize, line: &Line<S, N>) {
        let own = &mut self.lines[place];
        let first_channel = if N == 1 { ALPHA } else { 0 };
        for (own, end) in own.ends.iter_mut().zip(&line.ends) {
            replace::<S>(lanes, &mut own[first_channel..], end);
        }
        replace::<S>(lanes, &mut own.indices, &line.indices);
    }
}

/// The lanes hold whole numbers from 0 to 255. Adding 2^23 leaves one in a float's lowest bits, with no check of range.
#[inline(always)]
fn byte_in<S: Simd>(lanes: &Lanes<S>, lane: usize) -> u8 {
    (lanes[lane] + 8_388_608.0).to_bits() as u8
}

/// Compiled once for each number of channels, and not for each use.
#[inline(never)]
fn extremes<S: Simd, const N: usize>(simd: S, points: &Points<'_, S, N>) -> [Point<S, N>; 2] {
    simd.vectorize(
        #[inline(always)]
        || points.extremes(simd),
    )
}

/// Likewise.
#[inline(never)]
fn fit<S: Simd, const N: usize>(
    simd: S,
    points: &Points<'_, S, N>,
    extremes: &[Point<S, N>; 2],
    precision: Precision,
) -> Line<S, N> {
    simd.vectorize(
        #[inline(always)]
        || points.fit(simd, extremes, precision),
    )
}
