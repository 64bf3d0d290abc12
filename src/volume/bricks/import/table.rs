//! A dump's page table, as one of ours.

use glam::IVec3;

use super::atlas::SlotPlan;
use crate::support::Result;
use crate::volume::bricks::description::BrickLayout;
use crate::volume::bricks::dump::DumpTextures;
use crate::volume::grid::bounds::Bounds;
use crate::volume::svt::{PageEntry, PageTable, Slot, SvtLayout, SvtPage};

/// Adds to `plan` the tiles that ranges call for. A brick whose range is only `background` is empty.
pub(super) fn read(
    textures: &DumpTextures,
    layout: &BrickLayout,
    pages: SvtLayout,
    background: f32,
    plan: &mut SlotPlan,
) -> Result<PageTable> {
    let grid = plan.grid;
    let mut table = PageTable::empty(pages);
    let mut placed = Vec::new();
    for mip in 0..pages.mips.min(textures.table_levels()) {
        for (place, (stored, index)) in textures.entries(mip).zip(pages.pages_at(mip).cells()).enumerate() {
            let page = SvtPage { mip, index };
            let range = textures.range_at(layout.range_lanes, mip, place);
            let is_flat = range.scale == 0.0;
            if layout.entry.is_empty(stored) || (is_flat && range.bias == background) {
                continue;
            }
            let tile_mip = layout.entry.mip_of(stored.word, mip).min(31);
            let slot = layout.entry.slot_of(stored.word, &grid);
            if is_flat {
                placed.push((page, plan.constant_tile(range.bias), mip));
            } else if grid.contains(slot) {
                placed.push((page, plan.tile_at(slot, range), tile_mip));
            } else {
                table.set(page, PageEntry::occupied(plan.outside(slot), tile_mip));
            }
        }
    }
    // Only now is the atlas's shape known.
    let slots = Bounds::sized(IVec3::ZERO, plan.slots()?);
    for (page, number, mip) in placed {
        table.set(page, PageEntry::occupied(Slot(slots.cell_at(number).as_uvec3()), mip));
    }
    Ok(table)
}
