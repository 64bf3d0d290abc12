//! Rectangles of blocks within a section, seen along an axis.

use bytemuck::{Pod, Zeroable};
use glam::IVec3;

use super::slices::SLICE_AXES;

/// Four bits each, from the lowest: the first u, the last u, the first v and the last v.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Patch(pub u16);

impl Patch {
    /// A section's whole side.
    pub(crate) const WHOLE: Self = Self::new([0, 15], [0, 15]);

    /// Takes the first and the last block along each.
    #[inline(always)]
    pub(crate) const fn new([first_u, last_u]: [u32; 2], [first_v, last_v]: [u32; 2]) -> Self {
        Self((first_u | last_u << 4 | first_v << 8 | last_v << 12) as u16)
    }

    /// A box, by its corners, seen along an axis.
    #[inline(always)]
    pub(crate) fn of_box([min, max]: [IVec3; 2], axis: usize) -> Self {
        let [u, v] = SLICE_AXES[axis];
        Self::new([min[u] as u32, max[u] as u32 - 1], [min[v] as u32, max[v] as u32 - 1])
    }
}
