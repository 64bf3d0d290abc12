//! How a cull went, for the panels that show it. It is recorded only while one of them is looked at.

use std::time::{Duration, Instant};

use glam::{DVec3, UVec2, Vec3};
use rustc_hash::FxHashMap;

use super::outline::DepthBuffer;
use super::sweep::FaceTrace;
use crate::world::SectionPos;
use crate::world::blocks::face::Face;

#[derive(Debug)]
pub(crate) struct CullTrace {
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
pub(crate) enum CullStage {
    Frustum,
    Occluders,
    Tests,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Witness {
    /// Which of the sweep's masks the pixel is in.
    pub face: Option<Face>,
    pub pixel: UVec2,
    /// From the eye through the pixel.
    pub direction: DVec3,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cube {
    /// From the eye.
    pub min: Vec3,
    /// Its side, or a little more along an axis on which it reaches into an opaque neighbour.
    pub size: Vec3,
}

impl Cube {
    #[inline(always)]
    pub(crate) fn corners(self) -> [Vec3; 2] {
        [self.min, self.min + self.size]
    }
}

impl CullTrace {
    pub(crate) fn start() -> Self {
        Self {
            stages: [Duration::ZERO; 3],
            witnesses: FxHashMap::default(),
            depth: None,
            cubes: Vec::new(),
            faces: Vec::new(),
            last_lap: Instant::now(),
        }
    }

    /// Counts the time since the last lap to a stage.
    #[inline(always)]
    pub(super) fn lap(trace: &mut Option<Self>, stage: CullStage) {
        if let Some(trace) = trace {
            trace.count_lap(stage);
        }
    }

    #[cold]
    pub(super) fn count_lap(&mut self, stage: CullStage) {
        let before = std::mem::replace(&mut self.last_lap, Instant::now());
        self.stages[stage as usize] += self.last_lap - before;
    }

    /// Counts the time since the last lap to nothing, since it went on recording.
    pub(super) fn skip(&mut self) {
        self.last_lap = Instant::now();
    }
}
