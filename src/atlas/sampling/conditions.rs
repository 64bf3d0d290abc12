//! All that a measurement depends on, but for the sheet and the LOD.

use glam::DVec2;
use serde::Serialize;

use super::settings::Sampling;
use crate::atlas::{Compression, TexelRect};
use crate::texture::Addressing;

/// All that a measurement depends on, but for the sheet and the LOD.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Conditions {
    /// The format that the pages are compressed to.
    pub compress: Compression,
    /// Whether the engine's importer does that, so that a fix hands it plain images.
    #[serde(skip)]
    pub is_compressed_on_import: bool,
    /// The texels by which the engine pulls each frame's UVs in.
    pub uv_shrink: f32,
    /// How the engine makes and samples mips.
    #[serde(flatten)]
    pub sampling: Sampling,
}

impl Conditions {
    /// The format that a fix has to compress the pages to itself.
    pub(crate) fn shipped_compression(&self) -> Compression {
        if self.is_compressed_on_import { Compression::None } else { self.compress }
    }

    /// For what is measured on part of a page, where nothing can wrap.
    pub(crate) fn clamping(self) -> Self {
        Self { sampling: Sampling { addressing: Addressing::Clamp, ..self.sampling }, ..self }
    }

    /// For what is measured with plain bilinear samples on part of a page.
    pub(crate) fn head_on(self) -> Self {
        Self { sampling: Sampling { anisotropy: 1, ..self.sampling }, ..self }.clamping()
    }

    /// The corners of the part of a rect that UVs address, in base texels.
    pub fn addressed(&self, rect: TexelRect) -> [DVec2; 2] {
        inset(rect, self.uv_shrink)
    }

    /// The corners of the part of a rect that is sampled at a LOD.
    pub(crate) fn sampled_at(&self, rect: TexelRect, lod: u32) -> [DVec2; 2] {
        let least = if self.sampling.clamps_frames_at(lod) { 0.5 } else { 0.0 };
        inset(rect, self.uv_shrink.max(least))
    }
}

/// UVs that are pulled in past each other meet in the middle.
fn inset(rect: TexelRect, texels: f32) -> [DVec2; 2] {
    let inset = (rect.size().as_dvec2() / 2.0).min(DVec2::splat(texels.into()));
    [rect.min.as_dvec2() + inset, rect.max.as_dvec2() - inset]
}
