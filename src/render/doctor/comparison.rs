//! A drawn picture against the CPU's answer.

use glam::DVec2;
use image::RgbaImage;
use serde::Serialize;

use super::PICTURE_SIZE;

/// The colour that the CPU says each pixel has, row by row. `None` where GPUs may rightly differ.
pub(crate) struct ExpectedPicture(Vec<Option<[u8; 4]>>);

impl ExpectedPicture {
    /// `colour_at` is given each pixel's centre.
    pub(crate) fn from_fn(colour_at: impl Fn(DVec2) -> Option<[u8; 4]>) -> Self {
        let mut colours = Vec::new();
        for y in 0..PICTURE_SIZE.y {
            for x in 0..PICTURE_SIZE.x {
                colours.push(colour_at(glam::uvec2(x, y).as_dvec2() + 0.5));
            }
        }
        Self(colours)
    }
}

/// What the GPU drew, and what it should have.
pub(crate) struct Trial {
    pub drawn: RgbaImage,
    pub answer: ExpectedPicture,
    /// In steps of 255, in any channel.
    pub allowance: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Comparison {
    /// In steps of 255, in any channel of any pixel.
    pub worst_difference: u8,
    pub allowance: u8,
    pub pixels_compared: usize,
    /// Those that differ by more than the allowance.
    pub pixels_wrong: usize,
}

impl Comparison {
    pub(crate) fn matches(&self) -> bool {
        self.pixels_compared > 0 && self.pixels_wrong == 0
    }
}

impl Trial {
    pub(crate) fn compare(&self) -> Comparison {
        let allowance = self.allowance;
        let mut comparison = Comparison { worst_difference: 0, allowance, pixels_compared: 0, pixels_wrong: 0 };
        for (drawn, wanted) in self.drawn.pixels().zip(&self.answer.0) {
            let Some(wanted) = wanted else { continue };
            let by_channel = drawn.0.iter().zip(wanted).map(|(drawn, wanted)| drawn.abs_diff(*wanted));
            let difference = by_channel.max().unwrap_or(0);
            comparison.worst_difference = comparison.worst_difference.max(difference);
            comparison.pixels_compared += 1;
            comparison.pixels_wrong += usize::from(difference > allowance);
        }
        comparison
    }
}
