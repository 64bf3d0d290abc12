//! The places that the camera is taken to.

use glam::{DVec2, DVec3};
use seamscope::support::Progress;
use seamscope::world::{self, ASPECT, Block, BlockPos, ColumnPos, Generator, Leg, View, ViewSet};

use super::scenes::{around, generated, home, named_views, world_of};

#[test]
fn named_views_repeat_and_are_where_their_names_say() {
    for world in [Generator::Terrain, Generator::Town].map(generated) {
        for set in [ViewSet::Surface, ViewSet::Cave, ViewSet::Aerial] {
            let views = |seed| named_views(&world, set, 5, seed);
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
    let tour = world::plan_tour(&world, home(&world), progress).unwrap();
    assert_eq!(
        tour.legs.iter().map(|start| start.leg).collect::<Vec<_>>(),
        [
            Leg::Surface,
            Leg::Hill,
            Leg::CullingOff,
            Leg::CullingOn,
            Leg::DepthBuffer,
            Leg::FlyRound,
            Leg::Surface,
            Leg::Cave,
            Leg::Aerial,
            Leg::Sweep
        ]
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
        let deep = rays.filter(|ray| world::pick_block(&snapshot, view.eye, *ray, 4.0, Block::is_opaque).is_none());
        assert!(deep.count() >= 3, "only a wall shows after {tenth} tenths of a second");
    }
    let entering = tour.view_at(tour.legs[7].second).eye;
    let is_walled = |side: &DVec3| (1..10).any(|step| is_rock(entering + *side * f64::from(step)));
    assert!([DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z].iter().all(is_walled), "the caption comes early");
}

#[test]
fn a_tour_does_not_start_by_staring_at_the_floor() {
    let stone = Block::named("stone");
    let flat = world_of(-1..1, move |at| if at.y < 0 { stone } else { Block::AIR });
    let first_view = |forward: DVec3| {
        let start = View::new(DVec3::new(0.5, 1.6, 0.5), forward).unwrap();
        world::plan_tour(&flat, start, &Progress::default()).unwrap().view_at(0.0)
    };
    assert!(first_view(DVec3::X).eye.distance(DVec3::new(0.5, 1.6, 0.5)) < 0.5);
    assert!(first_view(DVec3::new(1.0, -0.5, 0.0)).forward.y > 0.0);
}
