//! `svt.json`. Users store these, so a change here must keep version 1 readable.

use glam::{IVec3, UVec3};
use serde::{Deserialize, Serialize};

use crate::support::Result;
use crate::support::error::invalid;
use crate::volume::svt::{PageEntry, Slot, TexelFormat};

pub(crate) const VERSION: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SvtDescription {
    #[serde(default = "first_version")]
    pub version: u32,
    pub tile: u32,
    pub border: u32,
    #[serde(default)]
    pub origin: IVec3,
    /// Left out, as many as the page table's file has.
    pub mips: Option<u32>,
    pub page_table: TextureSpec,
    /// Left out, entries are ours: `x | y << 8 | z << 16 | mip << 24`, with 0 for empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<EntryFields>,
    pub attributes: Vec<AttributeSpec>,
    /// The top three rows of the matrix that takes index space to the world.
    pub transform: Option<[[f64; 4]; 3]>,
    #[serde(default)]
    pub z_up: bool,
    /// Whether coarser mips are levels of the atlas, read through mip 0's page table.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub atlas_mips: bool,
}

impl SvtDescription {
    /// As an export writes it.
    pub(crate) fn to_text(&self) -> Result<String> {
        let json = serde_json::to_string_pretty(self).map_err(std::io::Error::from)?;
        Ok(json + "\n")
    }
}

fn first_version() -> u32 {
    1
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "page_table is a file name, or {\"file\": ..., \"size\": [x, y, z]}")]
pub(crate) enum TextureSpec {
    Named(String),
    Raw { file: String, size: Option<UVec3> },
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct AttributeSpec {
    pub file: String,
    /// For a raw file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<UVec3>,
    /// For a raw file.
    pub format: Option<TexelFormat>,
    /// Left out, one channel called `density`.
    #[serde(default)]
    pub channels: Vec<ChannelSpec>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ChannelSpec {
    pub grid: String,
    pub component: usize,
    pub scale: f64,
    pub bias: f64,
    /// Left out, what the background tile holds, or else the bias.
    pub background: Option<f64>,
    pub level_set: bool,
}

impl Default for ChannelSpec {
    fn default() -> Self {
        Self { grid: "density".to_owned(), component: 0, scale: 1.0, bias: 0.0, background: None, level_set: false }
    }
}

/// Each field is its lowest bit and its number of bits.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct EntryFields {
    pub x: Option<[u32; 2]>,
    pub y: Option<[u32; 2]>,
    pub z: Option<[u32; 2]>,
    /// In place of x, y and z: a slot's number, x fastest.
    pub slot: Option<[u32; 2]>,
    /// Left out, every tile is of its page's mip.
    pub mip: Option<[u32; 2]>,
    /// The entry of an empty page. Negative numbers stand for their two's complement.
    #[serde(default)]
    pub empty: i64,
}

impl EntryFields {
    pub(crate) const OURS: Self =
        Self { x: Some([0, 8]), y: Some([8, 8]), z: Some([16, 8]), slot: None, mip: Some([24, 8]), empty: 0 };

    pub(crate) fn check(&self) -> Result<()> {
        let has_axes = self.x.is_some() && self.y.is_some() && self.z.is_some();
        if has_axes == self.slot.is_some() {
            return Err(invalid!("\"entry\" needs either x, y and z, or slot"));
        }
        for field @ [low, bits] in [self.x, self.y, self.z, self.slot, self.mip].into_iter().flatten() {
            if bits == 0 || low.saturating_add(bits) > 32 {
                return Err(invalid!(
                    "\"entry\" has the field {field:?}, which is not [lowest bit, number of bits] within 32 bits"
                ));
            }
        }
        Ok(())
    }

    /// A stored entry of `bits` bits, as one of ours. What doesn't fit ours points far outside any atlas.
    pub(crate) fn decode(&self, stored: u32, bits: u32, page_mip: u32, slots: UVec3) -> PageEntry {
        let mask = |bits: u32| u32::MAX >> (32 - bits);
        if stored == self.empty as u32 & mask(bits) {
            return PageEntry::EMPTY;
        }
        let read = |field: Option<[u32; 2]>| field.map(|[low, bits]| (stored >> low) & mask(bits));
        let slot = match read(self.slot) {
            Some(number) => UVec3::new(number % slots.x, number / slots.x % slots.y, number / slots.x / slots.y),
            None => UVec3::from([self.x, self.y, self.z].map(|axis| read(axis).unwrap_or(0))),
        };
        let mip = read(self.mip).unwrap_or(page_mip);
        PageEntry::occupied(Slot(slot.min(UVec3::splat(Slot::PER_AXIS - 1))), mip.min(31))
    }

    /// Whether the empty entry is also a pointer to slot 0, as ours is.
    pub(crate) fn has_background_tile(&self) -> bool {
        self.empty == 0
    }
}
