//! All that a measurement depends on, but for the sheet and the LOD.

use glam::UVec2;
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

    /// The part of a rect that UVs address. At least a texel is left.
    pub fn sampled(&self, rect: TexelRect) -> TexelRect {
        let inset = (rect.size().saturating_sub(UVec2::ONE) / 2).min(UVec2::splat(self.uv_shrink as u32));
        TexelRect { min: rect.min + inset, max: rect.max - inset }
    }
}
