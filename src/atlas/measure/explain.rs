//! Why one sample has its value: its taps, whose texels they are, and the neighbour to blame.

use glam::{DVec2, UVec2};

use super::{Measurement, Place, Quantity};
use crate::atlas::sampling::footprint::Footprint;
use crate::atlas::{Conditions, Frame, Sheet, TexelRect};
use crate::texture::texels::Texels;

/// How many of the frames under each tap may be blamed, largest share first.
const SUSPECTS_PER_TAP: usize = 8;

/// Where one sample's colour comes from.
#[derive(Clone, Debug)]
pub struct SampleExplanation {
    /// Where the sample is, in base texels.
    pub position: DVec2,
    /// The texels that it reads.
    pub taps: Vec<SampleTap>,
    /// The frame that gives the sample most of its foreign colour, or else the nearest one.
    pub culprit: Option<usize>,
}

/// One texel that a sample reads.
#[derive(Clone, Debug)]
pub struct SampleTap {
    /// Where it is, in the level's texels.
    pub texel: UVec2,
    /// Its share of the sample.
    pub weight: f32,
    /// The base texels under it.
    pub base: TexelRect,
    /// The frames that those belong to, largest share first. The rest is gutter.
    pub owners: Vec<TexelOwner>,
}

/// A frame under a texel of a mip level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TexelOwner {
    /// An index into the sheet's frames.
    pub frame: usize,
    /// How much of the texel its rect covers, from 0 to 1.
    pub share: f32,
}

impl SampleExplanation {
    /// Explains the sample that bleeds most. `None` for a frame with an empty rect, or a LOD that wasn't measured.
    pub fn at_worst(sheet: &Sheet, measurement: &Measurement, place: Place) -> Option<Self> {
        let ring = measurement.frames[place.frame].map(place.map).rings.get(place.lod as usize)?;
        let page = &sheet.pages[sheet.frames[place.frame].page];
        Self::at_position(sheet, &measurement.conditions, place, ring.worst_position(page.size()))
    }

    /// Explains the sample at a position in the frame's rect, in base texels. `None` for a frame with an empty rect.
    pub fn at_position(sheet: &Sheet, conditions: &Conditions, place: Place, position: DVec2) -> Option<Self> {
        let frame = &sheet.frames[place.frame];
        if frame.rect.is_empty() {
            return None;
        }
        let page_size = sheet.pages[frame.page].size();
        let footprint = Footprint::under(conditions, frame.rect, page_size, place.lod);
        let mut taps = Vec::new();
        for (texel, weight) in footprint.taps(footprint.sample_at(position, page_size)) {
            if weight > 0.0 {
                let texel = footprint.in_level(texel);
                let base = TexelRect::sized(texel, UVec2::ONE).scaled(footprint.step);
                taps.push(SampleTap { texel, weight, base, owners: owners(sheet, place.frame, base) });
            }
        }
        let culprit =
            greatest_giver(sheet, conditions, place, &taps).or_else(|| nearest_neighbour(sheet, frame, position));
        Some(Self { position, taps, culprit })
    }
}

/// The other frames on a frame's page, with their indices. One with the same rect is no neighbour.
fn neighbours<'a>(sheet: &'a Sheet, frame: &'a Frame) -> impl Iterator<Item = (usize, &'a Frame)> {
    sheet.frames_on(frame.page).filter(|(_, other)| other.rect != frame.rect && !other.rect.is_empty())
}

/// Which of a frame and its neighbours these base texels belong to.
fn owners(sheet: &Sheet, index: usize, base: TexelRect) -> Vec<TexelOwner> {
    let frame = &sheet.frames[index];
    let candidates = neighbours(sheet, frame).chain([(index, frame)]);
    let mut under: Vec<_> = candidates.filter(|(_, other)| other.rect.overlaps(base)).collect();
    under.dedup_by_key(|(_, other)| other.rect);
    let share = |rect: TexelRect| rect.within(base).area() as f32 / base.area() as f32;
    let mut owners: Vec<_> =
        under.into_iter().map(|(frame, other)| TexelOwner { frame, share: share(other.rect) }).collect();
    owners.sort_by(|a, b| b.share.total_cmp(&a.share));
    owners
}

/// The neighbour under these taps that gives them the most foreign colour.
fn greatest_giver(sheet: &Sheet, conditions: &Conditions, place: Place, taps: &[SampleTap]) -> Option<usize> {
    let Frame { page, rect, .. } = sheet.frames[place.frame];
    let page = &sheet.pages[page];
    let map = page.map_or_colour(place.map);
    let image = &page.maps[&map].image;
    let quantity = Quantity::bleed_in(map, conditions.sampling.is_premultiplied(page));
    let bleed_at = |texel: UVec2| quantity.at_texel(image.at(texel), image.at(texel.clamp(rect.min, rect.max - 1)));
    let given_by = |other: usize| -> f32 {
        let in_tap = |tap: &SampleTap| sheet.frames[other].rect.within(tap.base).texels().map(bleed_at).sum::<f32>();
        taps.iter().map(|tap| in_tap(tap) * tap.weight).sum()
    };
    let owners = taps.iter().flat_map(|tap| tap.owners.iter().take(SUSPECTS_PER_TAP));
    let suspects = owners.map(|owner| owner.frame).filter(|other| *other != place.frame);
    let (giver, _) = suspects.map(|other| (other, given_by(other))).max_by(|(_, a), (_, b)| a.total_cmp(b))?;
    Some(giver)
}

fn nearest_neighbour(sheet: &Sheet, frame: &Frame, position: DVec2) -> Option<usize> {
    let sample = TexelRect::sized(position.as_uvec2(), UVec2::ZERO);
    let (nearest, _) = neighbours(sheet, frame).min_by_key(|(_, other)| other.rect.gap(sample))?;
    Some(nearest)
}

/// The free texels round a frame.
#[derive(Clone, Copy, Debug)]
pub struct Gutter {
    /// As far as the nearest other frame. `None` with no neighbour.
    pub all_round: Option<u32>,
    /// On the side with the least to spare, as far as the frame there.
    pub has: Option<u32>,
    /// The index of that frame.
    pub neighbour: Option<usize>,
    /// As far as its samples reach on that side. It has less only if they reach another frame.
    pub needs: u32,
}

/// The texels between a frame and one neighbour, and how many of them its samples cross.
#[derive(Clone, Copy)]
struct Gap {
    has: u32,
    needs: u32,
}

impl Gap {
    fn spare(&self) -> i64 {
        i64::from(self.has) - i64::from(self.needs)
    }
}

impl Gutter {
    /// Measures the gutter of the frame with this index, against what it needs up to `max_lod`.
    pub fn around(sheet: &Sheet, conditions: &Conditions, index: usize, max_lod: u32) -> Self {
        let frame = &sheet.frames[index];
        let rect = frame.rect;
        let reach = reach(sheet, conditions, index, max_lod);
        let before = rect.min - reach.min;
        let after = reach.max - rect.max;
        let furthest = before.max(after).max_element();
        let gap_to = |other: TexelRect| {
            let sides = [0, 1].into_iter().flat_map(|axis| {
                let lower = rect.min[axis].checked_sub(other.max[axis]).map(|has| Gap { has, needs: before[axis] });
                let upper = other.min[axis].checked_sub(rect.max[axis]).map(|has| Gap { has, needs: after[axis] });
                lower.into_iter().chain(upper)
            });
            // Enough room along either axis keeps two frames apart. Rects that overlap have none.
            sides.max_by_key(Gap::spare).unwrap_or(Gap { has: 0, needs: furthest })
        };
        let gaps = neighbours(sheet, frame).map(|(index, other)| (index, gap_to(other.rect)));
        let (neighbour, tightest) = gaps.min_by_key(|(_, gap)| gap.spare()).unzip();
        Self {
            all_round: neighbours(sheet, frame).map(|(_, other)| other.rect.gap(rect)).min(),
            has: tightest.map(|gap| gap.has),
            neighbour,
            needs: tightest.map_or(furthest, |gap| gap.needs),
        }
    }
}

/// The base texels on which a frame's samples depend up to a LOD, kernel and anisotropy included.
pub(crate) fn reach(sheet: &Sheet, conditions: &Conditions, index: usize, lod: u32) -> TexelRect {
    let frame = &sheet.frames[index];
    let sampling = conditions.sampling;
    let page = sheet.pages[frame.page].colour().image.bounds();
    let boxed = Footprint::reach(conditions.sampled(frame.rect), page.max, lod);
    boxed.grown(sampling.spread(lod)).within(page).union(frame.rect)
}
