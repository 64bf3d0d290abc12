//! Saved worlds. They are only ever read.

mod anvil;
mod compression;
pub(crate) mod level;
mod litematic;
mod model;
mod nbt;
pub(crate) mod raw;
mod region;
mod schem;
mod vox;

use std::path::Path;

use glam::{IVec2, IVec3};

use self::level::{Dimension, Places};
use super::{Block, BlockPos, ColumnPos, World};
use crate::support::error::invalid;
use crate::support::{Progress, Result, Source};

pub(crate) const EXTENSIONS: &[&str] = &["mca", "dat", "schem", "litematic", "vox", "raw"];
/// Where the Nether's roof of bedrock lies.
const ROOF_HEIGHT: i32 = 127;

pub(crate) fn open(path: &Path, dimension: Dimension, progress: &Progress) -> Result<World> {
    let full_path = path.canonicalize()?;
    let name = full_path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let source = Source::from(path);
    match source.extension().as_str() {
        _ if path.is_dir() => open_save(name, path, dimension, progress),
        // A file dialog can't pick a folder, so a save's level.dat stands for it.
        "dat" => open(full_path.parent().unwrap_or(path), dimension, progress),
        _ if dimension != Dimension::Overworld => Err(invalid!("only a save's folder has a {dimension}")),
        "mca" => open_save(name, path, dimension, progress),
        "litematic" => litematic::read(&source, progress)?.into_world(name, source),
        "raw" => raw::open(name, source),
        "schem" => schem::read(&source, progress)?.into_world(name, source),
        "vox" => vox::read(&source, progress)?.into_world(name, source),
        _ => Err(invalid!(
            "this is not a supported kind of world, which are a Minecraft Java save folder, a region folder, and .mca, .schem, .litematic, .vox and .raw files"
        )),
    }
}

/// Opens a save at its player, or else at its spawn, or else at its middle.
fn open_save(name: String, path: &Path, dimension: Dimension, progress: &Progress) -> Result<World> {
    let name = if dimension == Dimension::Overworld { name } else { format!("{name} ({dimension})") };
    let mut world = World::new(name, region::Regions::open(path, dimension, progress)?);
    let places = Places::read(path, dimension);
    let block_at =
        |point| world.column(ColumnPos::containing(point)).map(|column| column.block(BlockPos::containing(point).0));
    let player = places.player.filter(|view| block_at(view.eye).is_some_and(|block| !block.is_opaque()));
    let spawn = places.spawn.filter(|spawn| block_at(*spawn).is_some());
    world.opening = player;
    world.spawn = spawn;
    world.home = match player.map(|view| view.eye).or(spawn) {
        Some(place) => ColumnPos::containing(place),
        None => middle(&world, progress)?,
    };
    // By the blocks, so that the Nether's own folder and its region files are known too.
    let bedrock = Block::named("bedrock");
    let has_roof = world.column(world.home).is_some_and(|column| {
        (0..256).all(|spot| column.block(IVec3::new(spot % 16, ROOF_HEIGHT, spot / 16)) == bedrock)
    });
    world.roof = has_roof.then_some(ROOF_HEIGHT);
    Ok(world)
}

/// The finished column nearest to the middle of a save.
fn middle(world: &World, progress: &Progress) -> Result<ColumnPos> {
    let mut stored = world.stored().unwrap_or_default();
    let median = |axis: usize| {
        let mut coordinates: Vec<i32> = stored.iter().map(|position| position.0[axis]).collect();
        coordinates.sort_unstable();
        coordinates.get(coordinates.len() / 2).copied().unwrap_or_default()
    };
    let middle = IVec2::new(median(0), median(1)).as_i64vec2();
    stored.sort_by_key(|position| (position.0.as_i64vec2().distance_squared(middle), position.0.to_array()));
    progress.begin("Finding the surface", stored.len())?;
    for position in &stored {
        if world.column(*position).is_some() {
            return Ok(*position);
        }
        progress.advance(1)?;
    }
    Err(invalid!("{}", world.damage().unwrap_or_else(|| "it has no fully generated chunks".to_owned())))
}
