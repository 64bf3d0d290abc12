//! Volume files.

mod blosc;
mod dense;
mod grid_name;
mod input;
mod nanovdb;
mod nrrd;
mod raw;
mod scalar;
mod slices;
mod vdb;

use glam::{IVec3, UVec2, UVec3};
pub use scalar::Scalar;
use serde::{Deserialize, Serialize};

use super::grid::bounds::Bounds;
use super::grid::crop;
use super::{Volume, bricks};
use crate::support::error::invalid;
use crate::support::settings::parse;
use crate::support::{InFile, Progress, Result, Source};
use crate::texture::images;

/// Those that mean a volume and nothing else. Images and JSON can be volumes too.
pub const EXTENSIONS: &[&str] = &["vdb", "nvdb", "nrrd", "nhdr", "raw"];

/// Which part of a file to read, and what one without a header can't say of itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "cli", command(next_help_heading = "Reading"))]
pub struct VolumeReadSettings {
    /// Keep only the 8x8x8 leaves that this box of voxels touches, both corners included
    #[cfg_attr(feature = "cli", arg(long, value_name = "I,J,K,I,J,K", allow_hyphen_values = true, value_parser = parse::numbers::<i32, 6>))]
    pub region: Option<[i32; 6]>,

    /// The size of a .raw volume, x fastest [default: from a name such as head_256x256x128.raw]
    #[cfg_attr(feature = "cli", arg(long, value_name = "XxYxZ", value_parser = parse_dims))]
    pub dims: Option<UVec3>,

    /// The type of a .raw volume's little-endian values [default: from its name, or else u8, u16 or f32 by its length]
    #[cfg_attr(feature = "cli", arg(long, value_enum, value_name = "TYPE"))]
    pub scalar: Option<Scalar>,

    /// The columns and rows of slices in a flipbook image [default: from a name such as smoke_8x8.png]
    #[cfg_attr(feature = "cli", arg(long, value_name = "CxR", value_parser = parse::size))]
    pub flipbook: Option<UVec2>,
}

#[cfg(feature = "cli")]
fn parse_dims(text: &str) -> Result<UVec3, String> {
    let sides = parse::numbers::<u32, 3>(&text.replace(['x', 'X'], ",")).ok().filter(|sides| !sides.contains(&0));
    sides.map(UVec3::from).ok_or_else(|| "expected XxYxZ, such as 256x256x128".to_owned())
}

/// The last run of `N` numbers with `x` between them in a file's name.
fn sides_in_name<const N: usize>(source: &Source) -> Option<[u32; N]> {
    let name = source.stem().to_lowercase();
    let runs = name.split(|letter: char| !letter.is_ascii_digit() && letter != 'x');
    runs.filter_map(|run| parse::numbers(&run.trim_matches('x').replace('x', ",")).ok())
        .rfind(|sides| !sides.contains(&0))
}

/// Whether this is a volume, though its kind may be another subject's too.
pub fn claims(source: &Source) -> bool {
    if source.is_folder() {
        return source.files_around().is_ok_and(|files| {
            files.iter().any(|file| has_volume_extension(file) || file.file_name() == bricks::FILE_NAME)
        });
    }
    has_volume_extension(source) || bricks::is_description(source)
}

pub fn has_volume_extension(source: &Source) -> bool {
    EXTENSIONS.contains(&source.extension().as_str())
}

/// Loads every grid that can be read. Fails if damage leaves none.
pub fn load(source: &Source, settings: &VolumeReadSettings, progress: &Progress) -> Result<Volume> {
    let mut volume = source.read_unchanged(|| read(source, settings, progress))?;
    if volume.grids.is_empty() {
        damage(&volume).in_file(source)?;
    }
    if let Some(corners) = settings.region {
        if volume.bricks.is_some() {
            return Err(invalid!("an svt.json is read whole; leave out --region")).in_file(source);
        }
        let [a, b] = [&corners[..3], &corners[3..]].map(IVec3::from_slice);
        let crop = |grid| crop::cropped(grid, Bounds { min: a.min(b), max: a.max(b) });
        volume.grids = volume.grids.iter().map(crop).collect::<Result<_>>().in_file(source)?;
    }
    volume.inputs.push(source.clone());
    Ok(volume)
}

fn read(source: &Source, settings: &VolumeReadSettings, progress: &Progress) -> Result<Volume> {
    source.byte_len()?;
    if source.is_folder() {
        let files = source.files_around()?;
        return match files.iter().find(|file| file.file_name() == bricks::FILE_NAME) {
            Some(description) => load(description, settings, progress),
            None => slices::read_folder(files, progress),
        };
    }
    match source.extension().as_str() {
        "vdb" => vdb::read(source, progress),
        "nvdb" => nanovdb::read(source, progress),
        "nrrd" | "nhdr" => nrrd::read(source, progress),
        "json" => bricks::import(source, progress),
        image if images::EXTENSIONS.contains(&image) => slices::read_flipbook(source, settings, progress),
        other if other == "raw" || settings.dims.is_some() => raw::read(source, settings, progress),
        _ => Err(invalid!(
            "this is not a supported kind of volume, which are .{}, svt.json, a flipbook image and a folder of slices",
            EXTENSIONS.join(", .")
        )),
    }
}

/// An error that names the damaged grids, if there are any.
pub fn damage(volume: &Volume) -> Result<()> {
    let damaged = volume.skipped.iter().filter(|grid| grid.damaged);
    let causes: Vec<String> = damaged.map(|grid| format!("grid {:?}: {}", grid.name, grid.reason)).collect();
    if causes.is_empty() { Ok(()) } else { Err(invalid!("{}", causes.join("; "))) }
}
