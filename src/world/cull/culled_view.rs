//! A cull with all that it was made from, the funnel that every method is judged by, and replaying its trace.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::frustum::Frustum;
use super::outline::{self, DepthBuffer};
use super::{Cube, CullMethod, CullSettings, CullTrace, draw_list, is_buried, sweep};
use crate::support::camera::Camera;
use crate::world::store::occluders::LEVELS;
use crate::world::{ColumnPos, SectionPos, Snapshot};

const WARM_RUNS: usize = 4;

/// How many sections are left after each stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Funnel {
    /// Those in range that aren't all air.
    pub loaded: usize,
    /// Those with a visible face or an entity.
    pub with_faces: usize,
    /// Those whose bounds touch the frustum: the candidates.
    pub in_frustum: usize,
    /// Those that the culler passed.
    pub drawn: usize,
    /// In the candidates' meshes.
    pub triangles_in_frustum: usize,
    /// In the drawn sections' meshes.
    pub triangles_drawn: usize,
}

impl Funnel {
    /// Of the candidates, from 0 to 1.
    pub fn culled_share(&self) -> f32 {
        (self.in_frustum - self.drawn) as f32 / self.in_frustum.max(1) as f32
    }
}

/// A cull with all that it was made from. A picture is drawn from this alone, so nothing pops from a
/// stale result.
#[derive(Debug)]
pub struct CulledView {
    /// What was culled.
    pub snapshot: Arc<Snapshot>,
    /// Where it was culled from.
    pub camera: Camera,
    /// How it was culled.
    pub settings: CullSettings,
    /// The sections to draw. Each comes after every section that can be in front of it.
    pub drawn: Vec<SectionPos>,
    /// The candidates that the culler removed, in no order.
    pub occluded: Vec<SectionPos>,
    /// The counts at each stage.
    pub funnel: Funnel,
    /// The whole cull, frustum included, without the counting for the funnel.
    pub time: Duration,
    /// With the eye inside an opaque block, only the frustum culls.
    pub is_eye_buried: bool,
    /// The cubes drawn into the depth buffer, per level.
    pub(crate) occluder_counts: [usize; LEVELS],
    /// How the culler went about it, if that was asked for.
    pub(crate) trace: Option<CullTrace>,
    /// The bounds of each of `occluded`, from the eye. They are gathered here, off the UI thread, since
    /// there can be ten thousand and each is a cache miss.
    pub(crate) occluded_bounds: Vec<[Vec3; 2]>,
    /// The top sections of columns, where they miss the frustum, with their bounds from the eye. All
    /// that are outside would be a fog that hides the rest.
    pub(crate) outside_tops: Vec<(SectionPos, [Vec3; 2])>,
    /// In blocks: the render distance, or less where the world ends sooner.
    pub(crate) reach: f64,
}

impl CulledView {
    /// Culls, and counts what became of every section.
    pub(crate) fn new(snapshot: &Arc<Snapshot>, camera: &Camera, settings: &CullSettings) -> Self {
        let start = Instant::now();
        let list = draw_list(&**snapshot, camera, settings, &mut None);
        let time = start.elapsed();

        let frustum = Frustum::new(camera);
        let drawn = list.drawn.iter().collect::<FxHashSet<_>>();
        let mut funnel = Funnel { drawn: drawn.len(), ..Funnel::default() };
        let mut occluded = Vec::new();
        let mut occluded_bounds = Vec::new();
        let mut outside_tops = Vec::new();
        let centre = ColumnPos::containing(camera.eye);
        let mut farthest = 1;
        for (position, column) in snapshot.built.within(centre, settings.distance) {
            farthest = position.distance(centre).max(farthest);
            funnel.loaded += snapshot.blocks(position).map_or(0, |blocks| blocks.sections().count());
            for (from_top, built) in column.built_sections().rev().enumerate() {
                funnel.with_faces += 1;
                let triangles = 2 * built.mesh.quads.len();
                let bounds = built.bounds_from(camera.eye);
                if drawn.contains(&built.position) {
                    funnel.triangles_drawn += triangles;
                } else if frustum.touches(bounds) {
                    occluded.push(built.position);
                    occluded_bounds.push(bounds);
                } else {
                    if from_top == 0 {
                        outside_tops.push((built.position, bounds));
                    }
                    continue;
                }
                funnel.in_frustum += 1;
                funnel.triangles_in_frustum += triangles;
            }
        }
        Self {
            snapshot: Arc::clone(snapshot),
            camera: *camera,
            settings: *settings,
            drawn: list.drawn,
            occluded,
            funnel,
            time,
            is_eye_buried: is_buried(&**snapshot, camera.eye),
            occluder_counts: list.occluders,
            trace: None,
            occluded_bounds,
            outside_tops,
            reach: f64::from(farthest * 16),
        }
    }

    /// Culls again to record how it went, for explanations and pictures. [`Self::time`] stays that of a plain cull.
    pub fn traced(mut self) -> Self {
        self.trace = Some(CullTrace::start());
        draw_list(&*self.snapshot, &self.camera, &self.settings, &mut self.trace);
        self
    }

    /// Takes the least time of a few culls: in a running game, the frame before has warmed the caches.
    pub(crate) fn warmed(mut self) -> Self {
        for _ in 0..WARM_RUNS {
            let start = Instant::now();
            std::hint::black_box(draw_list(&*self.snapshot, &self.camera, &self.settings, &mut None));
            self.time = self.time.min(start.elapsed());
        }
        self
    }

    /// [`Self::time`] in microseconds.
    pub(crate) fn micros(&self) -> f64 {
        self.time.as_nanos() as f64 / 1e3
    }

    /// The depth buffer as it stood when this share of the work was done: of the outline's cubes, or
    /// of the sweep's way outward.
    pub(crate) fn replayed_depth(&self, share: f32) -> Option<DepthBuffer> {
        let trace = self.trace.as_ref()?;
        let whole = trace.depth.as_ref()?;
        if share >= 1.0 {
            Some(whole.clone())
        } else if self.settings.method == CullMethod::Sweep {
            Some(sweep::reproject(&trace.faces, &self.camera, self.replayed_reach(share)))
        } else {
            Some(outline::replay(&self.camera, self.settings.outline, self.replayed_cubes(share)))
        }
    }

    pub(crate) fn replayed_cubes(&self, share: f32) -> &[Cube] {
        let cubes = self.trace.as_ref().map_or(&[][..], |trace| &trace.cubes);
        &cubes[..(share.clamp(0.0, 1.0) * cubes.len() as f32) as usize]
    }

    /// How many blocks out the sweep has come. It starts slowly, since most pixels close near the eye.
    pub(crate) fn replayed_reach(&self, share: f32) -> f32 {
        if share >= 1.0 { f32::MAX } else { share * share * (self.settings.distance + 1) as f32 * 16.0 }
    }
}
