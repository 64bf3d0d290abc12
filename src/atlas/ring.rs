//! What is foreign to one frame at one level: an image over its footprint, stored without the
//! frame's own texels, which are 0. `shaders/atlas_heat.wgsl` reads the same layout.

use glam::{DVec2, UVec2, Vec2};

use super::TexelRect;
use super::footprint::Footprint;

/// Reach in x and bleed in y, each from 0 to 1.
pub type Foreign = Vec2;

#[derive(Clone, Debug)]
pub struct Ring {
    pub footprint: Footprint,
    /// The texels that the ring covers.
    pub outer: TexelRect,
    /// The part of `outer` that isn't stored.
    pub hole: TexelRect,
    /// Row by row, each row leaving out the hole.
    pub values: Vec<Foreign>,
}

impl Ring {
    /// A ring to fill with [`Self::push_row`].
    pub fn new(footprint: Footprint) -> Self {
        let outer = footprint.texels();
        let hole = footprint.own.within(outer);
        Self { footprint, outer, hole, values: Vec::with_capacity(outer.area() - hole.area()) }
    }

    /// Takes its part of a row of the level that starts at texel `start`. Rows come top to bottom.
    pub fn push_row(&mut self, start: UVec2, row: &[Foreign]) {
        let part = |from: u32, to: u32| &row[(from - start.x) as usize..(to - start.x) as usize];
        if (self.hole.min.y..self.hole.max.y).contains(&start.y) {
            self.values.extend_from_slice(part(self.outer.min.x, self.hole.min.x));
            self.values.extend_from_slice(part(self.hole.max.x, self.outer.max.x));
        } else if (self.outer.min.y..self.outer.max.y).contains(&start.y) {
            self.values.extend_from_slice(part(self.outer.min.x, self.outer.max.x));
        }
    }

    fn texel(&self, texel: UVec2) -> Foreign {
        if self.hole.contains(texel) {
            return Foreign::ZERO;
        }
        let is_past_hole = (self.hole.min.y..self.hole.max.y).contains(&texel.y) && texel.x >= self.hole.max.x;
        let hole_rows = texel.y.clamp(self.hole.min.y, self.hole.max.y) - self.hole.min.y + u32::from(is_past_hole);
        let offset = texel - self.outer.min;
        self.values[(offset.y * self.outer.size().x + offset.x - hole_rows * self.hole.size().x) as usize]
    }

    /// The bilinear sample at a position in the frame's rect, in base texels of a page of this size.
    pub fn sample(&self, position: DVec2, page: UVec2) -> Foreign {
        let Footprint { level_size, first_sample, last_sample, .. } = self.footprint;
        self.bilinear((position * level_size.as_dvec2() / page.as_dvec2() - 0.5).clamp(first_sample, last_sample))
    }

    fn bilinear(&self, sample: DVec2) -> Foreign {
        let low = sample.as_uvec2();
        let (high, fraction) = ((low + 1).min(self.outer.max - 1), (sample - low.as_dvec2()).as_vec2());
        let row = |y: u32| self.texel(UVec2::new(low.x, y)).lerp(self.texel(UVec2::new(high.x, y)), fraction.x);
        row(low.y).lerp(row(high.y), fraction.y)
    }

    /// The greatest reach and bleed of any sample in the rect. A bilinear surface peaks at a texel's
    /// centre or where the rect's edge cuts it, so only those places are tried.
    pub fn worst(&self) -> Foreign {
        let Footprint { first_sample: first, last_sample: last, .. } = self.footprint;
        let stops = |axis: usize| {
            let centres = first[axis].ceil() as u32..=last[axis].floor() as u32;
            std::iter::once(first[axis]).chain(centres.map(f64::from)).chain([last[axis]])
        };
        let is_in_hole = |axis: usize, stop: f64| {
            stop >= f64::from(self.hole.min[axis]) && stop <= f64::from(self.hole.max[axis]) - 1.0
        };
        let all_columns: Vec<f64> = stops(0).collect();
        let side_columns: Vec<f64> = stops(0).filter(|x| !is_in_hole(0, *x)).collect();
        let worst_in_row = |y: f64| {
            let columns = if is_in_hole(1, y) { &side_columns } else { &all_columns };
            columns.iter().map(|x| self.bilinear(DVec2::new(*x, y))).fold(Foreign::ZERO, Foreign::max)
        };
        stops(1).map(worst_in_row).fold(Foreign::ZERO, Foreign::max)
    }
}
