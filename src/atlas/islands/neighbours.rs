//! Which islands are within reach of each other, for the neighbour test.

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::Island;
use super::padding::spacing_for;

/// Where more islands than this meet, they lie on top of each other, and no choice of colours tells them apart.
const MOST_IN_A_CELL: usize = 8;

/// For each island, those whose borders come near enough to its own to be read up to `max_lod`, and a few more.
pub(crate) fn within_reach(islands: &[&Island], max_lod: u32) -> Vec<Vec<u32>> {
    let side = f64::from(spacing_for(max_lod));
    let mut cells: FxHashMap<IVec2, Vec<u32>> = FxHashMap::default();
    for (island, index) in islands.iter().zip(0..) {
        for sample in island.samples() {
            // Two samples that are within half a cell share one of the four cells round each.
            let first = (island.grid.position(sample) / side - 0.25).floor().as_ivec2();
            let last = (island.grid.position(sample) / side + 0.25).floor().as_ivec2();
            for cell in [first, first.with_x(last.x), first.with_y(last.y), last] {
                let inside = cells.entry(cell).or_default();
                if inside.last() != Some(&index) && inside.len() < MOST_IN_A_CELL {
                    inside.push(index);
                }
            }
        }
    }
    let mut neighbours = vec![Vec::new(); islands.len()];
    for inside in cells.values() {
        for own in inside {
            neighbours[*own as usize].extend(inside.iter().filter(|other| *other != own));
        }
    }
    for list in &mut neighbours {
        list.sort_unstable();
        list.dedup();
    }
    neighbours
}
