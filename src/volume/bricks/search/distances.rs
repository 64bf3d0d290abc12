//! What the layers on either side of a face say of a reading.
//!
//! Three things are asked. Are these the right neighbours: is a tile's edge nearer to the next tile's edge than to its
//! far side? Are these the right [`Insides`]: do values run on as smoothly at the face as deeper in? And is this the
//! right border: does it hold a copy of the neighbour, or else what a known bug leaves there?

use super::insides::{DEPTH, Excess, Insides, ramp};
use super::layers::Layer;
use super::shared_layer::SpoiledSigns;
use crate::volume::svt::SlotBorder;

/// What it costs to believe in each thing that isn't an exact copy.
const SCALED_COPY_COST: f32 = 0.2;
const BORDER_BUG_COST: f32 = 0.25;
const NO_BORDER_COST: f32 = 0.4;
const UNEXPLAINED_COST: f32 = 0.8;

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
    /// Of `far` over `gap`.
    nearness: Excess,
    /// Between the two layers that should be alike, and from one to the far edge, whatever each tile's scale.
    scaled: f32,
    scaled_far: f32,
    /// Of `scaled`, over the same between an edge and the layer behind it.
    scaled_copy: Excess,
    pub insides: Insides,
    /// For the border after the lower tile, and for that before the upper.
    sides: [BorderDistances; 2],
}

/// From a border to what it would hold.
#[derive(Clone, Copy, Default)]
struct BorderDistances {
    copied: f32,
    /// The same, with no pair counting for more than a few steps.
    copied_at_most: f32,
    /// The pairs in which it is all but an exact copy of a layer that isn't even.
    close_copies: usize,
    /// If it were clamped, cleared, wrapped, swapped or shifted, each held down likewise.
    spoiled: [f32; 5],
    /// How uneven the layers are that it should be a copy of. That two blank layers agree proves nothing.
    variety: f32,
    signs: SpoiledSigns,
}

impl Distances {
    pub(super) fn add(&mut self, lower: &[Layer], upper: &[Layer], border: SlotBorder) {
        let first = border.before as usize;
        let last = lower.len() - 1 - border.after as usize;
        // From the face inwards.
        let below: [&Layer; DEPTH] = std::array::from_fn(|depth| &lower[last.saturating_sub(depth).max(first)]);
        let above: [&Layer; DEPTH] = std::array::from_fn(|depth| &upper[(first + depth).min(last)]);
        let step_at =
            |depth: usize| (below[depth].distance(below[depth + 1]) + above[depth].distance(above[depth + 1])) / 2.0;
        let gap = below[0].distance(above[0]);
        let step = step_at(0);
        if step + gap == 0.0 {
            return;
        }
        let deep_step = if last - first < 3 { step } else { (step_at(1) + step_at(2)) / 2.0 };
        self.pairs += 1;
        let far = [below[0].distance(&upper[last]), above[0].distance(&lower[first])];
        self.far += (far[0] + far[1]) / 2.0;
        // A plain mean of two would be above a third of their like more often than below it.
        self.nearness.add((far[0] * far[1]).sqrt(), gap);
        self.gap += gap;
        self.step += step;
        self.deep_step += deep_step;
        // The far edge may be a spoiled border too, if the tile is really smaller.
        let depth = (last - first).clamp(2, DEPTH);
        self.insides.add(&below[..depth], &above[..depth]);

        let (inside, across, far_edge) = match (border.before, border.after) {
            (0, 0) => (below, above[0], &upper[last]),
            (_, 0) => (below, &upper[first - 1], &upper[last]),
            _ => (above, &lower[last + 1], &lower[first]),
        };
        let scaled = inside[0].distance_once_scaled(across);
        self.scaled += scaled;
        self.scaled_far += inside[0].distance_once_scaled(far_edge);
        // Either step may be larger than usual, if the inside holds a spoiled border.
        let [edge_step, next_step] = [0, 1].map(|depth| inside[depth].distance_once_scaled(inside[depth + 1]));
        self.scaled_copy.add(scaled, edge_step.min(next_step));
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

    pub(super) fn spoiled_signs(&self, border: SlotBorder) -> SpoiledSigns {
        self.sides_of(border).map(|side| side.signs).fold(SpoiledSigns::default(), SpoiledSigns::merged)
    }

    fn has_variety(&self, side: &BorderDistances) -> bool {
        side.variety > 0.05 * self.step
    }

    fn in_steps(&self, distance: f32) -> f32 {
        ratio(distance, self.step.min(self.deep_step))
    }

    /// Whether there is a border, and it is nearer to its neighbour's edge than this many steps from voxel to voxel.
    pub(super) fn has_copies_within(&self, border: SlotBorder, steps: f32) -> bool {
        let is_copy = |side: &BorderDistances| self.has_variety(side) && self.in_steps(side.copied) < steps;
        border != SlotBorder::NONE && self.sides_of(border).all(is_copy)
    }

    /// From 0 to 1: how clearly the edges that meet are more alike than two layers of one tile, as poor copies are.
    fn repetition(&self) -> f32 {
        ramp(1.0 - self.in_steps(self.gap) - self.chance(), 0.05..0.25)
    }

    /// How far a ratio of two sums may be from 1 with nothing behind it.
    fn chance(&self) -> f32 {
        0.7 / (self.pairs as f32).sqrt()
    }

    /// 0 for exact copies.
    pub(super) fn border_cost(&self, border: SlotBorder) -> f32 {
        // A bug that shows on both sides says more.
        let bug_cost = BORDER_BUG_COST + if self.sides_of(border).count() == 1 { 0.08 } else { 0.0 };
        let nearness_once_scaled = ramp(-self.scaled_copy.beyond_chance(), 0.0..0.25);
        let scaled = UNEXPLAINED_COST + (SCALED_COPY_COST - UNEXPLAINED_COST) * nearness_once_scaled;
        let side_cost = |side: &BorderDistances| {
            let copied = if self.has_variety(side) { self.in_steps(side.copied_at_most) } else { 1.0 };
            let spoiled = bug_cost + self.in_steps(side.spoiled.into_iter().fold(f32::MAX, f32::min));
            // One broken tile can hide in the sums which of two readings, such as of the ranges, suits all the others.
            let share_copied = side.close_copies as f32 / self.pairs.max(1) as f32;
            copied.min(spoiled).min(scaled) * (1.0 - 0.5 * share_copied)
        };
        let of_border = match self.sides_of(border).count() {
            0 => NO_BORDER_COST * (1.0 + self.repetition()),
            sides => self.sides_of(border).map(side_cost).sum::<f32>() / sides as f32,
        };
        // Exact copies are proof enough, whatever the data is like.
        of_border + self.insides.cost() * (of_border / SCALED_COPY_COST).min(1.0)
    }

    /// Near 0 for true neighbours in a smooth volume, and 1 for tiles that have nothing to do with each other.
    pub(super) fn strangeness(&self, border: SlotBorder) -> f32 {
        let copies = self.sides_of(border).filter(|side| self.has_variety(side));
        let nearest = copies.map(|side| side.copied).fold(self.gap, f32::min);
        let has_varied_edges = self.sides_of(border).all(|side| self.has_variety(side));
        let may_be_scaled = self.insides.look_scaled() || border != SlotBorder::NONE;
        let is_telling = may_be_scaled && has_varied_edges && self.scaled_far > 0.0;
        let once_scaled = if is_telling { self.scaled / self.scaled_far + 0.05 } else { 1.0 };
        ratio(nearest, self.far).min(once_scaled).min(1.0)
    }

    /// From 0 to 1: how far apart the edges that meet are, beside those that don't.
    pub(super) fn gap_over_far(&self) -> f32 {
        ratio(self.gap, self.far).min(1.0)
    }

    /// Whether a border is far both from its neighbour's voxels and from its own tile's edge.
    pub(super) fn has_junk(&self, border: SlotBorder) -> bool {
        let is_junk = |side: &BorderDistances| {
            let [from_own_edge, ..] = side.spoiled;
            self.in_steps(from_own_edge.min(side.copied_at_most)) > 1.5
        };
        self.sides_of(border).any(is_junk)
    }

    /// In a rough volume, neighbours are only a little more alike than strangers, and that takes many pairs to see.
    fn is_alike(&self, border: SlotBorder) -> bool {
        self.strangeness(border) < (0.95 - self.chance()).max(0.5)
    }

    /// Two round clouds are alike too, but their voxels don't run on.
    fn is_cut(&self, border: SlotBorder) -> bool {
        self.insides.are_cut() && !self.has_copies_within(border, 0.5)
    }
}

/// Whether tiles join along each axis that has data. A volume may end on a plane of faces, and so be cut along one.
pub(super) fn join_plainly(axes: &[&Distances], border: SlotBorder) -> bool {
    let telling = || axes.iter().filter(|axis| axis.pairs > 0);
    let is_only_cut = |axis: &Distances| telling().count() == 3 && axis.strangeness(border) < 0.4;
    let do_run_on = match telling().filter(|axis| axis.is_cut(border)).collect::<Vec<_>>()[..] {
        [] => true,
        [axis] => is_only_cut(axis) && telling().filter(|other| other.insides.cost() < 0.1).count() == 2,
        _ => false,
    };
    do_run_on && telling().all(|axis| axis.is_alike(border))
}

/// Whether tiles join, however little a voxel tells of the next. In noise, only the outline of the data does.
///
/// Over all the axes together, edges that meet must be more alike than far ones beyond any chance, and about as alike
/// as two layers of one tile.
pub(super) fn join_beyond_chance(axes: &[&Distances]) -> bool {
    /// Thousands of readings are tried.
    const STANDARD_ERRORS: f32 = 4.0;
    let nearness = axes.iter().map(|axis| axis.nearness).fold(Excess::default(), Excess::merged);
    let total = |part: fn(&Distances) -> f32| axes.iter().map(|axis| part(axis)).sum::<f32>();
    let [step, gap, far] = [total(|axis| axis.step), total(|axis| axis.gap), total(|axis| axis.far)];
    let is_nearer =
        |axis: &&Distances| axis.nearness.mean() > 0.0 && axis.gap - axis.step < 0.6 * (axis.far - axis.step);
    let is_each_nearer = axes.iter().all(|axis| is_nearer(axis) && !axis.insides.are_cut());
    is_each_nearer && nearness.mean() > STANDARD_ERRORS * nearness.standard_error() && gap - step < 0.3 * (far - step)
}

impl BorderDistances {
    /// `neighbour` is from its edge inwards. `own_edges` are the near one and the far one. `swapped` is how far the
    /// other tile's like border is from this tile's edge.
    fn add(&mut self, border: &Layer, neighbour: [&Layer; 2], own_edges: [&Layer; 2], swapped: f32, most: f32) {
        let copied = border.distance(neighbour[0]);
        self.copied += copied;
        self.copied_at_most += copied.min(most);
        let variety = neighbour[0].unevenness();
        self.variety += variety;
        self.close_copies += usize::from(copied < 0.005 * variety);
        let [clamped, wrapped] = own_edges.map(|edge| border.distance(edge));
        let spoiled = [clamped, border.unevenness(), wrapped, swapped, border.distance(neighbour[1])];
        if copied > 0.0 {
            self.signs.add(border, [own_edges[0], neighbour[1]], spoiled.into_iter().fold(f32::MAX, f32::min));
        }
        for (sum, distance) in self.spoiled.iter_mut().zip(spoiled) {
            *sum += distance.min(most);
        }
    }
}

/// Nothing out of nothing is no evidence, and counts as 1.
fn ratio(part: f32, whole: f32) -> f32 {
    match (part > 0.0, whole > 0.0) {
        (_, true) => part / whole,
        (true, false) => 3.0,
        (false, false) => 1.0,
    }
}
