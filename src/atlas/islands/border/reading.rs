//! How a sampler reads one image, and what the shader takes from it.

use glam::{BVec4A, DVec2, I64Vec2, UVec2};

use crate::atlas::TexelRect;
use crate::atlas::islands::BorderSample;
use crate::atlas::islands::runs::Runs;
use crate::atlas::islands::wrap::{Taps, WrappedGrid};

/// What a material does with a colour map's alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum AlphaUse {
    /// Nothing: the surface is opaque.
    #[default]
    Ignored,
    /// It weighs the colour.
    Blended,
    /// It weighs what lies behind, and the colour is multiplied by it already.
    Premultiplied,
    /// A sample with less than this is discarded.
    Tested(f32),
}

/// What a channel does on screen, and so how much a change in it shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Effect {
    /// The same on every surface, as far as is known.
    Plain,
    /// Roughness, in which a change hardly shows on a surface that stays rough.
    Roughness,
    /// Occlusion or metalness. Each takes away a share of the base colour, which is little on a dark surface.
    Shade,
}

/// How a sampler reads one image, and what the shader takes from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Reading {
    pub grid: WrappedGrid,
    /// The coarsest level that is sampled.
    pub last_level: u32,
    /// Whether level 0 is read one texel at a time.
    pub is_nearest_up_close: bool,
    /// The same of the other levels.
    pub is_nearest_in_mips: bool,
    pub is_srgb: bool,
    /// Which of red, green, blue and alpha are used as colour or data.
    pub channels: [bool; 4],
    pub effects: [Effect; 4],
    pub alpha: AlphaUse,
    /// Whether a sample that is more transparent than its island is foreign for that alone.
    pub counts_fade: bool,
}

impl Reading {
    /// The channels that bear on what is drawn.
    pub(super) fn used_channels(&self) -> BVec4A {
        BVec4A::from_array(self.channels) | BVec4A::new(false, false, false, self.alpha != AlphaUse::Ignored)
    }

    /// The level that is read at a LOD.
    pub(crate) fn level(&self, lod: u32) -> WrappedGrid {
        self.grid.level(lod.min(self.last_level))
    }

    #[inline(always)]
    pub(crate) fn taps(&self, position: DVec2, lod: u32) -> Taps {
        let is_nearest = if lod == 0 { self.is_nearest_up_close } else { self.is_nearest_in_mips };
        self.grid.taps(position, self.level(lod), is_nearest)
    }

    /// The base texels under a texel of the level that is read at a LOD.
    #[inline(always)]
    pub(crate) fn base_of(&self, texel: UVec2, lod: u32) -> TexelRect {
        let [across, down] = self.grid.under(self.level(lod), texel.as_i64vec2(), 1);
        let corner = |x: i64, y: i64| UVec2::new(x as u32, y as u32);
        TexelRect { min: corner(across.start, down.start), max: corner(across.end, down.end) }
    }

    /// For each sample of an island, the 255ths of it that come from other islands. `used` holds those of all.
    pub(crate) fn reach(&self, own: &Runs, samples: &[BorderSample], used: &Runs, lod: u32, reach: &mut Vec<u8>) {
        let level = self.level(lod);
        let share_in = |texel: I64Vec2| {
            let base = self.base_of(level.texel(texel), lod);
            used.count_in(base).saturating_sub(own.count_in(base)) as f32 / base.area() as f32
        };
        let mut known = [(I64Vec2::MIN, 0.0); 4];
        for taps in samples.iter().map(|sample| self.taps(sample.position, lod)) {
            let mut sum = 0.0;
            for (texel, weight) in taps.texels().into_iter().zip(taps.weights()) {
                // The four texels of a sample never share a slot, and the next sample reads most of them again.
                let slot = &mut known[(texel.x & 1 | (texel.y & 1) << 1) as usize];
                if slot.0 != texel {
                    *slot = (texel, share_in(texel));
                }
                sum += slot.1 * weight;
            }
            reach.push((sum * 255.0 + 0.5) as u8);
        }
    }
}
