//! Sponge schematics, versions 1 to 3. The lowest corner goes to the origin.

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::compression;
use super::model::ModelBuilder;
use super::nbt::{Nbt, block_name};
use crate::support::error::invalid;
use crate::support::{Progress, Result, Source};
use crate::world::{Block, limits};

pub(crate) fn read(source: &Source, progress: &Progress) -> Result<ModelBuilder> {
    let bytes = compression::read_gzip(source, limits::MODEL_BYTES)?;
    let root = Nbt::root(&bytes)?;
    // Version 3 puts the whole one level down, and the blocks another.
    let root = root.field(&["Schematic"]).unwrap_or(root);
    let blocks = root.field(&["Blocks"]).unwrap_or(root);
    let missing = |what: &str| invalid!("this is not a Sponge schematic: it has no {what}");
    let side = |name: &str| match root.field(&[name]).and_then(Nbt::number) {
        Some(side) => Ok(i32::from(side as u16)),
        None => Err(missing(name)),
    };
    let width = side("Width")?;
    let height = side("Height")?;
    let length = side("Length")?;

    let entries = blocks.field(&["Palette"]).ok_or_else(|| missing("Palette"))?.fields();
    let mut palette: FxHashMap<i64, Block> = FxHashMap::default();
    for (name, index) in entries {
        let block = Block::named(block_name(name)?);
        palette.extend(index.number().map(|index| (index, block)));
    }
    let mut data = blocks.field(&["BlockData", "Data"]).and_then(Nbt::bytes).ok_or_else(|| missing("block data"))?;

    let mut model = ModelBuilder::default();
    if width == 0 || length == 0 {
        return Ok(model);
    }
    progress.begin("Reading the schematic", height as usize)?;
    for y in 0..height {
        for (z, x) in (0..length).flat_map(|z| (0..width).map(move |x| (z, x))) {
            let index = take_varint(&mut data).ok_or_else(|| invalid!("it has fewer blocks than its size says"))?;
            let block = palette.get(&index).ok_or_else(|| invalid!("a block is not in the palette"))?;
            model.place(IVec3::new(x, y, z), *block)?;
        }
        progress.advance(1)?;
    }
    Ok(model)
}

/// Seven bits to a byte, lowest first, in five bytes at most.
fn take_varint(rest: &mut &[u8]) -> Option<i64> {
    let last = rest.iter().take(5).position(|byte| *byte < 0x80)?;
    let bytes = rest.split_off(..=last)?;
    Some(bytes.iter().rev().fold(0, |number, byte| number << 7 | i64::from(byte & 0x7f)))
}
