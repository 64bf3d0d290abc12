//! The sparse volume texture: a mipped page table over one atlas of bordered tiles.
//!
//! An [`Svt`] holds the very bytes that the GPU gets, so the CPU sampler is an exact model of it.

mod attribute;
mod build;
mod dump_form;
mod layout;
mod page_table;
mod placement;
mod residency;
mod sample;
pub(crate) mod settings;
mod texels;
pub(crate) mod truth;

pub use self::attribute::TexelFormat;
pub(crate) use self::attribute::{Attribute, Channel};
pub(crate) use self::dump_form::{BlockSpread, DumpForm, InteriorFit, StoredEntries, StoredEntry};
pub use self::layout::SvtPage;
pub(crate) use self::layout::{SlotBorder, SvtLayout, TileFilter};
pub use self::page_table::Slot;
pub(crate) use self::page_table::{PageEntry, PageTable};
pub(crate) use self::placement::{Placement, arrange_slots};
pub(crate) use self::residency::{Residency, SvtViewpoint};
pub(crate) use self::sample::{Lookup, SvtSampler, Tap, trilinear_taps};
pub(crate) use self::texels::{atlas_level_bounds, atlas_mip_count};
pub(crate) use self::truth::channels::{COMPONENT_SUFFIXES, ChannelSet, ChannelSource, all_grid_labels, grid_label};
pub(crate) use self::truth::level::{Level, Voxels};
pub(crate) use self::truth::mips::TrueMips;
use glam::{IVec3, UVec3};
use std::sync::Arc;

use self::settings::{ChannelMapping, SvtSampling};
use super::grid::bounds::Bounds;
use crate::support::Result;
use crate::support::limits::Limit;

#[derive(Debug)]
pub(crate) struct Svt {
    pub layout: SvtLayout,
    pub border: SlotBorder,
    pub filter: TileFilter,
    /// With every tile resident.
    pub table: PageTable,
    /// `None` for one that was built here.
    pub dump: Option<DumpForm>,
    /// In texels.
    pub atlas_size: UVec3,
    /// What each slot holds, x fastest.
    pub tiles: Vec<TileUse>,
    /// One or two, unless a dump has a texture for each channel.
    pub attributes: Vec<Attribute>,
    /// For an atlas that was compressed here, what the insides of its tiles hold.
    pub compressed_mips: Option<Arc<TrueMips>>,
}

/// What a slot of the atlas holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TileUse {
    Free,
    /// Slot 0, at which empty pages point.
    Background,
    /// One value throughout, shared by every page of that value. The page is the first of them.
    Constant(SvtPage),
    /// Background inside, but with data in its border.
    Fringe(SvtPage),
    Data(SvtPage),
}

impl TileUse {
    pub(crate) fn page(self) -> Option<SvtPage> {
        match self {
            Self::Free | Self::Background => None,
            Self::Constant(page) | Self::Fringe(page) | Self::Data(page) => Some(page),
        }
    }
}

impl Svt {
    /// Texels along a slot's side.
    pub(crate) fn slot_side(&self) -> u32 {
        self.layout.tile + self.border.overlap()
    }

    /// Without the faults that it can't have: filtering by hand fetches whole texels.
    pub(crate) fn possible_sampling(&self, sampling: SvtSampling) -> SvtSampling {
        if self.filter.is_hardware() { sampling } else { sampling.with_exact_coordinates() }
    }

    /// Of the atlas or the page table, in texels.
    pub(crate) fn longest_side(&self) -> u32 {
        self.atlas_size.max(self.layout.pages).max_element()
    }

    /// The atlas's size in slots.
    pub(crate) fn slots(&self) -> UVec3 {
        self.atlas_size / self.slot_side()
    }

    /// The texels of a slot at the atlas's origin that aren't border.
    pub(crate) fn inside_of_slot(&self) -> Bounds {
        self.inside_of(Slot(UVec3::ZERO))
    }

    /// A slot's texels that aren't border.
    pub(crate) fn inside_of(&self, slot: Slot) -> Bounds {
        Bounds::cube(self.texels_of(slot).min + self.border.before as i32, self.layout.tile)
    }

    /// The voxels that a page's samples read from its slot, counted from the page's first.
    pub(crate) fn voxels_read(&self) -> Bounds {
        let inside = Bounds::cube(IVec3::ZERO, self.layout.tile);
        let shift = self.border.page_shift();
        match self.filter {
            TileFilter::Hardware => {
                Bounds { min: inside.min - i32::from(shift <= 0.0), max: inside.max + i32::from(shift >= 0.0) }
            }
            TileFilter::Manual => inside,
        }
    }

    /// The voxels of a mip by which samples are judged, counted from the origin. What another engine's borders hold
    /// outside its table is that engine's own choice.
    pub(crate) fn judged_voxels(&self, mip: u32) -> Bounds {
        let in_table = Bounds::sized(IVec3::ZERO, self.layout.pages_at(mip).size() * self.layout.tile);
        if self.dump.is_some() { in_table } else { in_table.grown(1) }
    }

    /// A slot's texels, border included.
    pub(crate) fn texels_of(&self, Slot(slot): Slot) -> Bounds {
        Bounds::cube((slot * self.slot_side()).as_ivec3(), self.slot_side())
    }

    /// Where a slot comes in [`Self::tiles`], unless it lies outside the atlas.
    pub(crate) fn slot_index(&self, Slot(slot): Slot) -> Option<usize> {
        let is_inside = slot.cmplt(self.slots()).all();
        is_inside.then(|| Bounds::sized(IVec3::ZERO, self.slots()).index_of(slot.as_ivec3()))
    }

    /// `None` outside the atlas.
    pub(crate) fn tile_in(&self, slot: Slot) -> Option<TileUse> {
        self.slot_index(slot).map(|index| self.tiles[index])
    }

    pub(crate) fn used_slots(&self) -> usize {
        self.tiles.iter().filter(|tile| **tile != TileUse::Free).count()
    }

    /// False for another engine's atlas, where its shader branches on empty pages.
    pub(crate) fn has_background_tile(&self) -> bool {
        self.tiles[0] == TileUse::Background
    }

    /// Of the atlases, free slots included.
    pub(crate) fn atlas_bytes(&self) -> u64 {
        let texels: u64 = (0..self.atlas_levels()).map(|level| self.atlas_bounds_at(level).cell_count()).sum();
        texels * self.texel_bits() / 8
    }

    /// The bytes of one tile, over both attributes.
    pub(crate) fn tile_bytes(&self) -> u64 {
        u64::from(self.slot_side().pow(3)) * self.texel_bits() / 8
    }

    pub(crate) fn texel_bits(&self) -> u64 {
        self.attributes.iter().map(|attribute| attribute.format().texel_bits(attribute.channels.len())).sum()
    }

    /// Every channel, A's before B's: the order in which channels are numbered.
    pub(crate) fn channels(&self) -> impl Iterator<Item = &Channel> {
        self.attributes.iter().flat_map(|attribute| &attribute.channels)
    }

    /// The mapping that names exactly these channels.
    pub(crate) fn channel_mapping(&self) -> ChannelMapping {
        let mut attribute_a: Vec<String> = self.channels().map(|channel| channel.label.clone()).collect();
        let in_a = if self.attributes.len() > 2 { attribute_a.len().min(4) } else { self.attributes[0].channels.len() };
        let attribute_b = attribute_a.split_off(in_a);
        ChannelMapping { grid: None, attribute_a, attribute_b }
    }

    /// The attribute that holds a channel, and the channel's lane in it.
    pub(crate) fn locate(&self, channel: usize) -> (usize, usize) {
        let mut attribute = 0;
        let mut lane = channel;
        while lane >= self.attributes[attribute].channels.len() {
            lane -= self.attributes[attribute].channels.len();
            attribute += 1;
        }
        (attribute, lane)
    }

    /// `largest_side` is the GPU's for a 3D texture.
    pub(crate) fn require_within_side(&self, largest_side: u32) -> Result<()> {
        let what = "texels along a side of a 3D texture on this GPU";
        Limit { what, most: largest_side.into() }.check(self.longest_side().into())?;
        Ok(())
    }

    pub(crate) fn channel(&self, channel: usize) -> &Channel {
        let (attribute, lane) = self.locate(channel);
        &self.attributes[attribute].channels[lane]
    }

    pub(crate) fn channel_mut(&mut self, channel: usize) -> &mut Channel {
        let (attribute, lane) = self.locate(channel);
        &mut self.attributes[attribute].channels[lane]
    }
}
