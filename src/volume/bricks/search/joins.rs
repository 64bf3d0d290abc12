//! How well neighbouring bricks join up under one reading, with or without the bugs that borders commonly have.

use super::candidates::Addressing;
use super::distances::{self, Distances};
use super::insides::DEPTH;
use super::layers::{AtlasLines, Layer};
use super::rims::Cores;
use super::shared_layer::SpoiledSigns;
use crate::volume::bricks::dump::DumpTextures;
use crate::volume::svt::{InteriorFit, SlotBorder};

/// What a reading costs if nothing speaks for it. A perfect one costs 0.
pub(super) const WORST_COST: f32 = 2.0;
/// What it costs to believe that tiles are transposed.
const TRANSPOSED_COST: f32 = 0.15;
const AXIS_ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [2, 1, 0], [1, 0, 2], [0, 2, 1], [1, 2, 0], [2, 0, 1]];

/// How well the bricks join with one border.
#[derive(Clone, Copy, Debug)]
pub(super) struct Joins {
    pub border: SlotBorder,
    pub cost: f32,
    /// The pairs of neighbours with any data near their face.
    pub pairs: usize,
    /// Whether neighbours belong together along every axis.
    pub holds: bool,
    /// Whether so many pairs agree that even a loose join is no accident.
    pub is_beyond_chance: bool,
    /// Whether there are borders, and they are all but exact copies.
    pub has_copies: bool,
    /// Whether they are that to the bit.
    pub has_exact_copies: bool,
    /// Whether values change more at the faces than behind them, along most axes.
    pub stands_out: bool,
    pub interior: InteriorFit,
    pub spoiled_signs: SpoiledSigns,
}

/// One for each of `borders`, which must leave a tile in the slot, from the survey's first `most_pairs` pairs.
pub(super) fn measure(
    textures: &DumpTextures,
    addressing: &Addressing<'_>,
    borders: &[SlotBorder],
    most_pairs: usize,
) -> Vec<Joins> {
    let Addressing { survey, grid, flip_y, .. } = *addressing;
    let lines = AtlasLines::new(&textures.atlases[0], grid, flip_y);
    let reach = borders.iter().map(|border| border.before.max(border.after)).max().unwrap_or(0) + DEPTH as u32;
    let mut layers = [(); 2].map(|()| vec![Layer::default(); grid.side as usize]);
    // By border, by the axis of the table, and by the axis of the tiles.
    let mut sums = vec![[[Distances::default(); 3]; 3]; borders.len()];
    let mut has_pairs = [false; 3];
    let compared = survey.pairs.len().min(most_pairs);
    for pair in survey.pairs.iter().take(most_pairs) {
        has_pairs[pair.axis] = true;
        let Some(tiles) = addressing.tiles_of(pair) else { continue };
        for tile_axis in 0..3 {
            for ((slot, range), layers) in tiles.into_iter().zip(&mut layers) {
                lines.read(slot, range, tile_axis, reach, layers);
            }
            for (border, sums) in borders.iter().zip(&mut sums) {
                sums[pair.axis][tile_axis].add(&layers[0], &layers[1], *border);
            }
        }
    }
    let best_order = |(border, sums): (&SlotBorder, &[[Distances; 3]; 3])| {
        let in_order = |order: [usize; 3]| {
            let axes: Vec<&Distances> =
                (0..3).filter(|axis| has_pairs[*axis]).map(|axis| &sums[axis][order[axis]]).collect();
            Joins::new(*border, &axes, order, compared)
        };
        let [as_stored, transposed @ ..] = AXIS_ORDERS.map(in_order);
        let is_better = |other: &Joins| other.holds && other.cost < as_stored.cost;
        transposed.into_iter().filter(is_better).min_by(|a, b| a.cost.total_cmp(&b.cost)).unwrap_or(as_stored)
    };
    let mut all: Vec<Joins> = borders.iter().zip(&sums).map(best_order).collect();
    if let Some(cores) = Cores::measure(textures, addressing, borders, most_pairs) {
        for (joins, faces) in all.iter_mut().zip(&cores.faces) {
            *joins = joins.or_of_cores(faces, cores.strangeness_across(), compared);
        }
    }
    all
}

impl Joins {
    /// These, unless the borders hold junk and the tiles' cores join better than their rims.
    fn or_of_cores(self, faces: &[Distances; 3], strangeness_across: f32, compared: usize) -> Self {
        /// Along x and y the cores only break ties, such as which way up the rows are.
        const WEIGHT_ACROSS: f32 = 0.2;
        /// What it costs to believe in junk that the z faces don't show.
        const UNSEEN_JUNK_COST: f32 = 0.4;
        if !faces.iter().any(|axis| axis.has_junk(self.border)) {
            return self;
        }
        let along_z = &faces[2];
        let of_z = Self::new(self.border, &[along_z], AXIS_ORDERS[0], compared);
        let of_junk = if along_z.has_junk(self.border) { 0.0 } else { UNSEEN_JUNK_COST };
        let cost = of_z.cost + of_junk + WEIGHT_ACROSS * strangeness_across;
        let of_cores = Self { cost, has_copies: false, has_exact_copies: false, ..of_z };
        let is_better = of_cores.cost < self.cost && (of_cores.holds || !self.holds);
        if is_better && of_cores.interior == InteriorFit::AsStored { of_cores } else { self }
    }

    /// Of the `compared` pairs, a reading that finds nearly all blank has missed the bricks, unless the rest are copies.
    fn new(border: SlotBorder, axes: &[&Distances], order: [usize; 3], compared: usize) -> Self {
        let pairs = axes.iter().map(|axis| axis.pairs).sum();
        // A few pairs may agree by chance, so half a pair that tells nothing is counted with them.
        let axis_cost = |axis: &&Distances| {
            let weight = axis.pairs as f32;
            (weight * (axis.border_cost(border) + axis.strangeness(border)).min(WORST_COST) + 0.5 * WORST_COST)
                / (weight + 0.5)
        };
        let is_transposed = order != AXIS_ORDERS[0];
        let mean_cost =
            if axes.is_empty() { WORST_COST } else { axes.iter().map(axis_cost).sum::<f32>() / axes.len() as f32 };
        let telling = || axes.iter().filter(|axis| axis.pairs > 0);
        let interior = if is_transposed {
            InteriorFit::Transposed(order)
        } else if pairs >= 6 && telling().all(|axis| axis.insides.look_scaled()) {
            InteriorFit::Scaled
        } else {
            InteriorFit::AsStored
        };
        let has_copies = border != SlotBorder::NONE && telling().all(|axis| axis.has_copies_within(border, 0.02));
        let is_beyond_chance = distances::join_beyond_chance(axes);
        let fewest_pairs = if has_copies { 2 } else { (compared / 16).max(2) };
        Self {
            border,
            cost: mean_cost + if is_transposed { TRANSPOSED_COST } else { 0.0 },
            pairs,
            holds: pairs >= fewest_pairs && (is_beyond_chance || distances::join_plainly(axes, border)),
            is_beyond_chance,
            has_copies,
            has_exact_copies: has_copies && telling().all(|axis| axis.has_copies_within(border, f32::MIN_POSITIVE)),
            stands_out: pairs >= 24 && telling().filter(|axis| axis.insides.cost() >= 0.3).count() >= 2,
            interior,
            spoiled_signs: axes
                .iter()
                .map(|axis| axis.spoiled_signs(border))
                .fold(SpoiledSigns::default(), SpoiledSigns::merged),
        }
    }
}
