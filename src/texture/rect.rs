//! Rectangles of texels.

use std::ops::Range;

use glam::UVec2;
use rustc_hash::FxHashMap;

/// The texels from `min` up to but not including `max`, counted from the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TexelRect {
    /// Its top left texel.
    pub min: UVec2,
    /// One past its bottom right texel.
    pub max: UVec2,
}

impl TexelRect {
    /// The rect of this size whose top left texel is `min`.
    pub fn sized(min: UVec2, size: UVec2) -> Self {
        Self { min, max: min.saturating_add(size) }
    }

    /// Its width and height.
    pub fn size(self) -> UVec2 {
        self.max.saturating_sub(self.min)
    }

    /// The number of its texels.
    pub fn area(self) -> usize {
        self.size().as_usizevec2().element_product()
    }

    /// Whether it has no texels.
    pub fn is_empty(self) -> bool {
        self.area() == 0
    }

    /// Whether the texel is one of its own.
    pub fn contains(self, texel: UVec2) -> bool {
        texel.cmpge(self.min).all() && texel.cmplt(self.max).all()
    }

    /// The least rect that holds both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The part of this rect in `other`. If there is none, an empty rect that still lies in `other`.
    pub fn within(self, other: Self) -> Self {
        let min = self.min.clamp(other.min, other.max);
        Self { min, max: self.max.clamp(min, other.max) }
    }

    /// Whether they have a texel in common.
    pub fn overlaps(self, other: Self) -> bool {
        self.min.max(other.min).cmplt(self.max.min(other.max)).all()
    }

    /// Larger on every side, as far as the top left of the page.
    pub fn grown(self, texels: u32) -> Self {
        Self { min: self.min.saturating_sub(UVec2::splat(texels)), max: self.max + texels }
    }

    /// Smaller on every side, until nothing is left.
    pub fn shrunk(self, texels: u32) -> Self {
        let min = self.min + texels;
        Self { min, max: self.max.saturating_sub(UVec2::splat(texels)).max(min) }
    }

    /// The squares of this side that the rect touches, counted in squares.
    pub fn in_steps(self, step: UVec2) -> Self {
        Self { min: self.min / step, max: (self.max + step - 1) / step }
    }

    /// With both corners multiplied, as from a coarser level to a finer.
    pub fn scaled(self, factor: UVec2) -> Self {
        Self { min: self.min * factor, max: self.max * factor }
    }

    /// The free texels between two rects, along the axis on which there are more.
    pub fn gap(self, other: Self) -> u32 {
        other.min.saturating_sub(self.max).max(self.min.saturating_sub(other.max)).max_element()
    }

    /// The y of each of its rows.
    pub fn rows(self) -> Range<u32> {
        self.min.y..self.max.y
    }

    /// The x of each of its columns, to slice a row with.
    pub fn columns(self) -> Range<usize> {
        self.min.x as usize..self.max.x as usize
    }

    /// Every texel, row by row.
    pub fn texels(self) -> impl Iterator<Item = UVec2> {
        (self.min.y..self.max.y).flat_map(move |y| (self.min.x..self.max.x).map(move |x| UVec2::new(x, y)))
    }

    /// The place of one of its texels among [`Self::texels`].
    pub(crate) fn index_of(self, texel: UVec2) -> usize {
        let within = (texel - self.min).as_usizevec2();
        within.y * self.columns().len() + within.x
    }

    /// The texels of `outer` that aren't in this rect.
    pub fn ring_in(self, outer: Self) -> impl Iterator<Item = UVec2> {
        let hole = self.within(outer);
        let above = Self { min: outer.min, max: outer.max.with_y(hole.min.y) };
        let below = Self { min: outer.min.with_y(hole.max.y), max: outer.max };
        let left = Self { min: hole.min.with_x(outer.min.x), max: hole.max.with_x(hole.min.x) };
        let right = Self { min: hole.min.with_x(hole.max.x), max: hole.max.with_x(outer.max.x) };
        [above, below, left, right].into_iter().flat_map(Self::texels)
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

/// Rects filed under the squares that they touch, to find neighbours without trying all pairs.
pub(crate) struct RectIndex<'a> {
    rects: &'a [TexelRect],
    squares: FxHashMap<UVec2, Vec<u32>>,
}

impl<'a> RectIndex<'a> {
    const SQUARE: UVec2 = UVec2::splat(64);

    pub(crate) fn new(rects: &'a [TexelRect]) -> Self {
        let mut squares: FxHashMap<UVec2, Vec<u32>> = FxHashMap::default();
        for (rect, index) in rects.iter().zip(0..) {
            for square in rect.in_steps(Self::SQUARE).texels() {
                squares.entry(square).or_default().push(index);
            }
        }
        Self { rects, squares }
    }

    /// The indices of the rects that overlap `area`, some more than once.
    pub(crate) fn overlapping(&self, area: TexelRect) -> impl Iterator<Item = usize> {
        let filed = area.in_steps(Self::SQUARE).texels().filter_map(|square| self.squares.get(&square)).flatten();
        filed.map(|index| *index as usize).filter(move |index| self.rects[*index].overlaps(area))
    }

    /// Whether any rect but `own` overlaps `area`.
    pub(crate) fn has_other(&self, own: TexelRect, area: TexelRect) -> bool {
        self.overlapping(area).any(|index| self.rects[index] != own)
    }
}
