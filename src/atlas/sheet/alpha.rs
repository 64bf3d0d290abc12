//! Telling from its texels whether a page is premultiplied.

use std::iter::Sum;

use fearless_simd::{Level, dispatch};
use image::RgbaImage;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Format;
use crate::atlas::{Page, Sheet};
use crate::support::text;
use crate::texture::texels::{Texel, Texels};

/// Rounding and lossy files put a premultiplied colour this far over its alpha.
const SLACK: u32 = 8;
/// A palette or a lossy encoder puts a few texels further over still.
const MOST_STRAY_SHARE: f64 = 0.01;
/// Fewer soft texels than this could all be dark by chance.
const FEWEST_WITNESSES: u64 = 16;
/// Above this alpha, hardly any colour can exceed it.
const MOST_TELLING_ALPHA: u32 = 191;

/// Whether colours are stored multiplied by alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Alpha {
    /// As the file says; straight if it doesn't
    #[default]
    Auto,
    /// Colours are stored as painted
    Straight,
    /// Colours are stored multiplied by alpha
    Premultiplied,
}

/// The counts of texels that speak for one convention or the other.
#[derive(Clone, Copy, Default)]
pub(crate) struct AlphaEvidence {
    /// Partly transparent and not black. Black is the same either way.
    soft: u64,
    /// Those of them with more colour than alpha, which premultiplying can't give.
    soft_over: u64,
    clear: u64,
    clear_coloured: u64,
}

impl AlphaEvidence {
    /// Counts every texel.
    pub(crate) fn in_image(image: &RgbaImage) -> Self {
        let count = |texels| dispatch!(Level::new(), _simd => Self::in_texels(texels));
        image.texels().par_chunks(1 << 16).map(count).sum()
    }

    #[inline(always)]
    fn in_texels(texels: &[Texel]) -> Self {
        // Narrow counts and no branches, so that the loop is vectorised.
        let mut soft = 0_u32;
        let mut soft_over = 0_u32;
        let mut clear = 0_u32;
        let mut clear_coloured = 0_u32;
        for bits in texels.iter().map(|texel| u32::from_le_bytes(*texel)) {
            let colour = (bits & 255).max(bits >> 8 & 255).max(bits >> 16 & 255);
            let alpha = bits >> 24;
            let is_coloured = colour > SLACK;
            let is_soft = (1..=MOST_TELLING_ALPHA).contains(&alpha) & is_coloured;
            soft += u32::from(is_soft);
            soft_over += u32::from(is_soft & (colour > alpha + SLACK));
            clear += u32::from(alpha == 0);
            clear_coloured += u32::from((alpha == 0) & is_coloured);
        }
        Self {
            soft: soft.into(),
            soft_over: soft_over.into(),
            clear: clear.into(),
            clear_coloured: clear_coloured.into(),
        }
    }

    /// The share of soft texels that can't be premultiplied.
    pub(crate) fn straight_share(self) -> f32 {
        self.soft_over as f32 / self.soft.max(1) as f32
    }

    /// Whether the texels are premultiplied. `None` if they would be the same either way.
    pub(crate) fn is_premultiplied(self) -> Option<bool> {
        let has_straight_edges = f64::from(self.straight_share()) > MOST_STRAY_SHARE;
        let is_dilated = self.clear_coloured * 2 > self.clear;
        if has_straight_edges || is_dilated {
            Some(false)
        } else if self.soft >= FEWEST_WITNESSES {
            Some(true)
        } else {
            (self.clear_coloured > 0).then_some(false)
        }
    }
}

impl Sum for AlphaEvidence {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            soft: sum.soft + part.soft,
            soft_over: sum.soft_over + part.soft_over,
            clear: sum.clear + part.clear,
            clear_coloured: sum.clear_coloured + part.clear_coloured,
        })
    }
}

/// The sheet as a fix must treat it, with notes on what was inferred. Colour under alpha 0 is harmless in a straight
/// page and shows as boxes in a premultiplied one, so a page that says nothing is taken for what its texels show.
pub(crate) fn settled(sheet: &Sheet, asked: Alpha) -> Sheet {
    let mut settled = Sheet { notes: Vec::new(), ..sheet.clone() };
    if asked != Alpha::Auto {
        for page in &mut settled.pages {
            page.premultiplied = asked == Alpha::Premultiplied;
            page.is_alpha_stated = true;
        }
        return settled;
    }
    let evidence_in = |page: &Page| {
        if page.is_alpha_stated { AlphaEvidence::default() } else { AlphaEvidence::in_image(&page.colour().image) }
    };
    let mut evidence: Vec<AlphaEvidence> = sheet.pages.par_iter().map(evidence_in).collect();
    if sheet.format == Format::Loose {
        // They will share pages, and one small sprite proves little.
        let in_all = evidence.iter().copied().sum();
        evidence.fill(in_all);
    }
    let has_premultiplied = sheet.pages.iter().any(|page| page.premultiplied)
        || evidence.iter().any(|evidence| evidence.is_premultiplied() == Some(true));
    // Spine premultiplies by default, and its old form has no way to say so.
    let is_premultiplied_in_doubt = has_premultiplied || sheet.format == Format::OldGdx;

    let mut inferred = Vec::new();
    for (page, evidence) in settled.pages.iter_mut().zip(evidence).filter(|(page, _)| !page.is_alpha_stated) {
        page.premultiplied = evidence.is_premultiplied().unwrap_or(is_premultiplied_in_doubt);
        if page.premultiplied && evidence.soft + evidence.clear > 0 {
            inferred.push(page.colour().file.clone());
        }
    }
    if !inferred.is_empty() {
        let files = if sheet.format == Format::Loose { "the images".to_owned() } else { text::list(inferred) };
        settled.notes.push(format!(
            "Hardly any colour in {files} exceeds its alpha, so it is treated as premultiplied, and gets no colour under \
             alpha 0. If the engine blends it as straight, say so with --alpha straight."
        ));
    }
    settled
}
