//! Tiles that are clean only for as long as no sample strays past their edge.

use super::{Case, CauseAndRemedy, Finding, FindingKind, Place, Remedy, frames_that};
use crate::atlas::measure::{Quantity, Surroundings};
use crate::atlas::sampling::extend::Edge;
use crate::atlas::{Conditions, Filter, Map};
use crate::texture::texels::Texels;

impl Case<'_> {
    /// Any other filter reads the texels beside a frame anyway, and so bleeds.
    pub(super) fn no_slack(&self) -> Option<Finding> {
        let Conditions { sampling, uv_shrink, .. } = self.settings.conditions;
        if sampling.filter != Filter::Nearest || sampling.clamp_frames || uv_shrink > 0.0 {
            return None;
        }
        let tally = self.over_threshold(|Place { frame, lod, .. }| {
            let frame = &self.sheet.frames[frame];
            let page = &self.sheet.pages[frame.page];
            let image = &*page.colour().image;
            if lod > 0 || frame.rect.is_empty() || Edge::detect(image, frame.rect) != Edge::Tile {
                return 0.0;
            }
            let around =
                Surroundings::new(image, Quantity::bleed_in(Map::Colour, sampling.is_premultiplied(page)), frame.rect);
            let beside = frame.rect.ring_in(frame.rect.grown(1).within(image.bounds()));
            beside.map(|texel| around.foreignness(texel)).fold(0.0, f32::max)
        })?;
        let diagnosis = CauseAndRemedy {
            kind: FindingKind::NoSlack,
            cause:
                "Another colour lies right beside these tiles. UV rounding or MSAA can move a sample past the edge, \
                    where it will read the neighbour, and a line flickers between tiles."
                    .to_owned(),
            remedy: "Repack, which extrudes each tile's edge.".to_owned(),
            change: Remedy::Repack,
        };
        Some(
            diagnosis
                .into_note(format!("{} slack for UV rounding or MSAA", frames_that(tally.frames, "lack")), tally.worst),
        )
    }
}
