//! Which sides of slots the atlas itself speaks for, whatever the table says.
//!
//! Values break off where one slot meets the next, so along a line through the atlas the breaks repeat with the slot's
//! side. Without this, slots of any size seem to join in an atlas that was filled in the order of the table.

use glam::UVec3;

use super::candidates::SIDES;
use super::insides::ramp;
use super::layers::lane_sum;
use super::survey::shuffle_key;
use crate::volume::bricks::description::Packing;
use crate::volume::formats::texture::TextureFile;

/// How many texels are read along each axis.
const SAMPLED_TEXELS: u32 = 200_000;
const MOST_LINES: u32 = 1024;

/// How the breaks in an atlas repeat.
pub(super) struct SlotRhythm {
    /// For each axis and each place along it, the share of the lines that break there. `None` where few have data.
    breaks: [Vec<Option<f32>>; 3],
    /// The greatest [`Self::regularity`] of any side.
    clearest: f32,
}

impl SlotRhythm {
    pub(super) fn new(atlas: &TextureFile) -> Self {
        let mut rhythm = Self { breaks: [0, 1, 2].map(|axis| breaks_along(atlas, axis)), clearest: 0.0 };
        rhythm.clearest = SIDES.filter_map(|side| rhythm.regularity(side, None)).fold(0.0, f32::max);
        rhythm
    }

    /// From 0 for a side that suits the breaks, or if they have no rhythm, to 1 for a side that they rule out.
    pub(super) fn doubt_of(&self, side: u32, packing: Option<Packing>) -> f32 {
        const LEAST_RHYTHM: f32 = 0.5;
        match self.regularity(side, packing) {
            Some(own) if self.clearest >= LEAST_RHYTHM => 1.0 - ramp(own / self.clearest, 0.2..0.6),
            _ => 0.0,
        }
    }

    /// The share of the breaks' variance that repeats with this side. `None` if too few slots lie in a row to tell.
    fn regularity(&self, side: u32, packing: Option<Packing>) -> Option<f32> {
        // A flipbook's slots start afresh in each slice.
        let restarts = match packing {
            Some(Packing::AtlasSlice(size)) => size.extend(u32::MAX),
            _ => UVec3::MAX,
        };
        let mut within_phases = 0.0;
        let mut by_chance = 0.0;
        let mut repeats = 0;
        let mut places = 0;
        for (breaks, restart) in self.breaks.iter().zip(restarts.to_array()) {
            let (total, freedom) = scatter(breaks.iter().flatten().copied());
            places += freedom;
            let mut phases = vec![Vec::new(); side as usize];
            // The first step that can be judged is the one into texel 2.
            for (texel, share) in (2..).zip(breaks) {
                phases[(texel % restart % side) as usize].extend(*share);
            }
            for phase in phases {
                let (within, phase_freedom) = scatter(phase.iter().copied());
                within_phases += within;
                by_chance += total * phase_freedom as f32 / freedom.max(1) as f32;
                repeats += phase_freedom;
            }
        }
        (3 * repeats > places && by_chance > 0.0).then(|| 1.0 - within_phases / by_chance)
    }
}

/// The sum of the squared distances from the mean, and its degrees of freedom.
fn scatter(values: impl Iterator<Item = f32> + Clone) -> (f32, usize) {
    let count = values.clone().count();
    let mean = values.clone().sum::<f32>() / count.max(1) as f32;
    (values.map(|value| (value - mean).powi(2)).sum(), count.saturating_sub(1))
}

/// A break is a step that is much larger than the steps before and after it.
fn breaks_along(atlas: &TextureFile, axis: usize) -> Vec<Option<f32>> {
    const FEWEST_LINES: u32 = 8;
    let length = atlas.size[axis];
    // At each place: the lines that break, and those that change at all.
    let mut counts = vec![(0, 0); length.saturating_sub(3) as usize];
    for line in 0..(SAMPLED_TEXELS / length).min(MOST_LINES) {
        let mut texel =
            UVec3::from([0, 1, 2].map(|lane| (shuffle_key((3 * line + lane).into()) >> 16) as u32)) % atlas.size;
        let value_at = |place: u32| {
            texel[axis] = place;
            lane_sum(atlas, texel)
        };
        let values: Vec<f32> = (0..length).map(value_at).collect();
        for (four, (broken, changing)) in values.windows(4).zip(&mut counts) {
            let [before, step, after] = [0, 1, 2].map(|index| (four[index + 1] - four[index]).abs());
            *broken += u32::from(step > 2.0 * before.max(after));
            *changing += u32::from(before + step + after > 0.0);
        }
    }
    let share = |(broken, changing): (u32, u32)| (changing >= FEWEST_LINES).then(|| broken as f32 / changing as f32);
    counts.into_iter().map(share).collect()
}
