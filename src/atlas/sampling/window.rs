//! The parts of a page's levels that one frame depends on, and mips that are made of those parts alone.

use std::ops::Range;

use glam::{IVec2, UVec2};

use super::footprint::Footprint;
use crate::atlas::{Conditions, Map, TexelRect};
use crate::texture::Addressing;
use crate::texture::mips::{self, Area, Blend, Halving, Recipe};
use crate::texture::texels::Texel;

/// How a page's levels come from each other.
#[derive(Clone, Copy)]
pub(crate) struct Chain {
    pub page: UVec2,
    pub recipe: Recipe,
}

impl Chain {
    fn level_size(&self, lod: u32) -> UVec2 {
        mips::level_size(self.page.extend(1), lod).truncate()
    }

    /// A clamping sampler reads the edge in place of whatever is past it.
    fn addressed(&self, lod: u32, axis: usize, texels: Range<i32>) -> Range<i32> {
        let length = self.level_size(lod)[axis] as i32;
        match self.recipe.addressing {
            Addressing::Clamp => texels.start.clamp(0, length - 1)..texels.end.clamp(1, length),
            Addressing::Repeat => texels,
        }
    }

    /// The columns or rows of the level before `lod` that these of it are made of.
    fn finer(&self, lod: u32, axis: usize, texels: Range<i32>) -> Range<i32> {
        self.addressed(lod - 1, axis, self.recipe.sources(texels, self.level_size(lod - 1)[axis]))
    }

    /// The columns or rows of level 0 that these of a level are made of.
    pub(crate) fn in_base(&self, lod: u32, axis: usize, texels: Range<i32>) -> Range<i32> {
        (1..=lod).rfold(self.addressed(lod, axis, texels), |texels, lod| self.finer(lod, axis, texels))
    }

    /// The least window that has the texels that are `wanted` of each level up to `last_lod`.
    pub(crate) fn window(self, last_lod: u32, wanted: impl Fn(u32) -> Area) -> Window {
        let mut areas: Vec<Area> = Vec::new();
        for lod in (0..=last_lod).rev() {
            let wanted = wanted(lod);
            let mut area = Area::spanning([0, 1].map(|axis| self.addressed(lod, axis, wanted.along(axis))));
            if let Some(coarser) = areas.last() {
                area = area.union(Area::spanning([0, 1].map(|axis| self.finer(lod + 1, axis, coarser.along(axis)))));
            }
            areas.push(area);
        }
        areas.reverse();
        Window { chain: self, areas }
    }

    /// The same, but with no texel past the page's edge, so that its window is a rect of the page.
    pub(crate) fn clamping(self) -> Self {
        Self { recipe: Recipe { addressing: Addressing::Clamp, ..self.recipe }, ..self }
    }
}

/// For each LOD from 0, the texels of a page that the samples in a rect depend on up to that LOD.
pub(crate) fn reaches(
    conditions: &Conditions,
    rect: TexelRect,
    page: UVec2,
) -> impl Iterator<Item = TexelRect> + use<> {
    let conditions = conditions.clamping();
    let chain = Chain { page, recipe: conditions.sampling.recipe(Map::Colour) };
    (0..).scan(rect, move |reach, lod| {
        let read = Footprint::under(&conditions, rect, page, lod).read();
        *reach =
            reach.union(Area::spanning([0, 1].map(|axis| chain.in_base(lod, axis, read.along(axis)))).in_level(page));
        Some(*reach)
    })
}

/// An area of each of a page's levels, from level 0. Each has all that the next is made of.
pub(crate) struct Window {
    pub chain: Chain,
    areas: Vec<Area>,
}

/// A part of a window's level 0 that is one rect of the page.
pub(crate) struct WindowPiece {
    pub rect: TexelRect,
    /// The index of its first texel among the window's.
    pub start: usize,
}

impl Window {
    pub(crate) fn base(&self) -> Area {
        self.areas[0]
    }

    /// Its level 0, as far as that is on the page.
    pub(crate) fn base_rect(&self) -> TexelRect {
        self.base().in_level(self.chain.page)
    }

    /// One piece, unless it goes on past the page's edge.
    pub(crate) fn pieces(&self) -> Vec<WindowPiece> {
        let base = self.base();
        let page = self.chain.page.as_ivec2();
        let first = base.min.div_euclid(page);
        let last = (base.max - 1).div_euclid(page);
        let mut pieces = Vec::new();
        for copy in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y) * page)) {
            let rect = Area { min: base.min - copy, max: base.max - copy }.in_level(self.chain.page);
            let corner = (rect.min.as_ivec2() + copy - base.min).as_usizevec2();
            pieces.push(WindowPiece { rect, start: corner.y * base.width() + corner.x });
        }
        pieces
    }

    /// Its level 0, which `fill` writes a run at a time: these columns of this row of the page.
    #[inline(always)]
    pub(crate) fn base_from<T: Copy + Default>(&self, mut fill: impl FnMut(u32, Range<usize>, &mut [T])) -> Vec<T> {
        let width = self.base().width();
        let mut texels = vec![T::default(); self.base().texel_count()];
        for WindowPiece { rect, start } in self.pieces() {
            for (row, y) in rect.rows().enumerate() {
                fill(y, rect.columns(), &mut texels[start + row * width..][..rect.columns().len()]);
            }
        }
        texels
    }

    /// The 8-bit mips of this level 0, as the page's own would be.
    pub(crate) fn mips(&self, base: Vec<Texel>) -> WindowMips<Texel> {
        self.levels(base, Halving::texels)
    }

    /// The mips of any values, with nothing rounded.
    #[inline(always)]
    pub(crate) fn exact_mips<T: Blend>(&self, base: Vec<T>) -> WindowMips<T> {
        self.levels(
            base,
            #[inline(always)]
            |halving, fine, coarse| halving.values(fine, coarse),
        )
    }

    #[inline(always)]
    fn levels<T: Copy + Default>(&self, base: Vec<T>, halve: impl Fn(&Halving, &[T], &mut [T])) -> WindowMips<T> {
        let mut levels = vec![WindowLevel { area: self.base(), texels: base }];
        for (lod, &area) in self.areas[1..].iter().enumerate() {
            let fine = &levels[lod];
            let fine_size = self.chain.level_size(lod as u32);
            let mut texels = vec![T::default(); area.texel_count()];
            halve(
                &Halving { recipe: self.chain.recipe, fine_size, fine: fine.area, coarse: area },
                &fine.texels,
                &mut texels,
            );
            levels.push(WindowLevel { area, texels });
        }
        WindowMips(levels)
    }
}

/// The mips of a [`Window`], addressed as the page's own are.
pub(crate) struct WindowMips<T>(Vec<WindowLevel<T>>);

pub(crate) struct WindowLevel<T> {
    area: Area,
    texels: Vec<T>,
}

impl<T: Copy> WindowMips<T> {
    pub(crate) fn level(&self, lod: u32) -> &WindowLevel<T> {
        &self.0[lod as usize]
    }

    pub(crate) fn at(&self, lod: u32, texel: UVec2) -> T {
        self.level(lod).at(texel.as_ivec2())
    }
}

impl<T: Copy> WindowLevel<T> {
    /// The texels that [`Self::at`] gives in an area, a row at a time, with where each row starts.
    pub(crate) fn rows_in(&self, area: Area) -> impl Iterator<Item = (IVec2, &[T])> {
        let first = area.min.clamp(self.area.min, self.area.max - 1);
        let last = (area.max - 1).clamp(self.area.min, self.area.max - 1);
        (first.y..=last.y).map(move |y| {
            let start = first.with_y(y);
            let within = (start - self.area.min).as_usizevec2();
            (start, &self.texels[within.y * self.area.width() + within.x..][..=(last.x - first.x) as usize])
        })
    }

    /// Past the window's edge, the edge's texel.
    #[inline(always)]
    pub(crate) fn at(&self, texel: IVec2) -> T {
        let within = texel.min(self.area.max - 1).max(self.area.min) - self.area.min;
        self.texels[(within.y * (self.area.max.x - self.area.min.x) + within.x) as usize]
    }
}
