//! Cutting out the art of all a page's frames, in memory that grows with the page however they overlap.

use std::sync::Arc;

use image::RgbaImage;
use rustc_hash::FxHashSet;

use super::extend::{self, ExtendedArt};
use super::fill::GutterFill;
use crate::atlas::{Map, TexelRect};
use crate::texture::rect::RectIndex;
use crate::texture::texels::Texels;

/// How many times over a page's frames may cover it, and still have a copy of their art each.
const MOST_COPIES: usize = 4;

pub(crate) struct ArtCutter<'a> {
    image: &'a RgbaImage,
    map: Map,
    pile: Option<Pile>,
}

/// Frames that lie on each other many deep. They share the whole page, which is dilated once for all.
struct Pile {
    rects: FxHashSet<TexelRect>,
    plain: Arc<RgbaImage>,
    dilated: Arc<RgbaImage>,
}

impl<'a> ArtCutter<'a> {
    /// `image` is one map of a page, and `rects` are all of the page's.
    pub(crate) fn new(image: &'a RgbaImage, map: Map, rects: &[TexelRect]) -> Self {
        let covered: usize = rects.iter().map(|rect| rect.area()).sum();
        let pile = (covered > MOST_COPIES * image.bounds().area()).then(|| {
            let filed = RectIndex::new(rects);
            Pile {
                rects: rects.iter().copied().filter(|rect| filed.has_other(*rect, *rect)).collect(),
                plain: Arc::new(image.clone()),
                dilated: Arc::new(extend::dilated(image.clone(), map, false)),
            }
        });
        Self { image, map, pile }
    }

    /// As [`ExtendedArt::cut_from`].
    pub(crate) fn cut(&self, rect: TexelRect, shows_hidden_colour: bool) -> ExtendedArt {
        match self.pile.as_ref().filter(|pile| pile.rects.contains(&rect)) {
            Some(pile) => {
                let page = if shows_hidden_colour { &pile.plain } else { &pile.dilated };
                ExtendedArt::part_of(Arc::clone(page), rect, self.map, shows_hidden_colour)
                    .filled(GutterFill::detect(self.image, rect))
            }
            None => ExtendedArt::cut_from(self.image, rect, self.map, shows_hidden_colour),
        }
    }
}
