//! What goes wrong at transparent texels: halos, mixed-up conventions, fading tiles and stray alpha.

use image::RgbaImage;

use super::{Case, Finding, Place, Remedy, Tally};
use crate::atlas::Map;
use crate::atlas::sheet::Alpha;
use crate::atlas::sheet::alpha::Evidence;
use crate::support::text;

impl Case<'_> {
    pub(super) fn halo(&self) -> Option<Finding> {
        let curable = |place: Place| {
            let measured = &self.measurement.frames[place.frame];
            let is_curable = !self.sheet.frames[place.frame].shows_hidden_colour
                && measured.lacks_dilation(place.lod, self.settings.threshold);
            f32::from(is_curable) * measured.halo[place.lod as usize]
        };
        let tally = self.over_threshold(curable)?;
        let left = self.measurement.frames[tally.place.frame].dilated_halo[tally.place.lod as usize];
        let words = [
            "The colour under transparent texels isn't the art's own, and filtering mixes it into the edge.".to_owned(),
            format!("Repair in place: dilation lowers the worst to {}, and moves no rect.", text::percent(left)),
        ];
        // An encoder changes the colour under transparent texels, however well it was dilated.
        let fails = !self.sheet.pages[self.sheet.frames[tally.place.frame].page].colour().is_compressed();
        Some(tally.finding("halo", fails, tally.symptom("show", " a halo"), words, Remedy::Repair))
    }

    pub(super) fn alpha_mixed_up(&self, fails: bool) -> Option<Finding> {
        let halo = |place: Place| self.measurement.frames[place.frame].halo[place.lod as usize];
        let has_halo = self.over_threshold(halo).is_some();
        let sampling = self.settings.sampling;
        let (index, page, (truth, share)) = self.sheet.pages.iter().enumerate().find_map(|(index, page)| {
            let is_premultiplied = sampling.is_premultiplied(page);
            let evidence = (is_premultiplied || has_halo).then(|| alpha_evidence(&page.colour().image))??;
            ((evidence.0 == Alpha::Premultiplied) != is_premultiplied).then_some((index, page, evidence))
        })?;
        let (frame, _) = self.sheet.frames_on(index).max_by(|(a, _), (b, _)| {
            self.measurement.frames[*a].halo[0].total_cmp(&self.measurement.frames[*b].halo[0])
        })?;
        let tally = Tally { frames: 0, first_lod: 0, size: share, place: Place { frame, lod: 0, map: Map::Colour } };
        let file = &page.colour().file;
        let (symptom, cause, name) = match truth {
            Alpha::Premultiplied => (
                "Dark edges",
                "looks premultiplied, since no colour exceeds its alpha, but is read as straight",
                "premultiplied",
            ),
            _ => (
                "Bright edges",
                "has colours that exceed their alpha, so it is straight, but is read as premultiplied",
                "straight",
            ),
        };
        let words = [
            format!("{file} {cause}."),
            format!("Blend it as {name} in the engine, and check it with --alpha {name}."),
        ];
        let symptom = format!("{symptom}: straight and premultiplied alpha are mixed up");
        Some(tally.finding("alpha_mixed_up", fails, symptom, words, Remedy::TreatAlphaAs(truth)))
    }

    pub(super) fn fade(&self) -> Option<Finding> {
        let tally = self.over_threshold(|place| self.measurement.frames[place.frame].fade[place.lod as usize])?;
        let words = [
            "Their edges are opaque and the gutter is transparent, so seams show between tiles.".to_owned(),
            "Repair in place, which extends each tile's edge into the gutter.".to_owned(),
        ];
        Some(tally.finding("fade", false, tally.symptom("fade", " at the edge"), words, Remedy::Repair))
    }

    pub(super) fn added_alpha(&self) -> Option<Finding> {
        let errors = |place: Place| &self.measurement.frames[place.frame].map(Map::Colour).error;
        let tally = self.over_threshold(|place| errors(place).get(place.lod as usize).map_or(0.0, |error| error.y))?;
        let words = [
            format!(
                "{} gives alpha to transparent texels that share a block with visible ones.",
                self.measurement.conditions.compress
            ),
            format!(
                "Discard alpha up to {} in the shader, or leave the page uncompressed. BC1 adds none, but has no soft edges.",
                text::percent(tally.size)
            ),
        ];
        Some(tally.finding("added_alpha", false, tally.symptom("gain", " stray alpha"), words, Remedy::Uncompressed))
    }
}

/// The alpha convention that an image's texels bear out, if they are clear on it, and the share that do.
fn alpha_evidence(image: &RgbaImage) -> Option<(Alpha, f32)> {
    /// A page that is said to be premultiplied may have some light that outshines its alpha.
    const MOST_GLOWING_SHARE: f32 = 0.25;
    let evidence = Evidence::in_image(image);
    let straight_share = evidence.straight_share();
    match evidence.is_premultiplied()? {
        true => Some((Alpha::Premultiplied, 1.0 - straight_share)),
        false => (straight_share > MOST_GLOWING_SHARE).then_some((Alpha::Straight, straight_share)),
    }
}
