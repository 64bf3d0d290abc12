//! The maps from index space to the world that a grid can carry.

use byteorder::{LE, ReadBytesExt};
use glam::{DAffine3, DMat4, DVec3};

use crate::support::Result;
use crate::support::error::invalid;
use crate::volume::formats::input::FileStream;
use crate::volume::grid::Transform;

/// A scale map is followed by four vectors derived from it.
const DERIVED_SCALE_BYTES: u64 = 4 * 24;

pub(crate) fn read(input: &mut FileStream) -> Result<Transform> {
    let kind = input.read_string()?;
    if kind != "NonlinearFrustumMap" {
        return read_affine(input, &kind).map(Transform::Affine);
    }
    let min = read_vector(input)?;
    let max = read_vector(input)?;
    let [_taper, depth] = read_doubles(input)?;
    let second_kind = input.read_string()?;
    let placement = Transform::Affine(read_affine(input, &second_kind)?);
    // The near plane is one unit wide, and its voxels are square.
    let extent = max - min;
    let voxel_size = placement.voxel_size() * DVec3::new(1.0 / extent.x, 1.0 / extent.x, depth / extent.z);
    Ok(Transform::Frustum { voxel_size: Transform::check_voxel_size(voxel_size)? })
}

fn read_affine(input: &mut FileStream, kind: &str) -> Result<DAffine3> {
    let affine = match kind {
        "TranslationMap" => DAffine3::from_translation(read_vector(input)?),
        "ScaleMap" | "UniformScaleMap" => read_scale(input)?,
        "ScaleTranslateMap" | "UniformScaleTranslateMap" => {
            DAffine3::from_translation(read_vector(input)?) * read_scale(input)?
        }
        // Rows that multiply row vectors are columns that multiply column vectors.
        "AffineMap" | "UnitaryMap" => DAffine3::from_mat4(DMat4::from_cols_array(&read_doubles(input)?)),
        _ => {
            return Err(invalid!(
                "its transform is of the unknown kind {:?}",
                kind.chars().take(40).collect::<String>()
            ));
        }
    };
    Transform::check(affine)
}

fn read_scale(input: &mut FileStream) -> Result<DAffine3> {
    let scale = read_vector(input)?;
    input.skip(DERIVED_SCALE_BYTES)?;
    Ok(DAffine3::from_scale(scale))
}

fn read_vector(input: &mut FileStream) -> Result<DVec3> {
    read_doubles(input).map(DVec3::from)
}

fn read_doubles<const N: usize>(input: &mut FileStream) -> Result<[f64; N]> {
    let mut doubles = [0.0; N];
    input.read_f64_into::<LE>(&mut doubles)?;
    Ok(doubles)
}
