//! Streaming, editing, and the places that the camera is taken to.

use std::sync::Arc;

use glam::{DVec2, DVec3, IVec2, IVec3};
use seamscope::support::{Error, Progress};
use seamscope::world::report::pick;
use seamscope::world::source::Generator;
use seamscope::world::store::mesh::Quad;
use seamscope::world::views::tour::{Leg, Tour};
use seamscope::world::views::{ASPECT, View, ViewSet};
use seamscope::world::{Block, BlockPos, ColumnPos, SectionPos, Snapshot, Store};

use super::scenes::{Scene, around, generated};

fn meshes(snapshot: &Snapshot) -> Vec<(SectionPos, Vec<u8>)> {
    let chunks = snapshot.columns().flat_map(|(_, column)| column.built_sections());
    let mut meshes: Vec<_> =
        chunks.map(|chunk| (chunk.position, bytemuck::cast_slice::<Quad, u8>(&chunk.mesh.quads).to_vec())).collect();
    meshes.sort_by_key(|(position, _)| position.0.to_array());
    meshes
}

#[test]
fn a_long_flight_leaves_nothing_behind_in_memory() {
    let mut store = Store::new(Scene::Ground.world(1));
    let progress = &Progress::default();
    let first = store.around(ColumnPos(IVec2::ZERO), 1, progress).unwrap();
    let left_behind = Arc::downgrade(first.columns().next().unwrap().1.built_sections().next().unwrap());
    drop(first);
    for x in 0..40 {
        let snapshot = store.around(ColumnPos(IVec2::new(x, x / 2)), 1, progress).unwrap();
        assert!((9..=49).contains(&snapshot.columns().count()));
        assert!(x < 6 || snapshot.blocks(ColumnPos(IVec2::ZERO)).is_none());
    }
    assert!(left_behind.upgrade().is_none());
}

#[test]
fn the_nearest_columns_come_first_and_a_cancel_keeps_them() {
    let mut store = Store::new(Scene::Ground.world(1));
    let centre = ColumnPos(IVec2::new(5, -3));
    let progress = Progress::default();
    let mut farthest = 0;
    let cancelled = store.stream(centre, 5, &progress, |snapshot| {
        farthest = snapshot.columns().map(|(position, _)| position.distance(centre)).max().unwrap();
        progress.cancel();
    });
    assert!(matches!(cancelled, Err(Error::Cancelled)) && farthest <= 4);
    let kept = store.stream(centre, 2, &Progress::default(), |_| panic!("all of it was built already"));
    assert!(kept.unwrap().column(centre).is_some());
}

#[test]
fn edits_rebuild_what_building_afresh_would_and_outlast_their_columns() {
    let world = Scene::Rubble.world(2);
    let progress = &Progress::default();
    let bricks = Block::named("bricks");
    let mut store = Store::new(Arc::clone(&world));
    let before = store.around(ColumnPos(IVec2::ZERO), 2, progress).unwrap();
    // At a corner of eight sections, within one, and above and below all that there are.
    let places =
        [[15, 15, 15], [16, 16, 16], [-1, 0, 0], [5, 5, 5], [3, 70, 3], [3, -40, 3]].map(|at| BlockPos(at.into()));
    for at in places {
        world.edit(at, if before.block(at).is_opaque() { Block::AIR } else { bricks });
    }
    let mut edited = (*before).clone();
    edited.catch_up(&world);
    assert!(places.iter().all(|at| edited.block(*at) != before.block(*at)));
    assert!(meshes(&edited) != meshes(&before) && meshes(&edited) == meshes(&around(&world, DVec3::ZERO, 2)));
    let far = SectionPos(IVec3::new(-2, 0, 2));
    assert!(
        Arc::ptr_eq(edited.built_section(far).unwrap(), before.built_section(far).unwrap()),
        "the rest is not rebuilt"
    );

    store.around(ColumnPos(IVec2::splat(100)), 1, progress).unwrap();
    assert!(meshes(&store.around(ColumnPos(IVec2::ZERO), 2, progress).unwrap()) == meshes(&edited));
}

#[test]
fn named_views_repeat_and_are_where_their_names_say() {
    for world in [Generator::Terrain, Generator::Town].map(generated) {
        for set in [ViewSet::Surface, ViewSet::Cave, ViewSet::Aerial] {
            let views = |seed| set.views(&world, 5, seed, &Progress::default()).unwrap();
            assert!(views(1) == views(1) && views(1) != views(2));
            for view in views(1) {
                let eye = BlockPos::containing(view.eye).0;
                let column = world.column(ColumnPos::containing(view.eye)).unwrap();
                let roof = (eye.y..400).filter(|y| column.block(eye.with_y(*y)).is_opaque()).count();
                assert!(if set == ViewSet::Cave { roof >= 15 } else { roof == 0 }, "{set:?} {view:?}");
                assert!(eye.with_y(0).abs().max_element() <= 128 && !column.block(eye).is_opaque());
            }
        }
    }
}

#[test]
fn the_tour_is_smooth_and_goes_underground_through_the_air() {
    let world = generated(Generator::Terrain);
    let progress = &Progress::default();
    let tour = Tour::plan(&world, View::home(&world, progress).unwrap(), progress).unwrap();
    assert_eq!(
        tour.legs.iter().map(|(leg, _)| *leg).collect::<Vec<_>>(),
        [Leg::Surface, Leg::Hill, Leg::Surface, Leg::Cave, Leg::Aerial]
    );
    let views: Vec<View> =
        (0..(tour.seconds() * 10.0) as u32).map(|tenth| tour.view_at(f64::from(tenth) / 10.0)).collect();
    for pair in views.windows(2) {
        assert!(pair[0].eye.distance(pair[1].eye) < 3.0 && pair[0].forward.dot(pair[1].forward) > 0.95, "{pair:?}");
    }
    let snapshot = around(&world, DVec3::ZERO, 8);
    let is_rock = |at: DVec3| snapshot.block(BlockPos::containing(at)).is_opaque();
    let roof = |view: &View| (1..200).filter(|up| is_rock(view.eye + DVec3::Y * f64::from(*up))).count();
    assert!(views.iter().any(|view| roof(view) >= 15) && !views.iter().any(|view| is_rock(view.eye)));

    let in_cave = views.iter().zip(0..).filter(|(_, tenth)| tour.leg_at(f64::from(*tenth) / 10.0) == Leg::Cave);
    for (view, tenth) in in_cave {
        let camera = view.camera(ASPECT);
        let rays = (0..15)
            .map(|index| camera.ray(DVec2::new(f64::from(index % 5) / 2.5 - 0.8, f64::from(index / 5) / 2.0 - 0.5)));
        let deep = rays.filter(|ray| pick::block(&snapshot, view.eye, *ray, 4.0, Block::is_opaque).is_none());
        assert!(deep.count() >= 3, "only a wall shows after {tenth} tenths of a second");
    }
    let entering = tour.view_at(tour.legs[3].1).eye;
    let is_walled = |side: &DVec3| (1..10).any(|step| is_rock(entering + *side * f64::from(step)));
    assert!([DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z].iter().all(is_walled), "the caption comes early");
}
