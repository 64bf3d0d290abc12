//! How another engine's page table entries name their slots.

use glam::UVec3;
use serde::{Deserialize, Serialize};

use super::SlotGrid;
use crate::support::Result;
use crate::support::error::invalid;
use crate::volume::svt::StoredEntry;

/// Some bits of an entry. In JSON it is `[lowest bit, number of bits]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[u32; 2]", into = "[u32; 2]")]
pub(crate) struct BitField {
    pub low: u32,
    pub bits: u32,
}

impl BitField {
    pub(crate) const fn new(low: u32, bits: u32) -> Self {
        Self { low, bits }
    }

    /// The bit above its highest.
    pub(crate) fn end(self) -> u32 {
        self.low.saturating_add(self.bits)
    }

    pub(crate) fn mask(self) -> u128 {
        all_ones(self.bits) << self.low
    }

    pub(crate) fn read(self, word: u128) -> u32 {
        ((word & self.mask()) >> self.low) as u32
    }
}

impl From<[u32; 2]> for BitField {
    fn from([low, bits]: [u32; 2]) -> Self {
        Self { low, bits }
    }
}

impl From<BitField> for [u32; 2] {
    fn from(field: BitField) -> Self {
        [field.low, field.bits]
    }
}

impl std::fmt::Display for BitField {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.bits {
            1 => write!(out, "bit {}", self.low),
            _ => write!(out, "bits {}-{}", self.low, self.end() - 1),
        }
    }
}

/// For 1 to 128 bits.
pub(crate) fn all_ones(bits: u32) -> u128 {
    u128::MAX >> (128 - bits)
}

/// What an entry's bits mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct EntryFields {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x: Option<BitField>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub y: Option<BitField>,
    /// Left out, as for a 2D atlas, z is 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub z: Option<BitField>,
    /// In place of x, y and z: a slot's number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slot: Option<BitField>,
    /// Whether slots are numbered along z first, and not along x.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub z_fastest: bool,
    /// Whether x, y and z count texels, and not slots.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub in_texels: bool,
    /// Taken from an entry before its slot is read: 1 where slots are numbered from 1.
    #[serde(skip_serializing_if = "is_zero")]
    pub first: u128,
    /// Left out, every tile is of its page's mip.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mip: Option<BitField>,
    /// A page is empty where these bits are 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub valid: Option<BitField>,
    /// The entry of an empty page. Negative numbers stand for their two's complement.
    pub empty: i128,
    /// Whether an empty page reads slot 0. Left out, it does if its entry is a plain 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub background_tile: Option<bool>,
}

fn is_zero(number: &u128) -> bool {
    *number == 0
}

impl EntryFields {
    /// `x | y << 8 | z << 16 | mip << 24`, with 0 for empty.
    pub(crate) fn ours() -> Self {
        Self { mip: Some(BitField::new(24, 8)), ..Self::from_axes([0, 8, 16].map(|low| Some(BitField::new(low, 8)))) }
    }

    pub(crate) fn from_axes([x, y, z]: [Option<BitField>; 3]) -> Self {
        Self { x, y, z, ..Self::default() }
    }

    pub(crate) fn axes(&self) -> [Option<BitField>; 3] {
        [self.x, self.y, self.z]
    }

    /// The bits that name the slot.
    pub(crate) fn slot_mask(&self) -> u128 {
        self.axes().into_iter().chain([self.slot]).flatten().fold(0, |mask, field| mask | field.mask())
    }

    /// `bits` are those of the table's entries.
    pub(crate) fn check(&self, bits: u32) -> Result<()> {
        let has_axes = self.x.is_some() && self.y.is_some();
        if has_axes == self.slot.is_some() {
            return Err(invalid!("\"entry\" needs either x, y and z, or slot"));
        }
        // A field may run past a narrow entry, whose higher bits are 0.
        let most = bits.max(32);
        for field in [self.x, self.y, self.z, self.slot, self.mip, self.valid].into_iter().flatten() {
            if !(1..=32).contains(&field.bits) || field.end() > most {
                return Err(invalid!(
                    "\"entry\" has the field [{}, {}], which is not [lowest bit, number of bits] within {most} bits",
                    field.low,
                    field.bits
                ));
            }
        }
        Ok(())
    }

    pub(crate) fn is_empty(&self, entry: StoredEntry) -> bool {
        let is_invalid = self.valid.is_some_and(|valid| valid.read(entry.word) == 0);
        is_invalid || entry.word == self.empty as u128 & all_ones(entry.bits)
    }

    /// Where an entry points in an atlas. It may be outside.
    pub(crate) fn slot_of(&self, word: u128, grid: &SlotGrid) -> UVec3 {
        self.slot_among(word, grid.slots, grid.pitch())
    }

    /// The same among this many slots, which lie `pitch` texels apart.
    pub(crate) fn slot_among(&self, word: u128, slots: UVec3, pitch: UVec3) -> UVec3 {
        let word = word.wrapping_sub(self.first);
        let Some(field) = self.slot else {
            let place = UVec3::from(self.axes().map(|axis| axis.map_or(0, |axis| axis.read(word))));
            return if self.in_texels { place / pitch } else { place };
        };
        let number = field.read(word);
        if self.z_fastest {
            UVec3::new(number / slots.z / slots.y, number / slots.z % slots.y, number % slots.z)
        } else {
            UVec3::new(number % slots.x, number / slots.x % slots.y, number / slots.x / slots.y)
        }
    }

    pub(crate) fn mip_of(&self, word: u128, page_mip: u32) -> u32 {
        self.mip.map_or(page_mip, |field| field.read(word))
    }

    /// Whether the empty entry is also a pointer to slot 0, as ours is.
    pub(crate) fn has_background_tile(&self) -> bool {
        self.background_tile.unwrap_or(self.empty == 0 && self.first == 0 && self.valid.is_none())
    }

    /// How a slot is read, such as `x in bits 0-7, y in bits 8-15, z in bits 16-23`.
    pub(crate) fn slot_words(&self) -> String {
        let mut parts = Vec::new();
        if let Some(field) = self.slot {
            parts.push(format!("a slot's number in {field}"));
            parts.extend(self.z_fastest.then(|| "z fastest".to_owned()));
        }
        for (name, field) in ["x", "y", "z"].into_iter().zip(self.axes()) {
            parts.extend(field.map(|field| format!("{name} in {field}")));
        }
        parts.extend(self.in_texels.then(|| "in texels".to_owned()));
        parts.extend((self.first != 0).then(|| format!("counted from {}", number_words(self.first as i128))));
        parts.extend(self.mip.map(|field| format!("the mip in {field}")));
        parts.join(", ")
    }

    /// How an empty page is told, such as `0 in bits 24-31`.
    pub(crate) fn empty_words(&self) -> String {
        match self.valid {
            Some(valid) => format!("0 in {valid}"),
            None if self.has_background_tile() => "0, which reads a background tile in slot 0".to_owned(),
            None => number_words(self.empty),
        }
    }
}

fn number_words(number: i128) -> String {
    if number > 255 { format!("{number:#x}") } else { number.to_string() }
}
