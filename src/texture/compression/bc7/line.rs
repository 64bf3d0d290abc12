//! Fitting a line to texels: from end to end of their principal axis, and then again by least squares.

use fearless_simd::prelude::*;

use super::modes::{LowBit, Precision};
use super::{Lanes, TEXELS};

/// Stands in for a divisor of 0.
const TINY: f32 = 1e-12;
/// How often the ends are fitted.
const ROUNDS: usize = 3;

/// Each channel from 0 to 255.
pub(super) type Point<S, const N: usize> = [Lanes<S>; N];
type Matrix<S, const N: usize> = [Point<S, N>; N];

/// What one line has to stand for. With one channel or four, the last is stored as alpha.
pub(super) struct Points<'a, S: Simd, const N: usize> {
    pub values: &'a [Point<S, N>; TEXELS],
    /// 1 for each texel that is the line's, and 0 for the others.
    pub shares: &'a [Lanes<S>; TEXELS],
    /// What each texel's squared error in alpha is multiplied by.
    pub stakes: &'a [Lanes<S>; TEXELS],
}

#[derive(Clone, Copy)]
pub(super) struct Line<S: Simd, const N: usize> {
    /// As they are decoded.
    pub ends: [Point<S, N>; 2],
    pub indices: [Lanes<S>; TEXELS],
    /// The sum of its squares.
    pub error: Lanes<S>,
}

/// Where some texels are, and how they scatter round that.
pub(super) struct Scatter<S: Simd, const N: usize> {
    pub mean: Point<S, N>,
    pub products: Matrix<S, N>,
}

#[inline(always)]
pub(super) fn dot<S: Simd, const N: usize>(a: &Point<S, N>, b: &Point<S, N>) -> Lanes<S> {
    let mut sum = a[0] * b[0];
    for channel in 1..N {
        sum += a[channel] * b[channel];
    }
    sum
}

#[inline(always)]
pub(super) fn minus<S: Simd, const N: usize>(mut a: Point<S, N>, b: &Point<S, N>) -> Point<S, N> {
    for channel in 0..N {
        a[channel] -= b[channel];
    }
    a
}

#[inline(always)]
pub(super) fn times<S: Simd, const N: usize>(mut point: Point<S, N>, factor: Lanes<S>) -> Point<S, N> {
    for channel in &mut point {
        *channel *= factor;
    }
    point
}

#[inline(always)]
fn add_times<S: Simd, const N: usize>(sum: &mut Point<S, N>, point: &Point<S, N>, factor: Lanes<S>) {
    for channel in 0..N {
        sum[channel] += point[channel] * factor;
    }
}

/// Takes `new` in the lanes of `mask`.
#[inline(always)]
pub(super) fn replace<S: Simd>(mask: S::mask32s, old: &mut [Lanes<S>], new: &[Lanes<S>]) {
    for (old, new) in old.iter_mut().zip(new) {
        *old = mask.select(*new, *old);
    }
}

impl<S: Simd, const N: usize> Scatter<S, N> {
    /// The way in which they scatter most, by power iteration. Of length 1, or 0 if they are all alike.
    #[inline(always)]
    pub(super) fn axis(&self, simd: S) -> Point<S, N> {
        let mut axis = self.products[0];
        let mut widest = axis[0];
        for (channel, row) in self.products.iter().enumerate().skip(1) {
            replace::<S>(row[channel].simd_gt(widest), &mut axis, row);
            widest = widest.max(row[channel]);
        }
        let one = Lanes::<S>::splat(simd, 1.0);
        let scale = one / widest.max(1e-3);
        axis = times::<S, N>(axis, scale);
        for _ in 0..3 {
            let last = axis;
            for (part, row) in axis.iter_mut().zip(&self.products) {
                *part = dot::<S, N>(row, &last) * scale;
            }
        }
        times::<S, N>(axis, one / dot::<S, N>(&axis, &axis).max(TINY).sqrt())
    }

    /// What is left once the scatter along their own axis is taken out.
    #[inline(always)]
    pub(super) fn across(&self, axis: &Point<S, N>) -> Self {
        let mut products = self.products;
        for row in &mut products {
            *row = minus::<S, N>(*row, &times::<S, N>(*axis, dot::<S, N>(row, axis)));
        }
        Self { mean: self.mean, products }
    }
}

impl<S: Simd, const N: usize> Points<'_, S, N> {
    #[inline(always)]
    pub(super) fn scatter(&self, simd: S) -> Scatter<S, N> {
        let zero = Lanes::<S>::splat(simd, 0.0);
        let mut count = zero;
        let mut sum = [zero; N];
        for (value, share) in self.values.iter().zip(self.shares) {
            count += *share;
            add_times::<S, N>(&mut sum, value, *share);
        }
        let mean = times::<S, N>(sum, Lanes::<S>::splat(simd, 1.0) / count);
        let mut products = [[zero; N]; N];
        for (value, share) in self.values.iter().zip(self.shares) {
            let offset = times::<S, N>(minus::<S, N>(*value, &mean), *share);
            for (row, part) in products.iter_mut().zip(offset) {
                add_times::<S, N>(row, &offset, part);
            }
        }
        Scatter { mean, products }
    }

    /// The two ends of their principal axis, from which a fit starts.
    #[inline(always)]
    pub(super) fn extremes(&self, simd: S) -> [Point<S, N>; 2] {
        let scatter = self.scatter(simd);
        let axis = scatter.axis(simd);
        let mut least = Lanes::<S>::splat(simd, 0.0);
        let mut most = least;
        for (value, share) in self.values.iter().zip(self.shares) {
            let along = dot::<S, N>(&minus::<S, N>(*value, &scatter.mean), &axis) * *share;
            least = least.min(along);
            most = most.max(along);
        }
        let mut ends = [scatter.mean; 2];
        add_times::<S, N>(&mut ends[0], &axis, least);
        add_times::<S, N>(&mut ends[1], &axis, most);
        ends
    }

    #[inline(always)]
    pub(super) fn fit(&self, simd: S, extremes: &[Point<S, N>; 2], precision: Precision) -> Line<S, N> {
        let mut best = self.line_between(simd, extremes, precision);
        for _ in 1..ROUNDS {
            let line = self.line_between(simd, &self.least_squares(simd, &best, precision), precision);
            let is_better = line.error.simd_lt(best.error);
            replace::<S>(is_better, best.ends.as_flattened_mut(), line.ends.as_flattened());
            replace::<S>(is_better, &mut best.indices, &line.indices);
            best.error = best.error.min(line.error);
        }
        best
    }

    #[inline(always)]
    fn line_between(&self, simd: S, ends: &[Point<S, N>; 2], precision: Precision) -> Line<S, N> {
        let zero = Lanes::<S>::splat(simd, 0.0);
        let ends = stored_ends::<S, N>(simd, ends, precision);
        let span = minus::<S, N>(ends[1], &ends[0]);
        let last_index = Lanes::<S>::splat(simd, precision.last_index());
        let per_index = times::<S, N>(span, last_index / dot::<S, N>(&span, &span).max(1.0));
        let mut line = Line { ends, indices: [zero; TEXELS], error: zero };
        for texel in 0..TEXELS {
            let offset = minus::<S, N>(self.values[texel], &ends[0]);
            let index = dot::<S, N>(&offset, &per_index).round_ties_even().max(0.0).min(last_index);
            let way = precision.way_along::<S>(index);
            let mut error = zero;
            for channel in 0..N {
                let miss = (span[channel] * way + 0.5).floor() - offset[channel];
                error += if is_alpha::<N>(channel) { miss * miss * self.stakes[texel] } else { miss * miss };
            }
            line.indices[texel] = index;
            line.error += error * self.shares[texel];
        }
        line
    }

    /// The ends that suit a line's indices best.
    #[inline(always)]
    fn least_squares(&self, simd: S, line: &Line<S, N>, precision: Precision) -> [Point<S, N>; 2] {
        let zero = Lanes::<S>::splat(simd, 0.0);
        let [mut count, mut ways, mut squares] = [zero; 3];
        let [mut sum, mut weighted] = [[zero; N]; 2];
        for ((value, share), index) in self.values.iter().zip(self.shares).zip(line.indices) {
            let way = precision.way_along::<S>(index) * *share;
            count += *share;
            ways += way;
            squares += way * way;
            add_times::<S, N>(&mut sum, value, *share);
            add_times::<S, N>(&mut weighted, value, way);
        }
        let one = Lanes::<S>::splat(simd, 1.0);
        let mean = times::<S, N>(sum, one / count);
        let middle = ways / count;
        let spread = (squares - ways * middle).max(1e-3);
        let span = times::<S, N>(minus::<S, N>(weighted, &times::<S, N>(mean, ways)), one / spread);
        let mut ends = [mean; 2];
        add_times::<S, N>(&mut ends[0], &span, zero - middle);
        add_times::<S, N>(&mut ends[1], &span, one - middle);
        if is_alpha::<N>(N - 1) {
            for (end, old) in ends.iter_mut().zip(line.ends) {
                end[N - 1] = is_extreme::<S>(old[N - 1]).select(old[N - 1], end[N - 1]);
            }
        }
        ends
    }
}

const fn is_alpha<const N: usize>(channel: usize) -> bool {
    N != 3 && channel == N - 1
}

/// Whether an alpha is wholly transparent or wholly opaque, which it should stay.
#[inline(always)]
fn is_extreme<S: Simd>(alpha: Lanes<S>) -> S::mask32s {
    alpha.simd_lt(0.5) | alpha.simd_gt(254.5)
}

/// The nearest ends that can be stored.
#[inline(always)]
fn stored_ends<S: Simd, const N: usize>(simd: S, ends: &[Point<S, N>; 2], precision: Precision) -> [Point<S, N>; 2] {
    let (mut even, even_errors) = with_low_bit::<S, N>(simd, ends, precision, 0.0);
    if precision.low_bit == LowBit::Unshared {
        return even;
    }
    let (odd, odd_errors) = with_low_bit::<S, N>(simd, ends, precision, 1.0);
    let gains = minus::<S, 2>(even_errors, &odd_errors);
    for end in 0..2 {
        let gain = if precision.low_bit == LowBit::PerLine { gains[0] + gains[1] } else { gains[end] };
        replace::<S>(gain.simd_gt(0.0), &mut even[end], &odd[end]);
    }
    even
}

/// The nearest ends whose channels share this low bit, if they share any, and the squared error of each.
#[inline(always)]
fn with_low_bit<S: Simd, const N: usize>(
    simd: S,
    ends: &[Point<S, N>; 2],
    precision: Precision,
    low_bit: f32,
) -> ([Point<S, N>; 2], [Lanes<S>; 2]) {
    let codes = (1 << precision.end_bits) as f32;
    let step = if precision.low_bit == LowBit::Unshared { 1.0 } else { 2.0 };
    // A code is widened to 8 bits by repeating its top bits below it.
    let widening = 256.0 / codes * (1.0 + 1.0 / codes);
    let mut stored = *ends;
    let mut errors = [Lanes::<S>::splat(simd, 0.0); 2];
    for (end, error) in stored.iter_mut().zip(&mut errors) {
        for (channel, value) in end.iter_mut().enumerate() {
            let wanted = value.max(0.0).min(255.0);
            let steps = ((wanted * ((codes - 1.0) / 255.0) - low_bit) * (1.0 / step)).round_ties_even();
            let code = (steps * step).max(0.0).min(codes - step) + low_bit;
            *value = (code * widening).floor();
            let miss = (*value - wanted) * (*value - wanted);
            *error += if is_alpha::<N>(channel) { is_extreme::<S>(wanted).select(miss * 1e3, miss) } else { miss };
        }
    }
    (stored, errors)
}

impl Precision {
    #[inline(always)]
    fn last_index(self) -> f32 {
        ((1 << self.index_bits) - 1) as f32
    }

    /// How far an index is from the first end to the second. The format has it in 64ths.
    #[inline(always)]
    fn way_along<S: Simd>(self, index: Lanes<S>) -> Lanes<S> {
        (index * (64.0 / self.last_index())).round_ties_even() * (1.0 / 64.0)
    }
}
