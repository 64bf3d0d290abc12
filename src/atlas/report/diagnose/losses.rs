//! The art that is lost to the two usual ways of hiding bleed: shrinking UVs and pinning the LOD.

use glam::{DVec2, UVec2};
use image::RgbaImage;

use super::{Case, CauseAndRemedy, FaultTally, Finding, FindingKind, Remedy, frames_that};
use crate::atlas::TexelRect;
use crate::support::text;
use crate::texture::mips::Recipe;
use crate::texture::texels::{self, Texel, Texels};

impl Case<'_> {
    /// The frames of which more than the threshold is lost, by a measure of their colour maps.
    fn losses(&self, lod: u32, lost: impl Fn(&RgbaImage, TexelRect) -> f32) -> Option<FaultTally> {
        self.over_threshold(|place| {
            let frame = &self.sheet.frames[place.frame];
            let is_measured = place.lod == lod.min(self.settings.max_lod) && !frame.rect.is_empty();
            if is_measured { lost(&self.sheet.pages[frame.page].colour().image, frame.rect) } else { 0.0 }
        })
    }

    pub(super) fn uv_shrink(&self) -> Option<Finding> {
        let conditions = self.measurement.conditions;
        // Up to half a texel, every texel still shows at its full strength.
        if conditions.uv_shrink <= 0.5 {
            return None;
        }
        let tally = self.losses(0, |image, rect| {
            let [first, last] = conditions.addressed(rect);
            let alpha = |texel: UVec2| f64::from(image.at(texel)[3]);
            let kept_share =
                |corner: DVec2| ((corner + 1.0).min(last) - corner.max(first)).max(DVec2::ZERO).element_product();
            let whole: f64 = rect.texels().map(alpha).sum();
            let kept: f64 = rect.texels().map(|texel| alpha(texel) * kept_share(texel.as_dvec2())).sum();
            ((whole - kept) / whole.max(1.0)) as f32
        })?;
        let symptom =
            format!("{} up to {} of the art", frames_that(tally.frames, "lose"), text::percent(tally.worst.size));
        let shrink = format!("{} texel{}", conditions.uv_shrink, if conditions.uv_shrink == 1.0 { "" } else { "s" });
        let diagnosis = CauseAndRemedy {
            kind: FindingKind::UvShrink,
            cause: format!("A UV shrink of {shrink} hides bleeding by cropping each frame."),
            remedy: "Repack with gutters, and let the UVs address the whole rect.".to_owned(),
            change: Remedy::Repack,
        };
        Some(diagnosis.into_note(symptom, tally.worst))
    }

    pub(super) fn pinned_lod(&self) -> Option<Finding> {
        let lod = self.settings.pin_lod.filter(|lod| *lod > 0)?;
        let tally = self.losses(lod, |image, rect| {
            let art = image.cropped(rect);
            let Some(level) = Recipe::default().chain(&art, lod).pop() else { return 0.0 };
            let shown = |texel: Texel| texels::premultiplied(texels::unit(texel));
            let blurred = |texel: UVec2| shown(level.at((texel >> lod).min(level.size() - 1)));
            let errors = art.bounds().texels().map(|texel| (shown(art.at(texel)) - blurred(texel)).abs().max_element());
            errors.sum::<f32>() / rect.area() as f32
        })?;
        let symptom =
            format!("{} by up to {} on average", frames_that(tally.frames, "blur"), text::percent(tally.worst.size));
        let diagnosis = CauseAndRemedy {
            kind: FindingKind::PinnedLod,
            cause: format!("The LOD is pinned at {lod}, so even close up one texel stands for {0}x{0}.", 1 << lod),
            remedy: "Repack with gutters, and limit the LOD instead of pinning it.".to_owned(),
            change: Remedy::Repack,
        };
        Some(diagnosis.into_note(symptom, tally.worst))
    }
}
