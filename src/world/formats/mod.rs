//! Saved worlds. They are only ever read.

mod anvil;
mod compression;
mod model;
mod nbt;
mod region;
mod schem;
mod vox;

use std::path::Path;

use glam::IVec2;

use super::World;
use crate::support::error::invalid;
use crate::support::{Progress, Result, Source};

pub(crate) const EXTENSIONS: &[&str] = &["mca", "dat", "schem", "vox"];

pub(crate) fn open(path: &Path, progress: &Progress) -> Result<World> {
    let full_path = path.canonicalize()?;
    let name = full_path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let source = Source::from(path);
    match source.extension().as_str() {
        _ if path.is_dir() => open_save(name, path, progress),
        "mca" => open_save(name, path, progress),
        // A file dialog can't pick a folder, so a save's level.dat stands for it.
        "dat" => open(full_path.parent().unwrap_or(path), progress),
        "schem" => schem::read(&source, progress)?.into_world(name, source),
        "vox" => vox::read(&source, progress)?.into_world(name, source),
        _ => Err(invalid!(
            "this is not a supported kind of world, which are a Minecraft Java save folder, a region folder, and .mca, .schem and .vox files"
        )),
    }
}

/// Opens a save, and finds the finished column nearest to its middle.
fn open_save(name: String, path: &Path, progress: &Progress) -> Result<World> {
    let mut world = World::new(name, region::Regions::open(path, progress)?);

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
            world.home = *position;
            return Ok(world);
        }
        progress.advance(1)?;
    }
    Err(invalid!("{}", world.damage().unwrap_or_else(|| "it has no fully generated chunks".to_owned())))
}
