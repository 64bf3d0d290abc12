//! Boxes on a lattice of voxels, bricks or pages.

use std::ops::Range;

use glam::{DAffine3, DVec3, IVec3, UVec3};

use crate::support::camera::box_corners;

/// The cells from `min` to `max`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub min: IVec3,
    pub max: IVec3,
}

/// The six ways out of a box.
pub(crate) fn faces() -> impl Iterator<Item = IVec3> + Clone {
    IVec3::AXES.into_iter().flat_map(|axis| [-axis, axis])
}

/// One of [`faces`], such as `+z`.
pub(crate) fn face_name(side: IVec3) -> String {
    let sign = if side.element_sum() > 0 { '+' } else { '-' };
    format!("{sign}{}", ['x', 'y', 'z'][side.abs().max_position()])
}

impl Bounds {
    pub(crate) const EMPTY: Self = Self { min: IVec3::MAX, max: IVec3::MIN };

    pub(crate) fn sized(min: IVec3, size: UVec3) -> Self {
        Self { min, max: min.saturating_add(size.as_ivec3() - 1) }
    }

    pub(crate) fn cube(min: IVec3, side: u32) -> Self {
        Self::sized(min, UVec3::splat(side))
    }

    pub(crate) fn is_empty(self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    pub(crate) fn size(self) -> UVec3 {
        let size = self.max.as_i64vec3() - self.min.as_i64vec3() + 1;
        size.clamp(glam::I64Vec3::ZERO, UVec3::MAX.as_i64vec3()).as_uvec3()
    }

    pub(crate) fn cell_count(self) -> u64 {
        self.size().to_array().into_iter().fold(1, |count, side| count.saturating_mul(side.into()))
    }

    pub(crate) fn contains(self, cell: IVec3) -> bool {
        cell.cmpge(self.min).all() && cell.cmple(self.max).all()
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// Moves both corners. An empty box stays empty.
    pub(crate) fn map(self, corner: impl Fn(IVec3) -> IVec3) -> Self {
        if self.is_empty() { Self::EMPTY } else { Self { min: corner(self.min), max: corner(self.max) } }
    }

    /// The cells of another lattice around these, where cell i of either spans i to i + 1.
    pub(crate) fn transformed(self, to_other: DAffine3) -> Self {
        if self.is_empty() {
            return self;
        }
        let corners =
            box_corners(self.min.as_dvec3(), self.max.as_dvec3() + 1.0).map(|corner| to_other.transform_point3(corner));
        // Within a quarter of the numbers' range, so that sizes don't overflow.
        let cell = |point: DVec3| point.floor().clamp(DVec3::splat(-5e8), DVec3::splat(5e8)).as_ivec3();
        corners.map(|corner| Self::cube(cell(corner), 1)).into_iter().fold(Self::EMPTY, Self::union)
    }

    pub(crate) fn grown(self, margin: i32) -> Self {
        if self.is_empty() { self } else { Self { min: self.min - margin, max: self.max + margin } }
    }

    /// Its outermost layer of cells towards one of [`faces`].
    pub(crate) fn layer_towards(self, side: IVec3) -> Self {
        self.intersection(self.map(|corner| corner + side * (self.size().as_ivec3() - 1)))
    }

    /// The cells that this touches on a lattice `side` times coarser.
    pub(crate) fn coarser(self, side: u32) -> Self {
        self.map(|corner| corner.div_euclid(IVec3::splat(side as i32)))
    }

    /// Where a cell lies in an array over the box, x fastest.
    pub(crate) fn index_of(self, cell: IVec3) -> usize {
        let offset = (cell - self.min).as_usizevec3();
        let size = (self.max - self.min + 1).as_usizevec3();
        (offset.z * size.y + offset.y) * size.x + offset.x
    }

    /// The inverse of [`Self::index_of`].
    pub(crate) fn cell_at(self, index: usize) -> IVec3 {
        let size = self.size().as_usizevec3();
        self.min + glam::usizevec3(index % size.x, index / size.x % size.y, index / size.x / size.y).as_ivec3()
    }

    /// The rows along x of `part`, as places in an array over this box.
    pub(crate) fn rows_of(self, part: Self) -> impl Iterator<Item = Range<usize>> {
        let starts = Self { max: part.max.with_x(part.min.x), ..part };
        let width = part.size().x as usize;
        starts.cells().map(move |start| self.index_of(start)).map(move |start| start..start + width)
    }

    /// Every cell, x fastest.
    pub(crate) fn cells(self) -> impl Iterator<Item = IVec3> {
        let Self { min, max } = self;
        (min.z..=max.z)
            .flat_map(move |z| (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec3::new(x, y, z))))
    }
}
