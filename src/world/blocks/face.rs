//! The six sides of a block or a section.

use glam::IVec3;

/// One of a block's six sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Face {
    pub axis: usize,
    pub is_positive: bool,
}

impl Face {
    pub(crate) const TOP: Self = Self { axis: 1, is_positive: true };

    /// In the order of [`Self::index`].
    #[inline]
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..6).map(Self::from_index)
    }

    pub(crate) fn from_index(index: usize) -> Self {
        Self { axis: index / 2, is_positive: index % 2 == 1 }
    }

    pub(crate) fn index(self) -> usize {
        self.axis * 2 + usize::from(self.is_positive)
    }

    pub(crate) fn normal(self) -> IVec3 {
        IVec3::AXES[self.axis] * if self.is_positive { 1 } else { -1 }
    }

    /// Such as `+x`.
    pub(crate) fn name(self) -> &'static str {
        ["-x", "+x", "-y", "+y", "-z", "+z"][self.index()]
    }

    /// The axes along the face, right-handed with its own.
    pub(crate) fn tangent_axes(self) -> [usize; 2] {
        [(self.axis + 1) % 3, (self.axis + 2) % 3]
    }
}
