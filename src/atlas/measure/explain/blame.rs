//! Whose colour a sample takes: a neighbour's, or nobody's.

use glam::UVec2;
use rustc_hash::FxHashMap;

use super::SampleTap;
use crate::atlas::measure::{Place, Quantity};
use crate::atlas::{Conditions, Sheet, TexelRect};
use crate::texture::rect::RectIndex;
use crate::texture::texels::{Texel, Texels};

/// Of the frames near a sample, the most that are considered.
const MOST_SUSPECTS: usize = 32;
/// How far a gutter texel may differ from a frame's edge, in any channel, and still be that edge carried outwards.
const EXTRUSION_SLACK: u8 = 8;

/// Where most of a sample's foreign colour comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Giver {
    /// Another frame's own texels.
    Frame(TexelRect),
    /// The gutter, where it holds another frame's colour.
    GutterOf(TexelRect),
    /// The gutter, where it holds colour of no frame's.
    DirtyGutter,
    /// No texel of level 0 explains it, and no other frame is within reach.
    Unknown,
}

impl Giver {
    /// The rect of the frame to blame, if there is one.
    pub(crate) fn rect(self) -> Option<TexelRect> {
        match self {
            Self::Frame(rect) | Self::GutterOf(rect) => Some(rect),
            Self::DirtyGutter | Self::Unknown => None,
        }
    }
}

/// The frames of one page, filed so that those near a sample are found at once.
pub(crate) struct Suspects<'a> {
    sheet: &'a Sheet,
    conditions: &'a Conditions,
    rects: &'a [TexelRect],
    pub filed: RectIndex<'a>,
}

impl<'a> Suspects<'a> {
    /// `rects` are those of the page.
    pub(crate) fn new(sheet: &'a Sheet, conditions: &'a Conditions, rects: &'a [TexelRect]) -> Self {
        Self { sheet, conditions, rects, filed: RectIndex::new(rects) }
    }

    /// For the sample of a frame on this page that reads these taps.
    pub(crate) fn giver(&self, place: Place, taps: &[SampleTap]) -> Giver {
        let frame = &self.sheet.frames[place.frame];
        let page = &self.sheet.pages[frame.page];
        let map = page.map_or_colour(place.map);
        let image = &page.maps[&map].image;
        let quantity = Quantity::bleed_in(map, self.conditions.sampling.is_premultiplied(page));
        let spread = self.conditions.sampling.spread(place.lod);

        let mut given: FxHashMap<Option<(TexelRect, bool)>, f32> = FxHashMap::default();
        for tap in taps {
            let area = tap.base.grown(spread).within(image.bounds());
            let near = self.near(frame.rect, area.grown(area.size().max_element()), area);
            for at in frame.rect.ring_in(area) {
                let texel = image.at(at);
                let bleed = quantity.at_texel(texel, image.at(nearest_in(frame.rect, at)));
                if bleed > 0.0 {
                    let holder = near.iter().find(|rect| rect.contains(at)).map(|rect| (*rect, true));
                    let extrudes = |rect: &&TexelRect| is_alike(texel, image.at(nearest_in(**rect, at)));
                    let owner = holder.or_else(|| near.iter().find(extrudes).map(|rect| (*rect, false)));
                    *given.entry(owner).or_default() += bleed * tap.weight;
                }
            }
        }
        let from_nobody = given.remove(&None).unwrap_or(0.0);
        if from_nobody > given.values().sum() {
            return Giver::DirtyGutter;
        }
        match given.into_iter().max_by(|(_, a), (_, b)| a.total_cmp(b)).and_then(|(owner, _)| owner) {
            Some((rect, true)) => Giver::Frame(rect),
            Some((rect, false)) => Giver::GutterOf(rect),
            None => self.unseen_giver(frame.rect, place.lod, taps),
        }
    }

    /// Colour can also come by a shared block, or from under transparent texels. Both take a frame close by.
    fn unseen_giver(&self, own: TexelRect, lod: u32, taps: &[SampleTap]) -> Giver {
        let block = self.conditions.compress.block_side().max(crate::atlas::Compression::USUAL_BLOCK);
        let further = (block << lod) + self.conditions.sampling.spread(lod);
        let near = taps.iter().filter_map(|tap| self.near(own, tap.base.grown(further), tap.base).first().copied());
        near.min_by_key(|rect| rect.gap(own)).map_or(Giver::Unknown, Giver::GutterOf)
    }

    /// The other rects that overlap `searched`, nearest to `centre` first.
    fn near(&self, own: TexelRect, searched: TexelRect, centre: TexelRect) -> Vec<TexelRect> {
        let mut near: Vec<TexelRect> = self.filed.overlapping(searched).map(|index| self.rects[index]).collect();
        near.retain(|rect| *rect != own);
        near.sort_unstable_by_key(|rect| (!rect.overlaps(centre), rect.gap(centre), rect.to_array()));
        near.dedup();
        near.truncate(MOST_SUSPECTS);
        near
    }
}

fn nearest_in(rect: TexelRect, texel: UVec2) -> UVec2 {
    texel.clamp(rect.min, rect.max - 1)
}

fn is_alike(a: Texel, b: Texel) -> bool {
    a.into_iter().zip(b).all(|(a, b)| a.abs_diff(b) <= EXTRUSION_SLACK)
}
