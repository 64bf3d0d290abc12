//! The three lattices of a block world. y is up.

use glam::{DVec3, IVec2, IVec3, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

/// Blocks along a section's side.
pub(crate) const SECTION_SIDE: i32 = 16;

/// A block, by its lowest corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlockPos(pub IVec3);

/// A section of 16x16x16 blocks: block coordinates divided by 16, rounded down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SectionPos(pub IVec3);

/// A column of sections, by their x and z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ColumnPos(pub IVec2);

impl BlockPos {
    /// The block that a point is in.
    pub fn containing(point: DVec3) -> Self {
        Self(point.floor().as_ivec3())
    }

    /// The section that it is in.
    pub fn section(self) -> SectionPos {
        SectionPos(self.0 >> 4)
    }
}

impl SectionPos {
    /// Every section of a box, with both of these corners in it.
    pub fn between(first: IVec3, last: IVec3) -> impl Iterator<Item = Self> {
        let columns =
            (first.z..=last.z).flat_map(move |z| (first.x..=last.x).map(move |x| ColumnPos(IVec2::new(x, z))));
        columns.flat_map(move |column| (first.y..=last.y).map(move |y| column.section(y)))
    }

    /// The column that it is in.
    pub fn column(self) -> ColumnPos {
        ColumnPos(self.0.xz())
    }

    /// Its lowest block.
    pub fn corner(self) -> BlockPos {
        BlockPos(self.0 * SECTION_SIDE)
    }

    /// Its lowest corner, from the eye.
    #[inline]
    pub(crate) fn corner_from(self, eye: DVec3) -> Vec3 {
        (self.corner().0.as_dvec3() - eye).as_vec3()
    }
}

impl ColumnPos {
    /// The column that a point is in.
    pub fn containing(point: DVec3) -> Self {
        BlockPos::containing(point).section().column()
    }

    /// Its section at a height, counted in sections.
    pub fn section(self, y: i32) -> SectionPos {
        SectionPos(IVec3::new(self.0.x, y, self.0.y))
    }

    /// In columns, as the render distance counts them.
    pub fn distance(self, other: Self) -> u32 {
        self.0.chebyshev_distance(other.0)
    }

    /// Every column within a distance, x fastest.
    pub fn square(self, distance: u32) -> impl Iterator<Item = Self> {
        let span = -(distance as i32)..=distance as i32;
        span.clone().flat_map(move |z| span.clone().map(move |x| Self(self.0 + IVec2::new(x, z))))
    }
}
