//! Why one sample has its value: its taps, whose texels they are, and the neighbour to blame.

use glam::{DVec2, UVec2};

use super::{Measurement, Quantity};
use crate::atlas::report::diagnose::Place;
use crate::atlas::sampling::footprint::Footprint;
use crate::atlas::{Conditions, Frame, Sheet, TexelRect};
use crate::texture::texels::Texels;

#[derive(Clone, Debug)]
pub struct Explanation {
    /// In base texels.
    pub position: DVec2,
    pub taps: Vec<Tap>,
    /// The frame that gives the sample most of its foreign colour, or else the nearest one.
    pub culprit: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Tap {
    /// In the level's texels.
    pub texel: UVec2,
    pub weight: f32,
    /// The base texels under it.
    pub base: TexelRect,
    /// The frames that those belong to and their shares, largest first. The rest is gutter.
    pub owners: Vec<(usize, f32)>,
}

/// The free texels around a frame.
#[derive(Clone, Copy, Debug)]
pub struct Gutter {
    /// As far as the nearest other frame.
    pub all_round: Option<u32>,
    /// On the side with the least to spare, as far as the frame there, which is given too.
    pub has: Option<(u32, usize)>,
    /// As far as its samples reach on that side. It has less only if they reach another frame.
    pub needs: u32,
}

impl Explanation {
    /// Of the sample that bleeds most. `None` for a frame with an empty rect.
    pub fn of_worst(sheet: &Sheet, measurement: &Measurement, place: Place) -> Option<Self> {
        let ring = measurement.frames[place.frame].map(place.map).rings.get(place.lod as usize)?;
        let position = ring.worst_position(sheet.pages[sheet.frames[place.frame].page].size());
        Self::of(sheet, &measurement.conditions, place, position)
    }

    /// Of the sample at a position in the frame's rect. `None` for a frame with an empty rect.
    pub fn of(sheet: &Sheet, conditions: &Conditions, place: Place, position: DVec2) -> Option<Self> {
        let frame = Some(&sheet.frames[place.frame]).filter(|frame| !frame.rect.is_empty())?;
        let page = &sheet.pages[frame.page];
        let rect = frame.rect;
        let map = page.map_or_colour(place.map);
        let footprint = Footprint::under(conditions, rect, page.size(), place.lod);
        let others = || sheet.frames_on(frame.page).filter(|(_, other)| other.rect != rect && !other.rect.is_empty());
        let tap = |(texel, weight): (UVec2, f32)| {
            let texel = footprint.in_level(texel);
            let base = TexelRect::sized(texel, UVec2::ONE).scaled(footprint.step);
            let candidates = others().chain([(place.frame, frame)]).filter(|(_, other)| other.rect.overlaps(base));
            let mut owners: Vec<_> = candidates.collect();
            owners.dedup_by_key(|(_, owner)| owner.rect);
            let share = |part: TexelRect| part.within(base).area() as f32 / base.area() as f32;
            let mut owners: Vec<_> = owners.into_iter().map(|(index, owner)| (index, share(owner.rect))).collect();
            owners.sort_by(|a, b| b.1.total_cmp(&a.1));
            Tap { texel, weight, base, owners }
        };
        let taps = footprint.taps(footprint.sample_at(position, page.size()));
        let taps: Vec<Tap> = taps.into_iter().filter(|(_, weight)| *weight > 0.0).map(tap).collect();

        let image = &page.maps[&map].image;
        let quantity = Quantity::bleed_in(map, conditions.sampling.is_premultiplied(page));
        let given_by = |other: usize| -> f32 {
            let foreign = |texel: UVec2| quantity.of(image.at(texel), image.at(texel.clamp(rect.min, rect.max - 1)));
            let in_tap = |tap: &Tap| sheet.frames[other].rect.within(tap.base).texels().map(foreign).sum::<f32>();
            taps.iter().map(|tap| in_tap(tap) * tap.weight).sum()
        };
        let suspects = taps.iter().flat_map(|tap| tap.owners.iter().take(8)).filter(|(other, _)| *other != place.frame);
        let giver = suspects.map(|(other, _)| (*other, given_by(*other))).max_by(|a, b| a.1.total_cmp(&b.1));
        let sample = TexelRect::sized(position.as_uvec2(), UVec2::ZERO);
        let nearest = || others().min_by_key(|(_, other)| other.rect.gap(sample)).map(|(index, _)| index);
        Some(Self { position, culprit: giver.map(|(other, _)| other).or_else(nearest), taps })
    }
}

impl Gutter {
    pub fn of(sheet: &Sheet, conditions: &Conditions, index: usize, max_lod: u32) -> Self {
        let page = sheet.frames[index].page;
        let rect = sheet.frames[index].rect;
        let others = || sheet.frames_on(page).filter(|(_, other)| other.rect != rect && !other.rect.is_empty());
        let reach = reach(sheet, conditions, index, max_lod);
        let before = rect.min - reach.min;
        let after = reach.max - rect.max;
        let towards = |(other, frame): (usize, &Frame)| {
            let sides = [0, 1].into_iter().flat_map(|axis| {
                let gaps = [
                    rect.min[axis].checked_sub(frame.rect.max[axis]),
                    frame.rect.min[axis].checked_sub(rect.max[axis]),
                ];
                gaps.into_iter().zip([before[axis], after[axis]]).filter_map(|(gap, needs)| Some((gap?, needs)))
            });
            // Enough room along either axis keeps two frames apart. Rects that overlap have none.
            let (has, needs) = sides.max_by_key(|side| spare(*side)).unwrap_or((0, before.max(after).max_element()));
            (has, needs, other)
        };
        let tightest = others().map(towards).min_by_key(|(has, needs, _)| spare((*has, *needs)));
        Self {
            all_round: others().map(|(_, frame)| frame.rect.gap(rect)).min(),
            has: tightest.map(|(has, _, other)| (has, other)),
            needs: tightest.map_or(before.max(after).max_element(), |(_, needs, _)| needs),
        }
    }
}

fn spare((has, needs): (u32, u32)) -> i64 {
    i64::from(has) - i64::from(needs)
}

/// The base texels on which a frame's samples depend up to a LOD, kernel and anisotropy included.
pub fn reach(sheet: &Sheet, conditions: &Conditions, index: usize, lod: u32) -> TexelRect {
    let frame = &sheet.frames[index];
    let sampling = conditions.sampling;
    let page = sheet.pages[frame.page].colour().image.bounds();
    let boxed = Footprint::reach(conditions.sampled(frame.rect), page.max, lod);
    boxed.grown(sampling.spread(lod)).within(page).union(frame.rect)
}
