//! The shapes that a frame can be drawn in, other than one quad.

use glam::DVec2;

/// A mesh that hugs a frame's art. The rects of such frames may overlap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Polygon {
    /// In texels from the top left of the frame's stored rect, so they hold wherever the rect is moved.
    pub corners: Vec<DVec2>,
    /// Indices into `corners`. Empty if the metadata has none that can be used.
    pub triangles: Vec<[usize; 3]>,
}

impl Polygon {
    /// The three corners of each triangle.
    pub fn triangle_corners(&self) -> impl Iterator<Item = [DVec2; 3]> {
        self.triangles.iter().map(|indices| indices.map(|index| self.corners[index]))
    }
}

/// The borders of a frame that keep their size when it is stretched, in texels from the edges of its upright rect.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct NinePatch {
    /// The width of the left border.
    pub left: f64,
    /// The width of the right border.
    pub right: f64,
    /// The height of the top border.
    pub top: f64,
    /// The height of the bottom border.
    pub bottom: f64,
}
