//! The sparse volume texture: a mipped page table over one atlas of bordered tiles.
//!
//! An [`Svt`] holds the very bytes that the GPU gets, so the CPU sampler is an exact model of it.

mod attribute;
mod build;
mod channels;
mod layout;
mod level;
mod mips;
mod page_table;
mod residency;
mod sample;

pub use attribute::{Attribute, Channel, TexelFormat};
pub use channels::{ChannelSource, Channels, grid_label};
pub use layout::{Layout, Page};
pub use level::{Level, halve_into};
pub use mips::TrueMips;
pub use page_table::{Entry, PageTable, Slot};
pub use residency::Residency;
pub use sample::{Lookup, trilinear_taps};

use glam::UVec3;

use super::bounds::Bounds;

#[derive(Debug)]
pub struct Svt {
    pub layout: Layout,
    pub border: u32,
    /// With every tile resident.
    pub table: PageTable,
    /// The atlas's size in slots.
    pub slots: UVec3,
    /// What each used slot holds, in slot order, x fastest.
    pub tiles: Vec<TileUse>,
    /// One or two.
    pub attributes: Vec<Attribute>,
}

/// Why a slot of the atlas is in use.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TileUse {
    /// Slot 0, at which empty pages point.
    Background,
    /// One value throughout, shared by every page of that value. The page is the first of them.
    Constant(Page),
    /// Background inside, but with data in its border.
    Fringe(Page),
    Data(Page),
}

impl TileUse {
    pub fn page(self) -> Option<Page> {
        match self {
            Self::Background => None,
            Self::Constant(page) | Self::Fringe(page) | Self::Data(page) => Some(page),
        }
    }
}

impl Svt {
    /// Texels along a slot's side.
    pub fn slot_side(&self) -> u32 {
        self.layout.tile + 2 * self.border
    }

    pub fn atlas_size(&self) -> UVec3 {
        self.slots * self.slot_side()
    }

    pub fn atlas_bounds(&self) -> Bounds {
        Bounds::sized(glam::IVec3::ZERO, self.atlas_size())
    }

    /// Where a slot comes in [`Self::tiles`].
    pub fn slot_index(&self, slot: Slot) -> usize {
        Bounds::sized(glam::IVec3::ZERO, self.slots).index_of(slot.0.as_ivec3())
    }

    /// `None` for a free slot.
    pub fn tile_in(&self, slot: Slot) -> Option<TileUse> {
        self.tiles.get(self.slot_index(slot)).copied()
    }

    /// The bytes of one tile, over both attributes.
    pub fn tile_bytes(&self) -> u64 {
        u64::from(self.slot_side().pow(3)) * self.texel_bytes()
    }

    pub fn texel_bytes(&self) -> u64 {
        self.attributes.iter().map(|attribute| attribute.texel_bytes() as u64).sum()
    }

    /// Every channel, A's before B's: the order in which channels are numbered.
    pub fn channels(&self) -> impl Iterator<Item = &Channel> {
        self.attributes.iter().flat_map(|attribute| &attribute.channels)
    }

    /// The attribute that holds a channel, and the channel's lane in it.
    pub fn locate(&self, channel: usize) -> (usize, usize) {
        let in_a = self.attributes[0].channels.len();
        if channel < in_a { (0, channel) } else { (1, channel - in_a) }
    }

    pub fn channel(&self, channel: usize) -> &Channel {
        let (attribute, lane) = self.locate(channel);
        &self.attributes[attribute].channels[lane]
    }
}
