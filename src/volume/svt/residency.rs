//! Streaming: which tiles a memory budget holds, and the page table that falls back to coarser mips
//! for the rest.

use std::cmp::Reverse;

use glam::DVec3;

use super::{PageEntry, PageTable, Svt, SvtPage, TileUse};

/// A camera, in voxels of mip 0 from the SVT's origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SvtViewpoint {
    pub eye: DVec3,
    /// Of length 1.
    pub forward: DVec3,
    /// From `forward` to the view's corners, in radians.
    pub half_angle: f64,
    /// A pixel's width at a distance of 1.
    pub pixel_angle: f64,
    pub forced_mip: Option<u32>,
}

impl SvtViewpoint {
    /// Needs every tile, and the nearest to `eye` most.
    pub(crate) fn all_round(eye: DVec3) -> Self {
        Self { eye, forward: DVec3::X, half_angle: std::f64::consts::PI, pixel_angle: 0.0, forced_mip: None }
    }

    /// The coarsest mip whose voxels are no larger than a pixel at this distance.
    pub(crate) fn mip_at(&self, distance: f64) -> u32 {
        self.forced_mip.unwrap_or_else(|| ((distance * self.pixel_angle) as u32 | 1).ilog2())
    }

    fn place_in_queue(&self, page: SvtPage, tile: u32, slot: usize) -> QueuedTile {
        let side = f64::from(tile << page.mip);
        let offset = (page.index.as_dvec3() + 0.5) * side - self.eye;
        let radius = side * 3_f64.sqrt() / 2.0;
        let distance = offset.length();
        let is_in_view =
            distance <= radius || offset.angle_between(self.forward) <= self.half_angle + (radius / distance).asin();
        let is_needed = is_in_view && page.mip >= self.mip_at((distance - radius).max(0.0));
        QueuedTile { is_spare: !is_needed, mip: Reverse(page.mip), distance_bits: distance.to_bits(), slot }
    }
}

/// Tiles are loaded in the order of these fields.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct QueuedTile {
    /// Out of view, or finer than is sampled there.
    is_spare: bool,
    mip: Reverse<u32>,
    /// Distances order as their bits do.
    distance_bits: u64,
    slot: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Residency {
    /// For each slot.
    pub is_resident: Vec<bool>,
    /// A page whose tile is not resident points at its nearest ancestor that is.
    pub table: PageTable,
}

impl Residency {
    /// Loads the tiles that the camera needs, coarse to fine and near to far, and then the others.
    /// The coarsest mip and the shared tiles stay whatever the budget.
    pub(crate) fn within_budget(svt: &Svt, megabytes: f32, viewpoint: &SvtViewpoint) -> Self {
        // Mips made from the atlas have no tiles to fall back to.
        let coarsest = if svt.has_atlas_mips() { 0 } else { svt.layout.mips - 1 };
        let streamed = |(slot, tile): (usize, &TileUse)| match *tile {
            TileUse::Data(page) | TileUse::Fringe(page) if page.mip < coarsest => {
                Some(viewpoint.place_in_queue(page, svt.layout.tile, slot))
            }
            _ => None,
        };
        let mut queue: Vec<_> = svt.tiles.iter().enumerate().filter_map(streamed).collect();
        queue.sort_unstable();
        let room = (f64::from(megabytes) * 1e6 / svt.tile_bytes() as f64).round() as usize;
        let mut is_resident: Vec<bool> = svt.tiles.iter().map(|tile| *tile != TileUse::Free).collect();
        let always_resident = svt.used_slots() - queue.len();
        for evicted in queue.iter().skip(room.saturating_sub(always_resident)) {
            is_resident[evicted.slot] = false;
        }

        let mut table = svt.table.clone();
        let is_evicted = |entry: &PageEntry| svt.slot_index(entry.slot()).is_some_and(|slot| !is_resident[slot]);
        for mip in (0..coarsest).rev() {
            for (page, _) in svt.table.occupied(mip).filter(|(_, entry)| is_evicted(entry)) {
                let parent = table.entry(SvtPage { mip: mip + 1, index: page.index >> 1 });
                // Values can cancel in a mean and leave the parent empty. This page still isn't.
                table.set(page, PageEntry::new(parent.slot(), parent.mip().max(mip + 1)));
            }
        }
        Self { is_resident, table }
    }

    pub(crate) fn resident_tiles(&self) -> usize {
        self.is_resident.iter().filter(|is_resident| **is_resident).count()
    }
}
