//! A grid with no header, named `NAME_XxYxZ.raw`: a byte a block, x fastest, then y (up), then z. 0 is air.

use std::io::{Read, Seek, SeekFrom};

use glam::{IVec2, IVec3, UVec3, Vec3Swizzles};
use rustc_hash::FxHashSet;

use crate::support::error::invalid;
use crate::support::slab::Slab;
use crate::support::{Result, Source, text};
use crate::world::blocks::section::{Column, SECTION_BLOCKS, Section};
use crate::world::blocks::world::Columns;
use crate::world::{Block, ColumnPos, World, limits};

/// A volume's densities have far more values than a world has kinds of block.
const MOST_KINDS: usize = 32;
const SAMPLES: u64 = 64;

struct RawGrid {
    bytes: Slab<u8>,
    size: IVec3,
    palette: [Block; 256],
    source: Source,
}

pub(crate) fn open(name: String, source: Source) -> Result<World> {
    let size = checked_size(&source)?;
    let bytes = source.read_unchanged(|| source.read_slab(limits::GRID_BYTES))?;
    let block = |value: usize| if value == 0 { Block::AIR } else { Block::named(&value.to_string()) };
    let grid = RawGrid { bytes, size, palette: std::array::from_fn(block), source };
    let extent = grid.extent().ok_or_else(|| invalid!("it holds no blocks: every byte is 0, which is air"))?;
    let mut world = World::new(name, grid);
    world.home = ColumnPos((extent[0] + extent[1]).xz() >> 5);
    world.set_extent(extent);
    Ok(world)
}

/// Whether a file is more likely a raw grid than a raw volume, whose files are named alike.
pub(crate) fn holds_blocks(source: &Source) -> bool {
    let kinds = || -> Result<usize> {
        let mut file = source.open()?;
        let mut values = FxHashSet::default();
        let last = source.byte_len()?.saturating_sub(SECTION_BLOCKS as u64);
        for sample in 0..=SAMPLES {
            let mut bytes = [0; SECTION_BLOCKS];
            file.seek(SeekFrom::Start(last * sample / SAMPLES))?;
            file.read_exact(&mut bytes)?;
            values.extend(bytes);
        }
        Ok(values.len())
    };
    could_hold_blocks(source) && kinds().is_ok_and(|kinds| kinds <= MOST_KINDS)
}

/// Whether it is a `.raw` of a byte a cell, whose name doesn't call those bytes numbers.
pub(crate) fn could_hold_blocks(source: &Source) -> bool {
    source.extension() == "raw" && !source.stem().to_lowercase().contains("int8") && checked_size(source).is_ok()
}

/// The size in its name, if the file is that long.
fn checked_size(source: &Source) -> Result<IVec3> {
    let size = source.sides_in_name().map(UVec3::from);
    let size = size.ok_or_else(|| invalid!("a raw grid needs its size in its name, as in town_256x64x256.raw"))?;
    limits::MODEL_HEIGHT.check(size.y.into())?;
    limits::MODEL_REACH.check(size.xz().max_element().into())?;
    let blocks = size.as_u64vec3().element_product();
    let bytes = source.byte_len()?;
    if bytes != blocks {
        return Err(invalid!(
            "it has {} bytes, but {} blocks take {}, at a byte each",
            text::count(bytes),
            text::sides(size),
            text::count(blocks)
        ));
    }
    Ok(size.as_ivec3())
}

impl RawGrid {
    fn block(&self, at: IVec3) -> Block {
        if at.cmpge(self.size).any() {
            return Block::AIR;
        }
        let at = at.as_usizevec3();
        let size = self.size.as_usizevec3();
        let value = self.bytes.get((at.z * size.y + at.y) * size.x + at.x);
        value.map_or(Block::AIR, |value| self.palette[usize::from(*value)])
    }

    /// The corners of the box around all that isn't air.
    fn extent(&self) -> Option<[IVec3; 2]> {
        let rows = self.bytes.chunks(self.size.x as usize).zip(0..);
        let spans = rows.filter_map(|(row, index)| {
            let at = |x: usize| IVec3::new(x as i32, index % self.size.y, index / self.size.y);
            let is_filled = |value: &u8| *value != 0;
            Some([at(row.iter().position(is_filled)?), at(row.iter().rposition(is_filled)?) + 1])
        });
        spans.reduce(|[min, max], [first, end]| [min.min(first), max.max(end)])
    }

    fn sections(&self) -> IVec3 {
        (self.size + 15) >> 4
    }
}

impl Columns for RawGrid {
    fn column(&self, position: ColumnPos) -> Result<Option<Column>> {
        let is_inside = position.0.cmpge(IVec2::ZERO).all() && position.0.cmplt(self.sections().xz()).all();
        let section = |y: i32| {
            let corner = position.section(y).corner().0;
            (y, Section::from_fn(|within| self.block(corner + within)))
        };
        Ok(is_inside.then(|| Column::new((0..self.sections().y).map(section))))
    }

    fn stored(&self) -> Option<Vec<ColumnPos>> {
        let count = self.sections();
        Some((0..count.z).flat_map(|z| (0..count.x).map(move |x| ColumnPos(IVec2::new(x, z)))).collect())
    }

    fn inputs(&self) -> Vec<Source> {
        vec![self.source.clone()]
    }
}
