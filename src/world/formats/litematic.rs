//! Litematica's schematics: regions, each with a palette of its own. The lowest corner of all goes to the origin.

use glam::{I64Vec3, IVec3};

use super::anvil::{index_at, palette_entry};
use super::compression;
use super::model::ModelBuilder;
use super::nbt::Nbt;
use crate::support::error::invalid;
use crate::support::{Error, Progress, Result, Source};
use crate::world::{Block, limits};

const LEAST_BITS: u32 = 2;

struct Region<'a> {
    corner: I64Vec3,
    size: I64Vec3,
    tag: Nbt<'a>,
}

pub(crate) fn read(source: &Source, progress: &Progress) -> Result<ModelBuilder> {
    let bytes = compression::read_gzip(source, limits::MODEL_BYTES)?;
    let regions = Nbt::root(&bytes)?.field(&["Regions"]).ok_or_else(|| missing("Regions"))?;
    let regions = regions.fields().map(|(_, tag)| Region::new(tag)).collect::<Result<Vec<_>>>()?;
    limits::PLACED_VOXELS.check(regions.iter().map(Region::blocks).sum())?;
    let origin = regions.iter().map(|region| region.corner).reduce(I64Vec3::min).unwrap_or_default();
    progress.begin("Reading the schematic", regions.iter().map(Region::blocks).sum::<u64>() as usize)?;
    let mut model = ModelBuilder::default();
    for region in regions.iter().filter(|region| region.blocks() > 0) {
        region.place(origin, &mut model, progress)?;
    }
    Ok(model)
}

fn missing(what: &str) -> Error {
    invalid!("this is not a Litematica schematic: it has no {what}")
}

impl<'a> Region<'a> {
    fn new(tag: Nbt<'a>) -> Result<Self> {
        let vector = |name: &str| {
            let coordinate = |axis: &str| i32::try_from(tag.field(&[name])?.field(&[axis])?.number()?).ok();
            let vector = || Some(IVec3::new(coordinate("x")?, coordinate("y")?, coordinate("z")?));
            vector().map(|vector| vector.as_i64vec3()).ok_or_else(|| missing(name))
        };
        let size = vector("Size")?;
        limits::MODEL_REACH.check(size.abs().max_element() as u64)?;
        // A size is negative where the selection was dragged backwards from its position.
        let region = Self { corner: vector("Position")? + (size + 1).min(I64Vec3::ZERO), size: size.abs(), tag };
        limits::PLACED_VOXELS.check(region.blocks())?;
        Ok(region)
    }

    fn blocks(&self) -> u64 {
        self.size.element_product() as u64
    }

    fn place(&self, origin: I64Vec3, model: &mut ModelBuilder, progress: &Progress) -> Result<()> {
        let entries = self.tag.field(&["BlockStatePalette"]).ok_or_else(|| missing("BlockStatePalette"))?;
        let palette: Vec<Block> = entries.items().map(palette_entry).collect::<Result<_>>()?;
        let bits = u64::from(palette.len().next_power_of_two().ilog2().max(LEAST_BITS));
        let longs = self.tag.field(&["BlockStates"]).and_then(Nbt::longs).ok_or_else(|| missing("BlockStates"))?;
        if (longs.len() as u64) * 64 < self.blocks() * bits {
            return Err(invalid!("a region has fewer blocks than its size says"));
        }
        limits::MODEL_REACH.check((self.corner - origin).max_element() as u64)?;
        let corner = (self.corner - origin).as_ivec3();
        let size = self.size.as_ivec3();
        let mut bit = 0;
        for (y, z) in (0..size.y).flat_map(|y| (0..size.z).map(move |z| (y, z))) {
            for x in 0..size.x {
                let block = palette.get(index_at(longs, bit, bits as usize));
                let block = block.ok_or_else(|| invalid!("a block is not in its region's palette"))?;
                model.place(corner + IVec3::new(x, y, z), *block)?;
                bit += bits as usize;
            }
            progress.advance(size.x as usize)?;
        }
        Ok(())
    }
}
