//! What measuring gives: for each frame and map, its numbers at each LOD.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use super::foreign::Foreign;
use super::ring::Ring;
use crate::atlas::islands::results::BorderBleed;
use crate::atlas::{Compression, Conditions, Map, Sheet};

/// What every sample of every frame takes from outside it. A report sums this up, and the heatmaps draw it.
#[derive(Debug)]
pub struct Measurement {
    /// What it was measured under.
    pub conditions: Conditions,
    /// LODs 0 to this were measured.
    pub last_lod: u32,
    /// Past this one, halo isn't measured, and bleed leaves out tint.
    pub(crate) last_tinted_lod: u32,
    /// In the sheet's order. Frames with the same rect share one.
    pub(crate) frames: Vec<Arc<FrameMeasurement>>,
}

/// One map of one frame at one LOD.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    /// An index into the sheet's frames.
    pub frame: usize,
    /// The mip level.
    pub lod: u32,
    /// Which of the frame's images.
    pub map: Map,
}

/// How bleed was told from a frame's own art.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
pub enum BleedMethod {
    /// The mips of level 0 were compared with those that it has once all that is foreign is erased.
    #[serde(rename = "filtered")]
    #[strum(to_string = "by filtering what is foreign to each frame")]
    Filtered,
    /// The levels were compared with those of a page from which all that is foreign had been erased.
    #[serde(rename = "alone")]
    #[strum(to_string = "against each frame processed alone")]
    Isolated,
    /// Samples along each island's border were held against the range of its own texels.
    #[serde(rename = "border")]
    #[strum(to_string = "along each island's border")]
    Border,
}

impl BleedMethod {
    /// A file's own mips and compressed levels aren't filtered copies of level 0.
    pub(crate) fn needed_for(sheet: &Sheet, conditions: &Conditions) -> Self {
        if sheet.model.is_some() {
            return Self::Border;
        }
        let has_own_mips = sheet.textures().any(|texture| texture.stored.is_some());
        if has_own_mips || conditions.compress != Compression::None { Self::Isolated } else { Self::Filtered }
    }
}

/// Each list has a value per LOD.
#[derive(Debug)]
pub(crate) struct FrameMeasurement {
    pub maps: BTreeMap<Map, MapMeasurement>,
    pub halo: Vec<f32>,
    /// The halo that would be left after dilation, or for a premultiplied page with better mips.
    pub dilated_halo: Vec<f32>,
    /// The part of the halo that is a neighbour's colour, where that is the worst of the bleed.
    pub tint: Vec<f32>,
    pub fade: Vec<f32>,
    /// The share of what passes the alpha test in level 0 that no longer does. Empty with no alpha test.
    pub lost_coverage: Vec<f32>,
}

/// The bleed of one of a frame's maps.
#[derive(Clone, Copy)]
pub(crate) struct MapBleed {
    pub map: Map,
    pub bleed: f32,
}

impl FrameMeasurement {
    /// All zeros, at this many LODs.
    pub(crate) fn empty(lods: usize) -> Self {
        let maps = [(Map::Colour, MapMeasurement::new(Vec::new(), lods))].into();
        let zeros = vec![0.0; lods];
        Self {
            maps,
            halo: zeros.clone(),
            dilated_halo: zeros.clone(),
            tint: zeros.clone(),
            fade: zeros,
            lost_coverage: Vec::new(),
        }
    }

    /// This map's, or the colour map's if the frame has no such map.
    pub(crate) fn map(&self, map: Map) -> &MapMeasurement {
        self.maps.get(&map).unwrap_or_else(|| &self.maps[&Map::Colour])
    }

    /// The map that bleeds most at this LOD.
    pub(crate) fn worst_bleed(&self, lod: u32) -> MapBleed {
        let mut worst = MapBleed { map: Map::Colour, bleed: 0.0 };
        for (&map, measured) in &self.maps {
            let bleed = measured.worst[lod as usize].bleed();
            if bleed > worst.bleed {
                worst = MapBleed { map, bleed };
            }
        }
        worst
    }

    /// The part of the halo at this LOD that a fix can remove. The rest comes from the art's own soft edges.
    pub(crate) fn curable_halo(&self, lod: u32) -> f32 {
        (self.halo[lod as usize] - self.dilated_halo[lod as usize]).max(0.0)
    }

    /// Whether a fix would lower the halo at this LOD enough to count as a fault.
    pub(crate) fn lacks_dilation(&self, lod: u32, threshold: f32) -> bool {
        /// Dilations differ in which of two equally near colours they pick, which alone moves a frame's worst
        /// halo. Only a gain of more than this share of it shows that a page lacks dilation.
        const LEAST_CURED_SHARE: f32 = 1.0 / 3.0;
        self.curable_halo(lod) > threshold.max(self.halo[lod as usize] * LEAST_CURED_SHARE)
    }
}

/// Each list has a value per LOD.
#[derive(Debug)]
pub(crate) struct MapMeasurement {
    /// Empty for a frame with an empty rect.
    pub rings: Vec<Ring>,
    /// What an island has in the place of rings.
    pub border: Option<BorderBleed>,
    pub worst: Vec<Foreign>,
    /// The bleed that plain mips of level 0 would have.
    pub filtered_bleed: Vec<f32>,
    /// Empty with no compression.
    pub compression: Vec<CompressionDamage>,
}

/// The worst that an encoder does to the texels that a frame reads, each from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CompressionDamage {
    /// The largest change that shows.
    pub error: f32,
    /// The most alpha that a transparent texel gets.
    pub added_alpha: f32,
}

impl MapMeasurement {
    pub(crate) fn new(mut rings: Vec<Ring>, lods: usize) -> Self {
        rings.iter_mut().for_each(Ring::shed_if_clear);
        let mut worst: Vec<Foreign> = rings.iter().map(Ring::worst).collect();
        worst.resize(lods, Foreign::ZERO);
        let filtered_bleed = worst.iter().map(|worst| worst.bleed()).collect();
        Self { rings, border: None, worst, filtered_bleed, compression: Vec::new() }
    }

    /// The trilinear sample at a position in the frame's rect, if its LODs were measured.
    #[cfg(feature = "gpu")]
    pub(crate) fn sample(&self, position: glam::DVec2, page: glam::UVec2, lod: f32) -> Option<Foreign> {
        if let Some(border) = &self.border {
            return border.sample(border.island.nearest_sample(position)?.0, lod.round() as u32);
        }
        let finer = self.rings.get(lod.floor() as usize)?.sample(position, page);
        let coarser = self.rings.get(lod.ceil() as usize)?.sample(position, page);
        Some(finer.lerp(coarser, lod.fract()))
    }
}
