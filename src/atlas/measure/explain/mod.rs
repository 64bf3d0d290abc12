//! Why one sample has its value: its taps, whose texels they are, and the neighbour to blame.

mod blame;
mod gutter;

use glam::{DVec2, UVec2};

pub(crate) use self::blame::{Giver, Suspects};
pub use self::gutter::Gutter;
pub(crate) use self::gutter::reach;
use super::{Measurement, Place};
use crate::atlas::sampling::footprint::Footprint;
use crate::atlas::{Conditions, Frame, Sheet, TexelRect};

/// Where one sample's colour comes from.
#[derive(Clone, Debug)]
pub struct SampleExplanation {
    /// Where the sample is, in base texels.
    pub position: DVec2,
    /// The texels that it reads.
    pub taps: Vec<SampleTap>,
    /// The frame that gives the sample most of its foreign colour. `None` if that is no frame's colour.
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
        Self::at_position(sheet, &measurement.conditions, place, worst_position(sheet, measurement, place)?)
    }

    /// Explains the sample at a position in the frame's rect, in base texels. `None` for a frame with an empty rect.
    pub fn at_position(sheet: &Sheet, conditions: &Conditions, place: Place, position: DVec2) -> Option<Self> {
        let frame = &sheet.frames[place.frame];
        if frame.rect.is_empty() {
            return None;
        }
        if let Some(island) = &frame.island {
            let reading = sheet.island_reading(place.frame, place.map, conditions.sampling)?;
            return island.explain(sheet, place, &reading, position);
        }
        let mut taps = taps_at(sheet, conditions, place, position);
        for tap in &mut taps {
            tap.owners = owners(sheet, place.frame, tap.base);
        }
        let rects = sheet.rects_on(frame.page);
        let blamed = Suspects::new(sheet, conditions, &rects).giver(place, &taps).rect();
        let culprit = neighbours(sheet, frame).find(|(_, other)| Some(other.rect) == blamed).map(|(index, _)| index);
        Some(Self { position, taps, culprit })
    }
}

/// Where a frame bleeds most, in base texels. `None` for a frame with an empty rect, or a LOD that wasn't measured.
pub(crate) fn worst_position(sheet: &Sheet, measurement: &Measurement, place: Place) -> Option<DVec2> {
    let measured = measurement.frames[place.frame].map(place.map);
    if let Some(border) = &measured.border {
        return border.worst_position(place.lod);
    }
    let ring = measured.rings.get(place.lod as usize)?;
    Some(ring.worst_position(sheet.pages[sheet.frames[place.frame].page].size()))
}

/// The texels that a sample reads, without their owners.
pub(crate) fn taps_at(sheet: &Sheet, conditions: &Conditions, place: Place, position: DVec2) -> Vec<SampleTap> {
    let frame = &sheet.frames[place.frame];
    let page_size = sheet.pages[frame.page].size();
    let footprint = Footprint::under(conditions, frame.rect, page_size, place.lod);
    let mut taps = Vec::new();
    for (texel, weight) in footprint.taps(footprint.sample_at(position, page_size)) {
        if weight > 0.0 {
            let texel = footprint.in_level(texel);
            let base = TexelRect::sized(texel, UVec2::ONE).scaled(footprint.step);
            taps.push(SampleTap { texel, weight, base, owners: Vec::new() });
        }
    }
    taps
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
