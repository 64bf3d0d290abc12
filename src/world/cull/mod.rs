//! Culling: every method behind one interface, and the funnel that they are all judged by.

mod frustum;
pub mod outline;
mod settings;
mod thread;

use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;
pub use settings::{CullSettings, Method, OutlineSettings, Shrink};
pub use thread::CullThread;

use self::frustum::{Frustum, FrustumCuller};
use self::outline::{DepthBuffer, OutlineCuller};
use super::occluders::LEVELS;
use super::{BlockPos, ColumnPos, SectionPos, Snapshot};
use crate::support::camera::{Camera, box_corners};

/// An eye this near to an opaque block counts as inside it. The renderer's near plane is nearer
/// still, so it never cuts into a block that hides something.
pub const TOUCHING: f64 = 1e-3;

pub trait Culler {
    fn cull(&self, scene: &Scene<'_>) -> Outcome;
}

/// What a culler works on.
pub struct Scene<'a> {
    pub snapshot: &'a Snapshot,
    pub camera: &'a Camera,
    /// In columns.
    pub distance: u32,
}

#[derive(Debug, Default)]
pub struct Outcome {
    /// A section comes after every section that can be in front of it.
    pub drawn: Vec<SectionPos>,
    pub depth: Option<DepthBuffer>,
    /// The cubes drawn into the depth buffer, per level.
    pub occluders: [usize; LEVELS],
}

/// How many sections are left after each stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Funnel {
    /// Those in range that aren't all air.
    pub loaded: usize,
    pub with_faces: usize,
    /// The candidates.
    pub in_frustum: usize,
    pub drawn: usize,
    pub triangles_in_frustum: usize,
    pub triangles_drawn: usize,
}

/// A cull with all that it was made from. A frame is drawn from this alone, so nothing pops from a
/// stale result.
#[derive(Debug)]
pub struct CulledFrame {
    pub snapshot: Arc<Snapshot>,
    pub camera: Camera,
    pub settings: CullSettings,
    pub outcome: Outcome,
    /// Candidates that the culler removed.
    pub occluded: Vec<SectionPos>,
    /// Sections with faces that don't touch the frustum.
    pub outside: Vec<SectionPos>,
    pub funnel: Funnel,
    /// The whole cull, frustum included, without the counting for the funnel.
    pub time: Duration,
    /// With the eye inside an opaque block, only the frustum culls.
    pub is_eye_buried: bool,
}

pub fn run(snapshot: &Arc<Snapshot>, camera: &Camera, settings: &CullSettings) -> CulledFrame {
    let start = Instant::now();
    let touched = box_corners(camera.eye - TOUCHING, camera.eye + TOUCHING);
    let is_eye_buried = touched.iter().any(|point| snapshot.block(BlockPos::containing(*point)).is_opaque());
    let culler: &dyn Culler = match settings.method {
        Method::Outline if !is_eye_buried => &OutlineCuller(settings.outline),
        Method::Outline | Method::Frustum => &FrustumCuller,
    };
    let outcome = culler.cull(&Scene { snapshot, camera, distance: settings.distance });
    let time = start.elapsed();

    let (frustum, drawn) = (Frustum::of(camera), outcome.drawn.iter().collect::<FxHashSet<_>>());
    let (mut funnel, mut occluded, mut outside) =
        (Funnel { drawn: drawn.len(), ..Funnel::default() }, Vec::new(), Vec::new());
    for (_, column) in snapshot.columns_within(ColumnPos::containing(camera.eye), settings.distance) {
        funnel.loaded += column.blocks.sections().count();
        funnel.with_faces += column.chunks.len();
        for chunk in &column.chunks {
            let triangles = 2 * chunk.mesh.quads.len();
            if drawn.contains(&chunk.position) {
                funnel.triangles_drawn += triangles;
            } else if frustum.touches(chunk.bounds_from(camera.eye)) {
                occluded.push(chunk.position);
            } else {
                outside.push(chunk.position);
                continue;
            }
            funnel.in_frustum += 1;
            funnel.triangles_in_frustum += triangles;
        }
    }
    CulledFrame {
        snapshot: Arc::clone(snapshot),
        camera: *camera,
        settings: *settings,
        outcome,
        occluded,
        outside,
        funnel,
        time,
        is_eye_buried,
    }
}
