//! Where a grid's voxels lie in the world.

use glam::{DAffine3, DMat3, DVec3};

use crate::support::Result;
use crate::support::error::invalid;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Transform {
    /// From index space, where voxel i has its centre at i, to the world.
    Affine(DAffine3),
    /// Shown in index space.
    Frustum(Frustum),
}

/// A box of index space that is stretched over a camera's view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frustum {
    pub min: DVec3,
    pub max: DVec3,
    /// The near plane's width over the far plane's.
    pub taper: f64,
    /// In widths of the near plane.
    pub depth: f64,
    /// Takes a frustum whose near plane is one unit wide to the world.
    pub placement: DAffine3,
}

impl Transform {
    /// Refuses a map from a file that can't be inverted, or drawn.
    pub(crate) fn check(affine: DAffine3) -> Result<DAffine3> {
        if affine.is_finite() && affine.matrix3.determinant().is_normal() {
            Self::check_voxel_size(Self::Affine(affine).voxel_size())?;
            Ok(affine)
        } else {
            Err(invalid!("its transform is flat or not finite"))
        }
    }

    /// The GPU has only 32-bit floats.
    pub(crate) fn check_voxel_size(size: DVec3) -> Result<DVec3> {
        let fits = size.as_vec3().to_array().iter().all(|side| side.is_normal());
        if fits { Ok(size) } else { Err(invalid!("its transform gives voxels a size of {:?}", size.to_array())) }
    }

    /// The world length of each index axis. For a frustum, on its near plane.
    pub(crate) fn voxel_size(&self) -> DVec3 {
        match self {
            Self::Affine(DAffine3 { matrix3: DMat3 { x_axis, y_axis, z_axis }, .. }) => {
                DVec3::new(x_axis.length(), y_axis.length(), z_axis.length())
            }
            Self::Frustum(Frustum { min, max, depth, placement, .. }) => {
                // Voxels are square on the near plane.
                let extent = max - min;
                Self::Affine(*placement).voxel_size() * DVec3::new(1.0 / extent.x, 1.0 / extent.x, depth / extent.z)
            }
        }
    }

    pub(crate) fn index_to_world(&self) -> DAffine3 {
        match self {
            Self::Affine(affine) => *affine,
            Self::Frustum(_) => DAffine3::IDENTITY,
        }
    }

    /// For voxels `factor` times as large, whose voxel 0 starts where this one's does.
    pub(crate) fn coarsened(&self, factor: f64) -> Self {
        let first_centre = DVec3::splat((factor - 1.0) / 2.0);
        let to_fine = DAffine3::from_translation(first_centre) * DAffine3::from_scale(DVec3::splat(factor));
        match *self {
            Self::Affine(affine) => Self::Affine(affine * to_fine),
            Self::Frustum(frustum) => {
                let [min, max] = [frustum.min, frustum.max].map(|corner| (corner - first_centre) / factor);
                Self::Frustum(Frustum { min, max, ..frustum })
            }
        }
    }

    /// Whether voxels of the same index lie in the same place, rounding apart.
    pub(crate) fn matches(&self, other: &Self) -> bool {
        let tolerance = self.voxel_size().min_element() * 1e-5;
        self.voxel_size().abs_diff_eq(other.voxel_size(), tolerance)
            && self.index_to_world().abs_diff_eq(other.index_to_world(), tolerance)
    }
}
