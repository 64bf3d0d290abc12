//! Streaming: which tiles a memory budget holds, and the page table that falls back to coarser
//! mips for the rest.

use glam::DVec3;

use super::{Entry, Page, PageTable, Svt, TileUse};

#[derive(Clone, Debug)]
pub struct Residency {
    /// For each used slot.
    pub is_resident: Vec<bool>,
    /// A page whose tile is not resident points at its nearest ancestor that is.
    pub table: PageTable,
}

impl Residency {
    /// Loads tiles coarse to fine, and within a mip those nearest to `eye` (in index space) first.
    /// The coarsest mip and the shared tiles stay whatever the budget.
    pub fn within_budget(svt: &Svt, budget_bytes: u64, eye: DVec3) -> Self {
        let coarsest = svt.layout.mips() - 1;
        let streamed = |(slot, tile): (usize, &TileUse)| match *tile {
            TileUse::Data(page) | TileUse::Fringe(page) if page.mip < coarsest => {
                let centre = (page.index.as_dvec3() + 0.5) * f64::from(svt.layout.tile << page.mip)
                    + svt.layout.origin.as_dvec3();
                Some((slot, page.mip, centre.distance_squared(eye)))
            }
            _ => None,
        };
        let mut queue: Vec<(usize, u32, f64)> = svt.tiles.iter().enumerate().filter_map(streamed).collect();
        queue.sort_by(|a, b| b.1.cmp(&a.1).then(a.2.total_cmp(&b.2)));
        let room = ((budget_bytes / svt.tile_bytes()) as usize).saturating_sub(svt.tiles.len() - queue.len());
        let mut is_resident = vec![true; svt.tiles.len()];
        for (slot, ..) in queue.into_iter().skip(room) {
            is_resident[slot] = false;
        }

        let mut table = svt.table.clone();
        for mip in (0..coarsest).rev() {
            for (page, _) in svt.table.occupied(mip).filter(|(_, entry)| !is_resident[svt.slot_index(entry.slot())]) {
                let parent = table.entry(Page { mip: mip + 1, index: page.index >> 1 });
                // Values can cancel in a mean and leave the parent empty. This page still isn't.
                table.set(page, Entry::new(parent.slot(), parent.mip().max(mip + 1)));
            }
        }
        Self { is_resident, table }
    }

    pub fn resident_tiles(&self) -> usize {
        self.is_resident.iter().filter(|is_resident| **is_resident).count()
    }
}
