//! Whether the insides of two tiles run on into each other.
//!
//! A volume doesn't know where it was cut into tiles, so on average it changes no more at a face than a little deeper
//! in. Each pair of tiles is asked how many times more, and has one vote, so that a broken tile can't outweigh the rest.

use std::ops::Range;

use super::layers::Layer;

/// How many layers of each inside are read.
pub(super) const DEPTH: usize = 5;
/// What it costs to believe in insides that clearly stand out at a face, and in a scale for each tile.
const STANDING_OUT_COST: f32 = 0.9;
const SCALED_COST: f32 = 0.3;

/// The mean logarithm of a ratio that is 1 if nothing is amiss.
#[derive(Clone, Copy, Default)]
pub(super) struct Excess {
    sum: f32,
    squares: f32,
    count: f32,
}

impl Excess {
    pub(super) fn add(&mut self, measured: f32, usual: f32) {
        const WIDEST_RATIO: f32 = 4.0;
        if measured + usual > 0.0 {
            let excess = (measured / usual).clamp(WIDEST_RATIO.recip(), WIDEST_RATIO).ln();
            self.sum += excess;
            self.squares += excess * excess;
            self.count += 1.0;
        }
    }

    pub(super) fn merged(self, other: Self) -> Self {
        Self { sum: self.sum + other.sum, squares: self.squares + other.squares, count: self.count + other.count }
    }

    pub(super) fn mean(self) -> f32 {
        self.sum / self.count.max(1.0)
    }

    pub(super) fn standard_error(self) -> f32 {
        // The small addition keeps one or two pairs from proving anything.
        (self.squares - self.mean() * self.sum + 0.1).sqrt() / self.count.max(1.0)
    }

    /// Brought nearer to 0 by what chance gives in so few pairs.
    pub(super) fn beyond_chance(self) -> f32 {
        (self.mean().abs() - 1.5 * self.standard_error()).max(0.0).copysign(self.mean())
    }
}

/// Summed over pairs of tiles.
#[derive(Clone, Copy, Default)]
pub(super) struct Insides {
    /// Of the step across the face, and of the same whatever each tile's scale.
    gap: Excess,
    scaled_gap: Excess,
    /// In either tile, of each step over the next deeper one. A border that was taken for inside ends at such a step.
    behind: [[Excess; DEPTH - 2]; 2],
    /// Of the change of slope at the face. In smooth data it shows a voxel that is repeated or left out.
    kink: Excess,
}

impl Insides {
    /// `below` and `above` run from the face inwards, and are equally long: from 2 layers to [`DEPTH`].
    pub(super) fn add(&mut self, below: &[&Layer], above: &[&Layer]) {
        let step = (below[0].distance(below[1]) + above[0].distance(above[1])) / 2.0;
        let gap = below[0].distance(above[0]);
        self.gap.add(gap, step);
        self.scaled_gap.add(below[0].distance_once_scaled(above[0]), below[0].distance_once_scaled(below[1]));
        for (layers, excesses) in [below, above].into_iter().zip(&mut self.behind) {
            let mut outer = gap;
            for (three, excess) in layers.windows(3).zip(excesses) {
                let own = three[0].distance(three[1]);
                // On the flank of a peak, each step is larger than the last, and that is no break.
                excess.add(own, three[1].distance(three[2]).max(0.7 * outer));
                outer = own;
            }
        }
        if below.len() >= 4 {
            // In even data any kink is tiny, and means nothing.
            let floor = 0.15 * step;
            let usual = (kink(below) + kink(above)) / 2.0;
            self.kink.add(kink(&[below[1], below[0], above[0], above[1]]) + floor, usual + floor);
        }
    }

    /// What the face costs as it is stored: 0 if it is like any other plane.
    fn cost_as_stored(&self) -> f32 {
        STANDING_OUT_COST * ramp(self.gap.beyond_chance(), 0.05..0.35).max(ramp(self.kink.beyond_chance(), 0.15..0.65))
    }

    /// The same once each tile has the scale and bias that suit it.
    fn cost_if_scaled(&self) -> f32 {
        SCALED_COST + STANDING_OUT_COST * ramp(self.scaled_gap.beyond_chance().abs(), 0.1..0.6)
    }

    /// 0 if they run on.
    pub(super) fn cost(&self) -> f32 {
        // No step at all is a voxel that is repeated.
        let stands_out = |excess: f32| ramp(excess, 0.08..0.35).max(ramp(-excess, 1.2..1.35));
        let behind =
            self.behind.as_flattened().iter().map(|excess| stands_out(excess.beyond_chance())).fold(0.0, f32::max);
        self.cost_as_stored().min(self.cost_if_scaled()) + STANDING_OUT_COST * behind
    }

    pub(super) fn look_scaled(&self) -> bool {
        self.cost_if_scaled() < self.cost_as_stored()
    }

    /// Whether values jump at the faces, under any scale.
    pub(super) fn are_cut(&self) -> bool {
        self.gap.beyond_chance() > 0.2 && self.scaled_gap.beyond_chance() > 0.2
    }
}

/// From 0 up to the start of the span, to 1 from its end on.
pub(super) fn ramp(value: f32, span: Range<f32>) -> f32 {
    ((value - span.start) / (span.end - span.start)).clamp(0.0, 1.0)
}

/// How far the middle slope of the first four layers is from those on either side.
fn kink(layers: &[&Layer]) -> f32 {
    let [before, middle, after] = [0, 1, 2].map(|index| layers[index + 1].minus(layers[index]));
    middle.minus(&before).distance(&after.minus(&middle)) / 2.0
}
