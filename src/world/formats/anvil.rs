//! A chunk's NBT, as every version of Minecraft Java from 1.2 on writes it.

use fearless_simd::{Level, Simd, SimdBase, dispatch, u8x16};

use super::nbt::{Nbt, block_name};
use crate::support::error::invalid;
use crate::support::{Error, Result};
use crate::world::Block;
use crate::world::blocks::section::{Blocks, Column, SECTION_BLOCKS, Section};

/// The last two are 1.13's.
const FINISHED: [&str; 3] = ["full", "postprocessed", "fullchunk"];
/// From this data version on, in 1.16, an index never spans two longs.
const FIRST_PADDED_VERSION: i64 = 2529;

/// Before 1.13 a chunk has no status, and is saved only once it has its terrain.
fn is_unfinished(status: Option<Nbt<'_>>) -> bool {
    status.and_then(Nbt::text).is_some_and(|status| !FINISHED.contains(&status.trim_start_matches("minecraft:")))
}

/// `None` for a chunk that the game hasn't finished generating.
pub(crate) fn decode(nbt: &[u8]) -> Result<Option<Column>> {
    let root = Nbt::root(nbt)?;
    // Before 1.18 everything is one level down.
    let [status, listed] = root.fields_named([&["Status"], &["sections", "Sections"]]);
    let old = if listed.is_none() { root.field(&["Level"]) } else { None };
    let [status, listed] = old.map_or([status, listed], |level| level.fields_named([&["Status"], &["Sections"]]));
    // Upgrading a chunk to 1.18 sets its status back while the game digs below it. What it had is all there.
    if is_unfinished(status) && root.field(&["below_zero_retrogen"]).is_none() {
        return Ok(None);
    }
    let version = || root.field(&["DataVersion"]).and_then(Nbt::number);
    let is_padded = old.is_none() || version() >= Some(FIRST_PADDED_VERSION);
    let mut sections = Vec::new();
    for tag in listed.ok_or_else(|| invalid!("it has no list of sections"))?.items() {
        let [y, states] = tag.fields_named([&["Y"], &["block_states"]]);
        let Some(section) = section(states.unwrap_or(tag), is_padded)? else { continue };
        let y = y.and_then(Nbt::number).and_then(|y| i8::try_from(y).ok());
        let y = i32::from(y.ok_or_else(|| invalid!("a section has no height"))?);
        if sections.iter().any(|(other, _)| *other == y) {
            return Err(invalid!("two sections have the same height"));
        }
        sections.push((y, section));
    }
    Ok(Some(Column::new(sections)))
}

/// `None` for one that holds only light.
fn section(tag: Nbt<'_>, is_padded: bool) -> Result<Option<Section>> {
    let Some(entries) = tag.field(&["palette", "Palette"]) else {
        return tag.field(&["Blocks"]).map(|numbers| numbered(tag, numbers)).transpose();
    };
    let palette = entries.items().take(SECTION_BLOCKS).map(palette_entry).collect::<Result<Vec<_>>>()?;
    if let [only] = palette[..] {
        return Ok(Some(Section::uniform(only)));
    }
    let longs = tag.field(&["data", "BlockStates"]).and_then(Nbt::longs).ok_or_else(too_few_blocks)?;
    Ok(Some(Section::new(unpack(longs, palette, is_padded)?)))
}

/// From 26.3 an entry may be a plain name, or have it under `id` or no key at all.
pub(super) fn palette_entry(entry: Nbt<'_>) -> Result<Block> {
    let name = entry.field(&["Name", "id", ""]).unwrap_or(entry).string();
    let name = name.ok_or_else(|| invalid!("a block in a palette has no name"))?;
    let name = block_name(name)?;
    if name.contains('[') {
        return Ok(Block::named(name));
    }
    Ok(Block::in_state(name, &|property| entry.field(&["Properties", "properties"])?.field(&[property])?.text()))
}

fn unpack(longs: &[[u8; 8]], mut palette: Vec<Block>, is_padded: bool) -> Result<Box<Blocks>> {
    let known = palette.len();
    let bits = palette.len().next_power_of_two().ilog2().max(4) as usize;
    let needed = if is_padded { SECTION_BLOCKS.div_ceil(64 / bits) } else { SECTION_BLOCKS * bits / 64 };
    let longs = longs.get(..needed).ok_or_else(too_few_blocks)?;
    // Any index can then be looked up, and one past the palette is found afterwards.
    palette.resize(1 << bits, Block::NONE);
    let mut blocks = Box::new([Block::AIR; SECTION_BLOCKS]);
    match bits {
        4 => dispatch!(Level::new(), simd => unpack_nibbles(simd, longs, &palette, &mut blocks)),
        5 if is_padded => unpack_padded::<5, 12>(longs, &palette, &mut blocks),
        6 if is_padded => unpack_padded::<6, 10>(longs, &palette, &mut blocks),
        _ => {
            for (index, block) in blocks.iter_mut().enumerate() {
                let bit = if is_padded { index / (64 / bits) * 64 + index % (64 / bits) * bits } else { index * bits };
                *block = palette[index_at(longs, bit, bits)];
            }
        }
    }
    if known < palette.len() && blocks.iter().fold(false, |any, block| any | (*block == Block::NONE)) {
        return Err(invalid!("a block is not in its section's palette"));
    }
    Ok(blocks)
}

/// The number of this many bits that starts at `bit`. It may span two longs.
#[inline]
pub(super) fn index_at(longs: &[[u8; 8]], bit: usize, bits: usize) -> usize {
    let long = |index: usize| longs.get(index).map_or(0, |long| u128::from(u64::from_be_bytes(*long)));
    let pair = long(bit / 64 + 1) << 64 | long(bit / 64);
    (pair >> (bit % 64)) as usize & ((1 << bits) - 1)
}

/// For the width that most sections have. The palette's low and high bytes each fit one shuffle.
#[inline(always)]
fn unpack_nibbles<S: Simd>(simd: S, longs: &[[u8; 8]], palette: &[Block], blocks: &mut Blocks) {
    let palette: &[[u8; 2]] = bytemuck::cast_slice(&palette[..16]);
    let first = u8x16::from_fn(simd, |index| palette[index][0]);
    let second = u8x16::from_fn(simd, |index| palette[index][1]);
    let lowest_first = u8x16::from_fn(simd, |byte| byte as u8 ^ 7);
    let bytes = bytemuck::cast_slice_mut::<Block, u8>(blocks).as_chunks_mut::<32>().0;
    for (pair, runs) in longs.as_flattened().as_chunks::<16>().0.iter().zip(bytes.as_chunks_mut::<2>().0) {
        let pair = u8x16::load_array_ref(simd, pair).swizzle_dyn(lowest_first);
        let (one, other) = (pair & 15).interleave(pair >> 4);
        for (indices, run) in [one, other].into_iter().zip(runs) {
            let (low, high) = first.swizzle_dyn(indices).interleave(second.swizzle_dyn(indices));
            simd.combine_u8x16(low, high).store_array(run);
        }
    }
}

/// For the next most common widths, which unroll.
fn unpack_padded<const BITS: usize, const PER_LONG: usize>(longs: &[[u8; 8]], palette: &[Block], blocks: &mut Blocks) {
    let palette = &palette[..1 << BITS];
    let run = |long: &[u8; 8]| -> [Block; PER_LONG] {
        let long = u64::from_be_bytes(*long);
        std::array::from_fn(|index| palette[(long >> (index * BITS)) as usize & ((1 << BITS) - 1)])
    };
    let (runs, rest) = blocks.as_chunks_mut::<PER_LONG>();
    for (blocks, long) in runs.iter_mut().zip(longs) {
        *blocks = run(long);
    }
    if let Some(last) = longs.get(runs.len()) {
        rest.copy_from_slice(&run(last)[..rest.len()]);
    }
}

/// Before 1.13: a byte for each block's number, and nibbles for its high bits and its data value.
fn numbered(tag: Nbt<'_>, numbers: Nbt<'_>) -> Result<Section> {
    let numbers = numbers.bytes().filter(|numbers| numbers.len() >= SECTION_BLOCKS).ok_or_else(too_few_blocks)?;
    let [high, data] = ["Add", "Data"].map(|name| tag.field(&[name]).and_then(Nbt::bytes).unwrap_or_default());
    let nibble = |nibbles: &[u8], index: usize| nibbles.get(index / 2).map_or(0, |byte| byte >> (index % 2 * 4) & 15);
    Ok(Section::new(Box::new(std::array::from_fn(|index| {
        Block::numbered(u16::from(nibble(high, index)) << 8 | u16::from(numbers[index]), nibble(data, index))
    }))))
}

fn too_few_blocks() -> Error {
    invalid!("a section has too few blocks")
}
