//! The three lattices of a block world. y is up.

use glam::{DVec3, IVec2, IVec3, Vec3Swizzles};
use serde::Serialize;

/// Blocks along a section's side.
pub const SECTION_SIDE: i32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlockPos(pub IVec3);

/// Block coordinates divided by 16.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct SectionPos(pub IVec3);

/// A section's x and z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ColumnPos(pub IVec2);

impl BlockPos {
    pub fn containing(point: DVec3) -> Self {
        Self(point.floor().as_ivec3())
    }

    pub fn section(self) -> SectionPos {
        SectionPos(self.0 >> 4)
    }

    /// Each coordinate from 0 to 15.
    pub fn in_section(self) -> IVec3 {
        self.0 & 15
    }
}

impl SectionPos {
    pub fn column(self) -> ColumnPos {
        ColumnPos(self.0.xz())
    }

    /// Its lowest block.
    pub fn corner(self) -> BlockPos {
        BlockPos(self.0 * SECTION_SIDE)
    }
}

impl ColumnPos {
    pub fn containing(point: DVec3) -> Self {
        BlockPos::containing(point).section().column()
    }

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
