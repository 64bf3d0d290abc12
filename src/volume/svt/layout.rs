//! How pages cover a volume at each mip, and how a tile sits in its slot.

use glam::{DVec3, I64Vec3, IVec3, U64Vec3, UVec3};
use serde::{Deserialize, Serialize};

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
    /// In a table of our own, they go on until one page is left, unless the volume is long and thin, or huge.
    pub mips: u32,
}

impl SvtLayout {
    /// The smallest table that covers `data` and one voxel of its own coarsest mip on each side,
    /// so that every mip fades to background inside it.
    ///
    /// Around a long, thin volume that margin would be nearly all of the table, so there the mips end early. They do
    /// so too where the next one's margin would take the table past a limit.
    pub(crate) fn covering(data: Bounds, tile: u32) -> Result<Self> {
        const FEW_ENTRIES: u64 = 1 << 15;
        const MOST_GROWTH: u64 = 8;
        if data.is_empty() {
            return Ok(Self { tile, origin: IVec3::ZERO, pages: UVec3::ONE, mips: 1 });
        }
        let side = I64Vec3::splat(tile.into());
        let with_margin = |margin: i64| {
            let origin = (data.min.as_i64vec3() - margin).div_euclid(side) * side;
            let needed = (data.max.as_i64vec3() + margin - origin) / side + 1;
            (origin, needed.as_u64vec3().map(u64::next_power_of_two))
        };
        let entries = |pages: U64Vec3| pages.x.saturating_mul(pages.y).saturating_mul(pages.z);
        let most_entries =
            entries(with_margin(1).1).saturating_mul(MOST_GROWTH).clamp(FEW_ENTRIES, limits::PAGE_TABLE_ENTRIES.most);
        let is_too_large =
            |pages: U64Vec3| entries(pages) > most_entries || pages.max_element() > limits::TEXTURE_SIDE_3D.most;

        let mut coarsest_voxel = 1;
        loop {
            let (origin, pages) = with_margin(coarsest_voxel);
            limits::PAGE_TABLE_ENTRIES.check(entries(pages))?;
            limits::TEXTURE_SIDE_3D.check(pages.max_element())?;
            let ends_in_one_page = pages.max_element() <= coarsest_voxel as u64;
            if ends_in_one_page || is_too_large(with_margin(2 * coarsest_voxel).1) {
                if origin.abs().max_element() as u64 >= limits::DISTANCE_FROM_ORIGIN.most {
                    return Err(invalid!("the volume lies more than 2^30 voxels from the index origin"));
                }
                let mips = pages.max_element().min(coarsest_voxel as u64).ilog2() + 1;
                return Ok(Self { tile, origin: origin.as_ivec3(), pages: pages.as_uvec3(), mips });
            }
            coarsest_voxel *= 2;
        }
    }

    pub(crate) fn pages_at(&self, mip: u32) -> Bounds {
        Bounds::sized(IVec3::ZERO, (self.pages >> mip).max(UVec3::ONE))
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

/// The texels that a slot has before and after its tile, along each axis. In JSON it is one number, or the two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "BorderWidths", into = "BorderWidths")]
pub(crate) struct SlotBorder {
    pub before: u32,
    pub after: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "border is a number of voxels, or [before, after]")]
enum BorderWidths {
    Even(u32),
    Uneven([u32; 2]),
}

impl From<BorderWidths> for SlotBorder {
    fn from(widths: BorderWidths) -> Self {
        match widths {
            BorderWidths::Even(width) => Self::even(width),
            BorderWidths::Uneven([before, after]) => Self { before, after },
        }
    }
}

impl From<SlotBorder> for BorderWidths {
    fn from(SlotBorder { before, after }: SlotBorder) -> Self {
        if before == after { Self::Even(before) } else { Self::Uneven([before, after]) }
    }
}

impl SlotBorder {
    pub(crate) const NONE: Self = Self::even(0);

    pub(crate) const fn even(width: u32) -> Self {
        Self { before: width, after: width }
    }

    /// How many layers of voxels two neighbouring slots both hold.
    pub(crate) fn overlap(self) -> u32 {
        self.before + self.after
    }

    /// How far pages are moved along each axis, in voxels. With a border on one side only, a page runs from one
    /// voxel's centre to another's, or its samples would read past the slot.
    pub(crate) fn page_shift(self) -> f64 {
        (f64::from(self.after.min(1)) - f64::from(self.before.min(1))) / 2.0
    }

    /// Where a page starts in its slot, in texels.
    pub(crate) fn page_start(self) -> f64 {
        f64::from(self.before) + self.page_shift()
    }

    /// How far a coordinate can be off, in texels, before it reads the slot before, and the slot after.
    pub(crate) fn slack(self) -> [f64; 2] {
        [self.page_start() - 0.5, f64::from(self.overlap()) - self.page_start() - 0.5]
    }
}

impl std::fmt::Display for SlotBorder {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.before, self.after) {
            (0, 0) => write!(out, "no border"),
            (0, 1) => write!(out, "a shared border"),
            (before, after) if before == after => write!(out, "a border of {before}"),
            (before, after) => write!(out, "a border of {before} before and {after} after"),
        }
    }
}

/// What blends a sample's eight voxels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TileFilter {
    /// The GPU's sampler, at one place in the atlas.
    #[default]
    Hardware,
    /// The shader, which looks each voxel up in the page table, and so needs no border.
    Manual,
}

impl TileFilter {
    pub(crate) fn is_hardware(&self) -> bool {
        *self == Self::Hardware
    }
}
