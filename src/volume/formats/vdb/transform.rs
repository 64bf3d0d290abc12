//! The maps from index space to the world that a grid can carry.

use byteorder::{LE, ReadBytesExt};
use glam::{DAffine3, DMat3, DMat4, DVec3};

use super::write::write_counted;
use crate::support::Result;
use crate::support::error::invalid;
use crate::volume::formats::input::FileStream;
use crate::volume::grid::{Frustum, Transform};

const FRUSTUM_MAP: &str = "NonlinearFrustumMap";
/// A scale map is followed by four vectors derived from it.
const DERIVED_SCALE_BYTES: u64 = 4 * 24;

pub(crate) fn read(input: &mut FileStream) -> Result<Transform> {
    let kind = input.read_string()?;
    if kind != FRUSTUM_MAP {
        return read_affine(input, &kind).map(Transform::Affine);
    }
    let min = read_vector(input)?;
    let max = read_vector(input)?;
    let [taper, depth] = read_doubles(input)?;
    let second_kind = input.read_string()?;
    let placement = read_affine(input, &second_kind)?;
    let transform = Transform::Frustum(Frustum { min, max, taper, depth, placement });
    Transform::check_voxel_size(transform.voxel_size())?;
    Ok(transform)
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

pub(super) fn write(out: &mut Vec<u8>, transform: &Transform) {
    match transform {
        Transform::Affine(affine) => write_affine(out, affine),
        Transform::Frustum(frustum) => {
            write_counted(out, FRUSTUM_MAP);
            write_doubles(out, &frustum.min.to_array());
            write_doubles(out, &frustum.max.to_array());
            write_doubles(out, &[frustum.taper, frustum.depth]);
            write_matrix(out, &frustum.placement);
        }
    }
}

/// As the simplest kind of map, since many importers take only those with a plain scale.
fn write_affine(out: &mut Vec<u8>, affine: &DAffine3) {
    let scale = affine.matrix3 * DVec3::ONE;
    if affine.matrix3 != DMat3::from_diagonal(scale) || scale.min_element() <= 0.0 {
        return write_matrix(out, affine);
    }
    let uniform = if scale == DVec3::splat(scale.x) { "Uniform" } else { "" };
    if affine.translation == DVec3::ZERO {
        write_counted(out, format!("{uniform}ScaleMap"));
    } else {
        write_counted(out, format!("{uniform}ScaleTranslateMap"));
        write_doubles(out, &affine.translation.to_array());
    }
    let voxel_size = scale;
    let inverse = scale.recip();
    for vector in [scale, voxel_size, inverse, inverse * inverse, inverse / 2.0] {
        write_doubles(out, &vector.to_array());
    }
}

fn write_matrix(out: &mut Vec<u8>, affine: &DAffine3) {
    write_counted(out, "AffineMap");
    write_doubles(out, &DMat4::from(*affine).to_cols_array());
}

fn write_doubles(out: &mut Vec<u8>, doubles: &[f64]) {
    out.extend(doubles.iter().flat_map(|double| double.to_le_bytes()));
}
