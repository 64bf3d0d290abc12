//! What goes wrong at transparent texels: halos, mixed-up conventions, fading tiles and stray alpha.

use image::RgbaImage;

use super::{Case, CauseAndRemedy, Fault, Finding, FindingKind, Place, Remedy};
use crate::atlas::sheet::Alpha;
use crate::atlas::sheet::alpha::AlphaEvidence;
use crate::atlas::{Map, Page};
use crate::support::text;

impl Case<'_> {
    pub(super) fn halo(&self) -> Option<Finding> {
        let curable = |place: Place| {
            let measured = &self.measurement.frames[place.frame];
            let is_curable = !self.sheet.frames[place.frame].shows_hidden_colour
                && !self.is_held_premultiplied(place.frame)
                && measured.lacks_dilation(place.lod, self.settings.threshold);
            if is_curable { measured.halo[place.lod as usize] } else { 0.0 }
        };
        let tally = self.over_threshold(curable)?;
        let Place { frame, lod, .. } = tally.worst.place;
        let left = text::percent(self.measurement.frames[frame].dilated_halo[lod as usize]);
        let diagnosis = CauseAndRemedy {
            kind: FindingKind::Halo,
            cause: "The colour under transparent texels isn't the art's own, and filtering mixes it into the edge."
                .to_owned(),
            remedy: format!("Repair in place: dilation lowers the worst to {left}, and moves no rect."),
            change: Remedy::Repair,
        };
        // An encoder changes the colour under transparent texels, however well it was dilated.
        let fails = !self.sheet.pages[self.sheet.frames[frame].page].colour().is_compressed();
        Some(Finding { fails, ..diagnosis.into_fault(tally.symptom("show", " a halo"), tally.worst) })
    }

    /// Whether the GPU holds this frame's page premultiplied.
    pub(super) fn is_held_premultiplied(&self, frame: usize) -> bool {
        self.settings.conditions.sampling.holds_premultiplied(&self.sheet.pages[self.sheet.frames[frame].page])
    }

    pub(super) fn alpha_mixed_up(&self, fails: bool) -> Option<Finding> {
        let halo = |frame: usize, lod: u32| self.measurement.frames[frame].halo[lod as usize];
        let has_halo = self.over_threshold(|place| halo(place.frame, place.lod)).is_some();
        let mut pages = self.sheet.pages.iter().enumerate();
        let (page, truth) = pages.find_map(|(index, page)| Some((index, self.misread_alpha(page, has_halo)?)))?;
        let frames = self.sheet.frames_on(page).map(|(index, _)| index);
        let frame = frames.max_by(|a, b| halo(*a, 0).total_cmp(&halo(*b, 0)))?;

        let file = &self.sheet.pages[page].colour().file;
        let is_premultiplied = truth.alpha == Alpha::Premultiplied;
        let name = if is_premultiplied { "premultiplied" } else { "straight" };
        let edges = if is_premultiplied { "Dark edges" } else { "Bright edges" };
        let cause = if is_premultiplied {
            format!("{file} looks premultiplied, since no colour exceeds its alpha, but is read as straight.")
        } else {
            format!("{file} has colours that exceed their alpha, so it is straight, but is read as premultiplied.")
        };
        let diagnosis = CauseAndRemedy {
            kind: FindingKind::AlphaMixedUp,
            cause,
            remedy: format!("Blend it as {name} in the engine, and check it with --alpha {name}."),
            change: Remedy::TreatAlphaAs(truth.alpha),
        };
        let symptom = format!("{edges}: straight and premultiplied alpha are mixed up");
        let worst = Fault { place: Place { frame, lod: 0, map: Map::Colour }, size: truth.share };
        Some(Finding { fails, ..diagnosis.into_fault(symptom, worst) })
    }

    /// What a page's texels show its alpha to be, if it is read as the other kind and that can be seen.
    fn misread_alpha(&self, page: &Page, has_halo: bool) -> Option<EvidentAlpha> {
        let is_read_as_premultiplied = self.settings.conditions.sampling.is_premultiplied(page);
        if page.holds_data || (!is_read_as_premultiplied && !has_halo) {
            return None;
        }
        let evident = evident_alpha(&page.colour().image)?;
        let is_premultiplied = evident.alpha == Alpha::Premultiplied;
        (is_premultiplied != is_read_as_premultiplied).then_some(evident)
    }

    pub(super) fn fade(&self) -> Option<Finding> {
        let tally = self.over_threshold(|place| self.measurement.frames[place.frame].fade[place.lod as usize])?;
        let diagnosis = CauseAndRemedy {
            kind: FindingKind::Fade,
            cause: "Their edges are opaque and the gutter is transparent, so seams show between tiles.".to_owned(),
            remedy: "Repair in place, which extends each tile's edge into the gutter.".to_owned(),
            change: Remedy::Repair,
        };
        Some(diagnosis.into_note(tally.symptom("fade", " at the edge"), tally.worst))
    }

    pub(super) fn added_alpha(&self) -> Option<Finding> {
        let tally = self.over_threshold(|place| {
            let by_lod = &self.measurement.frames[place.frame].map(Map::Colour).compression;
            by_lod.get(place.lod as usize).map_or(0.0, |damage| damage.added_alpha)
        })?;
        let format = self.measurement.conditions.compress;
        let most = text::percent(tally.worst.size);
        let diagnosis = CauseAndRemedy {
            kind: FindingKind::AddedAlpha,
            cause: format!("{format} gives alpha to transparent texels that share a block with visible ones."),
            remedy: format!(
                "Discard alpha up to {most} in the shader, or leave the page uncompressed. BC1 adds none, but has no \
                 soft edges."
            ),
            change: Remedy::Uncompressed,
        };
        Some(diagnosis.into_note(tally.symptom("gain", " stray alpha"), tally.worst))
    }
}

/// The alpha convention that an image's texels bear out.
struct EvidentAlpha {
    alpha: Alpha,
    /// Of the soft texels, those that bear it out.
    share: f32,
}

/// `None` unless the texels are clear on it.
fn evident_alpha(image: &RgbaImage) -> Option<EvidentAlpha> {
    /// A page that is said to be premultiplied may have some light that outshines its alpha.
    const MOST_GLOWING_SHARE: f32 = 0.25;
    let evidence = AlphaEvidence::in_image(image);
    let straight_share = evidence.straight_share();
    if evidence.is_premultiplied()? {
        Some(EvidentAlpha { alpha: Alpha::Premultiplied, share: 1.0 - straight_share })
    } else if straight_share > MOST_GLOWING_SHARE {
        Some(EvidentAlpha { alpha: Alpha::Straight, share: straight_share })
    } else {
        None
    }
}
