//! Block worlds, and which of their sections a camera can't see. A section is 16x16x16 blocks, and y is up.
//!
//! | To | Call |
//! |---|---|
//! | Read a save or a model, or generate a world | [`open`], [`reopen`], [`info`] |
//! | Find places to look from | [`view`], [`views()`], [`plan_tour`] |
//! | Cull | [`cull()`]; or while flying, a [`Store`] with [`cull_loaded`] or [`drawn_sections`] |
//! | Hold a cull against ray casting | [`verify`], [`check`], [`compare`], [`study`] |
//! | Judge what your own engine drew | [`RecordedView`] with [`check`]; or [`cull_recorded`] with [`verify`] |
//! | Ask about one section or one ray | [`explain`], [`pick_block`] |
//! | Cull your own blocks, giving only their opacity | [`sweep`] |
//!
//! Inside, data goes `blocks` -> `formats`, `generate` -> `store` -> `cull` -> `views`, `report`. Every function
//! that takes a [`Progress`] fails with [`Error::Cancelled`](crate::support::Error::Cancelled) once that is cancelled.

#![cfg_attr(not(feature = "gpu"), allow(dead_code, reason = "only the pictures read meshes and traces"))]

pub(crate) mod blocks;
pub(crate) mod camera;
pub(crate) mod cull;
pub(crate) mod formats;
mod generate;
pub(crate) mod limits;
pub(crate) mod report;
pub(crate) mod source;
pub(crate) mod store;
mod views;

#[cfg(test)]
#[path = "../../tests/suite/world/scenes.rs"]
#[allow(dead_code, unreachable_pub, reason = "the integration tests use the rest")]
mod test_scenes;

use std::sync::Arc;
use std::time::Duration;

use glam::DVec3;

pub use self::blocks::Block;
pub use self::blocks::edit::{BlockEdit, BlockEdits};
pub use self::blocks::kinds::rules::BlockRules;
pub use self::blocks::mask::BlockMask;
pub use self::blocks::position::{BlockPos, ColumnPos, SectionPos};
pub use self::blocks::section::Column;
pub use self::blocks::world::{VoxCounts, World};
pub use self::camera::{ASPECT, FARTHEST, View};
pub use self::cull::{CullMethod, CullSettings, CulledView, Funnel, OutlineSettings, Shrink};
pub use self::formats::level::Dimension;
pub use self::report::compare::{MethodComparison, MethodRow, write_csv};
pub use self::report::explain::{Fate, SectionExplanation};
pub use self::report::finding::{CullChange, CullFault, CullFinding, MissingSection};
pub use self::report::info::WorldInfo;
pub use self::report::mismatch::Mismatch;
pub use self::report::pick::Hit;
pub use self::report::study::{Contender, Outcome, Spread, StudiedView, Study, StudyRow};
pub use self::report::truth::VisibleSections;
pub use self::report::verification::{TruthCounts, Verification, WrongSection};
pub use self::report::{CullReport, ReportSettings, ViewReport};
pub use self::source::{Generator, WorldSource};
pub use self::store::Store;
pub use self::store::opacity_grid::{OpacityGrid, SectionOpacity};
pub use self::store::snapshot::Snapshot;
pub use self::views::recording::RecordedView;
pub(crate) use self::views::recording::is_views_file;
pub use self::views::tour::{Leg, LegStart, Scene, Tour};
pub use self::views::{ViewChoice, ViewSet};
use crate::support::camera::Camera;
use crate::support::{Progress, Result};

/// Opens a save or a model, or starts a generator. A save's columns are read later, when they are asked for.
///
/// Fails, naming the file, if it isn't a world or holds no readable column. Other damaged columns are skipped, and
/// [`World::damage`] tells of them.
pub fn open(source: &WorldSource, progress: &Progress) -> Result<Arc<World>> {
    source.open(progress).map(Arc::new)
}

/// As [`open`], for a world whose files have changed. The result shares the edits of `old`, later ones too.
pub fn reopen(source: &WorldSource, old: &World, progress: &Progress) -> Result<Arc<World>> {
    let world = source.open(progress)?;
    Ok(Arc::new(world.sharing_edits_of(old)))
}

/// Counts a world's columns and blocks, and names the block at each of `probes`. A world without end is counted for
/// 8 columns around the origin.
pub fn info(world: &World, probes: &[BlockPos], progress: &Progress) -> Result<WorldInfo> {
    WorldInfo::count(world, probes, progress)
}

/// One view. What isn't given is taken from the world's home view, where the app opens it.
///
/// Fails as [`View::new`] does.
pub fn view(world: &World, eye: Option<DVec3>, forward: Option<DVec3>, progress: &Progress) -> Result<View> {
    if let (Some(eye), Some(forward)) = (eye, forward) {
        return View::new(eye, forward);
    }
    let home = views::home::find(world, progress)?;
    View::new(eye.unwrap_or(home.eye), forward.unwrap_or(home.forward))
}

/// The views of a named set, of the tour or of a file. The same world and choice always give the same views.
///
/// Fails if the world has no place of the set's kind, or the file isn't a list of views.
pub fn views(world: &World, choice: &ViewChoice, progress: &Progress) -> Result<Vec<RecordedView>> {
    choice.find(world, progress)
}

/// Plans a flight from `start` over the surface, into a cave if there is one, and up high.
pub fn plan_tour(world: &World, start: View, progress: &Progress) -> Result<Tour> {
    Tour::plan(world, start, progress)
}

/// Loads and builds all that is in range of a camera, and culls it.
///
/// ```no_run
/// use seamscope::support::Progress;
/// use seamscope::world::{self, ASPECT, CullSettings, WorldSource};
///
/// let progress = &Progress::default();
/// let save = world::open(&WorldSource::saved("saves/My World"), progress)?;
/// let camera = world::view(&save, None, None, progress)?.camera(ASPECT);
/// let culled = world::cull(&save, &camera, &CullSettings::default(), progress)?;
/// assert!(world::verify(&culled, progress)?.wrong.is_empty());
/// # Ok::<(), seamscope::support::Error>(())
/// ```
pub fn cull(world: &Arc<World>, camera: &Camera, settings: &CullSettings, progress: &Progress) -> Result<CulledView> {
    let mut store = Store::new(Arc::clone(world));
    let snapshot = store.around(ColumnPos::containing(camera.eye), settings.distance, progress)?;
    Ok(cull_loaded(&snapshot, camera, settings))
}

/// Culls what a [`Store`] has loaded, and counts what became of every section. What isn't loaded is taken for air.
pub fn cull_loaded(snapshot: &Arc<Snapshot>, camera: &Camera, settings: &CullSettings) -> CulledView {
    CulledView::new(snapshot, camera, settings, None)
}

/// As [`cull_loaded`], but with the sections that your own engine drew in place of the culler's.
pub fn cull_recorded(
    snapshot: &Arc<Snapshot>,
    camera: &Camera,
    settings: &CullSettings,
    drawn: &[SectionPos],
) -> CulledView {
    CulledView::new(snapshot, camera, settings, Some(drawn))
}

/// The cull alone, which is all that a game would run: the sections to draw, front to back.
pub fn drawn_sections(snapshot: &Snapshot, camera: &Camera, settings: &CullSettings) -> Vec<SectionPos> {
    cull::draw_list(snapshot, camera, settings, &mut None).drawn
}

/// Culls your own blocks with [`CullMethod::Sweep`], and gives the sections to draw, front to back.
///
/// Every section that can be seen within `distance` columns of the eye is among them. With the eye inside an opaque
/// block, only the frustum culls.
///
/// Fails if `distance` is outside [`CullSettings::DISTANCES`], if [`View::new`] would refuse the camera's eye or
/// direction, or if its field of view or aspect is impossible.
///
/// ```
/// use glam::{DVec3, IVec3};
/// use seamscope::world::{self, ASPECT, OpacityGrid, SectionPos, View};
///
/// let sections = SectionPos::between(IVec3::new(0, -2, -2), IVec3::new(3, 2, 2));
/// let grid = OpacityGrid::from_fn(sections, |block| block.x == 8 || block == IVec3::new(40, 8, 8))?;
/// let camera = View::new(DVec3::new(0.0, 8.0, 8.0), DVec3::X)?.camera(ASPECT);
/// let drawn = world::sweep(&grid, &camera, 12)?;
/// assert!(drawn.contains(&SectionPos(IVec3::ZERO)), "the wall is drawn");
/// assert!(!drawn.contains(&SectionPos(IVec3::new(2, 0, 0))), "the block behind it is not");
/// # Ok::<(), seamscope::support::Error>(())
/// ```
pub fn sweep(grid: &OpacityGrid, camera: &Camera, distance: u32) -> Result<Vec<SectionPos>> {
    let camera = camera::checked(camera)?;
    let settings = CullSettings::for_sweep(distance)?;
    Ok(cull::draw_list(grid, &camera, &settings, &mut None).drawn)
}

/// Casts 1280x720 rays to find the truly visible sections, and says which of them were culled, why, and what helps.
pub fn verify(culled: &CulledView, progress: &Progress) -> Result<Verification> {
    Verification::cast(culled, progress)
}

/// As [`verify`], without casting again. `visible` must be from a cull of the same snapshot, camera and distance.
pub fn verify_against(culled: &CulledView, visible: &Arc<VisibleSections>) -> Verification {
    Verification::new(culled, visible)
}

/// Culls and times each view, and verifies it if `wanted` says so. A view's own list is judged in place of the
/// culler's. `aspect` is for the views that have none.
///
/// Fails as [`RecordedView::check`] does.
pub fn check(
    world: &Arc<World>,
    views: &[RecordedView],
    aspect: f64,
    settings: &CullSettings,
    wanted: ReportSettings,
    progress: &Progress,
) -> Result<CullReport> {
    CullReport::measure(world, views, aspect, settings, wanted, progress)
}

/// Runs, times and verifies every method, and variants of the outline's `settings`, on each view. Their own lists take
/// part too, if all have one.
///
/// Fails as [`check`] does, if there are no views, or if their lists can't be of this world.
pub fn study(
    world: &Arc<World>,
    views: &[RecordedView],
    aspect: f64,
    settings: &CullSettings,
    progress: &Progress,
) -> Result<Study> {
    Study::measure(world, views, aspect, settings, progress)
}

/// Runs, times and verifies every method on the view of `culled`, with its other settings.
///
/// `time_drawing` draws a cull and says how long that took. If it fails, so does this.
pub fn compare(
    culled: &CulledView,
    progress: &Progress,
    time_drawing: impl FnMut(&CulledView) -> Result<Duration>,
) -> Result<MethodComparison> {
    MethodComparison::measure(culled, progress, time_drawing)
}

/// Says why a section is drawn or hidden. It names pixels only if the cull is [traced](CulledView::traced), and
/// tells needless and wrong from right only if `visible` is given.
pub fn explain(culled: &CulledView, section: SectionPos, visible: Option<&VisibleSections>) -> SectionExplanation {
    SectionExplanation::new(culled, section, visible)
}

/// The first wanted block along a ray, other than the one that it starts in. `reach` is in blocks, and must be finite.
pub fn pick_block(
    snapshot: &Snapshot,
    eye: DVec3,
    direction: DVec3,
    reach: f64,
    is_wanted: fn(Block) -> bool,
) -> Option<Hit> {
    report::pick::block(snapshot, eye, direction, reach, is_wanted)
}
