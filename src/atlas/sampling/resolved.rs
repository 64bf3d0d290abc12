//! The settings that hold for one atlas, once the user and its files have both had their say.

use glam::UVec2;
use serde::Serialize;

use super::settings::{CheckSettings, Sampling};
use crate::atlas::sheet::Usage;
use crate::atlas::{Compression, Page, Sheet, TexelRect};
use crate::texture::{Addressing, mips};

/// The settings that hold for one atlas. A check, a repair and a pack all work to these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ResolvedSettings {
    /// The coarsest level that the engine samples, and so the last that must be clean.
    pub max_lod: u32,
    /// The one level that the engine samples at every distance, if it does that.
    pub pin_lod: Option<u32>,
    /// The bleed above which a frame fails, from 0 to 1.
    pub threshold: f32,
    /// How the engine stores and samples the pages.
    pub conditions: Conditions,
}

impl CheckSettings {
    /// Takes each setting from the first that states it: these settings, then the sheet's files, then the defaults.
    pub fn resolve(&self, sheet: &Sheet) -> ResolvedSettings {
        // This is the only place that decides. Another source of settings belongs in each chain, by its rank.
        let asked = self.usage;
        let in_metadata = sheet.usage;
        let pin_lod = asked.pin_lod.or(in_metadata.pin_lod);
        let max_lod = asked.max_lod.or(pin_lod).or(in_metadata.max_lod).or_else(|| last_stored_lod(sheet));
        ResolvedSettings {
            max_lod: max_lod.unwrap_or(Self::USUAL_LOD).min(*Usage::LODS.end()),
            pin_lod,
            threshold: self.threshold,
            conditions: Conditions {
                compress: asked.compress.or(in_metadata.compress).unwrap_or_default(),
                uv_shrink: asked.uv_shrink.or(in_metadata.uv_shrink).unwrap_or(0),
                sampling: self.sampling,
            },
        }
    }
}

/// The last level that every DDS or KTX2 page promises, if there are any such pages.
fn last_stored_lod(sheet: &Sheet) -> Option<u32> {
    let promised_by = |page: &Page| {
        let last_stored = page.colour().stored.as_ref()?.mips.len() as u32;
        // Tools write a full chain unasked, so it doesn't say how far the atlas has to be clean.
        let is_full_chain = last_stored >= mips::last_level(page.size());
        Some(if is_full_chain { last_stored.min(CheckSettings::USUAL_LOD) } else { last_stored })
    };
    sheet.pages.iter().filter_map(promised_by).min()
}

impl ResolvedSettings {
    /// One more than is checked, which is where a clean atlas usually starts to bleed.
    pub fn lod_past_max(&self) -> u32 {
        (self.max_lod + 1).min(*Usage::LODS.end())
    }

    /// Settings that state all of these, and so leave nothing to a file.
    pub fn stated_in_full(&self) -> CheckSettings {
        let usage = Usage {
            max_lod: Some(self.max_lod),
            compress: Some(self.conditions.compress),
            uv_shrink: Some(self.conditions.uv_shrink),
            pin_lod: self.pin_lod,
        };
        CheckSettings { usage, threshold: self.threshold, sampling: self.conditions.sampling }
    }
}

/// All that a measurement depends on, but for the sheet and the LOD.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Conditions {
    /// The format that the engine compresses the pages to.
    pub compress: Compression,
    /// The texels by which the engine pulls each frame's UVs in.
    pub uv_shrink: u32,
    /// How the engine makes and samples mips.
    #[serde(flatten)]
    pub sampling: Sampling,
}

impl Conditions {
    /// For what is measured on part of a page, where nothing can wrap.
    pub(crate) fn clamping(self) -> Self {
        Self { sampling: Sampling { addressing: Addressing::Clamp, ..self.sampling }, ..self }
    }

    /// The part of a rect that UVs address. At least a texel is left.
    pub fn sampled(&self, rect: TexelRect) -> TexelRect {
        let inset = (rect.size().saturating_sub(UVec2::ONE) / 2).min(UVec2::splat(self.uv_shrink));
        TexelRect { min: rect.min + inset, max: rect.max - inset }
    }
}
