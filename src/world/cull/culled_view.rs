//! A cull with all that it was made from, the funnel that every method is judged by, and replaying its trace.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::frustum::{Frustum, drawing_order};
use super::outline::{self, DepthBuffer};
use super::{Cube, CullMethod, CullSettings, CullTrace, draw_list, is_buried, sweep};
use crate::support::camera::Camera;
use crate::support::text;
use crate::world::blocks::world::columns_across;
use crate::world::store::occluders::LEVELS;
use crate::world::{BlockPos, ColumnPos, SectionPos, Snapshot};

/// How many sections are left after each stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Funnel {
    /// Those in range that aren't all air.
    pub loaded: usize,
    /// Those with a visible face or an entity.
    pub with_faces: usize,
    /// Those whose bounds touch the frustum: the candidates.
    pub in_frustum: usize,
    /// Those that the culler passed, or all of a recorded list.
    pub drawn: usize,
    /// In the candidates' meshes.
    pub triangles_in_frustum: usize,
    /// In the drawn sections' meshes.
    pub triangles_drawn: usize,
}

impl Funnel {
    /// Of the candidates, from 0 to 1.
    pub fn culled_share(&self) -> f32 {
        self.in_frustum.saturating_sub(self.drawn) as f32 / self.in_frustum.max(1) as f32
    }

    /// That in words. It is never rounded up to all.
    pub(crate) fn culled_percent(&self) -> String {
        text::percent(self.culled_share().min(if self.drawn > 0 { 0.99 } else { 1.0 }))
    }
}

/// How a list from the user's own engine fits the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RecordedList {
    /// Different sections.
    pub listed: usize,
    /// Those beyond the render distance.
    pub out_of_range: usize,
    /// Those within it that are all air, but for the eye's own, which any engine may list.
    pub air: usize,
    /// What our own culler passes.
    pub drawn_by_method: usize,
}

impl RecordedList {
    /// Puts in the place of `drawn` those of the list that are in range and have anything to draw, in the same order.
    fn replace(
        drawn: &mut Vec<SectionPos>,
        list: &[SectionPos],
        snapshot: &Snapshot,
        eye: SectionPos,
        distance: u32,
    ) -> Self {
        let drawn_by_method = drawn.len();
        let listed: FxHashSet<SectionPos> = list.iter().copied().collect();
        let in_range = || listed.iter().filter(|section| section.column().distance(eye.column()) <= distance);
        *drawn = in_range().copied().filter(|section| snapshot.built_section(*section).is_some()).collect();
        drawn.sort_unstable_by_key(|section| drawing_order(*section, eye));
        let is_air = |section: &&SectionPos| {
            let blocks = snapshot.blocks(section.column()).and_then(|column| column.section(section.0.y));
            **section != eye && blocks.is_none_or(|blocks| blocks.only_block().is_some_and(|block| block.is_air()))
        };
        let out_of_range = listed.len() - in_range().count();
        Self { listed: listed.len(), out_of_range, air: in_range().filter(is_air).count(), drawn_by_method }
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
    /// `Some` if what is drawn is a recorded list, and not our culler's.
    pub(crate) recorded: Option<RecordedList>,
    /// Whether the world is a model that lies wholly within the render distance.
    pub(crate) is_whole: bool,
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
    /// Culls, and counts what became of every section. A `recorded` list is drawn in place of the culler's.
    pub(crate) fn new(
        snapshot: &Arc<Snapshot>,
        camera: &Camera,
        settings: &CullSettings,
        recorded: Option<&[SectionPos]>,
    ) -> Self {
        let start = Instant::now();
        let mut list = draw_list(&**snapshot, camera, settings, &mut None);
        let time = start.elapsed();
        let eye = BlockPos::containing(camera.eye).section();
        let recorded =
            recorded.map(|own| RecordedList::replace(&mut list.drawn, own, snapshot, eye, settings.distance));

        let frustum = Frustum::new(camera);
        let drawn = list.drawn.iter().collect::<FxHashSet<_>>();
        let mut funnel = Funnel { drawn: recorded.map_or(drawn.len(), |list| list.listed), ..Funnel::default() };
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
                let is_drawn = drawn.contains(&built.position);
                if is_drawn {
                    funnel.triangles_drawn += triangles;
                }
                if !frustum.touches(bounds) {
                    if from_top == 0 && !is_drawn {
                        outside_tops.push((built.position, bounds));
                    }
                    continue;
                }
                if !is_drawn {
                    occluded.push(built.position);
                    occluded_bounds.push(bounds);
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
            is_eye_buried: is_buried(&snapshot.built, camera.eye),
            recorded,
            is_whole: snapshot.extent.is_some_and(|extent| columns_across(extent, camera.eye) <= settings.distance),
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

    /// Whose list is drawn, and how much of the frustum that is.
    pub(crate) fn counts(&self) -> String {
        let culler = if self.recorded.is_some() { "Recorded".to_owned() } else { self.settings.method.to_string() };
        format!(
            "{culler}: {} of {} sections drawn",
            text::count(self.funnel.drawn),
            text::count(self.funnel.in_frustum)
        )
    }

    /// Why a culler that is on removes nothing here, if it doesn't.
    pub(crate) fn hint(&self) -> Option<&'static str> {
        match self.settings.method {
            _ if self.recorded.is_some() => None,
            _ if self.is_eye_buried => Some("The eye is inside a block, so only the frustum culls."),
            CullMethod::Frustum => None,
            _ if self.is_whole && self.occluded.is_empty() && !self.drawn.is_empty() => {
                Some("Nothing is culled from here. Fly in among the blocks, or try another culler.")
            }
            _ => None,
        }
    }

    /// [`Self::time`] in microseconds.
    pub(crate) fn micros(&self) -> f64 {
        super::timing::micros(self.time)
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
