//! What the layers on either side of a face say of a reading.
//!
//! Three things are asked. Are these the right neighbours: is a tile's edge nearer to the next tile's edge than to its
//! far side? Are these the right insides: do values run on as smoothly at the face as deeper in? And is this the right
//! border: does it hold a copy of the neighbour, or else what a known bug leaves there?

use super::layers::Layer;
use crate::volume::svt::SlotBorder;

/// What it costs to believe in each thing that isn't an exact copy.
const BORDER_BUG_COST: f32 = 0.25;
const NO_BORDER_COST: f32 = 0.4;
const SCALED_COST: f32 = 0.6;
const UNEXPLAINED_COST: f32 = 0.8;
/// These two are for faces at which values jump, whatever the border.
const JUMPS_WITH_NO_BORDER_COST: f32 = 0.9;
const UNEXPLAINED_JUMPS_COST: f32 = 1.0;
/// For insides that stand out at every face.
const KINK_COST: f32 = 0.9;

/// Distances between layers, summed over pairs of tiles. The lower tile's face meets the upper's.
#[derive(Clone, Copy, Default)]
pub(super) struct Distances {
    /// Those with any data near their face.
    pub pairs: usize,
    /// From a tile's edge to the layer behind it, and the same a little deeper, where no border can be.
    step: f32,
    deep_step: f32,
    /// Between the two edges that meet, and from each of those to the other tile's far edge.
    gap: f32,
    far: f32,
    /// Between the two layers that should be alike, and from one to the far edge, whatever each tile's scale.
    scaled: f32,
    scaled_far: f32,
    /// Parts of `deep_step`: that of the pairs whose values jump at the face, whose slope changes there, and whose
    /// slope changes just behind it. A pair has one vote by its size, so that a broken tile can't outweigh the rest.
    jumping: f32,
    kinked_at_face: f32,
    kinked_at_edge: f32,
    /// For the border after the lower tile, and for that before the upper.
    sides: [BorderDistances; 2],
}

/// From a border to what it would hold.
#[derive(Clone, Copy, Default)]
struct BorderDistances {
    copied: f32,
    /// The same, with no pair counting for more than a few steps.
    copied_at_most: f32,
    /// If it were clamped, cleared, wrapped, swapped or shifted, each held down likewise.
    spoiled: [f32; 5],
    /// How uneven the layers are that it should be a copy of. That two blank layers agree proves nothing.
    variety: f32,
}

impl Distances {
    /// How many layers of each inside are read.
    pub(super) const DEPTH: u32 = 5;

    pub(super) fn add(&mut self, lower: &[Layer], upper: &[Layer], border: SlotBorder) {
        let first = border.before as usize;
        let last = lower.len() - 1 - border.after as usize;
        // From the face inwards.
        let below = [0, 1, 2, 3, 4].map(|depth| &lower[last.saturating_sub(depth).max(first)]);
        let above = [0, 1, 2, 3, 4].map(|depth| &upper[(first + depth).min(last)]);
        let step_at =
            |depth: usize| (below[depth].distance(below[depth + 1]) + above[depth].distance(above[depth + 1])) / 2.0;
        let gap = below[0].distance(above[0]);
        let step = step_at(0);
        if step + gap == 0.0 {
            return;
        }
        let deep_step = if last - first < 3 { step } else { (step_at(1) + step_at(2)) / 2.0 };
        self.pairs += 1;
        self.far += (below[0].distance(&upper[last]) + above[0].distance(&lower[first])) / 2.0;
        self.gap += gap;
        self.step += step;
        self.deep_step += deep_step;

        let kink_at = |depth: usize| (kink(&below[depth..]) + kink(&above[depth..])) / 2.0;
        let usual_kink = kink_at(1) + 0.15 * deep_step;
        let vote = |kink: f32| deep_step * ((ratio(kink, usual_kink) - 1.5) / 1.5).clamp(0.0, 1.0);
        self.kinked_at_edge += vote(kink_at(0));
        self.kinked_at_face += vote(kink(&[below[1], below[0], above[0], above[1]]));
        self.jumping += if gap > 1.6 * deep_step.max(step) { deep_step } else { 0.0 };

        let (edge, across, far_edge) = match (border.before, border.after) {
            (0, 0) => (below[0], above[0], &upper[last]),
            (_, 0) => (below[0], &upper[first - 1], &upper[last]),
            _ => (above[0], &lower[last + 1], &lower[first]),
        };
        self.scaled += edge.distance_once_scaled(across);
        self.scaled_far += edge.distance_once_scaled(far_edge);
        let most = 3.0 * step.max(deep_step);
        if border.after > 0 {
            let swapped = upper[last + 1].distance(below[0]);
            self.sides[0].add(&lower[last + 1], [above[0], above[1]], [below[0], &lower[first]], swapped, most);
        }
        if border.before > 0 {
            let swapped = lower[first - 1].distance(above[0]);
            self.sides[1].add(&upper[first - 1], [below[0], below[1]], [above[0], &upper[last]], swapped, most);
        }
    }

    fn sides_of(&self, border: SlotBorder) -> impl Iterator<Item = &BorderDistances> {
        self.sides.iter().zip([border.after, border.before]).filter(|(_, width)| *width > 0).map(|(side, _)| side)
    }

    fn has_variety(&self, side: &BorderDistances) -> bool {
        side.variety > 0.05 * self.step
    }

    fn in_steps(&self, distance: f32) -> f32 {
        ratio(distance, self.step.min(self.deep_step))
    }

    fn share_of_pairs(&self, votes: f32) -> f32 {
        if votes > 0.0 { votes / self.deep_step } else { 0.0 }
    }

    /// How far borders are from copies, in steps from one voxel to the next. With none, how much faces stand out.
    pub(super) fn mismatch(&self, border: SlotBorder) -> f32 {
        let standing_out = || (self.share_of_pairs(self.kinked_at_face.max(self.kinked_at_edge)) - 0.3).max(0.0);
        let of_side = |side: &BorderDistances| if self.has_variety(side) { self.in_steps(side.copied) } else { 1.0 };
        self.sides_of(border).map(of_side).reduce(f32::max).unwrap_or_else(standing_out)
    }

    /// 0 for exact copies.
    pub(super) fn border_cost(&self, border: SlotBorder) -> f32 {
        let is_exactly_scaled = border != SlotBorder::NONE && self.scaled < 0.02 * self.step;
        let has_jumps = self.has_jumps() || is_exactly_scaled;
        // A bug that shows on both sides says more.
        let bug_cost = BORDER_BUG_COST + if self.sides_of(border).count() == 1 { 0.08 } else { 0.0 };
        let side_cost = |side: &BorderDistances| {
            let copied = if self.has_variety(side) { self.in_steps(side.copied_at_most) } else { 1.0 };
            let spoiled = bug_cost + self.in_steps(side.spoiled.into_iter().fold(f32::MAX, f32::min));
            let scaled = SCALED_COST + 8.0 * self.in_steps(self.scaled);
            copied.min(spoiled).min(if has_jumps { scaled.min(UNEXPLAINED_JUMPS_COST) } else { UNEXPLAINED_COST })
        };
        let of_border = match self.sides_of(border).count() {
            0 if has_jumps => JUMPS_WITH_NO_BORDER_COST,
            // Faces that stand out are likelier to have a spoiled border.
            0 => NO_BORDER_COST + 0.7 * self.mismatch(border),
            sides => self.sides_of(border).map(side_cost).sum::<f32>() / sides as f32,
        };
        let kinked = if has_jumps { self.kinked_at_edge } else { self.kinked_at_edge.max(self.kinked_at_face) };
        // Exact copies are proof enough, whatever the data is like.
        of_border + KINK_COST * self.share_of_pairs(kinked) * (of_border / BORDER_BUG_COST).min(1.0)
    }

    /// Near 0 for true neighbours in a smooth volume, and 1 for tiles that have nothing to do with each other.
    pub(super) fn strangeness(&self, border: SlotBorder) -> f32 {
        let copies = self.sides_of(border).filter(|side| self.has_variety(side));
        let nearest = copies.map(|side| side.copied).fold(self.gap, f32::min);
        let may_be_scaled = self.has_jumps() || border != SlotBorder::NONE;
        let once_scaled =
            if may_be_scaled && self.scaled_far > 0.0 { self.scaled / self.scaled_far + 0.05 } else { 1.0 };
        let has_varied_edges = border == SlotBorder::NONE || self.sides_of(border).all(|side| self.has_variety(side));
        ratio(nearest, self.far).min(if has_varied_edges { once_scaled } else { 1.0 }).min(1.0)
    }

    /// Whether values change more across most faces than inside tiles.
    fn has_jumps(&self) -> bool {
        self.share_of_pairs(self.jumping) > 0.5
    }

    pub(super) fn looks_scaled(&self) -> bool {
        self.has_jumps() && self.scaled < 0.5 * self.gap && self.scaled < 0.7 * self.scaled_far
    }

    /// In a rough volume, neighbours are only a little more alike than strangers, and that takes many pairs to see.
    pub(super) fn joins(&self, border: SlotBorder) -> bool {
        let strangeness = self.strangeness(border);
        let is_slightly_alike = strangeness < 0.95 - 0.7 / (self.pairs as f32).sqrt();
        strangeness < 0.5 || (is_slightly_alike && (!self.has_jumps() || self.looks_scaled()))
    }
}

impl BorderDistances {
    /// `neighbour` is from its edge inwards. `own_edges` are the near one and the far one. `swapped` is how far the
    /// other tile's like border is from this tile's edge.
    fn add(&mut self, border: &Layer, neighbour: [&Layer; 2], own_edges: [&Layer; 2], swapped: f32, most: f32) {
        let copied = border.distance(neighbour[0]);
        self.copied += copied;
        self.copied_at_most += copied.min(most);
        self.variety += neighbour[0].unevenness();
        let [clamped, wrapped] = own_edges.map(|edge| border.distance(edge));
        let spoiled = [clamped, border.unevenness(), wrapped, swapped, border.distance(neighbour[1])];
        for (sum, distance) in self.spoiled.iter_mut().zip(spoiled) {
            *sum += distance.min(most);
        }
    }
}

/// How far the middle slope of the first four layers is from those on either side.
fn kink(layers: &[&Layer]) -> f32 {
    let [before, middle, after] = [0, 1, 2].map(|index| layers[index + 1].minus(layers[index]));
    middle.minus(&before).distance(&after.minus(&middle)) / 2.0
}

/// Nothing out of nothing is no evidence, and counts as 1.
fn ratio(part: f32, whole: f32) -> f32 {
    match (part > 0.0, whole > 0.0) {
        (_, true) => part / whole,
        (true, false) => 3.0,
        (false, false) => 1.0,
    }
}
