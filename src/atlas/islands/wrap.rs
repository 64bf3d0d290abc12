//! A texture as a sampler sees it: without end in every direction.

use std::ops::Range;

use glam::{DVec2, I64Vec2, UVec2, Vec2};

use crate::texture::Addressing;

/// What a sampler reads past a texture's edge, along one axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Wrap {
    Clamp,
    #[default]
    Repeat,
    Mirror,
}

impl From<Addressing> for Wrap {
    fn from(addressing: Addressing) -> Self {
        if addressing == Addressing::Repeat { Self::Repeat } else { Self::Clamp }
    }
}

impl Wrap {
    /// The texel that is read in place of one that may be outside a row or column this long.
    #[inline(always)]
    pub(crate) fn texel(self, index: i64, length: u32) -> u32 {
        if (0..i64::from(length)).contains(&index) {
            return index as u32;
        }
        match self {
            Self::Clamp => Addressing::Clamp.resolve(index, length),
            Self::Repeat => Addressing::Repeat.resolve(index, length),
            Self::Mirror => {
                let there_and_back = Addressing::Repeat.resolve(index, 2 * length);
                there_and_back.min(2 * length - 1 - there_and_back)
            }
        }
    }

    /// As [`Self::texel`], for a position.
    #[inline(always)]
    pub(crate) fn position(self, position: f64, length: u32) -> f64 {
        let length = f64::from(length);
        match self {
            _ if (0.0..=length).contains(&position) => position,
            Self::Clamp => position.clamp(0.0, length),
            Self::Repeat => position - (position / length).floor() * length,
            Self::Mirror => length - (position.rem_euclid(2.0 * length) - length).abs(),
        }
    }

    /// The texels that are read in place of a span, which isn't empty. The second piece usually is.
    #[inline(always)]
    pub(crate) fn pieces(self, span: Range<i64>, length: u32) -> [Range<u32>; 2] {
        let side = i64::from(length);
        if span.start >= 0 && span.end <= side {
            return [span.start as u32..span.end as u32, 0..0];
        }
        let first = self.texel(span.start, length);
        let last = self.texel(span.end - 1, length);
        let last_tile = (span.end - 1).div_euclid(side);
        let edges_crossed = last_tile - span.start.div_euclid(side);
        let piece = match (self, edges_crossed) {
            (Self::Clamp, _) | (_, 0) => first.min(last)..first.max(last) + 1,
            (Self::Repeat, 1) if last < first => return [first..length, 0..last + 1],
            (Self::Mirror, 1) if last_tile % 2 == 0 => 0..first.max(last) + 1,
            (Self::Mirror, 1) => first.min(last)..length,
            _ => 0..length,
        };
        [piece, 0..0]
    }
}

/// The size of a page or of one of its levels, and how it wraps along x and y.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WrappedGrid {
    pub size: UVec2,
    pub wrap: [Wrap; 2],
}

impl WrappedGrid {
    pub(crate) fn clamped(size: UVec2) -> Self {
        Self { size, wrap: [Wrap::Clamp; 2] }
    }

    #[inline(always)]
    pub(crate) fn texel(self, index: I64Vec2) -> UVec2 {
        UVec2::new(self.wrap[0].texel(index.x, self.size.x), self.wrap[1].texel(index.y, self.size.y))
    }

    /// The place in the grid that a position stands for.
    #[inline(always)]
    pub(crate) fn position(self, position: DVec2) -> DVec2 {
        DVec2::new(self.wrap[0].position(position.x, self.size.x), self.wrap[1].position(position.y, self.size.y))
    }

    #[inline(always)]
    pub(crate) fn level(self, lod: u32) -> Self {
        Self { size: (self.size >> lod).max(UVec2::ONE), ..self }
    }

    /// What a sample at a position in this grid reads of one of its levels.
    #[inline(always)]
    pub(crate) fn taps(self, position: DVec2, level: Self, is_nearest: bool) -> Taps {
        let in_level = self.position(position) * level.size.as_dvec2() / self.size.as_dvec2();
        // One texel further in, nothing is negative, and so a cast rounds down.
        let shifted = in_level + 0.5;
        let whole = shifted.as_i64vec2();
        let fraction = (shifted - whole.as_dvec2()).as_vec2();
        let nearest = Vec2::select(fraction.cmpge(Vec2::splat(0.5)), Vec2::ONE, Vec2::ZERO);
        Taps { first: whole - 1, fraction: if is_nearest { nearest } else { fraction } }
    }

    /// The spans of this grid, along x and y, that lie under a square of a level's texels.
    #[inline(always)]
    pub(crate) fn under(self, level: Self, first: I64Vec2, side: i64) -> [Range<i64>; 2] {
        let scale = self.size.as_dvec2() / level.size.as_dvec2();
        let start = (first.as_dvec2() * scale).as_i64vec2();
        let end = ((first + side).as_dvec2() * scale).as_i64vec2();
        [start.x..end.x, start.y..end.y]
    }
}

/// The square of four texels that a sample reads.
#[derive(Clone, Copy)]
pub(crate) struct Taps {
    /// The top left one, which may lie outside the level.
    pub first: I64Vec2,
    fraction: Vec2,
}

impl Taps {
    /// Row by row.
    #[inline(always)]
    pub(crate) fn texels(self) -> [I64Vec2; 4] {
        [self.first, self.first + I64Vec2::X, self.first + I64Vec2::Y, self.first + 1]
    }

    #[inline(always)]
    pub(crate) fn weights(self) -> [f32; 4] {
        let Vec2 { x, y } = self.fraction;
        [(1.0 - x) * (1.0 - y), x * (1.0 - y), (1.0 - x) * y, x * y]
    }
}
