//! How pages cover a volume at each mip.

use glam::{DVec3, I64Vec3, IVec3, UVec3};
use serde::Serialize;

use crate::support::Result;
use crate::support::error::invalid;
use crate::volume::grid::bounds::Bounds;
use crate::volume::limits;

/// A cell of the page table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct SvtPage {
    /// The level of the table.
    pub mip: u32,
    /// Counted in pages of that level from the origin.
    pub index: IVec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SvtLayout {
    /// Voxels along a tile's side, without its border.
    pub tile: u32,
    /// The index of the first voxel of page (0, 0, 0). A multiple of `tile`.
    pub origin: IVec3,
    /// At mip 0. Powers of two, in a table of our own.
    pub pages: UVec3,
    /// In a table of our own, they go on until one page is left.
    pub mips: u32,
}

impl SvtLayout {
    /// The smallest table that covers `data` and one voxel of its own coarsest mip on each side,
    /// so that every mip fades to background inside it.
    pub(crate) fn covering(data: Bounds, tile: u32) -> Result<Self> {
        if data.is_empty() {
            return Ok(Self { tile, origin: IVec3::ZERO, pages: UVec3::ONE, mips: 1 });
        }
        let side = I64Vec3::splat(tile.into());
        let mut coarsest_voxel = 1;
        loop {
            let origin = (data.min.as_i64vec3() - coarsest_voxel).div_euclid(side) * side;
            let needed = (data.max.as_i64vec3() + coarsest_voxel - origin) / side + 1;
            let pages = needed.as_u64vec3().map(u64::next_power_of_two);
            limits::PAGE_TABLE_ENTRIES.check(pages.x.saturating_mul(pages.y).saturating_mul(pages.z))?;
            limits::TEXTURE_SIDE_3D.check(pages.max_element())?;
            if pages.max_element() <= coarsest_voxel as u64 {
                if origin.abs().max_element() > i64::from(i32::MAX / 2) {
                    return Err(invalid!("the volume lies more than 2^30 voxels from the index origin"));
                }
                return Ok(Self {
                    tile,
                    origin: origin.as_ivec3(),
                    pages: pages.as_uvec3(),
                    mips: pages.max_element().ilog2() + 1,
                });
            }
            coarsest_voxel *= 2;
        }
    }

    pub(crate) fn pages_at(&self, mip: u32) -> Bounds {
        Bounds::sized(IVec3::ZERO, (self.pages >> mip).max(UVec3::ONE))
    }

    /// The page that holds a position in index space.
    pub(crate) fn page_at(&self, position: DVec3, mip: u32) -> SvtPage {
        SvtPage { mip, index: ((position - self.origin.as_dvec3()) / f64::from(self.tile << mip)).floor().as_ivec3() }
    }

    /// A position at a mip, in its voxels from the origin, as one in index space.
    pub(crate) fn to_index_space(self, position: DVec3, mip: u32) -> DVec3 {
        position * f64::from(1 << mip) + self.origin.as_dvec3()
    }

    /// A page's voxels at its own mip, counted from the origin.
    pub(crate) fn voxels_of(&self, page: SvtPage) -> Bounds {
        Bounds::cube(page.index * self.tile as i32, self.tile)
    }
}
