//! Streaming: which tiles a memory budget holds, and the page table that falls back to coarser mips
//! for the rest.

use glam::DVec3;

use super::{PageEntry, PageTable, Svt, SvtPage, TileUse};

/// A camera, in voxels of mip 0 from the SVT's origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SvtViewpoint {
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
    pub fn all_round(eye: DVec3) -> Self {
        Self { eye, forward: DVec3::X, half_angle: std::f64::consts::PI, pixel_angle: 0.0, forced_mip: None }
    }

    /// The coarsest mip whose voxels are no larger than a pixel at this distance.
    pub fn mip_at(&self, distance: f64) -> u32 {
        self.forced_mip.unwrap_or_else(|| ((distance * self.pixel_angle) as u32 | 1).ilog2())
    }

    /// Whether a page is in view and no finer than is sampled there, and how far away it is.
    fn need(&self, page: SvtPage, tile: u32) -> (bool, f64) {
        let side = f64::from(tile << page.mip);
        let offset = (page.index.as_dvec3() + 0.5) * side - self.eye;
        let radius = side * 3_f64.sqrt() / 2.0;
        let distance = offset.length();
        let is_in_view =
            distance <= radius || offset.angle_between(self.forward) <= self.half_angle + (radius / distance).asin();
        (is_in_view && page.mip >= self.mip_at((distance - radius).max(0.0)), distance)
    }
}

#[derive(Clone, Debug)]
pub struct Residency {
    /// For each slot.
    pub is_resident: Vec<bool>,
    /// A page whose tile is not resident points at its nearest ancestor that is.
    pub table: PageTable,
}

impl Residency {
    /// Loads the tiles that the camera needs, coarse to fine and near to far, and then the others.
    /// The coarsest mip and the shared tiles stay whatever the budget.
    pub fn within_budget(svt: &Svt, megabytes: f32, viewpoint: &SvtViewpoint) -> Self {
        // Mips made from the atlas have no tiles to fall back to.
        let coarsest = if svt.has_atlas_mips() { 0 } else { svt.layout.mips - 1 };
        let streamed = |(slot, tile): (usize, &TileUse)| match *tile {
            TileUse::Data(page) | TileUse::Fringe(page) if page.mip < coarsest => {
                let (is_needed, distance) = viewpoint.need(page, svt.layout.tile);
                Some((!is_needed, std::cmp::Reverse(page.mip), distance.to_bits(), slot))
            }
            _ => None,
        };
        let mut queue: Vec<_> = svt.tiles.iter().enumerate().filter_map(streamed).collect();
        queue.sort_unstable();
        let room = (f64::from(megabytes) * 1e6 / svt.tile_bytes() as f64).round() as usize;
        let mut is_resident: Vec<bool> = svt.tiles.iter().map(|tile| *tile != TileUse::Free).collect();
        for (.., slot) in queue.iter().skip(room.saturating_sub(svt.used_slots() - queue.len())) {
            is_resident[*slot] = false;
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

    pub fn resident_tiles(&self) -> usize {
        self.is_resident.iter().filter(|is_resident| **is_resident).count()
    }
}
