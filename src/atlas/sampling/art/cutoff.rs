//! How much of a frame passes an alpha test in a mip, and scaling its alpha until as much does as in level 0.

use glam::Vec4;
use image::RgbaImage;

use crate::atlas::TexelRect;
use crate::atlas::sampling::footprint::Footprint;
use crate::texture::texels::{self, Texels};

/// The texels of one mip that are made of one frame alone, under an alpha test.
pub(crate) struct TestedArt {
    texels: TexelRect,
    /// The least stored alpha that passes.
    least_alpha: u8,
    /// How many of the texels would pass if the mip covered as much as level 0 does.
    pub wanted: f32,
}

impl TestedArt {
    pub(crate) fn new(base: &RgbaImage, rect: TexelRect, lod: u32, cutoff: f32) -> Self {
        let Footprint { own, step, .. } = Footprint::new(rect, base.size(), lod);
        let least_alpha = (cutoff * 255.0).ceil() as u8;
        let in_base = own.scaled(step).texels().filter(|at| base.at(*at)[3] >= least_alpha).count();
        Self { texels: own, least_alpha, wanted: in_base as f32 / step.element_product() as f32 }
    }

    /// How many pass. Where the engine makes the level, a mean that is only rounded up to the cutoff doesn't, since
    /// drivers round either way.
    pub(crate) fn passing(&self, level: &RgbaImage, is_made_by_engine: bool) -> usize {
        let least = self.least_alpha.saturating_add(is_made_by_engine.into());
        self.texels.texels().filter(|at| level.at(*at)[3] >= least).count()
    }

    /// Raises their alpha by the least factor with which enough of them pass.
    pub(crate) fn keep_coverage(&self, level: &mut RgbaImage, is_premultiplied: bool) {
        /// So that a texel still passes once it is compressed.
        const MARGIN: u8 = 2;
        let mut alphas: Vec<u8> = self.texels.texels().map(|at| level.at(at)[3]).collect();
        let wanted = self.wanted.round() as usize;
        if wanted == 0 {
            return;
        }
        let (_, &mut faintest, _) = alphas.select_nth_unstable_by(wanted - 1, |a, b| b.cmp(a));
        let factor = f32::from(self.least_alpha.saturating_add(MARGIN)) / f32::from(faintest.max(1));
        if factor <= 1.0 {
            return;
        }
        for y in self.texels.rows() {
            for texel in &mut level.row_mut(y)[self.texels.columns()] {
                let value = texels::unit(*texel);
                let gain = Vec4::splat(factor.min(value.w.recip()));
                let gain = if is_premultiplied && texel[3] > 0 { gain } else { Vec4::ONE.with_w(gain.w) };
                *texel = texels::rounded(value * gain);
            }
        }
    }
}
