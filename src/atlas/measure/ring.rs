//! What is foreign to one frame at one level: a sample for each texel of its footprint, stored without those that are
//! the frame's own. `shaders/atlas_heat.wgsl` reads the same layout.
//!
//! A texel's sample is at its centre, or on the frame's edge if the centre is outside. Filtering peaks at those.

use glam::{DVec2, UVec2};

use super::foreign::Foreign;
use crate::atlas::TexelRect;
use crate::atlas::sampling::footprint::Footprint;
use crate::atlas::sampling::taps::Stop;

#[derive(Clone, Debug)]
pub(crate) struct Ring {
    pub footprint: Footprint,
    /// The texels that the ring covers.
    pub outer: TexelRect,
    /// The part of `outer` that isn't stored.
    pub hole: TexelRect,
    /// Row by row, each row leaving out the hole.
    pub values: Vec<Foreign>,
}

impl Ring {
    /// With nothing foreign, as in a clean atlas.
    pub(crate) fn clear(footprint: Footprint) -> Self {
        let outer = footprint.texels();
        Self { footprint, outer, hole: outer, values: Vec::new() }
    }

    /// Has the value of each texel that isn't in `hole`.
    #[inline(always)]
    pub(crate) fn from_fn(footprint: Footprint, hole: TexelRect, value: impl Fn(UVec2) -> Foreign) -> Self {
        let outer = footprint.texels();
        let hole = hole.within(outer);
        let mut values = Vec::with_capacity(outer.area() - hole.area());
        for y in outer.rows() {
            let gap = if hole.rows().contains(&y) { hole.min.x..hole.max.x } else { outer.max.x..outer.max.x };
            for columns in [outer.min.x..gap.start, gap.end..outer.max.x] {
                values.extend(columns.map(|x| value(UVec2::new(x, y))));
            }
        }
        Self { footprint, outer, hole, values }
    }

    /// As [`Self::from_fn`], given where each texel's sample is across and down.
    #[inline(always)]
    pub(crate) fn from_stops(footprint: Footprint, hole: TexelRect, value: impl Fn(Stop, Stop) -> Foreign) -> Self {
        let outer = footprint.texels();
        let [columns, rows]: [Vec<Stop>; 2] = [0, 1]
            .map(|axis| (outer.min[axis]..outer.max[axis]).map(|texel| footprint.stop(axis, texel.into())).collect());
        Self::from_fn(footprint, hole, |texel| {
            let within = (texel - outer.min).as_usizevec2();
            value(columns[within.x], rows[within.y])
        })
    }

    /// With the bleed of a ring of the same frame and level that doesn't wrap: in place of its own, or where greater.
    pub(crate) fn merged_with(&self, other: &Self, keeps_own_bleed: bool) -> Self {
        let shift = self.footprint.shift;
        let hole = self.hole.within(TexelRect { min: other.hole.min + shift, max: other.hole.max + shift });
        let mut merged = Self::from_fn(self.footprint, hole, |texel| {
            let own = self.texel(texel);
            let in_other = texel.saturating_sub(UVec2::splat(shift)).clamp(other.outer.min, other.outer.max - 1);
            own.with_bleed(other.texel(in_other).bleed().max(if keeps_own_bleed { own.bleed() } else { 0.0 }))
        });
        merged.shed_if_clear();
        merged
    }

    /// Stores nothing if all is 0.
    pub(crate) fn shed_if_clear(&mut self) {
        if self.values.iter().all(|value| *value == Foreign::ZERO) {
            *self = Self::clear(self.footprint);
        }
    }

    #[inline(always)]
    pub(crate) fn texel(&self, texel: UVec2) -> Foreign {
        self.index_of(texel).map_or(Foreign::ZERO, |index| self.values[index])
    }

    /// Makes a texel's bleed at least this, unless it is in the hole.
    pub(crate) fn raise_bleed(&mut self, texel: UVec2, bleed: f32) {
        if let Some(index) = self.index_of(texel) {
            let value = &mut self.values[index];
            *value = value.with_bleed(value.bleed().max(bleed));
        }
    }

    #[inline(always)]
    fn index_of(&self, texel: UVec2) -> Option<usize> {
        if self.hole.contains(texel) {
            return None;
        }
        let is_past_hole = (self.hole.min.y..self.hole.max.y).contains(&texel.y) && texel.x >= self.hole.max.x;
        let hole_rows = texel.y.clamp(self.hole.min.y, self.hole.max.y) - self.hole.min.y + u32::from(is_past_hole);
        let offset = texel - self.outer.min;
        Some((offset.y * self.outer.size().x + offset.x - hole_rows * self.hole.size().x) as usize)
    }

    /// The value at a position in the frame's rect, in base texels of a page of this size, from the samples round it.
    #[cfg(feature = "gpu")]
    pub(crate) fn sample(&self, position: DVec2, page: UVec2) -> Foreign {
        let sample = self.footprint.sample_at(position, page);
        let low = sample.as_uvec2();
        let high = (low + 1).min(self.outer.max - 1);
        let [from, to] = [low, high].map(|texel| self.footprint.sample_nearest(texel));
        let share = ((sample - from) / (to - from).max(DVec2::splat(f64::EPSILON))).as_vec2();
        let along_row = |y: u32| self.texel(low.with_y(y)).lerp(self.texel(high.with_y(y)), share.x);
        along_row(low.y).lerp(along_row(high.y), share.y)
    }

    /// The greatest reach and bleed of any sample in the rect.
    pub(crate) fn worst(&self) -> Foreign {
        self.values.iter().copied().fold(Foreign::ZERO, Foreign::max)
    }

    /// The position, in base texels, of the sample that bleeds most, or else of the one that reaches most.
    pub(crate) fn worst_position(&self, page: UVec2) -> DVec2 {
        let worse = |worst: Foreign, next: &Foreign| if next.is_worse_than(worst) { *next } else { worst };
        let worst = self.values.iter().fold(Foreign::ZERO, worse);
        let mut texels = self.hole.ring_in(self.outer);
        let texel = if worst == Foreign::ZERO { None } else { texels.find(|texel| self.texel(*texel) == worst) };
        self.footprint.position_of(self.footprint.sample_nearest(texel.unwrap_or(self.outer.min)), page)
    }
}
