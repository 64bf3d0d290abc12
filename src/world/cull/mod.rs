//! Culling: every method behind one interface, and the funnel that they are all judged by.

mod frustum;
mod graph;
pub mod outline;
mod settings;
pub mod sweep;
mod trace;

use std::sync::Arc;
use std::time::{Duration, Instant};

use fearless_simd::Level;
use glam::Vec3;
use rustc_hash::FxHashSet;
pub use settings::{CullMethod, CullSettings, OutlineSettings, Shrink};
pub use trace::{Cube, CullStage, CullTrace, Witness};

use self::frustum::{Frustum, FrustumCuller};
use self::graph::GraphCuller;
use self::outline::OutlineCuller;
use self::sweep::SweepCuller;
use super::store::occluders::LEVELS;
use super::{BlockPos, ColumnPos, SectionPos, Snapshot};
use crate::support::camera::{Camera, box_corners};

/// An eye this near to an opaque block counts as inside it. The renderer's near plane is nearer
/// still, so it never cuts into a block that hides something.
pub const TOUCHING: f64 = 1e-3;

const WARM_RUNS: usize = 4;

pub trait Culler {
    /// With a trace, also records how it went, which takes longer and changes nothing.
    fn cull(&self, input: &CullInput<'_>, trace: &mut Option<CullTrace>) -> DrawList;
}

/// What a culler works on.
pub struct CullInput<'a> {
    pub snapshot: &'a Snapshot,
    pub camera: &'a Camera,
    /// In columns.
    pub distance: u32,
}

#[derive(Debug, Default)]
pub struct DrawList {
    /// A section comes after every section that can be in front of it.
    pub drawn: Vec<SectionPos>,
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

impl Funnel {
    /// Of the candidates, from 0 to 1.
    pub fn culled_share(&self) -> f32 {
        (self.in_frustum - self.drawn) as f32 / self.in_frustum.max(1) as f32
    }
}

/// A cull with all that it was made from. A frame is drawn from this alone, so nothing pops from a
/// stale result.
#[derive(Debug)]
pub struct CulledView {
    pub snapshot: Arc<Snapshot>,
    pub camera: Camera,
    pub settings: CullSettings,
    /// A section comes after every section that can be in front of it.
    pub drawn: Vec<SectionPos>,
    /// The cubes drawn into the depth buffer, per level.
    pub occluder_counts: [usize; LEVELS],
    /// How the culler went about it, if that was asked for.
    pub trace: Option<CullTrace>,
    /// Candidates that the culler removed.
    pub occluded: Vec<SectionPos>,
    /// The bounds of each of those, from the eye. They are gathered here, off the UI thread, since
    /// there can be ten thousand and each is a cache miss.
    pub occluded_bounds: Vec<[Vec3; 2]>,
    /// The top sections of columns, where they miss the frustum, with their bounds from the eye. All
    /// that are outside would be a fog that hides the rest.
    pub outside_tops: Vec<(SectionPos, [Vec3; 2])>,
    pub funnel: Funnel,
    /// In blocks: the render distance, or less where the world ends sooner.
    pub reach: f64,
    /// The whole cull, frustum included, without the counting for the funnel.
    pub time: Duration,
    /// With the eye inside an opaque block, only the frustum culls.
    pub is_eye_buried: bool,
}

impl CullInput<'_> {
    fn is_eye_buried(&self) -> bool {
        let touched = box_corners(self.camera.eye - TOUCHING, self.camera.eye + TOUCHING);
        touched.iter().any(|point| self.snapshot.block(BlockPos::containing(*point)).is_opaque())
    }
}

/// The cull alone, which is all that a game would run.
pub fn cull(snapshot: &Snapshot, camera: &Camera, settings: &CullSettings, trace: &mut Option<CullTrace>) -> DrawList {
    let input = CullInput { snapshot, camera, distance: settings.distance };
    let culler: &dyn Culler = match settings.method {
        _ if input.is_eye_buried() => &FrustumCuller,
        CullMethod::Outline => &OutlineCuller(settings.outline),
        CullMethod::Sweep => &SweepCuller(Level::new()),
        CullMethod::Graph => &GraphCuller,
        CullMethod::Frustum => &FrustumCuller,
    };
    culler.cull(&input, trace)
}

impl CulledView {
    /// Culls again to record how it went, so that [`Self::time`] stays that of a plain cull.
    pub fn traced(mut self) -> Self {
        self.trace = Some(CullTrace::start());
        cull(&self.snapshot, &self.camera, &self.settings, &mut self.trace);
        self
    }

    /// Takes the least time of a few culls: in a running game, the frame before has warmed the caches.
    pub fn warmed(mut self) -> Self {
        for _ in 0..WARM_RUNS {
            let start = Instant::now();
            std::hint::black_box(cull(&self.snapshot, &self.camera, &self.settings, &mut None));
            self.time = self.time.min(start.elapsed());
        }
        self
    }
}

/// Culls, and counts what became of every section.
pub fn run(snapshot: &Arc<Snapshot>, camera: &Camera, settings: &CullSettings) -> CulledView {
    let start = Instant::now();
    let outcome = cull(snapshot, camera, settings, &mut None);
    let time = start.elapsed();

    let frustum = Frustum::of(camera);
    let drawn = outcome.drawn.iter().collect::<FxHashSet<_>>();
    let mut funnel = Funnel { drawn: drawn.len(), ..Funnel::default() };
    let mut occluded = Vec::new();
    let mut occluded_bounds = Vec::new();
    let mut outside_tops = Vec::new();
    let centre = ColumnPos::containing(camera.eye);
    let mut farthest = 1;
    for (position, column) in snapshot.columns_within(centre, settings.distance) {
        farthest = position.distance(centre).max(farthest);
        funnel.loaded += snapshot.blocks(position).map_or(0, |blocks| blocks.sections().count());
        for (from_top, chunk) in column.built_sections().rev().enumerate() {
            funnel.with_faces += 1;
            let triangles = 2 * chunk.mesh.quads.len();
            let bounds = chunk.bounds_from(camera.eye);
            if drawn.contains(&chunk.position) {
                funnel.triangles_drawn += triangles;
            } else if frustum.touches(bounds) {
                occluded.push(chunk.position);
                occluded_bounds.push(bounds);
            } else {
                outside_tops.extend((from_top == 0).then_some((chunk.position, bounds)));
                continue;
            }
            funnel.in_frustum += 1;
            funnel.triangles_in_frustum += triangles;
        }
    }
    CulledView {
        snapshot: Arc::clone(snapshot),
        camera: *camera,
        settings: *settings,
        drawn: outcome.drawn,
        occluder_counts: outcome.occluders,
        trace: None,
        occluded,
        occluded_bounds,
        outside_tops,
        funnel,
        reach: f64::from(farthest * 16),
        time,
        is_eye_buried: CullInput { snapshot, camera, distance: settings.distance }.is_eye_buried(),
    }
}
