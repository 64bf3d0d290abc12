//! The ways in which a gutter can continue its tile.

use glam::UVec2;
use image::RgbaImage;
use serde::{Deserialize, Serialize};

use super::extend::Edge;
use crate::atlas::TexelRect;
use crate::texture::texels::Texels;

/// How a gutter continues its tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum GutterFill {
    /// The edge's texels go on outwards
    #[default]
    Extrude,
    /// The tile starts again from its opposite edge, for one that is laid beside itself
    Wrap,
    /// The tile is reflected at its edge
    Mirror,
}

impl GutterFill {
    /// How the texels round a rect continue it. It is `Extrude` unless it is a tile, and they are exactly another way.
    pub(crate) fn detect(image: &RgbaImage, rect: TexelRect) -> Self {
        if Edge::detect(image, rect) == Edge::CutOut {
            return Self::Extrude;
        }
        // A mirrored gutter's first texel is the same as an extruded one's.
        let is_used = |(fill, depth): &(Self, u32)| {
            let is_beside = |at: &UVec2| rect.columns().contains(&(at.x as usize)) || rect.rows().contains(&at.y);
            let gutter = || rect.ring_in(rect.grown(*depth).within(image.bounds())).filter(is_beside);
            let is_filled = |fill: Self| gutter().all(|at| image.at(at) == image.at(fill.source(rect, at)));
            is_filled(*fill) && !is_filled(Self::Extrude)
        };
        [(Self::Wrap, 1), (Self::Mirror, 2)].into_iter().find(is_used).map_or(Self::Extrude, |(fill, _)| fill)
    }

    /// The texel of the rect that belongs at this one of the page.
    #[inline(always)]
    pub(crate) fn source(self, rect: TexelRect, texel: UVec2) -> UVec2 {
        let size = rect.size().as_ivec2();
        let offset = texel.as_ivec2() - rect.min.as_ivec2();
        match self {
            Self::Extrude => texel.clamp(rect.min, rect.max - 1),
            Self::Wrap => rect.min + offset.rem_euclid(size).as_uvec2(),
            Self::Mirror => {
                let in_pair = offset.rem_euclid(2 * size);
                rect.min + in_pair.min(2 * size - 1 - in_pair).as_uvec2()
            }
        }
    }
}
