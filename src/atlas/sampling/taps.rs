//! The texels that one sample reads, and their weights.

use std::ops::Range;

use glam::IVec2;

use crate::texture::mips::Blend;

/// A sample along one axis of a level: bilinear taps in a line, a texel apart.
#[derive(Clone, Copy)]
pub(crate) struct TapLine {
    /// The first texel that it reads.
    first: i32,
    /// How far each tap is from a texel towards the next.
    share: f32,
    taps: i32,
}

impl TapLine {
    /// `middle` has texel centres at whole numbers.
    #[inline(always)]
    pub(crate) fn new(middle: f64, taps: u32) -> Self {
        let start = middle - f64::from(taps - 1) / 2.0;
        // This is `floor`, which is a call on some CPUs.
        let first = start as i32 - i32::from(start < f64::from(start as i32));
        Self { first, share: (start - f64::from(first)) as f32, taps: taps as i32 }
    }

    pub(crate) fn texels(self) -> Range<i32> {
        self.first..self.first + self.taps + i32::from(self.share > 0.0)
    }

    #[inline(always)]
    fn blend<V: Blend>(self, at: impl Fn(i32) -> V) -> V {
        if self.taps == 1 && self.share == 0.0 {
            return at(self.first);
        }
        let weight = if self.taps == 1 { 1.0 } else { 1.0 / self.taps as f32 };
        let mut sum = V::default().plus(at(self.first), weight * (1.0 - self.share));
        for texel in self.first + 1..self.texels().end {
            let is_last = texel == self.first + self.taps;
            sum = sum.plus(at(texel), if is_last { weight * self.share } else { weight });
        }
        sum
    }
}

/// Where a sample is along one axis, as it is taken head on and as anisotropy smears it.
#[derive(Clone, Copy)]
pub(crate) struct Stop {
    pub plain: TapLine,
    pub smeared: TapLine,
}

/// The greatest `score` of the ways in which a sample may be taken: head on, or smeared along either axis.
#[inline(always)]
pub(crate) fn worst_sample<V: Blend>(
    column: Stop,
    row: Stop,
    at: impl Fn(IVec2) -> V + Copy,
    score: impl Fn(V) -> f32,
) -> f32 {
    let mut worst = score(sample(column.plain, row.plain, at));
    if column.smeared.taps > 1 {
        for (across, down) in [(column.smeared, row.plain), (column.plain, row.smeared)] {
            worst = worst.max(score(sample(across, down, at)));
        }
    }
    worst
}

#[inline(always)]
pub(crate) fn sample<V: Blend>(across: TapLine, down: TapLine, at: impl Fn(IVec2) -> V + Copy) -> V {
    down.blend(
        #[inline(always)]
        |y| {
            across.blend(
                #[inline(always)]
                |x| at(IVec2::new(x, y)),
            )
        },
    )
}
