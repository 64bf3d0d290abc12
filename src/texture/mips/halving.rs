//! Making part of a level from part of the one before, whatever its texels hold.

use std::ops::Range;

use glam::{IVec2, UVec2, Vec4};

use super::{Kernel, Recipe};
use crate::texture::TexelRect;

/// A value that can be filtered. Its default is nothing.
pub(crate) trait Blend: Copy + Default {
    /// This, and `weight` times the other.
    fn plus(self, other: Self, weight: f32) -> Self;
}

impl Blend for f32 {
    #[inline(always)]
    fn plus(self, other: Self, weight: f32) -> Self {
        self + other * weight
    }
}

impl Blend for Vec4 {
    #[inline(always)]
    fn plus(self, other: Self, weight: f32) -> Self {
        self + other * weight
    }
}

/// A rect of a level's texels that may go on past its edges, into the copies that a repeating sampler sees there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Area {
    pub min: IVec2,
    /// One past its last texel.
    pub max: IVec2,
}

impl From<TexelRect> for Area {
    fn from(rect: TexelRect) -> Self {
        Self { min: rect.min.as_ivec2(), max: rect.max.as_ivec2() }
    }
}

impl Area {
    /// From its columns and its rows.
    pub(crate) fn spanning([columns, rows]: [Range<i32>; 2]) -> Self {
        Self { min: IVec2::new(columns.start, rows.start), max: IVec2::new(columns.end, rows.end) }
    }

    /// Its columns, or its rows.
    pub(crate) fn along(self, axis: usize) -> Range<i32> {
        self.min[axis]..self.max[axis]
    }

    pub(crate) fn width(self) -> usize {
        self.along(0).len()
    }

    pub(crate) fn texel_count(self) -> usize {
        self.width() * self.along(1).len()
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The part of it that is in a level of this size.
    pub(crate) fn in_level(self, size: UVec2) -> TexelRect {
        let inside = |corner: IVec2| corner.max(IVec2::ZERO).as_uvec2().min(size);
        TexelRect { min: inside(self.min), max: inside(self.max) }
    }
}

/// The finer texels that make one coarser texel, along one axis.
pub(super) struct Taps {
    first: i32,
    count: i32,
    /// How far the kernel is moved on towards the next texel, where the level is stretched.
    slide: f32,
}

impl Taps {
    #[inline]
    pub(super) fn new(recipe: Recipe, coarse: i32, fine_length: u32) -> Self {
        let coarse_length = (fine_length as i32 / 2).max(1);
        // Dividing is slow, and few texels lie past the level's edges.
        let copy = if (0..coarse_length).contains(&coarse) { 0 } else { coarse.div_euclid(coarse_length) };
        let in_level = coarse - copy * coarse_length;
        let pair = copy * fine_length as i32 + 2 * in_level;
        let overhang = recipe.kernel.overhang() as i32;
        let unmoved = Self { first: pair - overhang, count: 2 + 2 * overhang, slide: 0.0 };
        if !recipe.stretches(fine_length) {
            return unmoved;
        }
        let slide = (in_level as f32 + 0.5) / coarse_length as f32;
        match recipe.kernel {
            // A blit takes one bilinear sample, which is the mean of a pair only where it falls midway.
            Kernel::Box if slide < 0.5 => Self { slide, ..unmoved },
            Kernel::Box => Self { first: pair + 1, slide: slide - 1.0, ..unmoved },
            _ => Self { count: unmoved.count + 1, slide, ..unmoved },
        }
    }

    pub(super) fn texels(&self) -> Range<i32> {
        self.first..self.first + self.count
    }

    /// Of the tap with this index, given the kernel's weights.
    fn weight(&self, kernel: &[f32], tap: usize) -> f32 {
        if self.count == 2 {
            return 0.5 + if tap == 0 { -self.slide } else { self.slide };
        }
        let at = |tap: usize| kernel.get(tap).copied().unwrap_or(0.0);
        at(tap) * (1.0 - self.slide) + at(tap.wrapping_sub(1)) * self.slide
    }
}

/// The making of the texels of `coarse` from those of `fine`. Each is held row by row.
pub(crate) struct Halving {
    pub recipe: Recipe,
    /// Of the whole finer level.
    pub fine_size: UVec2,
    pub fine: Area,
    pub coarse: Area,
}

impl Halving {
    /// From a whole level of this size.
    pub(super) fn of_level(recipe: Recipe, fine_size: UVec2, coarse: Area) -> Self {
        Self { recipe, fine_size, fine: TexelRect::sized(UVec2::ZERO, fine_size).into(), coarse }
    }

    /// Whether each coarse texel is the mean of the 2x2 at twice its coordinates.
    pub(super) fn is_in_pairs(&self) -> bool {
        let is_paired = |axis: usize| {
            let length = self.fine_size[axis];
            let coarse = self.coarse.along(axis);
            let pairs = 2 * coarse.start..2 * coarse.end;
            let is_held = self.fine.min[axis] <= pairs.start && pairs.end <= self.fine.max[axis];
            is_held && !self.recipe.stretches(length) && self.recipe.sources(coarse, length) == pairs
        };
        self.recipe.kernel == Kernel::Box && is_paired(0) && is_paired(1)
    }

    /// Where it [is in pairs](Self::is_in_pairs), the texels of the two finer rows that make this one of `coarse`.
    #[inline(always)]
    pub(super) fn rows_under<'a, T>(&self, fine: &'a [T], y: usize) -> [&'a [T]; 2] {
        let corner = (2 * self.coarse.min - self.fine.min).as_usizevec2();
        let start = (corner.y + 2 * y) * self.fine.width() + corner.x;
        let length = 2 * self.coarse.width();
        [&fine[start..][..length], &fine[start + self.fine.width()..][..length]]
    }

    /// For a halving that [is in pairs](Self::is_in_pairs).
    #[inline(always)]
    pub(super) fn in_pairs<T: Copy>(&self, fine: &[T], coarse: &mut [T], mean: impl Fn([T; 4]) -> T) {
        for (y, row) in coarse.chunks_exact_mut(self.coarse.width()).enumerate() {
            let [above, below] = self.rows_under(fine, y).map(|row| row.as_chunks().0);
            for (texel, ([a, b], [c, d])) in row.iter_mut().zip(above.iter().zip(below)) {
                *texel = mean([*a, *b, *c, *d]);
            }
        }
    }

    /// Makes values that are held as they are filtered.
    #[inline(always)]
    pub(crate) fn values<T: Blend>(&self, fine: &[T], coarse: &mut [T]) {
        if self.is_in_pairs() {
            let mean = |[a, b, c, d]: [T; 4]| T::default().plus(a.plus(b, 1.0).plus(c.plus(d, 1.0), 1.0), 0.25);
            self.in_pairs(fine, coarse, mean);
        } else {
            self.filter(fine, coarse, |value| value, |value| value);
        }
    }

    /// Filters what `load` makes of each texel, down the columns and then along the rows.
    pub(super) fn filter<T: Copy, V: Blend>(
        &self,
        fine: &[T],
        coarse: &mut [T],
        load: impl Fn(T) -> V,
        store: impl Fn(V) -> T,
    ) {
        let across = self.weighted_sources(0);
        let down = self.weighted_sources(1);
        let width = self.coarse.width();
        let fine_width = self.fine.width();
        let mut columns = vec![V::default(); fine_width];
        for (row, rows) in
            coarse.chunks_exact_mut(width).zip(down.chunks_exact(down.len() / self.coarse.along(1).len()))
        {
            columns.fill(V::default());
            for (y, weight) in rows {
                for (sum, texel) in columns.iter_mut().zip(&fine[y * fine_width..]) {
                    *sum = sum.plus(load(*texel), *weight);
                }
            }
            for (texel, sources) in row.iter_mut().zip(across.chunks_exact(across.len() / width)) {
                *texel = store(sources.iter().fold(V::default(), |sum, (x, weight)| sum.plus(columns[*x], *weight)));
            }
        }
    }

    /// For each coarse column or row in turn, where its sources are among the fine ones, and their weights.
    fn weighted_sources(&self, axis: usize) -> Vec<(usize, f32)> {
        let kernel = self.recipe.kernel.weights();
        let length = self.fine_size[axis];
        let held = self.fine.along(axis);
        let place = |texel: i32| {
            let texel =
                if held.contains(&texel) { texel } else { self.recipe.addressing.resolve(texel.into(), length) as i32 };
            (texel.clamp(held.start, held.end - 1) - held.start) as usize
        };
        let mut sources = Vec::new();
        for coarse in self.coarse.along(axis) {
            let taps = Taps::new(self.recipe, coarse, length);
            sources.extend(taps.texels().enumerate().map(|(tap, texel)| (place(texel), taps.weight(&kernel, tap))));
        }
        sources
    }
}
