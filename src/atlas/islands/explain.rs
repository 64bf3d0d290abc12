//! Why one sample on an island's border has its value.

use glam::DVec2;

use super::Island;
use super::border::Reading;
use super::padding::spacing_for;
use super::runs::Runs;
use crate::atlas::{Frame, Gutter, Place, SampleExplanation, SampleTap, Sheet, TexelOwner, TexelRect};

/// The texels that a frame has. Other frames may lie in its rect.
fn count_in(frame: &Frame, rect: TexelRect) -> usize {
    frame.island.as_ref().map_or(frame.rect.within(rect).area(), |island| island.own.count_in(rect))
}

/// Whether two frames are one island, or are stacked on the same texels.
fn is_same_island(one: &Frame, other: &Frame) -> bool {
    let own = |frame: &Frame| frame.island.as_ref().map(std::sync::Arc::as_ptr);
    one.rect == other.rect && own(one) == own(other)
}

impl Island {
    /// Explains the sample that is nearest to a position. `None` for an island with no border.
    pub(crate) fn explain(
        &self,
        sheet: &Sheet,
        place: Place,
        reading: &Reading,
        near: DVec2,
    ) -> Option<SampleExplanation> {
        let (_, position) = self.nearest_sample(near)?;
        let taps = taps(sheet, place.frame, reading, position, place.lod);
        let shares = taps.iter().flat_map(|tap| tap.owners.iter().map(|owner| (owner.frame, owner.share * tap.weight)));
        let culprit = shares.filter(|(owner, _)| *owner != place.frame).max_by(|(_, a), (_, b)| a.total_cmp(b));
        Some(SampleExplanation { position, culprit: culprit.map(|(owner, _)| owner), taps })
    }
}

fn taps(sheet: &Sheet, index: usize, reading: &Reading, position: DVec2, lod: u32) -> Vec<SampleTap> {
    let frame = &sheet.frames[index];
    let tap = |(texel, weight)| {
        let texel = reading.level(lod).texel(texel);
        let base = reading.base_of(texel, lod);
        let near = sheet.frames_on(frame.page).filter(|(_, other)| other.rect.overlaps(base));
        let candidates = near.filter(|(other_index, other)| *other_index == index || !is_same_island(frame, other));
        let share = |other: &Frame| count_in(other, base) as f32 / base.area() as f32;
        let mut owners: Vec<_> = candidates.map(|(frame, other)| TexelOwner { frame, share: share(other) }).collect();
        owners.retain(|owner| owner.share > 0.0);
        owners.sort_by(|a, b| b.share.total_cmp(&a.share));
        SampleTap { texel, weight, base, owners }
    };
    let taps = reading.taps(position, lod);
    taps.texels().into_iter().zip(taps.weights()).filter(|(_, weight)| *weight > 0.0).map(tap).collect()
}

impl Island {
    /// The free texels between this island, which is that of the frame with this index, and the nearest other one.
    /// One that is more than twice as far as it needs to be counts as no neighbour.
    pub(crate) fn gutter(&self, sheet: &Sheet, index: usize, max_lod: u32) -> Gutter {
        let frame = &sheet.frames[index];
        let needs = spacing_for(max_lod);
        let mut near: Vec<_> = sheet.frames_on(frame.page).filter(|(_, other)| !is_same_island(frame, other)).collect();
        near.sort_by_key(|(_, other)| other.rect.gap(frame.rect));
        let mut nearest = None;
        let mut least = 2 * needs + 1;
        for (other_index, other) in near {
            if other.rect.gap(frame.rect) >= least {
                break;
            }
            if let Some(gap) = other.island.as_ref().and_then(|other| gap_under(&self.own, &other.own, least)) {
                least = gap;
                nearest = Some(other_index);
            }
        }
        Gutter { all_round: None, has: nearest.map(|_| least), neighbour: nearest, needs }
    }
}

/// The free texels between two sets along the axis on which there are more, if that is less than `limit`.
fn gap_under(one: &Runs, other: &Runs, limit: u32) -> Option<u32> {
    let mut least = limit;
    for run in one.all() {
        let rect = TexelRect { min: glam::uvec2(run.start, run.y), max: glam::uvec2(run.end, run.y + 1) };
        while least > 0 && other.count_in(rect.grown(least)) > 0 {
            least -= 1;
        }
    }
    (least < limit).then_some(least)
}
