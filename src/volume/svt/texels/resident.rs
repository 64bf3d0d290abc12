//! A smaller atlas, with only the tiles that are resident.

use glam::{IVec3, UVec3};

use crate::support::Result;
use crate::support::slab::Slab;
use crate::volume::grid::bounds::Bounds;
use crate::volume::svt::placement::{arrange_slots, in_whole_blocks};
use crate::volume::svt::{Attribute, PageEntry, Residency, Slot, Svt, TileUse};

impl Svt {
    /// Its table falls back to coarser mips as the residency's does. Slot 0 must be the background tile.
    pub(crate) fn with_only(&self, residency: &Residency) -> Result<Self> {
        let kept: Vec<usize> = (0..self.tiles.len()).filter(|slot| residency.is_resident[*slot]).collect();
        let mut slots = arrange_slots(kept.len());
        if self.has_own_blocks() {
            slots = in_whole_blocks(slots, self.slot_side());
        }
        let lattice = Bounds::sized(IVec3::ZERO, slots);

        let mut table = residency.table.clone();
        for (page, entry) in (0..self.layout.mips).flat_map(|mip| residency.table.occupied(mip)) {
            if let Some(place) = self.slot_index(entry.slot()).and_then(|slot| kept.binary_search(&slot).ok()) {
                table.set(page, PageEntry::new(Slot(lattice.cell_at(place).as_uvec3()), entry.mip()));
            }
        }
        let mut tiles: Vec<TileUse> = kept.iter().map(|slot| self.tiles[*slot]).collect();
        tiles.resize(lattice.cell_count() as usize, TileUse::Free);
        let attributes = self.attributes.iter().map(|attribute| self.moved_tiles(attribute, &kept, slots));
        Ok(Self {
            table,
            dump: None,
            atlas_size: slots * self.slot_side(),
            tiles,
            attributes: attributes.collect::<Result<_>>()?,
            compressed_mips: self.compressed_mips.clone(),
            ..*self
        })
    }

    /// An atlas of this many slots, whose first hold the tiles of `kept`, and the rest background.
    fn moved_tiles(&self, attribute: &Attribute, kept: &[usize], slots: UVec3) -> Result<Attribute> {
        let from_atlas = self.atlas_bounds_at(0);
        let from_slots = Bounds::sized(IVec3::ZERO, self.slots());
        let to_atlas = Bounds::sized(IVec3::ZERO, slots * self.slot_side());
        let bytes = attribute.texel_bytes();
        let mut texels = Slab::zeroed(to_atlas.cell_count() as usize * bytes)?;
        for (place, to_slot) in Bounds::sized(IVec3::ZERO, slots).cells().enumerate() {
            let from_slot = from_slots.cell_at(kept.get(place).copied().unwrap_or(0));
            let [from, to] = [from_slot, to_slot].map(|slot| self.texels_of(Slot(slot.as_uvec3())));
            for (from, to) in from_atlas.rows_of(from).zip(to_atlas.rows_of(to)) {
                let row = &attribute.levels[0][from.start * bytes..from.end * bytes];
                texels[to.start * bytes..to.end * bytes].copy_from_slice(row);
            }
        }
        Ok(Attribute { channels: attribute.channels.clone(), levels: vec![texels] })
    }
}
