//! Rectangles of texels.

use glam::UVec2;

/// The texels from `min` up to but not including `max`, counted from the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TexelRect {
    pub min: UVec2,
    pub max: UVec2,
}

impl TexelRect {
    pub fn sized(min: UVec2, size: UVec2) -> Self {
        Self { min, max: min.saturating_add(size) }
    }

    pub fn size(self) -> UVec2 {
        self.max.saturating_sub(self.min)
    }

    pub fn area(self) -> usize {
        self.size().as_usizevec2().element_product()
    }

    pub fn is_empty(self) -> bool {
        self.area() == 0
    }

    pub fn contains(self, texel: UVec2) -> bool {
        texel.cmpge(self.min).all() && texel.cmplt(self.max).all()
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The part of this rect in `other`. If there is none, an empty rect that still lies in `other`.
    pub fn within(self, other: Self) -> Self {
        let min = self.min.clamp(other.min, other.max);
        Self { min, max: self.max.clamp(min, other.max) }
    }

    /// Every texel, row by row.
    pub fn texels(self) -> impl Iterator<Item = UVec2> {
        (self.min.y..self.max.y).flat_map(move |y| (self.min.x..self.max.x).map(move |x| UVec2::new(x, y)))
    }

    /// x, y, width, height.
    pub fn to_array(self) -> [u32; 4] {
        [self.min.x, self.min.y, self.size().x, self.size().y]
    }
}

impl std::fmt::Display for TexelRect {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [x, y, width, height] = self.to_array();
        write!(out, "{width}x{height} at {x}, {y}")
    }
}
