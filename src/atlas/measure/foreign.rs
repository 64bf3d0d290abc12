//! Reach and bleed, which are kept together for each sample.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

/// What a sample takes from outside its frame. Each operation treats both quantities alike.
///
/// It is laid out as the `vec2f` that `shaders/atlas_heat.wgsl` reads: reach, and then bleed.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Foreign(Vec2);

impl Foreign {
    pub(crate) const ZERO: Self = Self(Vec2::ZERO);

    #[inline(always)]
    pub(crate) fn new(reach: f32, bleed: f32) -> Self {
        Self(Vec2::new(reach, bleed))
    }

    /// The share that comes from other frames' rects, from 0 to 1.
    #[inline(always)]
    pub(crate) fn reach(self) -> f32 {
        self.0.x
    }

    /// The foreign colour that shows, from 0 to 1.
    #[inline(always)]
    pub(crate) fn bleed(self) -> f32 {
        self.0.y
    }

    #[inline(always)]
    pub(crate) fn with_bleed(self, bleed: f32) -> Self {
        Self::new(self.reach(), bleed)
    }

    /// By bleed, and of two that bleed alike by reach.
    #[inline(always)]
    pub(crate) fn is_worse_than(self, other: Self) -> bool {
        (self.bleed(), self.reach()) > (other.bleed(), other.reach())
    }

    #[inline(always)]
    pub(crate) fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    #[cfg(feature = "gpu")]
    pub(crate) fn lerp(self, other: Self, share: f32) -> Self {
        Self(self.0.lerp(other.0, share))
    }
}
