//! What is foreign to one frame at one level: an image over its footprint, stored without the
//! frame's own texels, which are 0. `shaders/atlas_heat.wgsl` reads the same layout.

use glam::{DVec2, UVec2};

use super::foreign::Foreign;
use crate::atlas::TexelRect;
use crate::atlas::sampling::footprint::Footprint;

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
    /// A ring to fill with [`Self::push_row`].
    pub(crate) fn new(footprint: Footprint) -> Self {
        let outer = footprint.texels();
        let hole = footprint.own.within(outer);
        Self { footprint, outer, hole, values: Vec::with_capacity(outer.area() - hole.area()) }
    }

    /// A ring that also covers the outermost `intrusion` of the frame's own texels, which a wide kernel
    /// or a block can taint.
    pub(crate) fn from_fn(footprint: Footprint, intrusion: u32, value: impl Fn(UVec2) -> Foreign) -> Self {
        let outer = footprint.texels();
        let hole = footprint.own.shrunk(intrusion).within(outer);
        let mut values = Vec::with_capacity(outer.area() - hole.area());
        for y in outer.rows() {
            let gap = if hole.rows().contains(&y) { hole.min.x..hole.max.x } else { outer.max.x..outer.max.x };
            values.extend((outer.min.x..gap.start).chain(gap.end..outer.max.x).map(|x| value(UVec2::new(x, y))));
        }
        Self { footprint, outer, hole, values }
    }

    /// Takes its part of a row of the level that starts at texel `start`. Rows come top to bottom.
    pub(crate) fn push_row(&mut self, start: UVec2, row: &[Foreign]) {
        let part = |from: u32, to: u32| &row[(from - start.x) as usize..(to - start.x) as usize];
        if (self.hole.min.y..self.hole.max.y).contains(&start.y) {
            self.values.extend_from_slice(part(self.outer.min.x, self.hole.min.x));
            self.values.extend_from_slice(part(self.hole.max.x, self.outer.max.x));
        } else if (self.outer.min.y..self.outer.max.y).contains(&start.y) {
            self.values.extend_from_slice(part(self.outer.min.x, self.outer.max.x));
        }
    }

    /// Stores nothing if all is 0, as in a clean atlas it mostly is.
    pub(crate) fn shed_if_clear(&mut self) {
        if self.values.iter().copied().sum::<Foreign>() == Foreign::ZERO {
            self.hole = self.outer;
            self.values = Vec::new();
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

    /// The sample at a position in the frame's rect, in base texels of a page of this size.
    #[cfg(feature = "gpu")]
    pub(crate) fn sample(&self, position: DVec2, page: UVec2) -> Foreign {
        let sample = self.footprint.sample_at(position, page);
        self.footprint.taps(sample).into_iter().map(|(texel, weight)| self.texel(texel) * weight).sum()
    }

    /// The greatest reach and bleed of any sample in the rect.
    pub(crate) fn worst(&self) -> Foreign {
        let mut worst = Foreign::ZERO;
        if self.values.iter().any(|value| *value != Foreign::ZERO) {
            self.for_each_peak(|_, value| worst = worst.max(value));
        }
        worst
    }

    /// The position, in base texels, of the sample that bleeds most, or else of the one that reaches most.
    pub(crate) fn worst_position(&self, page: UVec2) -> DVec2 {
        let mut worst = Foreign::ZERO;
        let mut worst_sample = self.footprint.first_sample;
        self.for_each_peak(|sample, value| {
            if value.is_worse_than(worst) {
                worst = value;
                worst_sample = sample;
            }
        });
        self.footprint.position_of(worst_sample, page)
    }

    /// A bilinear surface peaks at a texel's centre or where the rect's edge cuts it, so only those
    /// samples are tried.
    #[inline(always)]
    fn for_each_peak(&self, mut visit: impl FnMut(DVec2, Foreign)) {
        let Footprint { first_sample: first, last_sample: last, .. } = self.footprint;
        let stops = |axis: usize| {
            let centres = first[axis].ceil() as u32..=last[axis] as u32;
            std::iter::once(first[axis]).chain(centres.map(f64::from)).chain([last[axis]]).map(Stop::new)
        };
        let is_in_hole = |axis: usize, stop: &Stop| stop.low >= self.hole.min[axis] && stop.high < self.hole.max[axis];
        let all_columns: Vec<Stop> = stops(0).collect();
        let side_columns: Vec<Stop> = stops(0).filter(|column| !is_in_hole(0, column)).collect();
        for row in stops(1) {
            let down = |x: u32| row.blend(|y| self.texel(UVec2::new(x, y)));
            let columns = if is_in_hole(1, &row) { &side_columns } else { &all_columns };
            for column in columns {
                visit(DVec2::new(column.position, row.position), column.blend(down));
            }
        }
    }
}

/// Where a sample is along one axis.
struct Stop {
    position: f64,
    /// The two texels that it lies between, which are the same at a texel's centre.
    low: u32,
    high: u32,
    /// How far towards `high` it is.
    share: f32,
}

impl Stop {
    #[inline(always)]
    fn new(position: f64) -> Self {
        let low = position as u32;
        let high = low + u32::from(position > f64::from(low));
        Self { position, low, high, share: (position - f64::from(low)) as f32 }
    }

    #[inline(always)]
    fn blend(&self, value_at: impl Fn(u32) -> Foreign) -> Foreign {
        let low = value_at(self.low);
        if self.low == self.high { low } else { low.lerp(value_at(self.high), self.share) }
    }
}
