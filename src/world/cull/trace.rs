//! How a cull went, for the panels that show it. It is recorded only while one of them is looked at.

use std::time::{Duration, Instant};

use glam::{DVec3, UVec2, Vec3};
use rustc_hash::FxHashMap;

use super::outline::{self, DepthBuffer};
use super::sweep::{self, FaceTrace};
use super::{CullMethod, CulledView};
use crate::world::SectionPos;
use crate::world::store::neighbourhood::Face;

#[derive(Debug)]
pub struct CullTrace {
    /// By [`CullStage`].
    pub stages: [Duration; 3],
    /// For each drawn section, the pixel through which it was found to show.
    pub witnesses: FxHashMap<SectionPos, Witness>,
    /// The outline's buffer, or the sweep's masks as the camera sees them.
    pub depth: Option<DepthBuffer>,
    /// The outline's occluders, in the order drawn.
    pub cubes: Vec<Cube>,
    /// Those of the sweep's masks that the frustum opened.
    pub faces: Vec<FaceTrace>,
    last_lap: Instant,
}

#[derive(Clone, Copy, Debug, strum::Display, strum::VariantArray)]
pub enum CullStage {
    Frustum,
    Occluders,
    Tests,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Witness {
    /// Which of the sweep's masks the pixel is in.
    pub face: Option<Face>,
    pub pixel: UVec2,
    /// From the eye through the pixel.
    pub direction: DVec3,
}

#[derive(Clone, Copy, Debug)]
pub struct Cube {
    /// From the eye.
    pub min: Vec3,
    pub side: f32,
}

impl Cube {
    #[inline(always)]
    pub fn corners(self) -> [Vec3; 2] {
        [self.min, self.min + self.side]
    }
}

impl CullTrace {
    pub fn start() -> Self {
        let (stages, witnesses, depth, cubes, faces) = Default::default();
        Self { stages, witnesses, depth, cubes, faces, last_lap: Instant::now() }
    }

    /// Counts the time since the last lap to a stage.
    #[inline(always)]
    pub(super) fn lap(trace: &mut Option<Self>, stage: CullStage) {
        if let Some(trace) = trace {
            let before = std::mem::replace(&mut trace.last_lap, Instant::now());
            trace.stages[stage as usize] += trace.last_lap - before;
        }
    }

    /// Counts the time since the last lap to nothing, since it went on recording.
    pub(super) fn skip(&mut self) {
        self.last_lap = Instant::now();
    }
}

impl CulledView {
    /// The depth buffer as it stood when this share of the work was done: of the outline's cubes, or
    /// of the sweep's way outward.
    pub fn replayed_depth(&self, share: f32) -> Option<DepthBuffer> {
        let trace = self.trace.as_ref()?;
        let whole = trace.depth.as_ref()?;
        Some(match self.settings.method {
            _ if share >= 1.0 => whole.clone(),
            CullMethod::Sweep => sweep::reproject(&trace.faces, &self.camera, self.replayed_reach(share)),
            _ => outline::replay(&self.camera, self.settings.outline, self.replayed_cubes(share)),
        })
    }

    pub fn replayed_cubes(&self, share: f32) -> &[Cube] {
        let cubes = self.trace.as_ref().map_or(&[][..], |trace| &trace.cubes);
        &cubes[..(share.clamp(0.0, 1.0) * cubes.len() as f32) as usize]
    }

    /// How many blocks out the sweep has come. It starts slowly, since most pixels close near the eye.
    pub fn replayed_reach(&self, share: f32) -> f32 {
        if share >= 1.0 { f32::MAX } else { share * share * (self.settings.distance + 1) as f32 * 16.0 }
    }
}
