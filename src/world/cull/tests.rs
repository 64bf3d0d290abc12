//! Every culler against ray casting.

use std::sync::Arc;

use fearless_simd::Level;
use glam::{DVec3, IVec2, IVec3, UVec2};
use proptest::prelude::*;

use super::sweep::SweepCuller;
use super::{CullInput, CullTrace, Culler, draw_list};
use crate::support::Progress;
use crate::test_inputs::seeded;
use crate::world::report::truth;
use crate::world::test_scenes::{
    TestWorld, around, awkward_views, cull_from, generated, named_views, settings, world_of,
};
use crate::world::{
    self, ASPECT, Block, BlockEdit, BlockPos, ColumnPos, CullMethod, Fate, Generator, SectionPos, Shrink, Snapshot,
    Store, View, ViewSet, VisibleSections,
};

/// Odd, so that one ray goes exactly the way that the camera looks.
const RAYS: UVec2 = UVec2::new(241, 135);
const CULLERS: [CullMethod; 3] = [CullMethod::Outline, CullMethod::Sweep, CullMethod::Graph];

/// Those that this processor has besides its best.
pub(crate) fn older_instruction_sets() -> impl Iterator<Item = Level> {
    #[cfg(target_arch = "x86_64")]
    let between = [Level::new().as_avx2().map(Level::Avx2), Level::new().as_sse4_2().map(Level::Sse4_2)];
    #[cfg(not(target_arch = "x86_64"))]
    let between: [Option<Level>; 0] = [];
    between.into_iter().flatten().chain([Level::baseline()])
}

/// Returns the truth, and how many sections each of [`CULLERS`] drew.
#[track_caller]
fn assert_never_wrong(snapshot: &Arc<Snapshot>, view: View, distance: u32) -> (VisibleSections, [usize; 3]) {
    let baseline = cull_from(snapshot, view, CullMethod::Frustum, distance);
    let visible = truth::visible_sections(snapshot, &baseline.camera, distance, RAYS, &Progress::default()).unwrap();
    let drawn_by = |method: CullMethod| {
        let drawn = cull_from(snapshot, view, method, distance).drawn;
        let wrong: Vec<_> = visible.iter().filter(|section| !drawn.contains(section)).collect();
        assert!(wrong.is_empty(), "{method} culled {wrong:?} from {view:?}");
        let in_order = baseline.drawn.iter().filter(|section| drawn.contains(section));
        assert!(in_order.eq(&drawn), "{method} draws only candidates, in their order, from {view:?}");
        drawn.len()
    };
    // With pixels this large, filling any that isn't wholly covered soon hides something.
    let mut coarse = baseline.settings;
    coarse.method = CullMethod::Outline;
    coarse.outline.buffer = glam::uvec2(16, 8);
    let drawn = world::drawn_sections(snapshot, &baseline.camera, &coarse);
    assert!(visible.iter().all(|section| drawn.contains(section)), "a coarse outline is wrong from {view:?}");
    let input = CullInput { columns: &snapshot.built, blocks: &**snapshot, camera: &baseline.camera, distance };
    for level in older_instruction_sets().filter(|_| !baseline.is_eye_buried) {
        let drawn = SweepCuller(level).cull(&input, &mut None).drawn;
        assert!(visible.iter().all(|section| drawn.contains(section)), "{level:?} is wrong from {view:?}");
        assert!(drawn.len().abs_diff(drawn_by(CullMethod::Sweep)) <= 1, "{level:?} differs from {view:?}");
    }
    let drawn = CULLERS.map(drawn_by);
    (visible, drawn)
}

proptest! {
    #![proptest_config(seeded(18))]

    #[test]
    fn no_culler_is_wrong_from_awkward_views_near_or_far_from_the_origin(
        seed: u64,
        kind in prop::sample::select(&TestWorld::ALL[..]),
        column in prop::sample::select(&[[0, 0], [-1, 2], [1_875_000, -1_875_000]][..]),
    ) {
        let views = awkward_views(ColumnPos(column.into()), seed, 24);
        let snapshot = around(&kind.build(seed), views[0].eye, 3);
        for view in views {
            assert_never_wrong(&snapshot, view, 3);
        }
    }
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn no_culler_is_wrong_straight_after_digging_and_building(seed: u64) {
        let world = TestWorld::Ground.build(seed);
        let views = awkward_views(ColumnPos(IVec2::ZERO), seed, 12);
        let mut snapshot = around(&world, views[0].eye, 3);
        for (index, view) in views.into_iter().enumerate() {
            for _ in 0..12 {
                let Some(hit) = world::pick_block(&snapshot, view.eye, view.forward, 48.0, Block::is_opaque) else { break };
                let edit = if index % 4 == 0 {
                    BlockEdit { position: hit.before, block: hit.block }
                } else {
                    BlockEdit { position: hit.position, block: Block::AIR }
                };
                world.edit(edit).unwrap();
                Arc::make_mut(&mut snapshot).catch_up(&world);
            }
            assert_never_wrong(&snapshot, view, 3);
        }
    }
}

/// At each distance the sweep scales its slices differently, and the hole is smaller than a pixel at most.
#[test]
fn what_shows_through_one_far_pinhole_is_drawn_and_its_neighbour_is_not() {
    let stone = Block::named("stone");
    for (depth, direction) in [(9, 1), (40, -1), (100, 1), (150, -1), (250, 1)] {
        let eye = DVec3::new(0.3, 8.4, 0.6);
        let hole = IVec3::new(depth * direction, 11, depth / 3);
        let through = hole.as_dvec3() + 0.5 - eye;
        let beyond = BlockPos::containing(eye + through * (1.0 + 24.0 / f64::from(depth)));
        let hidden = BlockPos(beyond.0.with_z(-beyond.0.z));
        let is_rock = move |at: IVec3| (at.x == hole.x && at != hole) || at == beyond.0 || at == hidden.0;
        let world = world_of(-1..2, move |at| if is_rock(at) { stone } else { Block::AIR });
        let view = View { eye, forward: through };
        let distance = (depth as u32 + 24) / 16 + 1;
        let snapshot = around(&world, eye, distance);
        assert!(assert_never_wrong(&snapshot, view, distance).0.contains(&beyond.section()), "at {depth}");
        let swept = cull_from(&snapshot, view, CullMethod::Sweep, distance);
        assert!(swept.occluded.contains(&hidden.section()), "at {depth}");
    }
}

#[test]
fn on_generated_worlds_the_sweep_is_tight_and_the_outline_culls_most_of_a_cave_view() {
    for (generator, set) in [
        (Generator::Terrain, ViewSet::Surface),
        (Generator::Terrain, ViewSet::Cave),
        (Generator::Town, ViewSet::Aerial),
    ] {
        let world = generated(generator);
        let progress = &Progress::default();
        let mut store = Store::new(Arc::clone(&world));
        let mut totals = [0; 4];
        for view in named_views(&world, set, 3, 1) {
            let snapshot = store.around(ColumnPos::containing(view.eye), 6, progress).unwrap();
            let (visible, [outline, sweep, _]) = assert_never_wrong(&snapshot, view, 6);
            let candidates = cull_from(&snapshot, view, CullMethod::Frustum, 6).funnel.drawn;
            for (sum, count) in totals.iter_mut().zip([visible.len(), sweep, outline, candidates]) {
                *sum += count;
            }
        }
        let [visible, sweep, outline, candidates] = totals;
        assert!(sweep < 2 * visible && sweep <= outline, "{generator:?} {set:?}: {totals:?}");
        assert!(set != ViewSet::Cave || 2 * outline < candidates, "{totals:?}");
    }
}

#[test]
fn only_the_published_shrink_leaves_cracks_in_a_thin_wall() {
    let stone = Block::named("stone");
    let view = View { eye: DVec3::new(0.5, 0.5, 0.5), forward: DVec3::X };
    let with = |snapshot: &Arc<Snapshot>, view: View, shrink| {
        let mut settings = settings(CullMethod::Outline, 3);
        settings.outline.shrink = shrink;
        settings.outline.buffer = glam::uvec2(64, 32);
        world::cull_loaded(snapshot, &view.camera(ASPECT), &settings).traced()
    };
    let wall = around(&world_of(-1..1, move |at| if at.x == 8 { stone } else { Block::AIR }), view.eye, 3);
    let open_pixels = |shrink| {
        let depth = with(&wall, view, shrink).replayed_depth(1.0).unwrap();
        depth.depths().iter().filter(|depth| depth.is_infinite()).count()
    };
    assert_eq!([Shrink::None, Shrink::Exact].map(open_pixels), [0, 0]);
    assert!(open_pixels(Shrink::Published) > 0);
}

#[test]
fn with_the_eye_inside_a_block_only_the_frustum_culls() {
    let view = View { eye: DVec3::new(0.5, 0.5, 0.5), forward: DVec3::X };
    let stone = Block::named("stone");
    let snapshot = around(&world_of(-1..1, move |at| if at.x % 7 == 0 { stone } else { Block::AIR }), view.eye, 3);
    for method in CULLERS {
        let culled = cull_from(&snapshot, view, method, 3);
        assert!(culled.is_eye_buried && culled.occluded.is_empty() && culled.funnel.drawn > 20);
    }
}

#[test]
fn a_section_with_only_an_entity_is_a_candidate_and_can_be_hidden() {
    let world = generated(Generator::Terrain);
    let balloon = ColumnPos(IVec2::ZERO).square(16).find_map(|position| {
        let column = world.column(position)?;
        let (y, section) = column.sections().find(|(_, section)| !section.entities.is_empty())?;
        assert_eq!(section.filled.count(), 0);
        Some(position.section(y))
    });
    let balloon = balloon.unwrap();
    let middle = balloon.corner().0.as_dvec3() + 8.0;
    let snapshot = around(&world, middle, 3);
    let from_above = View { eye: middle + DVec3::new(20.0, 20.0, 0.0), forward: DVec3::new(-1.0, -1.0, 0.0) };
    assert!(assert_never_wrong(&snapshot, from_above, 2).0.contains(&balloon));
    let from_under_the_world = View { eye: middle.with_y(-9.0), forward: DVec3::Y };
    assert!(cull_from(&snapshot, from_under_the_world, CullMethod::Sweep, 2).occluded.contains(&balloon));
}

#[test]
fn a_trace_changes_nothing_and_explains_each_section() {
    let stone = Block::named("stone");
    let is_rock = |at: IVec3| (16..24).contains(&at.x) || (at.x.abs() == 40 && at.y == 4 && at.z == 4);
    let world = world_of(-2..2, move |at| if is_rock(at) { stone } else { Block::AIR });
    let view = View { eye: DVec3::new(0.5, 4.5, 4.5), forward: DVec3::X };
    let snapshot = around(&world, view.eye, 3);
    for method in [CullMethod::Outline, CullMethod::Sweep] {
        let culled = cull_from(&snapshot, view, method, 3).traced();
        let traced = draw_list(&*snapshot, &culled.camera, &culled.settings, &mut Some(CullTrace::start()));
        assert_eq!(traced.drawn, culled.drawn);
        let explain = |x: i32| world::explain(&culled, SectionPos(IVec3::new(x, 0, 0)), None);
        assert_eq!([1, 0, -3].map(|x| explain(x).fate), [Fate::Drawn, Fate::Empty, Fate::Outside]);
        let witness = culled.trace.as_ref().unwrap().witnesses[&SectionPos(IVec3::X)].direction;
        assert!(explain(1).reason.to_lowercase().contains("pixel "), "{}", explain(1).reason);
        let seen = world::pick_block(&snapshot, view.eye, witness, 64.0, Block::is_opaque).unwrap();
        assert!(seen.position.0.chebyshev_distance(IVec3::new(16, 8, 8)) <= 9, "{method}: {seen:?}");

        let closed =
            |share| culled.replayed_depth(share).unwrap().depths().iter().filter(|depth| depth.is_finite()).count();
        assert!(closed(0.0) == 0 && closed(0.0) < closed(0.999) && closed(0.999) <= closed(1.0));
        let straight_ahead = culled.replayed_depth(1.0).unwrap().depth(glam::uvec2(130, 66));
        assert!((15.5..24.0).contains(&straight_ahead), "{method}: {straight_ahead}");
    }
    let behind =
        world::explain(&cull_from(&snapshot, view, CullMethod::Sweep, 3), SectionPos(IVec3::new(2, 0, 0)), None);
    assert_eq!((behind.fate, behind.cover.unwrap().position.0), (Fate::Occluded, IVec3::new(16, 4, 4)));
}

#[test]
fn the_graph_stops_at_a_wall_and_at_the_ground_when_the_eye_is_above_the_world() {
    let stone = Block::named("stone");
    let rock_if = move |is_rock: bool| if is_rock { stone } else { Block::AIR };
    let is_middle = |at: IVec3| at & 15 == IVec3::splat(8);

    let walled = world_of(-2..2, move |at| rock_if(at.x >> 4 == 1 || (at.x >= 32 && is_middle(at))));
    let view = View { eye: DVec3::new(0.5, 4.5, 4.5), forward: DVec3::X };
    let culled = cull_from(&around(&walled, view.eye, 4), view, CullMethod::Graph, 4);
    assert!(!culled.drawn.is_empty() && !culled.occluded.is_empty());
    assert!(culled.drawn.iter().all(|section| section.0.x == 1), "{:?}", culled.drawn);
    let candidates = culled.drawn.len() + culled.occluded.len();
    assert_eq!(culled.funnel.culled_share(), culled.occluded.len() as f32 / candidates as f32);

    let roofed = world_of(-3..0, move |at| rock_if(at.y >> 4 == -1 || is_middle(at)));
    let view = View { eye: DVec3::new(0.5, 40.5, 0.5), forward: DVec3::new(0.2, -1.0, 0.0) };
    let culled = cull_from(&around(&roofed, view.eye, 4), view, CullMethod::Graph, 4);
    assert!(!culled.drawn.is_empty() && !culled.occluded.is_empty());
    assert!(culled.drawn.iter().all(|section| section.0.y == -1), "{:?}", culled.drawn);
}

#[test]
fn a_single_block_is_an_occluder_while_its_centre_is_within_the_radius() {
    let stone = Block::named("stone");
    let view = View { eye: DVec3::new(0.9, 0.5, 0.5), forward: DVec3::X };
    // The radius is 20, and the centres are 19.6 and 20.6 away.
    for (x, cubes) in [(20, 1), (21, 0)] {
        let world = world_of(0..1, move |at| if at == IVec3::new(x, 0, 0) { stone } else { Block::AIR });
        let culled = cull_from(&around(&world, view.eye, 2), view, CullMethod::Outline, 2).traced();
        assert_eq!(culled.replayed_cubes(1.0).len(), cubes, "at {x}");
    }
}

#[test]
fn the_sweeps_depth_picture_has_the_floors_depth_and_an_open_sky() {
    const HEIGHT: f64 = 8.5;
    let stone = Block::named("stone");
    let world = world_of(-1..1, move |at| if at.y < 0 { stone } else { Block::AIR });
    let view = View { eye: DVec3::new(0.5, HEIGHT, 0.5), forward: DVec3::new(1.0, -0.3, 0.2) };
    let culled = cull_from(&around(&world, view.eye, 3), view, CullMethod::Sweep, 3).traced();
    let picture = culled.replayed_depth(1.0).unwrap();
    for (x, y) in (0..256).step_by(15).flat_map(|x| (0..128).map(move |y| (x, y))) {
        let ray = culled.camera.ray(glam::dvec2((f64::from(x) + 0.5) / 128.0 - 1.0, 1.0 - (f64::from(y) + 0.5) / 64.0));
        let depth = f64::from(picture.depth(UVec2::new(x, y)));
        let floor = HEIGHT / -ray.y;
        if ray.y > 0.0 {
            assert!(depth.is_infinite(), "the sky is closed at {x}, {y}");
        } else if floor < 16.0 {
            // A pixel closes at the first plane of blocks that covers all of it.
            assert!((floor - 1.5..floor + 3.0).contains(&depth), "{depth} is not {floor} at {x}, {y}");
        }
    }
    // Half of a replay is a quarter of the four columns that are in range.
    assert_eq!(culled.replayed_reach(0.5), 16.0);
}
