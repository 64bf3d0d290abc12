//! Volume files.

mod blosc;
mod dense;
mod grid_name;
mod input;
mod nanovdb;
mod nrrd;
pub(crate) mod numbering;
mod scalar;
mod slices;
pub(crate) mod texture;
mod vdb;

use glam::{UVec2, UVec3};
use serde::{Deserialize, Serialize};

pub(crate) use self::dense::lane_name;
pub use self::scalar::Scalar;
pub(crate) use self::vdb::write as write_vdb;
use super::grid::VolumeContents;
use crate::support::error::invalid;
use crate::support::settings::parse;
use crate::support::{Progress, Result, Source};
use crate::texture::images;

/// Those that mean a volume and nothing else. Images and JSON can be volumes too.
pub(crate) const EXTENSIONS: &[&str] = &["vdb", "nvdb", "nrrd", "nhdr", "raw"];

pub(crate) const DESCRIPTION_NAME: &str = "svt.json";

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
pub(crate) fn parse_dims(text: &str) -> Result<UVec3, String> {
    let sides = parse::numbers::<u32, 3>(&text.replace(['x', 'X'], ",")).ok().filter(|sides| !sides.contains(&0));
    sides.map(UVec3::from).ok_or_else(|| "expected XxYxZ, such as 256x256x128".to_owned())
}

pub(crate) fn has_volume_extension(source: &Source) -> bool {
    EXTENSIONS.contains(&source.extension().as_str())
}

/// Whether it is a folder with an `svt.json`, as an export makes for each frame.
pub(crate) fn is_export_folder(source: &Source) -> bool {
    source.disk_path().is_some_and(|folder| folder.join(DESCRIPTION_NAME).is_file())
}

pub(crate) fn can_be_frame(source: &Source) -> bool {
    has_volume_extension(source) || is_export_folder(source)
}

/// Reads every grid that can be read, and lists the others as skipped.
pub(crate) fn read(source: &Source, settings: &VolumeReadSettings, progress: &Progress) -> Result<VolumeContents> {
    if source.is_folder() {
        return slices::read_folder(source.files_around()?, progress);
    }
    match source.extension().as_str() {
        "vdb" => vdb::read(source, progress),
        "nvdb" => nanovdb::read(source, progress),
        "nrrd" | "nhdr" => nrrd::read(source, progress),
        _ if texture::has_texture_extension(source) => dense::texture::read(source, progress),
        image if images::EXTENSIONS.contains(&image) => slices::read_flipbook(source, settings, progress),
        other if other == "raw" || settings.dims.is_some() => dense::raw::read(source, settings, progress),
        _ => Err(invalid!(
            "this is not a supported kind of volume, which are .{}, a 3D DDS or KTX2, svt.json, a flipbook image and a folder of slices",
            EXTENSIONS.join(", .")
        )),
    }
}
