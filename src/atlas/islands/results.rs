//! What one island's border measures, in one map.

use std::sync::Arc;

use glam::DVec2;

use super::Island;
use super::border::{BorderSampler, Reading, Shown};
use super::runs::Runs;
use crate::atlas::measure::{Foreign, MapMeasurement};

/// What each of an island's polled samples shows. Each list has all those of LOD 0, then those of LOD 1, and so on.
#[derive(Debug)]
pub(crate) struct BorderBleed {
    pub island: Arc<Island>,
    pub reading: Reading,
    /// At one LOD.
    count: usize,
    /// A sample with no own texel near it has `None`.
    shown: Vec<Option<Shown>>,
    /// In 255ths. Empty if it wasn't measured.
    reach: Arc<[u8]>,
}

fn share(of_255: u8) -> f32 {
    f32::from(of_255) / 255.0
}

/// The reach of an island's samples at LODs 0 to `last_lod`. `used` holds the own texels of all islands on its page.
pub(crate) fn reach(island: &Island, reading: &Reading, used: &Runs, last_lod: u32) -> Arc<[u8]> {
    let mut reach = Vec::new();
    let samples = island.polled_samples();
    (0..=last_lod).for_each(|lod| reading.reach(&island.own, &samples, used, lod, &mut reach));
    reach.into()
}

impl BorderBleed {
    /// `others` has the own texels of each island of its mesh.
    pub(crate) fn measure(
        island: &Arc<Island>,
        others: &[&Runs],
        sampler: &BorderSampler<'_>,
        last_lod: u32,
        reach: Arc<[u8]>,
    ) -> Self {
        let shown = sampler.measure(island, others, last_lod);
        let count = shown.len() / (last_lod as usize + 1);
        Self { island: Arc::clone(island), reading: sampler.reading, count, shown, reach }
    }

    fn at_lod<'a, T>(&self, list: &'a [T], lod: u32) -> &'a [T] {
        list.get(lod as usize * self.count..(lod as usize + 1) * self.count).unwrap_or_default()
    }

    fn measured(&self, lod: u32) -> impl Iterator<Item = Shown> {
        self.at_lod(&self.shown, lod).iter().flatten().copied()
    }

    /// The texels of its border that aren't left out at a LOD.
    pub(crate) fn length(&self, lod: u32) -> usize {
        self.measured(lod).count() * self.island.stride
    }

    /// Those along which one of the values is over a threshold.
    pub(crate) fn length_over(&self, lod: u32, threshold: f32, value: impl Fn(Shown) -> u8) -> usize {
        self.measured(lod).filter(|shown| share(value(*shown)) > threshold).count() * self.island.stride
    }

    /// Those whose bleed is.
    pub(crate) fn count_over(&self, lod: u32, threshold: f32) -> usize {
        self.length_over(lod, threshold, |shown| shown.bleed)
    }

    /// One sample, by its index in [`Island::samples`]. `None` at a LOD that wasn't measured.
    #[cfg(feature = "gpu")]
    pub(crate) fn sample(&self, index: usize, lod: u32) -> Option<Foreign> {
        let polled = index / self.island.stride;
        let shown = self.at_lod(&self.shown, lod).get(polled)?.unwrap_or_default();
        let reach = self.at_lod(&self.reach, lod).get(polled).copied().unwrap_or(0);
        Some(Foreign::new(share(reach), share(shown.bleed)))
    }

    /// Where on the page the sample is that bleeds most.
    pub(crate) fn worst_position(&self, lod: u32) -> Option<DVec2> {
        let samples = self.island.polled_samples().into_iter().zip(self.at_lod(&self.shown, lod));
        let (worst, _) = samples.max_by_key(|(_, shown)| shown.map(|shown| shown.bleed))?;
        Some(self.island.grid.position(worst.position))
    }

    pub(crate) fn worst(&self, lod: u32) -> Foreign {
        let bleed = self.measured(lod).map(|shown| shown.bleed).max();
        let reach = self.at_lod(&self.reach, lod).iter().copied().max();
        Foreign::new(share(reach.unwrap_or(0)), share(bleed.unwrap_or(0)))
    }

    /// As one map of a frame.
    pub(crate) fn into_map(self, last_lod: u32) -> MapMeasurement {
        let mut map = MapMeasurement::new(Vec::new(), last_lod as usize + 1);
        map.worst = (0..=last_lod).map(|lod| self.worst(lod)).collect();
        map.filtered_bleed = map.worst.iter().map(|worst| worst.bleed()).collect();
        map.border = Some(self);
        map
    }
}
