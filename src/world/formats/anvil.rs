//! A chunk's NBT, as Minecraft 1.18 and later write it.

use std::borrow::Cow;

use fastnbt::borrow::LongArray;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::support::Result;
use crate::support::error::invalid;
use crate::world::Block;
use crate::world::section::{Column, SECTION_BLOCKS, Section};

#[derive(Deserialize)]
struct ChunkTag<'a> {
    #[serde(rename = "Status", default)]
    status: String,
    #[serde(borrow, default)]
    sections: Vec<SectionTag<'a>>,
    /// What versions before 1.18 keep everything in.
    #[serde(rename = "Level")]
    level: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct SectionTag<'a> {
    #[serde(rename = "Y")]
    y: i8,
    #[serde(borrow)]
    block_states: Option<BlockStates<'a>>,
}

#[derive(Deserialize)]
struct BlockStates<'a> {
    #[serde(borrow)]
    palette: Vec<PaletteEntry<'a>>,
    #[serde(borrow)]
    data: Option<LongArray<'a>>,
}

#[derive(Deserialize)]
struct PaletteEntry<'a> {
    #[serde(rename = "Name", borrow)]
    name: Cow<'a, str>,
}

/// `None` for a chunk that the game hasn't finished generating.
pub fn decode(nbt: &[u8]) -> Result<Option<Column>> {
    let chunk: ChunkTag<'_> = fastnbt::from_bytes(nbt).map_err(|error| invalid!("its NBT is damaged ({error})"))?;
    if chunk.level.is_some() {
        return Err(invalid!(
            "it was saved before Minecraft 1.18; open the world in a later version and choose Optimize World"
        ));
    }
    if chunk.status.rsplit(':').next() != Some("full") {
        return Ok(None);
    }
    let sections = chunk
        .sections
        .into_iter()
        .filter_map(|tag| Some(section(&tag.block_states?).map(|section| (tag.y.into(), section))));
    Ok(Some(Column::new(sections.collect::<Result<Vec<_>>>()?)))
}

fn section(states: &BlockStates<'_>) -> Result<Section> {
    let palette: Vec<Block> = states.palette.iter().map(|entry| Block::named(&entry.name)).collect();
    let data = match (&palette[..], &states.data) {
        ([only], _) => return Ok(Section::uniform(*only)),
        ([_, ..], Some(data)) if palette.len() <= SECTION_BLOCKS => data,
        _ => return Err(invalid!("a section's palette or blocks are missing")),
    };
    // Indices have at least four bits, and don't span longs.
    let bits = palette.len().next_power_of_two().ilog2().max(4) as usize;
    let (mut blocks, mut longs) = (Box::new([Block::AIR; SECTION_BLOCKS]), data.iter());
    for run in blocks.chunks_mut(64 / bits) {
        let mut long = longs.next().ok_or_else(|| invalid!("a section has too few blocks"))? as u64;
        for block in run {
            *block = *palette
                .get(long as usize & ((1 << bits) - 1))
                .ok_or_else(|| invalid!("a block is not in its section's palette"))?;
            long >>= bits;
        }
    }
    Ok(Section::new(blocks))
}
