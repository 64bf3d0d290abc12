//! What one island's border measures, in one map.

use std::sync::Arc;

use glam::DVec2;

use super::Island;
use super::border::{BorderSampler, Reading};
use super::runs::Runs;
use crate::atlas::measure::{Foreign, MapMeasurement};

/// The foreign colour of each of an island's samples. Each list has all those of LOD 0, then those of LOD 1, and so on.
#[derive(Debug)]
pub(crate) struct BorderBleed {
    pub island: Arc<Island>,
    pub reading: Reading,
    /// At one LOD.
    count: usize,
    /// In 255ths. A sample with no own texel near it has `None`.
    foreign: Vec<Option<u8>>,
    /// In 255ths. Empty if it wasn't measured.
    reach: Arc<[u8]>,
}

fn share(of_255: u8) -> f32 {
    f32::from(of_255) / 255.0
}

/// The reach of an island's samples at LODs 0 to `last_lod`. `used` holds the own texels of all islands on its page.
pub(crate) fn reach(island: &Island, reading: &Reading, used: &Runs, last_lod: u32) -> Arc<[u8]> {
    let mut reach = Vec::new();
    (0..=last_lod).for_each(|lod| reading.reach(island, used, lod, &mut reach));
    reach.into()
}

impl BorderBleed {
    pub(crate) fn measure(island: &Arc<Island>, sampler: &BorderSampler<'_>, last_lod: u32, reach: Arc<[u8]>) -> Self {
        let count: usize = island.border.iter().map(|edge| edge.sample_count()).sum();
        let mut foreign = Vec::with_capacity(count * (last_lod as usize + 1));
        for lod in 0..=last_lod {
            if lod > sampler.reading.last_level.max(1) {
                foreign.extend_from_within(foreign.len() - count..);
            } else {
                sampler.measure(island, lod, &mut foreign);
            }
        }
        Self { island: Arc::clone(island), reading: sampler.reading, count, foreign, reach }
    }

    fn at_lod<'a, T>(&self, list: &'a [T], lod: u32) -> &'a [T] {
        list.get(lod as usize * self.count..(lod as usize + 1) * self.count).unwrap_or_default()
    }

    /// The samples at a LOD that aren't left out.
    pub(crate) fn sample_count(&self, lod: u32) -> usize {
        self.at_lod(&self.foreign, lod).iter().flatten().count()
    }

    /// Those whose foreign colour is over a threshold.
    pub(crate) fn count_over(&self, lod: u32, threshold: f32) -> usize {
        self.at_lod(&self.foreign, lod).iter().flatten().filter(|value| share(**value) > threshold).count()
    }

    /// One sample, by its index in [`Island::samples`]. `None` at a LOD that wasn't measured.
    #[cfg(feature = "gpu")]
    pub(crate) fn sample(&self, index: usize, lod: u32) -> Option<Foreign> {
        let bleed = self.at_lod(&self.foreign, lod).get(index)?.unwrap_or(0);
        let reach = self.at_lod(&self.reach, lod).get(index).copied().unwrap_or(0);
        Some(Foreign::new(share(reach), share(bleed)))
    }

    /// Where on the page the sample is that bleeds most.
    pub(crate) fn worst_position(&self, lod: u32) -> Option<DVec2> {
        let samples = self.island.samples().zip(self.at_lod(&self.foreign, lod));
        samples.max_by_key(|(_, value)| **value).map(|(sample, _)| self.island.grid.position(sample))
    }

    pub(crate) fn worst(&self, lod: u32) -> Foreign {
        let bleed = self.at_lod(&self.foreign, lod).iter().flatten().copied().max();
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
