//! Which texels of a mip level the bilinear samples in a frame read.

use glam::{DVec2, UVec2};

use super::TexelRect;

/// A frame at one level. Unless stated, coordinates are in that level's texels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footprint {
    /// Base texels to one texel. An axis stops halving once one texel is left.
    pub step: UVec2,
    /// The level's size.
    pub level_size: UVec2,
    /// The samples at the rect's corners, with texel centres at whole numbers, clamped to the level.
    pub first_sample: DVec2,
    pub last_sample: DVec2,
    /// The texels made of nothing but the frame's own.
    pub own: TexelRect,
}

impl Footprint {
    /// `rect` isn't empty, and lies in a page of `page` texels.
    pub fn new(rect: TexelRect, page: UVec2, lod: u32) -> Self {
        let step = page.map(|side| 1 << lod.min(side.ilog2()));
        let level_size = page / step;
        // UVs span each level whole, so a page that the step doesn't divide slides against its mips.
        let sample = |corner: UVec2| {
            (corner.as_dvec2() * level_size.as_dvec2() / page.as_dvec2() - 0.5)
                .clamp(DVec2::ZERO, level_size.as_dvec2() - 1.0)
        };
        let own = TexelRect { min: (rect.min + step - 1) / step, max: rect.max / step };
        Self { step, level_size, first_sample: sample(rect.min), last_sample: sample(rect.max), own }
    }

    /// The texels that any sample reads.
    pub fn texels(&self) -> TexelRect {
        TexelRect { min: self.first_sample.floor().as_uvec2(), max: self.last_sample.ceil().as_uvec2() + 1 }
    }

    /// The base texels that any sample depends on.
    pub fn base_texels(&self) -> TexelRect {
        let texels = self.texels();
        TexelRect { min: texels.min * self.step, max: texels.max * self.step }
    }

    /// The base texels that any sample at any level up to `max_lod` depends on.
    pub fn reach(rect: TexelRect, page: UVec2, max_lod: u32) -> TexelRect {
        (0..=max_lod).map(|lod| Self::new(rect, page, lod).base_texels()).fold(rect, TexelRect::union)
    }
}
